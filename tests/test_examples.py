"""The ready assignments can be set as they stand."""

from pathlib import Path

import pytest

from stepmark import api
from stepmark.course.assignments.assignment_file import read_assignment
from stepmark.exercises.catalogue import exercise_ids
from support import grades, key_as_answers

EXAMPLES = Path(__file__).parent.parent / "examples"
WEEKS = sorted(EXAMPLES.glob("term/*.toml"))


@pytest.mark.parametrize("assignment", [*WEEKS, EXAMPLES / "final-exam.toml"], ids=lambda path: path.stem)
def test_a_students_key_earns_full_marks(course, assignment):
    Path("roster.csv").write_text("student_id\n00417\n")
    api.generate(assignment, "roster.csv", "release", secret_file="secret.txt")
    Path("in").mkdir()
    Path("in/00417.txt").write_text(key_as_answers("release", "00417"), encoding="utf-8")
    api.grade("release", "in", "results")
    row = grades()["00417"]
    assert row["score"] == row["max_score"] != ""


def test_the_term_sets_every_exercise():
    assert {item.id for week in WEEKS for item in read_assignment(week).exercise} == set(exercise_ids())


def test_the_catalogue_shows_every_exercise(run, course):
    run("catalogue")
    page = Path("catalogue.html").read_text(encoding="utf-8")
    assert all(f'<section id="{id}">' in page for id in exercise_ids())
