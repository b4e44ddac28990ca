"""A sheet that students may not see yet is not offered for handing out."""

from pathlib import Path

import pytest
from classroom import set_rules, table
from common import snapshot
from pdf_pages import page_texts

from stepmark import api

GENERATE = ("generate", "week.toml", "--roster", "roster.csv", "--out", "release")
DELIVER = ("deliver", "release", "--to", "mail-merge", "--out", "mail.csv")
QUIZ = "minutes = 20"


def enrol(*ids):
    table("student_id,email", *(f"{id},{id}@example.org" for id in ids), name="roster.csv")


@pytest.fixture(autouse=True)
def with_emails(course):
    enrol("1", "2")


def test_a_quiz_has_nothing_to_hand_out(run):
    set_rules(QUIZ)
    enrol("1", "2", "3")
    for said in (run(*GENERATE, "--format", "html,pdf"), run("redraw", "release", "1")):
        assert "Hand out" not in said and "server" in said
        assert not Path("release/students").exists()
    assert Path("release/private/retired/1-1/sheet.pdf").exists()
    for early in ((), ("--early",)):
        assert "timed quiz" in run(*DELIVER, *early, status=2)
    assert not Path("mail.csv").exists()
    run("print", "release", "--student", "3", "--out", "sheets.pdf")
    assert "Week 3" in page_texts(Path("sheets.pdf").read_bytes())[0]


def test_sheets_follow_an_assignment_that_becomes_a_quiz_and_back(run):
    set_rules("")
    sheets = snapshot("release/students")
    assert "already handed out" in " ".join(set_rules(QUIZ).notes)
    assert not Path("release/students").exists()
    assert "timed quiz" in run(*DELIVER, status=2)
    set_rules("")
    assert snapshot("release/students") == sheets and not Path("release/private/sheets").exists()
    run(*DELIVER)


@pytest.mark.parametrize("command", [GENERATE, ("redraw", "release", "1"), ("unenrol", "release", "1")])
def test_a_quiz_whose_sheets_an_earlier_version_offered(run, command):
    set_rules(QUIZ)
    kept = snapshot("release/private/sheets/2")
    Path("release/private/sheets").rename("release/students")
    assert "timed quiz" in run(*DELIVER, status=2)
    run(*command)
    assert not Path("release/students").exists() and snapshot("release/private/sheets/2") == kept
    assert Path("release/private/retired/1-1/sheet.html").exists() == (command != GENERATE)


def test_sheets_are_not_delivered_before_they_open(run):
    set_rules('opens = "2190-03-01 10:00+00:00"')
    assert "1 March 2190, 10:00" in run(*DELIVER, status=2) and not Path("mail.csv").exists()
    run(*DELIVER, "--early")
    set_rules('opens = "2020-03-01 10:00+00:00"')
    assert api.deliver("release", "mail-merge", "mail.csv").students == 2
