"""The ready assignments can be set as they stand."""

import shutil
import tomllib
from pathlib import Path

import pytest
from common import grades, key_as_answers
from manual import ROOT

from stepmark import api

EXAMPLES = ROOT / "examples"
WEEKS = sorted(EXAMPLES.glob("term/week-*.toml"))


def exercise_ids():
    return {each["id"] for each in api.list_exercises()}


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
    weeks = [tomllib.loads(week.read_text(encoding="utf-8")) for week in WEEKS]
    assert {item["id"] for week in weeks for item in week["exercise"]} == exercise_ids()


def test_the_terms_course_file_makes_every_week(run, tmp_path):
    shutil.copytree(EXAMPLES / "term", "term")
    Path("term/roster.csv").write_text("student_id\n00417\n")
    assert [each.release.folder.name for each in api.generate("term/course.toml").releases] == [
        week.stem for week in WEEKS
    ]
    run("gradebook", "term/course.toml", "--to", "csv", "--out", "grades.csv")


def test_the_catalogue_shows_every_exercise(run, course):
    run("catalogue")
    page = Path("catalogue.html").read_text(encoding="utf-8")
    assert all(f'<section id="{id}">' in page for id in exercise_ids())
