"""The instructor's view and appeals, and that the commands share their record."""

import csv
import io
import json
import re
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

import pytest
from browsing import assert_accessible, work
from common import grades

from stepmark import api
from stepmark.course.releases.publication import set_published

DUE = 'due = "2090-03-01 12:00"\ntimezone = "Europe/Athens"\nlate = { penalty = 0.5 }'
AFTER = datetime.fromisoformat("2090-03-02T09:00Z")
CLOSED = datetime.fromisoformat("2090-03-09T09:00Z")  # late work would earn nothing, so results are out
VECTORS = '[[exercise]]\nid = "vectors"\npoints = 4'


@pytest.fixture
def room(classroom):
    """00417 has one slip, 00418 is a day late, and 00419 hands nothing in."""
    room = classroom(DUE, VECTORS)
    hand_in(room, "00417", room.key("00417") | {"vectors/outer": ""})
    room.set_time(AFTER)
    hand_in(room, "00418", room.key("00418"))
    room.set_time(CLOSED)
    return room


def hand_in(room, who, texts):
    assert room.client(who).post(f"{room.root}/submissions", json=work(texts)).status_code == 201


def get(room, path, who="instructor"):
    response = room.client(who).get(f"{room.root}/{path}", follow_redirects=True)
    assert response.status_code == 200
    return response.text


def post(room, path, who="instructor", status=303, **form):
    response = room.client(who).post(f"{room.root}/{path}", data=form)
    assert response.status_code == status, response.text.partition("<main>")[2][:500]
    return response.text


def appeal(room, text="Look again.", part="vectors/outer", who="00417", status=303):
    return post(room, "appeals", who, status, part=part, text=text)


def marks(room):
    return re.findall(r'<td class="figure">(.*?)</td>', get(room, "instructor/"))


def downloaded(page):
    return b64decode(re.search(r'base64,([^"]*)', page)[1]).decode("utf-8-sig")


def test_an_appeal_from_the_student_to_the_gradebook(visit, room):
    student = visit(room.app, room.link("00417"))
    student.get_by_role("link", name="See your results").click()
    student.get_by_role("link", name="Appeal the mark of a step").click()
    student.get_by_label("Which step?").select_option("vectors/outer")
    student.get_by_label("Why should the mark change?").fill("It is on <b>paper</b>.")
    student.get_by_role("button", name="Send the appeal").click()
    student.get_by_text("Waiting for a reply").wait_for()
    assert_accessible(student)

    page = visit(room.app, room.link("instructor"))
    assert_accessible(page)
    page.get_by_label("Show").select_option("missing")
    page.get_by_role("button", name="Find").click()
    page.wait_for_url("**only=missing*")
    assert page.locator(".roll tbody th:visible").all_inner_texts() == ["00419 Synthetic Three"]
    page.get_by_role("link", name="Appeals").click()
    assert page.inner_text("blockquote") == "It is on <b>paper</b>."
    page.get_by_label("Your reply").fill("So it is.")
    page.get_by_label("New mark").fill("200%")
    page.get_by_role("button", name="Send the reply").click()
    assert "more than" in page.get_by_role("alert").inner_text()
    assert_accessible(page)
    page.get_by_label("New mark").fill("100%")
    page.get_by_role("button", name="Send the reply").click()
    page.get_by_text("No appeal is waiting").wait_for()
    student.reload()
    assert "The mark was changed. So it is." in student.inner_text("main")

    page.get_by_role("link", name="Report").click()
    page.locator("table").get_by_role("link", name="00418").first.click()
    assert page.locator(".total").first.inner_text() == "2 / 4"
    page.get_by_label("New deadline").fill("2090-03-02T11:00")
    page.get_by_role("button", name="Grant the extension").click()
    page.get_by_role("button", name="Remove the extension").wait_for()
    assert page.locator(".total").first.inner_text() == "4 / 4"
    page.get_by_label("Part, and what it is worth").select_option("vectors/")
    page.get_by_label("Points, or a share").fill("3,5")
    page.get_by_label("Reason, which the student sees").fill("Agreed.")
    page.get_by_role("button", name="Set the mark").click()
    page.get_by_role("button", name="Remove the override").wait_for()
    assert_accessible(page)

    page.get_by_role("link", name="Class").click()
    page.get_by_role("button", name="Take the results back").click()
    page.get_by_role("button", name="Publish the results").click()
    page.get_by_text("Results are out.").wait_for()
    page.get_by_role("link", name="Gradebook").click()
    page.get_by_label("Format").select_option("csv")
    page.get_by_role("button", name="Make the file").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    rows = csv.DictReader(io.StringIO(Path(download.value.path()).read_text(encoding="utf-8-sig")))
    assert [row["score"] for row in rows] == ["4", "3.5", ""]
    assert_accessible(page)


def test_the_commands_see_what_is_done_in_the_view(database, room, run):
    post(
        room, "instructor/override?student=00417", part="vectors/outer", score="100%", reason="Seen on paper"
    )
    post(room, "instructor/override?student=00419", part="/", score="1", reason="Oral")
    post(room, "instructor/extension?student=00418", until="2090-03-02T11:00", why="Illness")
    run("regrade", room.folder, "--out", "results", "--jobs", 1)
    assert [row["score"] for row in grades().values()] == marks(room) == ["4", "4", "1"]
    assert "2 March 2090, 11:00 EET: Illness" in run("history", room.folder, "00418")

    post(room, "instructor/override?student=00419", part="/", remove="", effect="1 None")
    post(room, "instructor/extension?student=00418", remove="", effect="4 2")
    assert [each.score for each in api.current_results(room.folder).students] == [4, 2, None]
    for results, is_out in (("out", True), ("back", False)):
        post(room, "instructor/publish", results=results)
        assert (room.record.setting("results") == {"state": "published"}) == is_out


def test_the_view_sees_what_the_commands_do(database, room, run):
    assert marks(room)[1:] == ["2", "–"]
    run("override", room.folder, "00417", "--item", "vectors", "--score", "1", "--reason", "<i>Copied</i>")
    run("extend", room.folder, "00418", "--days", 2)
    assert marks(room) == ["1", "4", "–"]
    assert "&lt;i&gt;Copied" in get(room, "instructor/student?student=00417")
    run("reweight", room.folder, "vectors", 8)
    assert marks(room) == ["2", "8", "–"]
    run("publish", room.folder)
    assert "Results are out." in get(room, "instructor/")


def test_the_report_and_gradebooks_are_those_of_the_commands(room, monkeypatch):
    monkeypatch.setattr(
        "stepmark.integrations.moodle.worksheet.now", lambda: datetime(2027, 3, 1, tzinfo=UTC)
    )
    api.regrade(room.folder, "results", jobs=1)
    served = re.sub(r".*Back to the class.*\n", "", get(room, "instructor/report"))
    written = Path("results/report.html").read_text(encoding="utf-8")
    ours, theirs = (re.search("<main>(.*)</main>", each, re.S)[1].strip() for each in (served, written))
    assert ours == theirs and "Signed in as" in served
    worksheet = (
        "Identifier,Full name,ID number,Grade,Maximum Grade,Last modified (grade)\n"
        "Participant 7,Synthetic Two,00418,,100,-\n"
    )
    Path("worksheet.csv").write_text(worksheet)
    for to in ("csv", "moodle", "canvas", "moodle-worksheet"):
        into = "worksheet.csv" if to == "moodle-worksheet" else None
        api.gradebook(room.folder, to, "grades.csv", into=into, missing="zero", jobs=1)
        upload = {"table": (io.BytesIO(worksheet.encode()), into)} if into else {}
        page = post(room, "instructor/gradebook", status=200, to=to, zero="on", **upload)
        assert downloaded(page) == Path("grades.csv").read_bytes().decode("utf-8-sig")
        assert "Zero for missing work: 00419" in page
    post(room, "instructor/gradebook", status=422, to="moodle-worksheet")
    post(room, "instructor/gradebook", status=422, to="canvas", table=(io.BytesIO(b"\0\1"), "x.csv"))


def test_a_missing_key_changes_no_mark(room):
    before = marks(room)
    (room.folder / "private/keys/00417.json").unlink()
    assert marks(room) == before
    assert "00417.json: is missing" in get(room, "instructor/student?student=00417")


def test_a_refused_form_changes_nothing_and_keeps_its_text(room):
    for path, form in (
        ("override", {"part": "vectors/inner", "score": "9", "reason": "Kept text"}),
        ("override", {"part": "nothing/", "score": "1", "reason": "Kept text"}),
        ("extension", {"until": "2001-01-01T10:00", "why": "Kept text"}),
        ("extension", {"minutes": "many", "why": "Kept text"}),
    ):
        page = post(room, f"instructor/{path}?student=00417", status=422, **form)
        assert "Nothing was changed" in page and 'value="Kept text"' in page
    post(room, "instructor/override?student=nobody", status=404, part="/", score="1", reason="x")
    assert not room.record.overrides() and not room.record.extensions()


def test_an_awkward_id_has_its_page(classroom, course):
    (course / "roster.csv").write_text('student_id,name\n2090/7 #é,"<b>Synthetic</b>"\n', encoding="utf-8")
    room = classroom("", VECTORS)
    link = re.search(r'href="(feedback/[^"]+)"', get(room, "instructor/report"))[1]
    assert "<h1>2090/7 #é &lt;b&gt;Synthetic" in get(room, f"instructor/{link}")


def test_the_commands_list_and_answer_appeals(database, room, run):
    appeal(room, "First line\r\nsecond \x1b[31mline\0")
    appeal(room, part="vectors/inner", who="00418")
    listed = {each["student_id"]: each for each in json.loads(run("appeals", room.folder, "--json"))}
    assert listed["00417"]["text"] == "First line\nsecond [31mline"
    assert "    > second [31mline\n" in run("appeals", room.folder, "00417")

    run("answer", room.folder, listed["00417"]["id"], "--reply", "Too much", "--score", "9", status=2)
    assert len(api.appeals(room.folder)) == 2
    run("answer", room.folder, listed["00417"]["id"], "--reply", "Granted", "--score", "100%")
    assert "Granted" in get(room, "appeals", "00417") and marks(room)[0] == "4"
    assert "Granted" not in get(room, "appeals", "00418")
    post(room, "instructor/appeals?student=00417", status=422, appeal=listed["00417"]["id"], reply="Again")
    post(room, "instructor/appeals?student=00418", appeal=listed["00418"]["id"], reply="It was right already")
    assert run("appeals", room.folder) == "0 appeals waiting.\n"
    assert "Mark kept: It was right already" in run("appeals", room.folder, "--all")
    assert len(room.record.overrides()) == 1


def test_simultaneous_appeals_on_a_step_raise_one(database, room):
    def send(pair):
        form = {"part": "vectors/outer", "text": f"Reason {pair[0]}"}
        return pair[1].post(f"{room.root}/appeals", data=form).status_code

    with ThreadPoolExecutor(4) as pool:
        statuses = pool.map(send, enumerate([room.client("00417") for _each in range(4)]))
    assert sorted(statuses) == [303, 422, 422, 422] and len(api.appeals(room.folder)) == 1


def test_the_limits_of_appeals(room):
    for bad in ({"part": "vectors/nothing"}, {"part": ""}, {"text": " \n"}, {"text": "x" * 2001}):
        appeal(room, status=422, **bad)
    appeal(room, who="00419", status=409)
    for _round in range(3):
        appeal(room)
        appeal(room)  # a double click
        (waiting,) = api.appeals(room.folder)
        api.answer_appeal(room.folder, waiting.id, "No.")
    assert "cannot be appealed again" in appeal(room, status=422)


def test_appeals_wait_for_feedback(classroom):
    room = classroom("", VECTORS)
    hand_in(room, "00417", room.key("00417"))
    appeal(room, status=403)
    set_published(room.record, True)
    appeal(room)
    set_published(room.record, False)
    assert room.client("00417").get(f"{room.root}/appeals").status_code == 403


def test_no_appeal_is_upheld_with_a_mark_that_would_not_count(room):
    appeal(room)
    api.override(room.folder, "00417", 1, "Agreed")
    with pytest.raises(api.InputError, match="total is overridden"):
        api.answer_appeal(room.folder, api.appeals(room.folder)[0].id, "Yes", "100%")
    api.redraw(room.folder, "00417", set_aside_work=True)
    assert "has been replaced" in get(room, "instructor/appeals")
    with pytest.raises(api.InputError, match="replaced"):
        api.answer_appeal(room.folder, api.appeals(room.folder)[0].id, "Yes", "100%")


@pytest.mark.parametrize("code", ["el", "pl"])
def test_the_pages_are_in_the_assignments_language(classroom, code):
    room = classroom(f'language = "{code}"\n{DUE}', VECTORS)
    hand_in(room, "00417", room.key("00417"))
    room.set_time(CLOSED)
    appeal(room, "?")
    paths = ["", "appeals", "gradebook", "student?student=00417"]
    for page in [get(room, "appeals", "00417"), *(get(room, f"instructor/{path}") for path in paths)]:
        text = re.sub(r'(?s)<(\w+) lang="en">.*?</\1>|<[^>]*>', " ", page.partition("<body>")[2])
        assert f'<html lang="{code}">' in page
        assert not re.findall(r"(?i)\b(?:the|of|and|is|mark|appeal|students)\b", text)


def test_no_gradebook_of_zeros_before_any_work_is_in(classroom):
    page = post(classroom(), "instructor/gradebook", status=422, to="csv", zero="on")
    assert "no graded work yet" in page
