"""Late work costs nothing that was earned, and more time concerns one student alone."""

import re
from pathlib import Path

import pytest
from one_release import HARD, PENALTY, deliver_feedback, generate, key, publish, sees_anything
from term import (
    ANN,
    BOB,
    CAT,
    DAY,
    DUE,
    FIXED,
    HOUR,
    ITEM,
    MINUTE,
    SUMS,
    exported,
    grade_file,
    write,
    written,
)

from stepmark import api


@pytest.mark.parametrize("way", ["server", "file", "both"])
@pytest.mark.parametrize(
    ("sent", "mark"),
    [
        ([(-HOUR, 3), (6 * MINUTE, 4)], 7.5),
        ([(-HOUR, 2), (6 * MINUTE, 4), (HOUR, 1)], 7),
        ([(HOUR, 3), (DAY + HOUR, 4)], 5.25),
        ([(-2 * HOUR, 4), (-HOUR, 2), (HOUR, 1)], 5),  # on time, the last counts
    ],
)
def test_late_work_never_lowers_a_mark(make, clock, way, sent, mark):
    ann, *_others = make(PENALTY)
    for at, (delay, right) in enumerate(sent):
        clock.present = DUE + delay
        if way == "file" or (way == "both" and at % 2):
            grade_file("one", ANN, key(ANN, right), clock.present)
        else:
            assert ann.hands_in("one", key(ANN, right))
    assert exported("one")[ANN] == mark


@pytest.mark.parametrize("rules", ["", HARD, "late = { penalty = 0.5 }", "minutes = 20"])
def test_an_extension_changes_nothing_for_the_others(make, clock, rules):
    ann, bob, _instructor = make(rules)
    ann.post("one", "/start")
    ann.hands_in("one", key(ANN, 3))
    clock.present = DUE + 2 * DAY
    assert ann.mark("one") == 7.5
    api.extend("one", BOB, days=5)
    assert ann.mark("one") == 7.5 and ann.get("one", "/solutions").status_code == 200
    assert not ann.hands_in("one", key(ANN)) and not sees_anything(bob)
    bob.post("one", "/start")
    assert bob.hands_in("one", key(BOB)) and exported("one") == {ANN: 7.5, BOB: 10, CAT: None}


def test_an_extension_given_early_holds_back_nobody_elses_results(make, clock):
    ann, _bob, _instructor = make(HARD)
    api.extend("one", BOB, days=5)
    ann.hands_in("one", key(ANN, 3))
    clock.present = DUE + MINUTE
    assert ann.mark("one") == 7.5


def test_results_that_were_seen_stay_out_when_the_deadline_moves(make, clock):
    ann, bob, _instructor = make()
    ann.hands_in("one", key(ANN, 3))
    clock.present = DUE + HOUR
    assert ann.mark("one") == 7.5
    generate(due=DUE + 5 * DAY)
    assert ann.mark("one") == 7.5 and not ann.hands_in("one", key(ANN)) and not bob.hands_in("one", key(BOB))


def test_an_extension_outlasts_a_later_deadline_while_results_are_out(make, clock):
    ann, bob, _instructor = make()
    ann.hands_in("one", key(ANN, 3))
    api.extend("one", BOB, days=3)
    clock.present = DUE + HOUR
    assert ann.mark("one") == 7.5
    generate(due=DUE + 5 * DAY)
    assert not sees_anything(bob) and bob.hands_in("one", key(BOB, 1))
    clock.present = DUE + 4 * DAY
    assert not bob.hands_in("one", key(BOB)) and bob.mark("one") == 2.5


def test_after_early_publishing_one_student_can_be_given_the_time_that_the_class_had(make):
    _ann, bob, instructor = make()
    publish(instructor, "out")
    assert not bob.hands_in("one", key(BOB))
    api.extend("one", BOB, written(DUE))
    assert bob.hands_in("one", key(BOB))


@pytest.mark.parametrize("seen", ["/results", "/solutions", "/appeals", "delivered"])
@pytest.mark.parametrize(("right", "mark"), [(1, 5), (3, 7.5)])
def test_an_extension_after_seeing_comes_with_a_fresh_sheet(make, clock, seen, right, mark):
    ann, *_others = make(HARD)
    old = key(ANN)
    grade_file("one", ANN, key(ANN, 2), clock.present)
    clock.present = DUE + HOUR
    assert ANN in deliver_feedback() if seen == "delivered" else ann.get("one", seen).status_code == 200
    api.extend("one", ANN, days=5)
    assert not ann.hands_in("one", old) and key(ANN) != old and exported("one")[ANN] == 5
    assert not sees_anything(ann) and ann.hands_in("one", key(ANN, right), sheet=2)
    clock.present = DUE + 6 * DAY
    assert ann.mark("one") == exported("one")[ANN] == mark


@pytest.mark.parametrize("is_timed", [True, False])
@pytest.mark.parametrize("items", [ITEM, FIXED], ids=["drawn", "fixed"])
def test_a_file_for_a_sheet_that_was_seen_does_not_count(make, clock, items, is_timed):
    ann, *_others = make(items=items)
    corrected = key(ANN)
    release_line = re.search(r"release = .*", Path(f"one/students/{ANN}/answers.txt").read_text())[0]
    grade_file("one", ANN, key(ANN, 2), clock.present if is_timed else None)
    clock.present = DUE + HOUR
    assert ann.mark("one") == 5
    api.extend("one", ANN, days=5)
    clock.present += HOUR
    assert not ann.hands_in("one", corrected)
    assert items == ITEM or not ann.hands_in("one", corrected, sheet=2)
    for heading in (f"{ANN}\n{release_line}", ANN):
        grade_file("one", ANN, corrected, clock.present if is_timed else None, heading=heading)
        assert exported("one")[ANN] == 5


def test_only_more_time_gives_a_fresh_sheet(make, clock):
    """Having handed in her quiz, Ann sees its results while her extension lasts."""
    ann, *_others = make("minutes = 20")
    api.extend("one", ANN, days=5)
    clock.present = DUE + HOUR
    ann.post("one", "/start")
    old = key(ANN)
    assert ann.hands_in("one", key(ANN, 2)) and ann.mark("one") == 5
    api.import_extensions("one", write("extensions.csv", f"student_id,days\n{ANN},5\n"))
    api.extend("one", ANN, days=5, reason="Illness")
    api.extend("one", ANN, days=4)
    assert key(ANN) == old
    api.extend("one", ANN, days=6)
    assert key(ANN) != old


def test_a_fresh_sheet_that_could_not_be_drawn_comes_when_the_command_is_repeated(make, clock):
    ann, *_others = make()
    old = key(ANN)
    assert ann.hands_in("one", old)
    clock.present = DUE + HOUR
    ann.get("one", "/solutions")
    Path("one/private/secret").rename("secret")
    with pytest.raises(api.InputError):
        api.extend("one", ANN, days=5)
    Path("secret").rename("one/private/secret")
    api.extend("one", ANN, days=5)
    assert key(ANN) != old


def test_a_student_who_has_not_looked_keeps_their_sheet(make, clock):
    ann, *_others = make()
    ann.hands_in("one", key(ANN, 2))
    clock.present = DUE + HOUR
    api.extend("one", ANN, days=5)
    assert ann.hands_in("one", key(ANN)) and exported("one")[ANN] == 10


def test_an_extension_that_is_already_over_says_so(make, run, clock):
    make()
    clock.present = DUE + 3 * DAY
    assert "is also in the past" in run("extend", "one", ANN, "--days", 2)
    assert "has passed" not in run("extend", "one", ANN, "--days", 4)


@pytest.mark.parametrize("by_file", [True, False])
@pytest.mark.parametrize("for_class", [True, False])
def test_more_time_given_afterwards_does_not_let_late_work_lower_a_mark(make, clock, for_class, by_file):
    ann, *_others = make(PENALTY)
    assert ann.hands_in("one", key(ANN))
    clock.present = DUE + HOUR
    if by_file:
        grade_file("one", ANN, key(ANN, 2), clock.present)
    else:
        assert ann.hands_in("one", key(ANN, 2))
    if for_class:
        generate(PENALTY, due=DUE + 2 * DAY)
    else:
        api.extend("one", ANN, days=2)
    assert exported("one")[ANN] == 10
    assert ann.hands_in("one", key(ANN, 3)) and exported("one")[ANN] == 7.5  # in time, the last counts


FAULTY_SUMS = SUMS.replace("9 * c)", "9 * c if c != 7 else undefined)")


def meeting_the_fault(student):
    return key(student) | {"sums/c": "7"}


def test_late_work_does_not_count_while_earlier_work_has_met_a_fault(make, clock):
    write("exercises/sums.py", FAULTY_SUMS)
    generate(PENALTY)
    grade_file("one", ANN, meeting_the_fault(ANN), DUE - HOUR)
    ann = grade_file("one", ANN, key(ANN, 1), DUE + HOUR).students[0]
    assert (ann.status, ann.score) == ("error", None) and "not the student's" in ann.cause
    api.override("one", ANN, 7.5, "Marked by hand", item="sums")
    assert exported("one")[ANN] == 7.5


@pytest.mark.parametrize("faulty_sheet", [1, 2])
def test_one_sheet_does_not_count_while_the_other_has_met_a_fault(make, clock, faulty_sheet):
    write("exercises/sums.py", FAULTY_SUMS)
    ann, *_others = make(HARD)
    grade_file("one", ANN, meeting_the_fault(ANN) if faulty_sheet == 1 else key(ANN, 1), clock.present)
    clock.present = DUE + HOUR
    assert ann.get("one", "/solutions").status_code == 200
    api.extend("one", ANN, days=5)
    assert ann.hands_in("one", meeting_the_fault(ANN) if faulty_sheet == 2 else key(ANN, 1), sheet=2)
    assert api.current_results("one", jobs=1).students[0].status == "error"
    api.override("one", ANN, 7.5, "Marked by hand", item="sums")
    assert exported("one")[ANN] == 7.5
