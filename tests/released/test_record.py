"""Work, history, appeals and links from 0.1.0 are all there, and the class goes on."""

import json
from collections import Counter
from datetime import datetime
from pathlib import Path

import pytest
from processes import RemoteStudent, server_process
from released.archive import RECORDED, STUDENTS, answer_file, expected, expected_totals, totals
from released.visiting import Visitor

from stepmark import api
from stepmark.web.app import create_app

pytestmark = pytest.mark.usefixtures("on_either")


def marks(run, release):
    run("gradebook", release, "--to", "csv", "--out", "exported.csv", "--jobs", 1)
    return totals("exported.csv")


def lines(text):
    return [line for line in map(str.strip, text.splitlines()) if line]


def test_every_submission_is_kept_with_its_receipt_time_and_text(run):
    run("gradebook", "quiz", "--to", "csv", "--out", "exported.csv")  # collects the one left running
    for release in RECORDED:
        before, listed = expected(release, "submissions"), run("history", release)
        now = api.history(release).submissions
        assert sorted((each.student_id, each.time) for each in now) == sorted(
            (each["student_id"], datetime.fromisoformat(each["time"])) for each in before
        )
        for each in before:
            if (release, each["student_id"]) != ("quiz", "00419"):  # whose receipt is drawn on collection
                assert each["receipt"] in listed
                if each["text"]:
                    assert lines(run("history", release, "--show", each["receipt"])) == lines(each["text"])


def test_the_history_keeps_each_change_and_its_reason(run):
    reasons = {
        "00417": ["Half of the working is shown", "Your convention is fine"],
        "00419": ["Illness", "Sent by mistake", "Checked at the board"],
        "00420": ["The upload was cut short"],
        "00421": ["Marked from the scan"],
    }
    for student, given in reasons.items():
        told = run("history", "everything", student)
        assert [reason for reason in given if reason not in told] == []
    for release in RECORDED:
        before = Counter(datetime.fromisoformat(each["time"]) for each in expected(release, "events"))
        if release == "quiz":
            del before[max(before)]  # the collection of the one left running, which is still to come
        assert before <= Counter(each.time for each in api.history(release).events)


def test_appeals_are_kept_and_can_be_answered(run):
    before = expected("everything", "appeals")
    now = json.loads(run("appeals", "everything", "--all", "--json"))
    assert [{name: each[name] for name in before[0]} for each in now] == before

    app = create_app(["everything"])
    answered, waiting = before
    assert answered["reply"] in Visitor(app, "everything", "00417").with_link().html("/appeals")
    assert waiting["text"] in Visitor(app, "everything", "instructor").with_link().html("/instructor/appeals")

    run("answer", "everything", waiting["id"], "--reply", "Granted", "--score", "100%")
    assert json.loads(run("appeals", "everything", "--json")) == []
    marks_before = expected_totals("everything")
    assert {id for id, mark in marks(run, "everything").items() if mark != marks_before[id]} == {"00418"}


def test_saved_work_is_shown_and_can_be_accepted(run):
    for release, student in (("everything", "00422"), ("open", "00419")):
        saved = run("history", release, student, "--show", "saved")
        assert lines(saved) == lines(expected(release, "saved")[student])
    sheet = Visitor(create_app(["open"]), "open", "00419").with_link().page("/")
    assert sheet.select(""".entry[data-cells='["12,345"]']""")

    run("accept", "open", "00419", "--saved")
    assert marks(run, "open") == expected_totals("open") | {"00419": "4"}


def test_links_and_cookies_admit_whom_they_did():
    app = create_app(RECORDED)
    refused = {
        (release, who)
        for release in RECORDED
        for who in expected(release, "access")["links"]
        if Visitor(app, release, who).enter() != 303
    }
    assert refused == {("everything", "00423"), ("open", "00421")}  # unenrolled, and revoked

    student = Visitor(app, "open", "00419").with_cookie()
    assert "Synthetic Student 19" in student.html("/") and student.get("/instructor/").status_code == 403
    assert "Synthetic Student 17" in Visitor(app, "everything", "00417").with_cookie().html("/appeals")
    assert "00422" in Visitor(app, "everything", "instructor").with_cookie().html("/instructor/")


def test_a_student_hands_in_on_a_running_server_unless_they_saw_the_solutions(run):
    def hand_in(release, student):
        key = expected(release, "keys")[student]
        typed = {f"{item['item']}/{step['name']}": step["answer"] for item in key for step in item["steps"]}
        link = expected(release, "access")["links"][student]
        return RemoteStudent(link, port).post("/submissions", typed)[0]

    run("extend", "everything", "00417", "--until", "2190-01-01")
    with server_process("open", "everything") as (_process, port):
        assert hand_in("open", "00417") == 201
        assert hand_in("everything", "00417") in range(400, 500)
    assert marks(run, "open") == expected_totals("open") | {"00417": "10"}


@pytest.mark.parametrize("release", ["late", "unused"])
def test_a_student_joins_and_is_graded(run, release):
    with Path("roster.csv").open("a", encoding="utf-8") as roster:
        roster.write("00424,Synthetic Student 24,student24@example.org\n")
    run("generate", f"{release}.toml", "--roster", "roster.csv", "--out", release, "--jobs", 1)
    assert Path(release, "students/00424/sheet.html").is_file()
    answers = {
        id: answer_file(id, json.loads(run("key", release, id, "--json"))) for id in (*STUDENTS, "00424")
    }
    Path("00424.txt").write_text(answers.pop("00424"), encoding="utf-8")
    assert answers == {id: answer_file(id, key) for id, key in expected(release, "keys").items()}

    run("grade", release, "00424.txt", "--out", "results", "--jobs", 1)
    graded = totals("results/grades.csv")
    assert graded.pop("00424") == {"late": "10", "unused": "2"}[release]
    assert graded == (expected_totals(release) if release == "late" else dict.fromkeys(STUDENTS, ""))


def test_the_copy_from_before_the_upgrade_can_be_restored(run):
    api.override("everything", "00417", 1, "A slip of the hand")
    api.regrade("everything", "results", key="old", jobs=1)
    [copy] = Path("everything/private/backups").glob("before-upgrade-*.sqlite")
    assert "A slip of the hand" in run("restore", copy, "everything")
    assert marks(run, "everything") == expected_totals("everything")
