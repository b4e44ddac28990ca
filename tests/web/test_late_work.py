"""Late work that has a penalty and no closing time, after the deadline and after an extension."""

import csv
import re
from datetime import timedelta
from pathlib import Path

import pytest
from browsing import work
from served_term import BETWEEN, INSTRUCTOR, text_of

from stepmark import api

LATE = "late = { penalty = 0.1 }"


@pytest.fixture
def week(term, clock):
    """The first week alone, four days after its deadline. 00418 had two days more."""
    term = term(settings=LATE)
    term.hand_in(1, "00417")
    term.hand_in(1, "00418", steps=1)
    api.extend(term.release(1), "00418", days=2)
    term.file.write_text(
        re.sub(r'\[\[release\]\]\nassignment = "week[23].*\n(weight.*\n)?', "", term.file.read_text())
    )
    clock.present = BETWEEN
    term.site.now = clock.now
    return term


def final_grades():
    notes = api.gradebook("course.toml", "registry", "grades.csv").notes
    rows = csv.DictReader(Path("grades.csv").read_text("utf-8-sig").splitlines())
    return [bool(each["grade"]) for each in rows], " ".join(notes)


def hands_in(term, who):
    answers = work(term.key(1, who))
    return term.client(who).post(f"{term.root(1)}/submissions", json=answers).status_code == 201


def test_no_final_grade_is_given_while_late_work_can_raise_it(week, run):
    with pytest.raises(api.InputError, match=r"(?s)nobody has a final grade.*stepmark publish week1 --close"):
        final_grades()
    run("publish", "week1")
    graded, told = final_grades()
    assert graded == [True, False, True] and "is taken until 12 March 2020" in told
    run("publish", "week1")  # a repeated command ends nobody's time
    assert hands_in(week, "00418")
    api.extend(week.release(1), "00419", days=30)
    run("publish", "week1", "--close")
    assert final_grades()[0] == [True, True, False] and hands_in(week, "00419")


def test_late_work_is_ended_on_the_page_and_a_new_extension_opens_it_again(week, clock):
    lecturer, root = week.client(INSTRUCTOR), f"{week.root(1)}/instructor"
    lecturer.post(f"{root}/publish", data={"results": "out"})
    assert "who can still hand in late: 1" in text_of(lecturer.get(f"{root}/"))
    lecturer.post(f"{root}/publish", data={"results": "close"})
    assert "hand in late" not in text_of(lecturer.get(f"{root}/"))
    assert not hands_in(week, "00418") and final_grades()[0] == [True] * 3
    api.extend(week.release(1), "00418", until=clock.present + timedelta(hours=1))
    assert hands_in(week, "00418")


def test_withdrawn_answers_get_no_new_receipt(term):
    term = term()
    student, answers = term.client("00417"), work(term.key(1, "00417"))
    first = student.post(f"{term.root(1)}/submissions", json=answers).json["receipt"]
    api.withdraw(term.release(1), "00417", first, reason="Sent by mistake")
    term.hand_in(1, "00417", steps=1)
    answers = work(term.key(1, "00417"), at=10**13)
    assert student.post(f"{term.root(1)}/submissions", json=answers).json["receipt"] == first
    assert "same answers do not count" in text_of(student.get(f"{term.root(1)}/submissions/{first}"))
