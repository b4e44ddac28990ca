"""The staff's pages on a whole course."""

import re
from base64 import b64decode
from dataclasses import replace
from pathlib import Path

import pytest
from browsing import assert_accessible
from served_term import AFTER, ASSISTANT, BETWEEN, INSTRUCTOR, text_of

from stepmark import api
from stepmark.course.people.links import INSTRUCTOR as NAMELESS
from stepmark.course.store.events import Kind
from stepmark.web.instructor import history

EXAM = '[[outside]]\ntitle = "Exam"\ntable = "exam.csv"\nout_of = 10'


@pytest.fixture
def taught(term):
    """00417 slips twice, 00418 slips once and misses the second week, and 00419 answers one step of four."""

    def taught(**options):
        made = term(**options)
        for week in (1, 2):
            made.hand_in(week, "00417", slip=True)
            made.hand_in(week, "00419", steps=1)
        made.hand_in(1, "00418", slip=True)
        made.set_time(AFTER)
        return made

    return taught


def read(term, path, who=INSTRUCTOR):
    return text_of(term.client(who).get(f"{term.root(1)}/instructor/{path}"))


def send(term, path, status=303, who=INSTRUCTOR, **form):
    response = term.client(who).post(f"{term.root(1)}/instructor/{path}", data=form)
    assert response.status_code == status, response.text.partition("<main>")[2][:500]
    return response.text


def test_the_gradebook_and_who_is_falling_behind(taught):
    term = taught()
    page = read(term, "course")
    assert "Students 3 Falling behind 2" in page and "00417 Synthetic One 75% 75% 75% –" in page
    assert "Two Below 50% so far 18.75% 75% missed –" in page  # (0.75 + 3 * 0) / 4
    assert "Three Below 50% so far 25% 25% 25% –" in page
    assert re.findall(r"004\d\d", read(term, "course?only=behind")) == ["00418", "00419"]
    assert re.findall(r"004\d\d", read(term, "course", ASSISTANT)) == ["00417", "00419"]
    api.extend(term.release(1), "00418", "2090-01-01 12:00Z")
    assert "0% (75%) missed" in read(term, "course")
    term.file.write_text(term.file.read_text().replace('missing = "zero"', ""))
    assert "There are no totals" in read(term, "course")


def test_a_students_term_agrees_with_the_gradebook(taught, course):
    (course / "exam.csv").write_text("student_id,mark\n00417,10\n00418,5\n00419,0\n")
    term = taught(more=EXAM)
    for who, share in (("00417", "80%"), ("00418", "25%"), ("00419", "20%")):
        assert read(term, f"course/student?student={who}").startswith(f"So far {share}")
        assert re.search(rf"{who} \D*(?:50%\D*)?{share}", read(term, "course"))
    (course / "exam.csv").write_text("student_id,mark\n00418,lots\n")
    assert "3 / 4" in read(term, "course/student?student=00417")
    for who, is_told in ((INSTRUCTOR, True), (ASSISTANT, False)):
        response = term.client(who).get(f"{term.root(1)}/instructor/course")
        assert response.status_code == 409 and ("lots" in response.text) == is_told
        assert str(course) not in response.text


def test_the_export_is_the_commands(taught):
    term = taught()
    api.gradebook(term.file, "csv", "grades.csv", jobs=1)
    page = send(term, "course/gradebook", 200, to="csv")
    assert b64decode(re.search(r'base64,([^"]*)', page)[1]) == Path("grades.csv").read_bytes()
    assert "Nobody has a final grade yet" in send(term, "course/gradebook", 422, to="moodle")


def test_mistakes_are_followed_from_week_to_week(taught):
    term = taught()
    sign = "This is a sign error: the size is right."
    assert f"{sign} Week 1 2 / 3 Week 2 1 / 2 Students who made it again: 1 00417" in read(
        term, "course/mistakes"
    )
    assert f"{sign} Week 1 1 / 2 Week 2 1 / 2" in read(term, "course/mistakes", ASSISTANT)
    api.override(term.release(2), "00417", "100%", "Agreed", item="vectors")
    assert "No mistake has been made in two assignments" in read(term, "course/mistakes")


def test_the_history_says_who_did_what(taught):
    term = taught()
    send(
        term, "override?student=00417", who=ASSISTANT, part="vectors/outer", score="50%", reason="<b>Half</b>"
    )
    send(term, "course/student?student=00417", percent="25", why="Dyslexia")
    send(term, "extension?student=00417", attempts="1", why="Migraine")
    page = read(term, "course/student?student=00417")
    assert "Week 1 Override: vectors · outer · 0.5 / 1 · <b>Half</b> (Synthetic Assistant)" in page
    assert page.count("Standing arrangement: Extra time: 25% · Dyslexia (lecturer@example.edu)") == 1
    assert re.search(r"Week 2 Handed in: \w+ \(the student\)", page)
    for path in ("course/student?student=00417", "student?student=00417"):
        assert "Extra time: 25%" in read(term, path, ASSISTANT)
        assert not re.search("Dyslexia|Migraine", read(term, path, ASSISTANT))
    assert set(Kind) - set(history._SENTENCES) == {Kind.NOTE}


def test_an_arrangement_shows_what_it_would_cost(term):
    term, address = term(settings="late = { penalty = 0.1 }"), "course/student?student=00417"
    for bad in ({}, {"days": "many"}, {"percent": "900"}, {"days": "-1"}):
        assert "Nothing was changed" in send(term, address, 422, **bad)
    send(term, address, days="4")
    term.set_time(BETWEEN)
    term.hand_in(1, "00417")
    assert "3.6 / 4" in send(term, address, 200, days="3")
    assert "2.4 / 4" in send(term, address, 200, remove="")
    assert term.record(1).course.arrangements.read()[0].days == 4
    for _click in range(2):
        send(term, address, remove="", effect="4 12/5")
    assert "2.4 / 4" in read(term, address) and "the usual times" in read(term, address)


def test_a_link_to_one_release_does_not_open_the_course(taught):
    term = taught()
    served = term.site.releases()[0]
    token = served.links.make([NAMELESS])[NAMELESS]
    served.links.rows.save([replace(served.links.with_token(token), only_release=served.release.id)])
    client = term.client(None, f"{term.root(1)}/enter#{token}")
    assert client.get(f"{term.root(1)}/instructor/").status_code == 200
    for path in ("course", "course/mistakes", "course/gradebook", "course/student?student=00417"):
        assert client.get(f"{term.root(1)}/instructor/{path}").status_code == 403


@pytest.mark.parametrize("code", ["el", "pl"])
def test_the_pages_are_translated(taught, code):
    term = taught(settings=f'language = "{code}"')
    send(term, "course/student?student=00417", percent="12,5", days="1")
    send(term, "override?student=00417", part="/", score="1", reason="?")
    for path in ("course", "course/mistakes", "course/student?student=00417", "items"):
        assert not re.findall(r"(?i)\b(?:the|of|and|is|was|mark|students?)\b", read(term, path)), path


def test_from_home_to_one_students_term(taught, visit):
    term = taught()
    page = visit(term.app, term.links[INSTRUCTOR])
    page.get_by_role("link", name="The whole course").click()
    page.get_by_role("link", name="Falling behind").click()
    page.wait_for_url("**only=behind*")
    assert_accessible(page)
    page.get_by_role("link", name="00419").click()
    page.get_by_label("Extra time in each quiz").fill("25")
    page.get_by_role("button", name="Set the arrangement").click()
    page.get_by_role("button", name="Remove the arrangement").wait_for()
    assert_accessible(page)


def test_extra_time_for_quizzes_is_no_extension_of_homework(term):
    term = term()
    api.extend(term.file, "00417", extra_time="25%")
    assert "Extension" not in read(term, "")
    api.extend(term.file, "00417", days=1)
    assert read(term, "").count("Extension") == 1
