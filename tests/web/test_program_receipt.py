"""A receipt warns of a program that cannot be run."""

from browsing import work
from served_term import text_of

from stepmark.web import program_syntax

ITEM = '[[exercise]]\nid = "vectors"\nanswer = "code"\n'
SOUND = "# coding: ascii\ndef solve(x, y):\n    return {'δ': 1}\nraise SystemExit(3)"


def test_a_receipt_warns_of_a_program_that_cannot_be_parsed(classroom, monkeypatch):
    room = classroom("attempts = 5", ITEM)
    student = room.client("00417")
    monkeypatch.setattr(room.site.marking, "add", lambda *_work: None)

    def receipt(source):
        handed_in = student.post(f"{room.root}/submissions", json=work({"vectors/program": source}))
        return text_of(student.get(handed_in.json["page"]))

    assert "hand in again" not in receipt(SOUND)
    page = receipt("def solve(x, y):\n    total = 0\n    for a in x\n        pass")
    assert "syntax error at line 3" in page and "hand in again" in page
    assert "Expected Python code that defines the function solve" in receipt("print(1)")
    assert "cannot parse" in receipt("solve = " + "-" * 20_000 + "1")
    page = receipt("def solve(:")
    assert "syntax error at line 1" in page and "hand in again" not in page  # it was the last attempt


def test_a_parser_that_takes_too_long_gives_no_warning(monkeypatch):
    monkeypatch.setattr(program_syntax, "MOST_PARSING_SECONDS", 0)
    assert program_syntax.syntax_warning("def slow(:") is None
