"""A new kind of answer is defined in one place, and goes from the sheet to a mark."""

import re
from pathlib import Path

import pytest
from browsing import work
from pdf_pages import page_texts

from stepmark import api

TIMETABLE = '''
import re
from dataclasses import dataclass

from stepmark.exercises import Kind, Unreadable, _, exercise, wholes


@dataclass(frozen=True)
class TimeOfDay(Kind):
    """A cell is the minutes since midnight."""

    tag = "time-of-day"

    def read_cell(self, text, conventions):
        if not (time := re.fullmatch(r"(\\d\\d?)[:.h]([0-5]\\d)", text)):
            raise Unreadable(_("It is no time."))
        return 60 * int(time[1]) + int(time[2])

    def typed_cell(self, cell, decimals, language):
        return f"{cell // 60}:{cell % 60:02}"

    def cell_expectation(self):
        return _("a time of day")


@exercise("trains", "Trains", topic="tests", draw=lambda draw: {"wait": draw.integers(11, 59)})
def trains(work, wait=wholes()):
    work.say("The first train leaves @wait minutes after eight, and the others as long after each other.")
    first = work.ask("first", "First train", "t", TimeOfDay(), 8 * 60 + wait)
    work.ask("next", "The next two", "u", TimeOfDay(), [first + wait, first + 2 * wait])
'''


@pytest.fixture(autouse=True)
def exercise(course):
    (course / "exercises").mkdir()
    (course / "exercises/trains.py").write_text(TIMETABLE)


@pytest.fixture
def key(course):
    (course / "week.toml").write_text(
        'title = "Trains"\n[[exercise]]\nid = "trains"\nparams = { wait = 25 }\n'
    )
    api.generate("week.toml", "roster.csv", "release", secret_file="secret.txt", jobs=1)
    return api.key("release", "00417")[0]["steps"]


@pytest.mark.parametrize(
    ("answers", "verdicts", "score"),
    [
        ({"first": "08.25", "next": "8h50, 9:15"}, ["correct", "correct"], 1),
        ({"first": "8:52", "next": "[9:17, 9:42]"}, ["wrong", "carried"], 0.5),
        ({"first": "soon", "next": "?, 9:15"}, ["unreadable", "partial"], 0.25),
    ],
)
def test_it_is_read_compared_and_carried(answers, verdicts, score):
    marked = api.check("trains", answers, params={"wait": 25})
    assert ([step.verdict for step in marked.steps], marked.score) == (verdicts, score)


def test_it_goes_from_the_sheet_in_a_browser_to_a_mark(key, course, browser):
    assert [(step["kind"], step["value"]) for step in key] == [
        ("time-of-day", "8:25"),
        ("time-of-day", ["8:50", "9:15"]),
    ]
    sheet = course / "release/students/00417/sheet.html"
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(sheet.as_uri())
        assert "a list of 2, separated by commas, each a time of day" in page.inner_text("main")
        for box, text in zip(page.locator(".cells input").all(), ["8.25", "8:50", "9:51"], strict=True):
            box.fill(text)
        with page.expect_download() as download:
            page.click("#save")
        download.value.save_as("in/00417.txt")
    assert [check.message for check in api.proofread("in/00417.txt", sheet).checks[1:]] == [
        "Read as 8:25.",
        "Read as [8:50, 9:51].",
    ]
    assert api.grade("release", "in", "results", jobs=1).students[0].score == 0.75
    [feedback] = [file for file in Path("results").rglob("*.html") if "00417" in str(file)]
    assert "Not right at position 2." in feedback.read_text(encoding="utf-8")


def test_the_server_takes_it(classroom, visit):
    room = classroom("", '[[exercise]]\nid = "trains"\nparams = { wait = 25 }')
    client = room.client("00417")
    assert visit(room.app, room.link("00417")).locator('[data-field="trains/next"] input').count() == 2
    answers = work({"trains/first": "8:25", "trains/next": '["8:50", ?]'})
    assert client.post(f"{room.root}/submissions", json=answers).status_code == 201
    assert api.current_results(room.folder).students[0].score == 0.75


def test_it_is_printed_and_exported(key, run):
    for what in ("sheets", "solutions", "keys"):
        run("print", "release", what, "--out", f"paper/{what}.pdf", "--jobs", 1)
    printed = " ".join(text for file in Path("paper").rglob("*.pdf") for text in page_texts(file))
    assert "a time of day" in printed and "8:50" in printed
    run("export", "week.toml", "--to", "moodle", "--variants", 1, "--out", "bank.xml", "--jobs", 1)
    assert re.search(r"SHORTANSWER:[^}]*8:25|SA:[^}]*8:25", Path("bank.xml").read_text(encoding="utf-8"))
