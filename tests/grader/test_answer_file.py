import sys
import time
import timeit

import pytest
from common import ENGLISH

from stepmark.grader.answer_file import read_answers, read_header
from stepmark.grader.reading import Unreadable
from stepmark.templates.notations.plain import plain_text

STEPS = {"vectors": ["inner", "outer"], "memory-matrix": ["memory", "nearest"]}


def read(text):
    file = read_answers(text, STEPS)
    return file.answers, [(each.line, plain_text(ENGLISH).text(each.message)) for each in file.problems]


@pytest.mark.parametrize(
    "text",
    [
        "student = 1\n[vectors]\n# a note\ninner = 38\n[memory-matrix]\nnearest = 2\n",
        "Student: 1\r\n[Vectors]\r\nINNER: 38\r\n\r\n[ MEMORY-MATRIX ]\r\n  Nearest\t=\t2  # sure\r\n",
        "[vectors]\rinner=38\r[memory matrix]\rnearest\xa0=\xa02",
        "[vectors]:\ninner = 38\n[memory-matrix].\nnearest = 2",
        "[vectors] inner = 38\n[memory-matrix]: nearest = 2",
        "inner =\n38\nnearest = 2\n",
        "[vectors]\ninner = 38\ninner = 38\ninner =\nnearest = 2",
    ],
)
def test_files_as_editors_save_them(text):
    assert read(text) == ({"vectors": {"inner": "38"}, "memory-matrix": {"nearest": "2"}}, [])


def test_a_matrix_row_opens_no_section():
    answers, problems = read("[vectors]\nouter =\n[1 2 3]\n[4 5 6]\ninner = 3")
    assert (answers["vectors"], problems) == ({"outer": "[1 2 3]\n[4 5 6]", "inner": "3"}, [])


def test_a_misspelt_name_is_reported_and_the_rest_is_read():
    answers, problems = read("[vectros]\ninnr = 38\nouter = [1]\n")
    assert answers["vectors"] == {"outer": "[1]"}
    assert problems == [
        (1, "There is no item vectros. Did you mean vectors?"),
        (2, "There is no step innr. Did you mean inner?"),
    ]


def test_a_step_given_twice_gets_neither_value():
    answers, problems = read("[vectors]\ninner = 38\ninner = 39\n")
    assert isinstance(answers["vectors"]["inner"], Unreadable)
    assert problems == [(3, "The step inner is given twice with different values, on lines 2 and 3.")]


def test_stray_lines_spoil_no_answer():
    answers, problems = read("(a) inner = 38\n-----\n2. outer ≈ [1]\nnearest = 2\n\nThank you!\nA Student")
    assert answers == {"vectors": {"inner": "38", "outer": "[1]"}, "memory-matrix": {"nearest": "2"}}
    assert [line for line, _message in problems] == [2, 6, 7]


def test_labelled_cells_may_stand_on_lines_of_their_own():
    assert read("[vectors]\nouter =\nP1 = 3\nP2 = 4")[0]["vectors"] == {"outer": "P1 = 3\nP2 = 4"}


GROWING = {
    "an unclosed bracket": lambda n: "outer = [\n" + "1 2 3\n" * n,
    "an unclosed heading": lambda n: "[" + " " * (n // 4) + "x",
    "a step given again and again": lambda n: "inner = 1" + " " * 20 * n + "2\n" + "inner = 1 2\n" * n,
    "many students": lambda n: "".join(f"student = {each}\n" for each in range(n)),
    "labelled cells": lambda n: "outer =\n" + "".join(f"P{each % 99} = 1\n" for each in range(n)),
    "unknown headings": lambda n: "".join(f"[zzzz{each}]\n" for each in range(n)),
    "one long line": lambda n: "inner" + " #1 " * n + "(" * n,
}


@pytest.mark.parametrize("name", GROWING)
def test_reading_time_grows_with_the_size_and_not_its_square(name):
    def seconds(n):
        text = GROWING[name](n)
        timer = timeit.Timer(lambda: (read_header(text), read_answers(text, STEPS)), timer=time.process_time)
        return min(timer.repeat(2, 1))

    # Sixteen times the size; the square would be 256. The constant covers a coarse clock.
    tick = 1 / 64 if sys.platform == "win32" else 0  # there a shorter run takes no time at all
    assert seconds(8000) < 64 * max(seconds(500), tick) + 0.04


@pytest.mark.parametrize(("typed", "student"), [("00417  # that is me", "00417"), ("Team #2", "Team #2")])
def test_a_comment_may_follow_the_students_id(typed, student):
    assert read_header(f"student = {typed}\n")["student"] == [student]
