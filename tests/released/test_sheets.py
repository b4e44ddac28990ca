"""What 0.1.0 handed out can still be opened, printed and marked, at the precision that it states."""

import json
import re
from collections import Counter
from pathlib import Path

import pypdfium2
import pytest
from released.archive import RECORDED, STUDENTS, answer_file, expected, rows
from released.visiting import Visitor

from stepmark import api
from stepmark.web.app import create_app


def precisions(html):
    return Counter(re.findall(r"(\d+) decimals", html))


def pdf_text(path):
    with pypdfium2.PdfDocument(path) as document:
        return "".join(page.get_textpage().get_text_range() for page in document)


def within(now, before):
    """`now` without the fields that were added since."""
    if isinstance(before, dict):
        return {name: within(now[name], value) for name, value in before.items()}
    return list(map(within, now, before)) + now[len(before) :] if isinstance(before, list) else now


@pytest.mark.usefixtures("on_sqlite")
def test_every_key_is_as_it_was(run):
    for release in (*RECORDED, "unused"):
        for student, before in expected(release, "keys").items():
            assert within(json.loads(run("key", release, student, "--json")), before) == before
    assert len({item["exercise"] for item in expected("everything", "keys")["00417"]}) == 58


@pytest.mark.usefixtures("on_either")
def test_every_sheet_opens_on_the_server():
    app = create_app(["everything"])
    for student, key in expected("everything", "keys").items():
        sheet = Visitor(app, "everything", student).with_link().html("/")
        fields = {f"{item['item']}/{step['name']}" for item in key for step in item["steps"]}
        assert fields <= set(re.findall(r'data-field="([^"]*)', sheet))
        handed_out = Path("everything/students", student, "sheet.html").read_text(encoding="utf-8")
        assert precisions(sheet) == precisions(handed_out) != {}


@pytest.mark.usefixtures("on_sqlite")
def test_every_exercise_prints(run):
    run("print", "everything", "--student", "00420", "--out", "sheet.pdf", "--jobs", 1)
    handed_out = Path("everything/students/00420/sheet.html").read_text(encoding="utf-8")
    assert precisions(pdf_text("sheet.pdf")) == precisions(handed_out) != {}

    run("print", "open", "solutions", "--out", "solutions.pdf", "--jobs", 1)
    assert set(re.findall(r"004\d\d", pdf_text("solutions.pdf"))) >= set(STUDENTS)
    run("print", "hall", "keys", "--out", "hall.pdf", "--jobs", 1)
    assert "Unused" in pdf_text("hall.pdf")


@pytest.mark.usefixtures("on_either")
def test_every_key_earns_full_marks(run):
    """As a trial, in which neither deadlines nor accepted work get in the way."""
    for item in ("ga-bits", "som-grid"):  # they were dropped
        run("reweight", "everything", item, 1)
    run("override", "everything", "00417", "--item", "vectors", "--step", "outer", "--remove")
    run("override", "everything", "00419", "--item", "ga-decode", "--remove")
    run("override", "everything", "00421", "--remove")
    Path("keys").mkdir()
    for student, key in expected("everything", "keys").items():
        form = Path("everything/students", student, "answers.txt").read_text(encoding="utf-8")
        text = re.search(r"release = .*\n", form)[0] + answer_file(student, key)
        Path(f"keys/{student}.txt").write_text(text, encoding="utf-8")
    run("grade", "everything", "keys", "--trial", "--out", "results", "--jobs", 1)

    assert [(row["score"], row["max_score"]) for row in rows("results/grades.csv")] == [("62", "62")] * 6
    students = json.loads(Path("results/results.json").read_text(encoding="utf-8"))["students"]
    verdicts = {step["verdict"] for each in students for item in each["items"] for step in item["steps"]}
    assert verdicts == {"correct"}


@pytest.mark.usefixtures("on_sqlite")
def test_practice_goes_on_from_its_file():
    def tally(exercise):
        """The counts beside it in its topic's list: tried, solved and right first time."""
        told, typed = [], iter([{"vectors": "memory", "ga-decode": "genetic"}[exercise], ":q"])
        practise(None, lambda _prompt: next(typed), lambda text, _style: told.append(text))
        return re.findall(r"\d+", next(line for line in told if line.split()[:1] == [exercise]))

    def practise(choice, ask, tell):
        api.practice(choice, progress_file="practice.json", ask=ask, tell=tell)

    assert tally("vectors") == ["2", "1", "1"]
    shown = iter(["!"] * 4 + [":q"])
    practise("vectors", lambda _prompt: next(shown), lambda _text, _style: None)
    assert tally("vectors") == ["3", "1", "1"] and tally("ga-decode") == ["1", "1", "1"]
