"""The overrides on a student's page."""

from browsing import work
from bs4 import BeautifulSoup
from served_term import BETWEEN, INSTRUCTOR, text_of


def test_each_sheets_override_shows_its_own_score(term):
    term = term()
    student, lecturer = term.client("00417"), term.client(INSTRUCTOR)
    address = f"{term.root(1)}/instructor/%s?student=00417"

    def override(score, reason):
        form = {"part": "vectors/outer", "score": score, "reason": reason}
        assert lecturer.post(address % "override", data=form).status_code == 303

    term.hand_in(1, "00417", steps=1)
    override("25%", "First sheet")
    term.set_time(BETWEEN)
    student.get(f"{term.root(1)}/results")
    assert lecturer.post(address % "extension", data={"until": "2090-01-01T12:00"}).status_code == 303
    answers = work(term.key(1, "00417"), sheet=2)
    assert student.post(f"{term.root(1)}/submissions", json=answers).status_code == 201
    override("75%", "Second sheet")
    page = text_of(lecturer.get(address % "student"))
    assert "0.25 / 1 First sheet Does not count now" in page and "0.75 / 1 Second sheet" in page

    # Each "Remove" is for the override beside it.
    forms = BeautifulSoup(lecturer.get(address % "student").text, "html.parser").select("form.granted")
    [first] = [each for each in forms if "First sheet" in each.text]
    fields = {each["name"]: each["value"] for each in first.select("input")} | {"remove": ""}
    asked = BeautifulSoup(lecturer.post(first["action"], data=fields).text, "html.parser")
    lecturer.post(first["action"], data=fields | {"effect": asked.select_one("[name=effect]")["value"]})
    page = text_of(lecturer.get(address % "student")).partition("History")[0]
    assert "First sheet" not in page and "0.75 / 1 Second sheet" in page

    # A form that names no part must not set the total.
    form = {"part": "", "score": "0", "reason": "Slip"}
    assert lecturer.post(address % "override", data=form).status_code == 400
