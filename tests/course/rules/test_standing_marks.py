"""A mark stands until a regrade moves it."""

import shutil
from pathlib import Path

import pytest
from common import snapshot
from one_release import generate, key
from term import (
    ANN,
    BOB,
    CAT,
    DUE,
    HOUR,
    SUMS,
    edit,
    exported,
    grade_file,
    mistaken,
    scores_in,
    total_on,
    write,
    write_course,
    write_roster,
)

from stepmark import api


@pytest.mark.parametrize("by_file", [True, False])
@pytest.mark.parametrize(
    ("change", "after"),
    [
        (lambda: edit("exercises/sums.py", "slip = 1", "slip = 2"), 5),
        (lambda: edit("exercises/sums.py", "9 * c", "8 * c"), 5),
        (lambda: generate("carried = 0.5"), 6.25),
    ],
    ids=["mistake", "key", "carried"],
)
def test_a_mark_stands_until_a_regrade_says_why_it_moves(make, clock, change, after, by_file):
    ann, _bob, instructor = make()
    if by_file:
        grade_file("one", ANN, mistaken("one", ANN))
    else:
        ann.hands_in("one", mistaken("one", ANN))
    clock.present = DUE + HOUR
    assert ann.mark("one") == 7.5
    change()

    def everywhere():
        return {
            exported("one")[ANN],
            ann.mark("one"),
            total_on(instructor.get("one", f"/instructor/student?student={ANN}").text),
        }

    foreseen = api.regrade("one", key="new", dry_run=True, jobs=1).moves
    assert everywhere() == {7.5}
    moves = api.regrade("one", "one-results", key="new", jobs=1).moves
    assert everywhere() == {after} == {scores_in("one-results/grades.csv")[ANN]}
    for told in (foreseen, moves):
        assert [(each.student_id, each.score_before, each.score) for each in told] == [(ANN, 7.5, after)]
    assert [each for each in api.history("one", ANN).events if "7.5" in each.text]


def test_a_key_that_is_chosen_before_any_work_is_in_holds_for_the_server(make):
    ann, *_others = make()
    edit("exercises/sums.py", "9 * c", "8 * c")
    api.regrade("one", key="new", jobs=1)
    ann.hands_in("one", key(ANN) | {"sums/d": str(8 * int(key(ANN)["sums/c"]))})
    assert exported("one")[ANN] == 10


@pytest.mark.parametrize("change", [api.unenrol, api.redraw])
def test_a_choice_of_key_outlasts_any_one_students_sheet(make, change):
    _ann, bob, _instructor = make()
    edit("exercises/sums.py", "9 * c", "8 * c")
    api.regrade("one", key="new", jobs=1)
    change("one", ANN)
    bob.hands_in("one", key(BOB) | {"sums/d": str(8 * int(key(BOB)["sums/c"]))})
    assert exported("one")[BOB] == 10


def test_grading_one_more_file_moves_no_other_mark(make):
    make()
    grade_file("one", ANN, mistaken("one", ANN))
    edit("exercises/sums.py", "slip = 1", "slip = 2")
    grade_file("one", BOB, mistaken("one", BOB))
    assert scores_in("one-results/grades.csv") == exported("one") == {ANN: 7.5, BOB: 5, CAT: None}


@pytest.mark.parametrize("loss", [Path.unlink, lambda path: path.write_bytes(b"")], ids=["gone", "empty"])
@pytest.mark.parametrize("in_course", [False, True])
def test_a_lost_record_is_never_taken_for_an_empty_one(tmp_path, monkeypatch, run, loss, in_course):
    monkeypatch.chdir(tmp_path)
    write("exercises/sums.py", SUMS)
    write_roster(ANN, BOB)
    generate()
    write_course("one")
    if in_course:
        api.generate("course.toml")
    grade_file("one", ANN, key(ANN))
    record = Path("course.private" if in_course else "one/private", "record.sqlite")
    shutil.copy(record, "saved.sqlite")
    before = snapshot("one-results")
    loss(record)
    for command in (
        ["regrade", "one", "--out", "one-results"],
        ["regrade", "one", "--out", "elsewhere"],
        ["grade", "one", "in/0", "--out", "one-results"],
        ["gradebook", "one", "--to", "csv", "--out", "grades.csv", "--missing", "zero"],
        ["override", "one", BOB, "--score", 1, "--reason", "On paper"],
        ["links", "one"],
        ["generate", "one.toml", "--roster", "roster.csv", "--out", "one", "--replace"],
        ["generate", "course.toml"],
    ):
        told = run(*command, status=2)
        assert "record.sqlite" in told and "backup" in told.lower(), command
    assert snapshot("one-results") == before
    shutil.copy("saved.sqlite", record)
    assert exported("one") == {ANN: 10, BOB: None}
