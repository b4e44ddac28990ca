import json
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from classroom import DEADLINE, feedback, full, grade, moves, partial, put, regrade, scores, set_rules, table
from common import grades, snapshot
from hypothesis import given
from hypothesis import strategies as st

from stepmark import api
from stepmark.course.assignments.deadlines import LateRules
from stepmark.course.marks.feedback import Feedback
from stepmark.course.marks.issue import assess_student
from stepmark.course.releases.record import open_record
from stepmark.course.releases.release import open_release
from stepmark.course.reports.details_file import student_details
from stepmark.engine.arithmetic import Fraction


@pytest.fixture
def graded(release):
    """00417 has 6 points; 00418 has 2, less a half for two days; 00419 is missing."""
    set_rules()
    put("in", {"00417.txt": full("00417"), "00418.txt": partial("00418")})
    return grade(times=table("student_id,time", "00417,2027-03-02 04:30 UTC", "00418,2027-03-03 09:00"))


def test_lateness_is_judged_across_time_zones(graded):
    assert scores(graded) == [6, 1, "missing"]
    assert (grades()["00418"]["vectors"], grades()["00418"]["late_penalty"]) == ("2", "1")
    assert "Points earned: 2. Points taken off for late work: 1" in feedback(
        "00418"
    ) and "taken off" not in feedback("00417")
    assert (
        list(student_details("results")) == json.loads(Path("results/results.json").read_text())["students"]
    )


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("due = 2027-03-01T23:59:00", "line 2: the time 2027-03-01 23:59 has no time zone"),
        ('timezone = "Europe/Athen"', "did you mean 'Europe/Athens'"),
        ('timezone = "../x"', "unknown time zone"),
        ('due = "Friday"', "write a time such as"),
        ("late = { penalty = 0.1 }", "need a deadline"),
        ("due = 2027-03-01T23:59:00Z\nlate = { penalty = 10 }", "penalty = 10"),
        ("late = { penality = 0.1 }", "did you mean 'penalty'"),
    ],
)
def test_doubtful_deadlines_are_refused(release, rules, message):
    with pytest.raises(api.InputError, match=message):
        set_rules(rules)


def test_the_edges_of_a_deadline():
    zone = ZoneInfo("Europe/Athens")
    due, rules = (
        datetime(2027, 3, 27, 23, 59, tzinfo=zone),
        LateRules(penalty=0.1, most=0.3, closes_after_hours=200),
    )
    lost = [rules.share_lost(due + timedelta(seconds=late), due) for late in (59, 60, 5 * 86400, 9 * 86400)]
    assert lost == [0, Fraction(1, 10), Fraction(3, 10), 1]


@given(st.integers(-3000, 30000), st.integers(0, 90), st.integers(1, 48))
def test_the_penalty_counts_periods_begun(minutes, grace, hours):
    due = datetime.fromisoformat("2027-03-01T23:59-05:00")
    begun = len(range(0, minutes, 60 * hours)) if minutes > grace else 0
    rules = LateRules(penalty=0.05, period_hours=hours, grace_minutes=grace)
    assert rules.share_lost(due + timedelta(minutes=minutes), due) == min(1, Fraction(begun, 20))


def test_an_upload_after_closing_does_not_displace_one_in_time(graded):
    set_rules(DEADLINE.replace("0.25", "0.25, closes_after_hours = 48"))
    put("later", {"a": full("00418"), "b": full("00419")})
    assert scores(grade("later", times=table("file,time", "a,2027-03-09 10:00", "b,2027-03-09 10:00"))) == [
        6,
        1,
        0,
    ]
    api.extend("release", "00418", "2027-03-09")
    assert scores(regrade()) == [6, 6, 0]


def test_an_extension_after_grading_lifts_the_penalty_and_a_dry_run_only_says_so(graded, run):
    run("extend", "release", "00418", "--days", 2, "--reason", "Illness")
    before = snapshot("results")
    for _ in range(2):
        printed = run("regrade", "release", "--out", "results", "--dry-run")
        assert "00418: 1 → 2\n  late penalty: 1 → 0, the deadline is now 3 March 2027, 23:59 EST" in printed
    assert snapshot("results") == before
    assert "1 student moved" in run("regrade", "release", "--out", "results")
    assert grades()["00418"]["score"] == "2" and not regrade().moves
    assert "mark 1 → 2" in run("history", "release", "00418")
    run("extend", "release", "00418", "--remove")
    assert scores(regrade())[1] == 1


def test_a_dry_run_records_no_file(graded):
    assert scores(grade(put("late", {"a": full("00419")}), dry_run=True))[2] == 6
    assert scores(regrade())[2] == "missing"


def test_overrides_of_a_step_an_item_and_the_total(graded):
    api.override("release", "00417", 0, "<b>{{ 7*7 }} $x$ @y **z**", item="vectors", step="Inner")
    api.override("release", "00418", "50%", "Appeal", item="backprop-step")
    api.override("release", "00419", "4,5", "On paper")
    inner = next(student_details("results"))["items"][0]["steps"][0]["max_score"]
    results = regrade()
    assert scores(results) == [pytest.approx(6 - inner), 2, 4.5]
    assert moves(results)[0].startswith("00417 vectors inner: ")
    assert moves(results)[1] == "00418 backprop-step: 0 → 2, override: Appeal"
    assert feedback("00417").count("&lt;b&gt;{{ 7*7 }} $x$ @y **z**") == 2
    assert "On paper" in feedback("00419") and "<math" not in feedback("00419")
    assert scores(grade()) == scores(results), "they survive grading again"

    api.reweight("release", "backprop-step", 10)
    assert scores(regrade())[1:] == [3.5, 9], "and keep their share"
    api.remove_override("release", "00419")
    assert scores(regrade())[2] == "missing"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"score": 7}, "more than the 6 points"),
        ({"score": -1}, "must be points"),
        ({"score": "nan"}, "must be points"),
        ({"score": "3/6"}, "out of so many"),
        ({"reason": " "}, "a reason is needed"),
        ({"item": "vector"}, "did you mean 'vectors'"),
        ({"item": "vectors", "step": "iner"}, "did you mean 'inner'"),
        ({"step": "inner"}, "which item"),
        ({"student": "417"}, "near match"),
    ],
)
def test_a_doubtful_override_is_refused(release, options, message):
    with pytest.raises(api.InputError, match=message):
        api.override("release", **{"student": "00417", "score": 0, "reason": "x"} | options)


def test_one_override_does_not_turn_an_unread_file_into_a_near_zero(release):
    put("in", {"00417.pdf": "%PDF"})
    api.override("release", "00417", 2, "By hand", item="vectors")
    assert scores(grade())[0] == "error"
    api.override("release", "00417", 3, "By hand", item="backprop-step")
    assert scores(regrade())[0] == 5


def test_tables_are_imported_whole_or_not_at_all(graded, run):
    bad = table("student_id;vectors;backprop-step", "00419;1,5;3", "00418;9;")
    assert "table.csv, row 3: the score 9" in run(
        "override", "release", "--from", bad, "--reason", "Paper", status=2
    )
    for lines, message in [
        (["student_id,vectors,backprop-stp", "00419,1,3"], "did you mean 'backprop-step'"),
        (["student_id,itme,score", "00419,vectors,1"], "did you mean 'item'"),
        (["student_id,score", "00419,1", "00419,2"], "repeats what row 2"),
    ]:
        with pytest.raises(api.InputError, match=message):
            api.import_overrides("release", table(*lines), "Paper")
    assert not regrade().moves
    run(
        "override",
        "release",
        "--from",
        table("student_id;vectors;backprop-step", "00419;1,5;3"),
        "--reason",
        "Paper",
    )
    run(
        "override", "release", "--from", table("Student ID,Item,Step,Score,Reason", "00417,vectors,,1,Appeal")
    )
    run(
        "extend", "release", "--from", table("student_id,until,reason", "00418,2027-03-03,Illness", "00417,,")
    )
    assert scores(regrade()) == [5, 2, 4.5]


def test_accepting_and_withdrawing(graded, run):
    put(".", {"mended.txt": full("00418", as_student="418")})
    assert "3 March 2027, 09:00 EST" in run("accept", "release", "00418", "mended.txt")
    results = regrade()
    assert scores(results)[1] == 3, "it keeps the time of the student's own upload"
    assert "mended.txt now counts (blank → correct)" in moves(results)[0]
    assert scores(grade())[1] == 3
    receipt = results.students[1].receipt
    assert run("history", "release", "--show", receipt) == Path("mended.txt").read_text()
    run("withdraw", "release", "00418", receipt, "--reason", "Wrong file")
    api.withdraw("release", "00417", graded.students[0].receipt, "Not theirs")
    assert scores(grade()) == ["missing", 1, "missing"]
    api.accept("release", "00417", graded.students[0].receipt)
    assert scores(regrade())[0] == 6


def answers_of(text):
    sections = (each.split("]\n", 1) for each in text.split("\n[")[1:])
    return {item: dict(line.split(" = ", 1) for line in lines.splitlines()) for item, lines in sections}


def test_a_servers_submissions_are_marked_alike(graded):
    opened, students = open_release(Path("release"))
    with open_record(opened) as record:
        for text, day in [(partial, "02-27"), (full, "03-02")]:
            record.submit(
                "00419",
                answers_of(text("00419")),
                text("00419"),
                time=datetime.fromisoformat(f"2027-{day}T12:00Z"),
            )
        assessed = Feedback(assess_student(record, students[2]))
    assert assessed.result.score == scores(api.current_results("release"))[2] == scores(regrade())[2] == 4.5
    assert assessed.page == feedback("00419")


def test_a_trial_never_becomes_a_real_mark_or_blocks_a_real_file(release):
    api.simulate("release", "trial")
    tried = grade("trial")
    assert tried.trial and tried.count("graded") == 3 and regrade().trial
    assert scores(grade(put("in", {"a.txt": partial("00417")}))) == [2, "missing", "missing"]
    assert scores(grade("trial")) == scores(tried)
    assert scores(regrade()) == scores(api.current_results("release")) == [2, "missing", "missing"]
    with pytest.raises(api.InputError, match="synthetic"):
        api.accept("release", "00418", "trial/00418.txt")


def test_synthetic_files_left_among_real_ones_do_not_count(release):
    api.simulate("release", "in")
    grade()
    results = grade(put("in", {"real.txt": full("00417")}))
    assert scores(results) == [6, "missing", "missing"] and len(results.files) == 4 and not results.trial


def test_a_class_on_paper_is_not_mixed_with_its_trial(release):
    api.simulate("release", "trial")
    grade("trial")
    api.override("release", "00417", 1, "Paper", item="vectors")
    with pytest.raises(api.InputError, match="--no-trial"):
        regrade()
    assert scores(regrade(trial=False)) == [1, "missing", "missing"]


def test_extra_minutes_move_the_deadline_of_a_timed_quiz_alone(graded):
    api.extend("release", "00417", extra_minutes=15)
    due = graded.students[0].deadline
    assert regrade().students[0].deadline == due
    set_rules(DEADLINE + "minutes = 30\nopens = 2027-03-01")
    assert regrade().students[0].deadline == due + timedelta(minutes=15)
    with pytest.raises(api.InputError, match="opens must be before due"):
        set_rules(DEADLINE + "opens = 2027-03-02")
