"""When results come out, and that nobody hands in after seeing them."""

import pytest
from one_release import HARD, PENALTY, deliver_feedback, key, publish, sees_anything
from term import (
    ANN,
    BOB,
    DAY,
    DUE,
    FIXED,
    HOUR,
    MINUTE,
    edit,
    grade_file,
    write,
    write_assignment,
)

from stepmark import api


def test_feedback_on_each_submission_leaves_the_sheet_open(make):
    ann, *_others = make('show = { marks = "submission", feedback = "submission" }')
    ann.hands_in("one", key(ANN, 2))
    assert ann.mark("one") == 5 and ann.get("one", "/solutions").status_code == 403
    assert ann.hands_in("one", key(ANN)) and ann.mark("one") == 10


@pytest.mark.parametrize(
    ("rules", "last_taken"),
    [
        ("", 0 * HOUR),
        ("late = { grace_minutes = 30 }", 30 * MINUTE),
        ("late = { penalty = 0.1, closes_after_hours = 5 }", 5 * HOUR),
        (PENALTY, 3 * DAY),
        ("late = { penalty = 0.1, most = 0.2 }", 2 * DAY),
    ],
)
def test_results_come_out_at_the_moment_when_work_ends(make, clock, rules, last_taken):
    ann, bob, _instructor = make(rules, items=FIXED)
    clock.present = DUE + last_taken + MINUTE * 0.9
    assert ann.hands_in("one", {"sums/a": "1"}) and not sees_anything(ann)
    for later in (MINUTE * 0.1, 20 * DAY):
        clock.present += later
        assert ann.get("one", "/solutions").status_code == 200
        assert not bob.hands_in("one", key(ANN)) and not ann.hands_in("one", key(ANN))
    assert bob.send("one", "/draft", key(ANN)).status_code == 409


@pytest.mark.parametrize("due", [DUE, None])
def test_publishing_ends_the_work_but_a_running_quiz_runs_on(make, due):
    ann, bob, instructor = make("minutes = 20", due=due, items=FIXED)
    ann.post("one", "/start")
    publish(instructor, "out")
    bob.post("one", "/start")
    assert bob.client.get("/practice/sums").status_code == 404
    assert not bob.hands_in("one", key(BOB)) and not sees_anything(ann) and ann.hands_in("one", key(ANN))


@pytest.mark.parametrize("was_published", [True, False])
@pytest.mark.parametrize("rules", ["", 'show = { marks = "submission", feedback = "submission" }'])
def test_results_that_are_taken_back_are_hidden_until_published_again(make, clock, rules, was_published):
    ann, bob, instructor = make(rules)
    ann.hands_in("one", key(ANN, 3))
    clock.present = DUE + HOUR
    if was_published:
        publish(instructor, "out")
    assert ann.mark("one") == 7.5
    publish(instructor, "back")
    clock.present += 20 * DAY
    assert not sees_anything(ann) and not sees_anything(bob) and not bob.hands_in("one", key(BOB))
    publish(instructor, "out")
    assert ann.mark("one") == 7.5


def test_delivering_one_students_feedback_does_not_undo_taking_the_results_back(make, clock):
    ann, _bob, instructor = make()
    grade_file("one", ANN, key(ANN, 3))
    clock.present = DUE + HOUR
    publish(instructor, "back")
    deliver_feedback()
    assert not sees_anything(ann)


def test_printed_feedback_counts_as_seen_and_waits_for_those_with_time(make, run, clock):
    ann, bob, _instructor = make(PENALTY)
    assert ann.hands_in("one", key(ANN, 2)) and bob.hands_in("one", key(BOB, 2))
    assert "still have time" in run("print", "one", "feedback", status=2)
    run("extend", "one", BOB, "--days", 1)
    clock.present = DUE + HOUR  # late work is still taken

    told = run("print", "one", "feedback", "--jobs", 1)
    assert "2 documents" in told and f"still have time: {BOB}" in told
    assert not ann.hands_in("one", key(ANN)) and bob.hands_in("one", key(BOB, 3))
    run("print", "one", "feedback", "--student", BOB)
    assert not bob.hands_in("one", key(BOB))


def test_feedback_that_could_not_be_addressed_does_not_count_as_seen(make, clock):
    write("roster.csv", f"student_id,email\n{ANN},one@example.org\n{BOB},\n")
    make(HARD)
    old = {each: key(each) for each in (ANN, BOB)}
    for student in old:
        grade_file("one", student, key(student, 2), clock.present)
    clock.present = DUE + HOUR
    assert deliver_feedback() == [ANN]
    for student in old:
        api.extend("one", student, days=5)
    assert key(ANN) != old[ANN] and key(BOB) == old[BOB]


@pytest.mark.parametrize("rules", ["", PENALTY])
def test_a_deadline_in_the_wrong_year_shows_nobody_the_solutions(make, clock, rules):
    clock.present = DUE + 365 * DAY
    write_assignment("one", rules)
    assert "is in the past" in " ".join(api.generate("one.toml", "roster.csv", "one", jobs=1).notes)
    ann, _bob, instructor = make(rules)
    assert not ann.hands_in("one", key(ANN)) and not sees_anything(ann)
    assert "nobody has handed in work" in instructor.get("one", "/instructor/").text
    edit("one.toml", str(DUE.year), str(DUE.year + 2))
    api.generate("one.toml", "roster.csv", "one")
    assert ann.hands_in("one", key(ANN))
