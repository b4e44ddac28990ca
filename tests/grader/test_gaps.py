"""An empty or unreadable cell costs only that cell."""

import numpy as np
import pytest
from common import ENGLISH, by_name
from one_step import KEYS, one_step, real, step

from stepmark import api
from stepmark.exercises.catalogue import exercise_ids
from stepmark.grader.marking import mark

MATCHES = one_step(lambda work: work.matching("a", "A", list("1234"), list("wxyz"), [1, 2, 0, 3]))


@pytest.mark.parametrize(
    ("key", "text", "share", "said"),
    [
        *[
            (KEYS["123"], text, 2 / 3, "No value was given at position 2. The other values are right.")
            for text in ("[1 ? 3]", "[1, , 3]", "1,,3", "1 _ 3", "[1; ; 3]", "1\t\t3", "[1, ?, 3]", "1 ?? 3")
        ],
        (KEYS["123"], "[, 2, 3]", 2 / 3, "given at position 1."),
        (KEYS["123"], "[1, 2, ]", 2 / 3, "given at position 3."),
        (KEYS["123"], "[? ? 3]", 1 / 3, "position 1; position 2."),
        (KEYS["123"], "[1 abc 3]", 2 / 3, "Could not be read at position 2. The name “abc” is unknown"),
        (KEYS["123"], "[1, 2+, 3]", 2 / 3, "position 2. It stops"),
        (KEYS["123"], "[1, 1/0, 3]", 2 / 3, "position 2. Its value is undefined"),
        (KEYS["123"], '[1, "2; (7", 3]', 2 / 3, "Could not be read at position 2."),
        (KEYS["123"], "[1, 2?7, 3]", 2 / 3, "position 2. It is not one value."),
        (KEYS["123"], "[1 ? 9]", 1 / 3, "Not right at position 3. No value was given at position 2."),
        (KEYS["matrix"], "[1, 2, 3; 4, ?, 6]", 5 / 6, "given at row 2, column 2."),
        (KEYS["matrix"], "[1 2 3; 4 6]", 1 / 2, "The number of values found in a row is 2."),
        (real([[0, 5], [0, 0]]), "[0 ?; 0 0]", 3 / 4, "row 1, column 2."),
        (KEYS["truth"], "01?0", 3 / 4, "position 3."),
        (KEYS["truth"], "[0, 1, ?, 1]", 1 / 4, "Not right at position 4."),
        (KEYS["strings"], "0011, ?", 1 / 2, "position 2."),
        (KEYS["strings"], "0011, 100", 1 / 2, "position 2. The number of digits found is 3."),
        *[
            (MATCHES, text, 3 / 4, "No value was given at position 3.")
            for text in ("[B, C, ?, D]", "B, C, , D", "bc?d", "B C ? D", "1-B, 2-C, 4-D", "1B 2C 3? 4D")
        ],
        (MATCHES, "B, C, Q, D", 3 / 4, "position 3. It is not among the options."),
    ],
)
def test_the_other_cells_are_marked(key, text, share, said):
    marked = step(key, text)
    assert (marked["verdict"], marked["score"]) == ("partial", pytest.approx(share))
    assert said in marked["feedback"] and "?" not in marked["feedback"]
    assert step(key, marked["read_as"])["score"] == marked["score"]


@pytest.mark.parametrize(
    ("key", "text"),
    [
        *[(KEYS["123"], text) for text in ("[1 3]", "[1 ? ? 3]", "[1 ?]", "[? ? ?]", "a b c", "[1; 2;]")],
        *[(KEYS["matrix"], text) for text in ("[1 2 3 4 6]", "[1 2 3]", "[1 4; 2 ?; 3 6]")],
        *[(MATCHES, text) for text in ("B C D", "B, C, D", "1-B, 1-C, 4-D")],
        (one_step(lambda work: work.open("a", "A", "a", [1, 2], lambda answer: None)), "[1 ?]"),
    ],
)
def test_a_missing_place_is_never_guessed(key, text):
    marked = step(key, text)
    assert (marked["verdict"], marked["score"]) == ("unreadable", 0)


def test_later_steps_go_on_from_the_students_own_earlier_work():
    def chain(work):
        doubled = work.number(
            "doubled", "", "b", 2 * work.number("first", "", "a", np.array([1.37, 2.91, 4.63]))
        )
        work.number("total", "", "c", doubled.sum())

    answers = {"first": "[1.37 2.19 4.63]", "doubled": "[2.74 ? 9.26]", "total": "16.38"}
    marked = by_name(mark(one_step(chain), answers))
    assert [each["verdict"] for each in marked.values()] == ["partial", "partial", "carried"]
    assert [each["score"] / each["max_score"] for each in marked.values()] == pytest.approx([2 / 3, 2 / 3, 1])


@pytest.mark.parametrize("id", exercise_ids())
def test_one_empty_cell_in_every_step_of_every_exercise(id):
    key = api.solve(id, seed=1)
    answers, shares = key.answers(ENGLISH), {}
    for at, each in enumerate(key.steps):
        if len(each.cells) > 1 and each.kind.as_typed is each.kind:
            cells = [*each.cells[:-1], None]
            answers[each.name] = each.kind.typed(cells, each.shape, key.decimals[at], ENGLISH)
            shares[each.name] = 1 - 1 / len(cells)
    for marked in mark(key, answers).steps:
        assert float(marked.score / marked.max_score) == pytest.approx(shares.get(marked.name, 1))
