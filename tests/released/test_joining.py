"""Releases from 0.1.0 that are listed in a course file keep their marks, work, history and links."""

import json
from pathlib import Path

import pytest
from common import snapshot
from processes import RemoteStudent, server_process
from released.archive import RECORDED, answer_file, expected, expected_totals, frozen, totals
from released.visiting import Visitor, shown_total, shows_mark
from term import edit, write

from stepmark import api

GENERATE = ("generate", "course.toml", "--jobs", 1)


def list_in_a_course(*releases):
    listed = "".join(f'[[release]]\nassignment = "{each}.toml"\n' for each in releases)
    write("course.toml", f'title = "Term"\nroster = "roster.csv"\nmissing = "zero"\n{listed}')


def marks(source):
    api.gradebook(source, "csv", "exported.csv", jobs=1)
    return totals("exported.csv")


def typed_key(release, student):
    key = expected(release, "keys")[student]
    return {f"{item['item']}/{step['name']}": step["answer"] for item in key for step in item["steps"]}


def test_everything_is_kept(on_either, run, serve):
    list_in_a_course(*RECORDED, "unused")
    assert run(*GENERATE).count("nothing is missing") == 5
    assert not list(Path().glob("*/private/record.sqlite*")) + list(Path().glob("*/private/database"))
    for release in RECORDED:
        assert marks(release) == expected_totals(release)
        past, before = api.history(release), expected(release, "submissions")
        assert len(past.submissions) == len(before) and len(past.events) > len(expected(release, "events"))
        texts = {each.receipt: each.text.split() for each in past.submissions}
        for each in before:
            if each["text"] and (release, each["student_id"]) != ("quiz", "00419"):  # collected only now
                assert texts[each["receipt"]] == each["text"].split()
    assert marks("term.toml") == totals(frozen("expected/term/csv.csv"))
    assert "Sent by mistake" in run("history", "everything", "00419")
    assert "12,345" in run("history", "open", "00419", "--show", "saved")
    before, now = (
        expected("everything", "appeals"),
        json.loads(run("appeals", "everything", "--all", "--json")),
    )
    assert [{name: each[name] for name in before[0]} for each in now] == before

    app = serve("course.toml")
    refused = {
        (release, who)
        for release in RECORDED
        for who in expected(release, "access")["links"]
        if Visitor(app, release, who).enter() != 303
    }
    assert refused == {("everything", "00423"), ("open", "00421")}
    student, instructor = (Visitor(app, "open", who).with_link() for who in ("00417", "instructor"))
    assert "00422" in instructor.html("/instructor/")
    student.root = instructor.root = Visitor(app, "late", "00417").root
    assert shows_mark(shown_total(student.html("/results")), 7)
    assert instructor.get("/instructor/").status_code == 403


def test_marks_stand_through_a_grading_and_move_only_as_a_regrade_says(on_sqlite, run):
    list_in_a_course("late", "everything")
    run(*GENERATE)
    for release, student in (("late", "00422"), ("everything", "00422")):
        run("extend", release, student, "--until", "2190-01-01")
        write(f"{student}.txt", answer_file(student, expected(release, "keys")[student]))
        run("grade", release, f"{student}.txt", "--out", f"{release}-results", "--jobs", 1)
        before = totals(f"{release}-results/grades.csv")
        assert before[student] != expected_totals(release)[student]
        assert before == marks(release) == expected_totals(release) | {student: before[student]}

        named = {each.student_id for each in api.regrade(release, jobs=1).moves}
        moved = {id for id, mark in marks(release).items() if mark != before[id]}
        assert moved and moved <= named


def test_a_running_server_goes_on_and_signs_nobody_out(on_either, run):
    list_in_a_course("late", "open")
    with server_process("late", "open") as (_process, port):
        links = expected("open", "access")["links"]
        student = RemoteStudent(links["00417"], port)
        run(*GENERATE)
        assert student.post("/submissions", typed_key("open", "00417"))[0] == 201
        assert RemoteStudent(links["00422"], port).post("/submissions", typed_key("open", "00422"))[0] == 201
        cookie = student.cookie
        student.send("POST", "/leave")
        student.cookie = cookie
        assert student.send("GET", "/")[0] == 403
    assert marks("open") == expected_totals("open") | {"00417": "10", "00422": "10"}


@pytest.mark.parametrize("order", [("late", "open"), ("open", "late")])
def test_one_who_left_one_release_keeps_their_marks_in_another(on_sqlite, run, order):
    run("unenrol", "open", "00417")
    list_in_a_course(*order)
    run("links", "course.toml")
    assert marks("late") == expected_totals("late") and "00417" not in marks("open")


def test_one_who_left_every_release_stays_out_although_the_roster_lists_them(on_sqlite, run):
    run("unenrol", "late", "00417")
    list_in_a_course("late")
    run(*GENERATE)
    assert "00417" not in marks("late")
    run("unenrol", "course.toml", "00417", "--undo")
    assert marks("late") == expected_totals("late")


def test_two_people_with_one_id_are_not_made_one(on_sqlite, run):
    """The link of each would open the other's work."""
    write("other.csv", "student_id,name,email\n00417,Synthetic Other,other@example.org\n")
    Path("other.toml").write_bytes(Path("unused.toml").read_bytes())
    run("generate", "other.toml", "--roster", "other.csv", "--out", "other", "--jobs", 1)
    list_in_a_course("late", "other")
    before = snapshot(".")
    told = run(*GENERATE, status=2)
    assert "00417" in told and "other@example.org" in told and snapshot(".") == before


def test_bad_input_upgrades_and_joins_nothing(on_sqlite, run):
    list_in_a_course("late", "open")
    edit("open.toml", '"vectors"', '"vector"')
    before = snapshot(".")
    assert "open.toml" in run(*GENERATE, status=2) and snapshot(".") == before
