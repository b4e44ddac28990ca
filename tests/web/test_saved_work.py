"""Work that is saved in the browser and never handed in, and what the sheet says of handing in."""

import csv
import json
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from browsing import PHONE, assert_accessible, fill_in, work
from classroom import full, put, table
from sqlalchemy import text

from stepmark import api
from stepmark.course.releases.record import class_record
from stepmark.course.releases.sittings import sitting_of
from stepmark.course.store import database as databases
from stepmark.course.store import schema

DUE = 'due = "2090-03-01 12:00"\ntimezone = "UTC"\n'
RULES = DUE + "late = { penalty = 0.5 }\nattempts = 2"
VECTORS = '[[exercise]]\nid = "vectors"\npoints = 4'
IN_TIME = datetime.fromisoformat("2090-03-01T11:00Z")
HOUR = timedelta(hours=1)
SAVED = "4 of 4 steps, last saved on 1 March 2090, 11:00 UTC"


@pytest.fixture
def room(classroom):
    """00417 has saved full marks in time, and 00418 has handed them in."""
    room = classroom(RULES, VECTORS)
    send(room, "draft", room.key("00417"), IN_TIME)
    send(room, "submissions", room.key("00418"), IN_TIME, "00418")
    return room


def send(room, route, texts, time, who="00417", at=0):
    room.set_time(time)
    assert room.client(who).post(f"{room.root}/{route}", json=work(texts, at)).status_code in (200, 201)


def result(room, at=0):
    return api.current_results(room.folder, jobs=1).students[at]


def test_every_account_of_the_class_tells_of_it(room, run):
    assert f"00417  {SAVED}" in run("history", "release")
    assert "inner = " + room.key("00417")["vectors/inner"] in run(
        "history", "release", "00417", "--show", "saved"
    )
    summary = run("regrade", "release", "--out", "results", "--jobs", 1)
    assert (
        SAVED in summary and "stepmark accept release STUDENT --saved" in summary and "00418" not in summary
    )
    assert SAVED in Path("results/report.html").read_text()
    assert "did not hand them in" in Path("results/feedback/00417.html").read_text()
    told = run("gradebook", "release", "--to", "csv", "--out", "g.csv", "--missing", "zero", "--jobs", 1)
    first = next(csv.DictReader(Path("g.csv").read_text("utf-8-sig").splitlines()))
    assert SAVED in told and SAVED in first["note"] and first["score"] == "0"
    Path("term.toml").write_text('missing = "zero"\n[[release]]\npath = "release"')
    assert SAVED in run("gradebook", "term.toml", "--to", "csv", "--out", "t.csv", "--jobs", 1)


def test_a_lost_key_hides_no_page_that_tells_of_it(room, run):
    send(room, "draft", {"vectors/inner": "1"}, IN_TIME + HOUR / 2, "00418", at=1)
    for who in ("00417", "00418"):
        (room.folder / f"private/keys/{who}.json").unlink()
    instructor = room.client("instructor")
    assert instructor.get(f"{room.root}/instructor/").text.count("Steps filled in: 4 of 4") == 2
    assert "is missing" in instructor.get(f"{room.root}/instructor/student?student=00417").text
    assert room.client("00418").get("/").status_code == 200
    assert "is missing" in run("accept", "release", "00417", "--saved", status=2)


def test_it_is_accepted_as_of_its_last_change(database, room, run):
    send(room, "draft", room.key("00417"), IN_TIME + 5 * HOUR, at=1)  # sent again, unchanged
    told = run("accept", "release", "00417", "--saved")
    assert "00417 (Synthetic One): the saved work counts, as handed in on 1 March 2090, 11:00 UTC" in told
    assert (result(room).score, result(room).submitted_at, result(room).saved) == (4, IN_TIME, None)
    page = room.client("00417").get(f"{room.root}/").text
    assert result(room).receipt in page and "Not handed in yet" not in page
    assert "no saved work" in run("accept", "release", "00417", "--saved", status=2)
    assert not api.history("release").saved


def test_the_browser_cannot_backdate_it(room):
    send(room, "draft", room.key("00419"), IN_TIME + 5 * HOUR, "00419", at=int(IN_TIME.timestamp() * 1000))
    api.accept("release", "00419", saved=True)
    assert result(room, 2).score == 2


def test_accepting_costs_no_attempt_and_later_work_replaces_it(room):
    api.accept("release", "00417", saved=True)
    assert "Attempts left: 2" in room.client("00417").get(f"{room.root}/").text
    send(room, "submissions", room.key("00417") | {"vectors/outer": ""}, IN_TIME + HOUR / 2)
    assert result(room).score == 3


@pytest.mark.parametrize("time", [None, "2090-03-01 09:00"])
def test_changes_since_a_submission_are_saved_work(room, time):
    send(room, "draft", {"vectors/outer": ""}, IN_TIME + HOUR / 2, "00418")
    assert (result(room, 1).score, result(room, 1).saved.filled) == (4, 3)
    assert result(room, 1).problems[0].endswith("after a submission")
    assert "changes are saved, but not handed in" in room.client("00418").get(f"{room.root}/").text
    api.accept("release", "00418", saved=True, time=time)
    assert (result(room, 1).score, result(room, 1).saved) == (3, None)


def test_what_is_undone_withdrawn_or_redrawn_is_not_waiting(room):
    for texts in ({"vectors/outer": ""}, room.key("00418")):
        send(room, "draft", texts, IN_TIME + HOUR / 2, "00418")
    for typed in ("1", ""):
        send(room, "draft", {"vectors/inner": typed}, IN_TIME, "00419")
    assert [each.student_id for each in api.history("release").saved] == ["00417"]
    api.withdraw("release", "00418", result(room, 1).receipt, "Copied")
    api.redraw("release", "00417", set_aside_work=True)
    assert not api.history("release").saved


@pytest.mark.parametrize(("is_blank", "clock", "waits"), [(0, "11:30", 0), (0, "10:30", 1), (1, "11:30", 1)])
def test_only_a_later_file_with_answers_overtakes_it(room, is_blank, clock, waits):
    blank = Path("release/students/00417/answers.txt").read_text()
    times = table("student_id,time", f"00417,2090-03-01 {clock}")
    api.grade(
        "release", put("in", {"00417.txt": blank if is_blank else full("00417")}), "results", times=times
    )
    assert bool(result(room).saved) == waits


def test_a_running_quiz_is_left_to_its_clock(classroom):
    room = classroom("minutes = 20", VECTORS)
    room.set_time(IN_TIME)
    room.client("00417").post(f"{room.root}/start")
    send(room, "draft", room.key("00417"), IN_TIME)
    with pytest.raises(api.InputError, match="no saved work"):
        api.accept("release", "00417", saved=True)


def test_work_saved_before_the_upgrade_has_a_time(database, room):
    release_id = room.record.release.id
    draft = json.dumps({"vectors/inner": {"text": "1", "cells": [], "at": 1_700_000_000_000}})
    with room.record.transaction() as connection:
        schema.metadata.drop_all(connection)
        connection.execute(text(f"DROP TABLE {databases.VERSION_TABLE}"))
        databases.upgrade(connection, "0003")
        connection.execute(
            text(
                "INSERT INTO sittings (release, student_id, sheet, draft, free_attempts)"
                " VALUES (:id, '00417', 1, :draft, 0)"
            ),
            {"id": release_id, "draft": draft},
        )
    Path("release/private/home.json").unlink()
    with class_record("release") as (record, _people):
        assert sitting_of(record, "00417").saved.timestamp() == 1_700_000_000


def test_the_instructor_finds_and_accepts_it(room, visit):
    page = visit(room.app, room.link("instructor"))
    page.get_by_label("Show").select_option("saved")
    page.get_by_role("button", name="Find").click()
    page.wait_for_url("**only=saved*")
    assert "Steps filled in: 4 of 4" in page.locator(".roll tbody tr:visible").inner_text()
    page.get_by_role("link", name="00417").click()
    page.get_by_text("The saved answers").wait_for()
    assert_accessible(page)
    page.get_by_role("button", name="Accept the saved work").click()
    page.get_by_role("button", name="Confirm").click()
    assert page.locator(".total").first.inner_text() == "4 / 4"


def test_the_student_is_shown_which_steps_are_blank(room, visit):
    page = visit(room.app, room.link("00419"), viewport=PHONE)
    assert page.get_by_text("Not handed in yet.").is_visible()
    fill_in(page, {"vectors/inner": "1"})
    page.locator("#hand-in").click()
    assert "Blank steps: 3 of 4." in page.locator("dialog").inner_text()
    assert_accessible(page)
    page.locator("dialog").get_by_role("link", name="Outer product").click()
    assert page.evaluate("document.activeElement.closest('.entry').dataset.field") == "vectors/outer"


@pytest.mark.parametrize(
    ("late", "hours", "said"),
    [
        ("penalty = 0.1", 0, "loses 10% of its mark for each day begun"),
        ("penalty = 0.125, period_hours = 6", 0, "loses 12.5% of its mark for each period of 6 h begun"),
        ("penalty = 0.1, most = 0.3, grace_minutes = 5", 0, "at most 30%. Work up to 5 min after"),
        ("closes_after_hours = 48", 0, "No work is taken after 3 March 2090, 12:00 UTC"),
        ("penalty = 0.1", 30, "is late. It loses 20% of its mark"),
    ],
)
def test_the_sheet_states_the_rules_for_late_work(classroom, late, hours, said):
    room = classroom(f"{DUE}late = {{ {late} }}", VECTORS)
    room.set_time(IN_TIME + hours * HOUR)
    page = " ".join(room.client("00417").get(f"{room.root}/").text.split())
    assert said in page and ("Late work loses" in page) == ("penalty" in late)
