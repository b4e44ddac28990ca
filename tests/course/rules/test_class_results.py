"""Who and what counts in the results, and what the commands say of it."""

import re
from pathlib import Path

import pytest
from common import snapshot
from one_release import HARD, deliver_feedback, generate, key
from term import (
    ANN,
    BOB,
    CAT,
    DUE,
    HOUR,
    answer_file,
    exported,
    grade_file,
    release_id,
    rows,
    write,
    write_assignment,
    write_course,
    written,
)

from stepmark import api


def test_a_leaver_with_work_is_in_no_gradebook_and_the_work_is_kept(make, run):
    _ann, bob, instructor = make()
    grade_file("one", ANN, key(ANN, 2))
    grade_file("one", BOB, key(BOB))
    api.override("one", BOB, 9, "A copied step")
    run("unenrol", "one", BOB)
    generate()
    api.regrade("one", "one-results", jobs=1)
    for to in ("moodle", "canvas", "csv"):
        api.gradebook("one", to, f"one-results/{to}.csv", missing="zero", jobs=1)
    assert deliver_feedback(early=True) == [ANN, CAT]
    assert not [name for name, data in snapshot("one-results").items() if BOB.encode() in data]
    assert BOB not in instructor.get("one", "/instructor/").text and bob.get("one").status_code == 403

    api.grade("one", "in/1", "one-results", jobs=1)  # his file is still in the download
    assert exported("one") == {ANN: 5, CAT: None}
    run("unenrol", "one", BOB, "--undo")
    assert exported("one") == {ANN: 5, BOB: 9, CAT: None}
    assert not api.regrade("one", "one-results", jobs=1).warnings()


@pytest.mark.parametrize("part", [{"item": "sums", "step": "d"}, {"item": "sums"}, {}], ids=str)
def test_the_reports_item_statistics_leave_overrides_out(make, part):
    *_students, instructor = make()
    for student, right in ((ANN, 1), (BOB, 2), (CAT, 3)):
        grade_file("one", student, key(student, right))

    def statistics():
        api.regrade("one", "one-results", jobs=1)
        pages = (
            Path("one-results/report.html").read_text(encoding="utf-8"),
            instructor.get("one", "/instructor/report").text,
        )
        return [re.search(r'id="items".*id="variants"', page, re.DOTALL)[0] for page in pages]

    before = statistics()
    api.override("one", ANN, "100%", "Seen on paper", **part)
    assert statistics() == before and exported("one")[ANN] > 2.5
    grade_file("one", ANN, key(ANN))
    assert statistics() != before


def test_a_command_says_what_it_did_to_the_mark(make, run, clock):
    ann, *_others = make(HARD)
    clock.present = DUE + HOUR
    assert "→" not in run("extend", "one", ANN, "--days", 1)
    ann.hands_in("one", key(ANN))
    assert "The mark in one: 10 → 0" in run("extend", "one", ANN, "--remove")
    assert "The mark in one: 0 → 10" in run("extend", "one", ANN, "--until", written(DUE + HOUR))
    assert "10 → 4" in run("override", "one", ANN, "--score", 4, "--reason", "Copied")
    assert "4 → 10" in run("override", "one", ANN, "--remove")


def test_another_weeks_download_is_not_put_on_record(make, run):
    make()
    for student in (ANN, BOB, CAT):
        write(f"in/{student}.txt", "release = 0123456789ab\n" + answer_file(student, key(student)))
    assert "3 files for another release" in run("grade", "one", "in", "--out", "results", status=2)
    assert not api.history("one", ANN).submissions
    write(f"in/{ANN}-2.txt", f"release = {release_id('one')}\n" + answer_file(ANN, key(ANN)))
    assert api.grade("one", "in", jobs=1).count("graded") == 1


def test_a_group_with_no_student_is_pointed_out(make):
    write_assignment("two")
    write_course("two", more='[[staff]]\nemail = "help@example.org"\nrole = "assistant"\ngroups = ["Z"]\n')
    assert [note for note in api.generate("course.toml", jobs=1).notes if "group 'Z'" in note]


def test_a_mail_merge_keeps_its_feedback_when_the_results_folder_is_used_again(make, clock):
    make()
    write_assignment("two")
    api.generate("two.toml", "roster.csv", "two", jobs=1)
    grade_file("one", ANN, key(ANN))
    clock.present = DUE + HOUR
    deliver_feedback()
    sent = Path(f"one-results/feedback/{ANN}.html").read_bytes()
    api.regrade("two", "one-results", jobs=1)
    assert Path(f"one-results/feedback/{ANN}.html").read_bytes() != sent
    assert Path(rows("mail.csv")[0]["attachment1"]).read_bytes() == sent
