"""The marking rules, on the lectures' own problems."""

import json
from pathlib import Path

import pytest
from common import ENGLISH, by_name, verdicts

from stepmark import api
from stepmark.engine.arithmetic import Fraction
from stepmark.exercises import exercise, numbers
from stepmark.exercises.authoring.draws import Draw
from stepmark.generator.documents import pages
from stepmark.generator.synthetic.students import Student, attempt
from stepmark.grader.marking import Rules, mark
from stepmark.grader.solving import solve

CASES = json.loads((Path(__file__).parent.parent / "data/worked-examples.json").read_text(encoding="utf-8"))


def lecture(id):
    return api.solve(id, params=next(case["params"] for case in CASES if case["exercise"] == id))


def charged(marked):
    return [step.name for step in marked.steps if step.score < step.max_score and step.verdict != "blank"]


def test_a_wrong_winner_is_charged_once():
    answers = {
        "distances_1": "1.86 0.98",
        "winner_1": "1",
        "w_winner_1": "0.68 0.84 0.2 0.36",
        "distances_2": "1.618 1.78",
    }
    marked = mark(lecture("som-epoch"), answers)
    assert [verdicts(marked)[name] for name in answers] == ["correct", "wrong", "carried", "carried"]
    assert charged(marked) == ["winner_1"]


def test_a_winner_that_does_not_exist_is_passed_over():
    key = lecture("som-epoch")
    marked = mark(key, key.answers(ENGLISH) | {"winner_1": "7"})
    assert charged(marked) == ["winner_1"]


def test_a_blank_step_is_computed_from_the_students_earlier_work():
    answers = {"per_layer": "40 13 3", "capacity": "112"}
    key = lecture("synapse-count")
    assert list(verdicts(mark(key, answers)).values()) == ["partial", "blank", "carried"]
    assert mark(key, answers).score == Fraction(2, 9) + Fraction(1, 3)
    assert mark(key, answers, Rules(carried=Fraction(1, 2))).score == Fraction(2, 9) + Fraction(1, 6)


@pytest.mark.parametrize(
    ("student", "step", "mistake"),
    [
        (Student(mistake="bias-sign"), "u_hidden", "bias-sign"),
        (Student(mistake="slope-at-output"), "delta_output", "slope-at-output"),
        (Student(mistake="updated-weights"), "delta_hidden", "updated-weights"),
        (Student(writes_decimals=2), "y_hidden", "rounded-too-far"),
        (Student("unrounded", writes_decimals=2), "y_hidden", "rounded-too-far"),
        (Student(carries_decimals=2), "u_output", "rounded-too-early"),
    ],
)
def test_a_mistake_that_spans_steps_is_named_and_charged_once(student, step, mistake):
    key = lecture("backprop-step")
    marked = mark(key, attempt(key, student, Draw(0)).answers)
    assert charged(marked) == [step]
    assert by_name(marked)[step]["mistake"] == mistake


def test_feedback_shows_the_step_with_the_students_own_numbers():
    key = lecture("vectors")
    marked = mark(key, {"inner": "36", "distance": "48", "cosine": "0.917"})
    page = pages.feedback_page(
        pages.Heading("", ENGLISH, "1"), [pages.SheetItem("", key, Rules())], [marked], []
    )
    assert "You left out the square root." in page
    assert "<mfrac><mn>36</mn>" in page and "<mfrac><mn>38</mn>" in page


def test_a_zero_that_leaves_the_weights_alone_earns_nothing():
    key = lecture("backprop-step")
    lazy = {
        "delta_output": "0 0",
        "delta_hidden": "0 0",
        "w_output_new": "0.2 0.2; 0.2 0.2",
        "b_output_new": "0.4 0.4",
    }
    steps = by_name(mark(key, dict(list(key.answers(ENGLISH).items())[:4]) | lazy))
    assert [steps[name]["score"] for name in lazy] == [0] * 4
    assert "leave little or nothing to work out" in steps["w_output_new"]["feedback"]


@exercise("ratio", "Ratio", topic="tests", draw=dict)
def ratio(work, a=numbers()):
    gap = work.number("gap", "Gap", "g", a - 1)
    work.number("inverse", "Inverse", "r", 1 / gap if gap < 100 else {}["author's bug"])


def test_values_that_cannot_be_worked_on_give_way_to_the_computed_ones():
    assert list(verdicts(mark(solve(ratio, {"a": 5}), {"gap": "0", "inverse": "0.25"})).values()) == [
        "wrong",
        "correct",
    ]


def test_a_fault_in_the_exercise_is_never_the_students_wrong_answer():
    with pytest.raises(api.ExerciseFault, match="KeyError"):
        mark(solve(ratio, {"a": 5}), {"gap": "400", "inverse": "0.0025"})


def test_an_open_answer_is_marked_by_whether_it_works():
    @exercise("open", "Open", topic="tests", draw=dict)
    def any_pair(work):
        work.open(
            "pair", "Pair", "p", [1, 2], lambda pair: None if sum(pair) == 3 else "They must add up to 3."
        )

    key = solve(any_pair, {})
    assert mark(key, {"pair": "0.1 2.9"}).score == 1
    assert by_name(mark(key, {"pair": "1 2.001"}))["pair"]["feedback"] == "They must add up to 3."


def test_marking_ends_where_coarse_rounding_cannot_be_worked_on():
    @exercise("small", "Small", topic="tests", draw=dict)
    def small(work, a=numbers()):
        share = work.number("share", "Share", "s", a / 1000)
        work.number("inverse", "Inverse", "r", 1 / share)

    marked = mark(solve(small, {"a": 3}), {"share": "0.003", "inverse": "330"})
    assert list(verdicts(marked).values()) == ["correct", "wrong"]


def test_a_decision_that_a_slip_leaves_too_close_to_call_is_not_charged():
    key = lecture("som-epoch")
    assert charged(mark(key, {"distances_1": "0.980 0.980", "winner_1": "2"})) == ["distances_1"]
    assert charged(mark(key, {"distances_1": "1.860 1.860", "winner_1": "1"})) == ["distances_1"]
    assert charged(mark(key, {"distances_1": "1.860 1.850", "winner_1": "1"})) == ["distances_1", "winner_1"]


def test_steps_before_an_unworkable_one_still_follow_through():
    @exercise("chain", "Chain", topic="tests", draw=dict)
    def chain(work, a=numbers()):
        first = work.number("first", "First", "f", a + 1)
        second = work.number("second", "Second", "s", first * a)
        work.number("third", "Third", "t", 1 / (second - 21))

    assert charged(mark(solve(chain, {"a": 3}), {"first": "7", "second": "21"})) == ["first"]


def test_an_invented_trifle_pays_no_better_than_a_zero():
    key = lecture("backprop-step")
    lazy = {"delta_output": "0.000001 0.000002", "delta_hidden": "0 0", "b_output_new": "0.4 0.4"}
    assert mark(key, lazy).score == 0


@pytest.mark.parametrize(
    ("id", "answers", "steps"),
    [
        ("synapse-count", {"per_layer": "400 120 30", "total": "550", "capacity": "1100"}, ["per_layer"]),
        ("synapse-count", {"per_layer": "80 24 6", "total": "110", "capacity": "220"}, ["per_layer"]),
        (
            "grnn",
            {"kernels": "0.16 0.64 0.64", "weighted_sum": "3.37", "total": "1.45", "prediction": "2.32"},
            ["kernels"],
        ),
        (
            "ga-generation",
            {"probabilities": "10.09 26.09 13.57 23.39 26.87", "cumulative": "10.1 36.2 49.7 73.1 100"},
            ["probabilities"],
        ),
    ],
    ids=["ten times", "doubled", "truncated", "per cent"],
)
def test_one_habit_costs_one_step(id, answers, steps):
    assert charged(mark(lecture(id), answers)) == steps


def test_two_slips_cost_two_steps():
    params = {"chromosome": "010010100100", "ranges": [[-2, 5], [1, 10]], "bits": [6, 6]}
    answers = {"integers": "19 36", "resolution": "0.11111 0.14826", "values": "0.111 6.337"}
    assert charged(api.check("ga-decode", answers, params=params)) == ["integers", "resolution"]


def test_two_significant_figures_cost_one_step():
    answers = {
        "total_fitness": "270",
        "probabilities": "0.25 0.29 0.083 0.064 0.31",
        "cumulative": "0.25 0.55 0.63 0.69 1",
    }
    marked = api.check("ga-roulette", answers, params={"fitness": [67, 78, 22, 17, 82], "draws": [0.1]})
    assert charged(marked) == ["total_fitness"]


def test_a_slip_that_lands_near_the_target_costs_one_step():
    @exercise("cost", "Cost", topic="tests", draw=dict)
    def cost(work, u=numbers(), target=numbers()):
        y = work.number("y", "Output", "y", u / 3)
        work.number("cost", "Cost", "J", (target - y) ** 2 / 2)

    key = solve(cost, {"u": 1.7, "target": 0.25})
    assert charged(mark(key, {"y": "0.255", "cost": "0.0000125"})) == ["y"]
    assert charged(mark(key, {"y": "0.255", "cost": "0.0001"})) == ["y", "cost"]


@pytest.mark.parametrize("trifle", ["0.0001", "-0.0001", "0.001"])
def test_a_trifle_copied_through_a_step_is_not_worked_out(trifle):
    @exercise("linear", "Linear", topic="tests", draw=dict)
    def linear(work, x=numbers()):
        first = work.number("first", "First", "a", x / 3)
        u = work.number("u", "Net input", "u", [first * 2, first * 5])
        work.number("y", "Output", "y", u)

    answers = {"first": "1.7/3", "u": f"{trifle} {trifle}", "y": f"{trifle} {trifle}"}
    assert charged(mark(solve(linear, {"x": 1.7}), answers)) == ["u", "y"]
