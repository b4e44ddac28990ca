"""The rules by which a carried step earns its marks, or does not."""

import math
from itertools import pairwise
from statistics import fmean

import pytest
from common import ENGLISH, by_name

from stepmark import api
from stepmark.engine.arithmetic import Fraction, logistic
from stepmark.engine.arithmetic.terms import constant
from stepmark.exercises import Work, exercise, numbers
from stepmark.exercises.catalogue import find_exercise
from stepmark.generator.variants import draw_variant
from stepmark.grader.follow_through import Rule
from stepmark.grader.marking import Rules, mark
from stepmark.grader.solving import solve


def draw_fuzzy(draw):
    return {"heat": draw.decimals(11, 29), "damp": draw.decimals(31, 79), "peaks": [20, 70]}


def fuzzy(is_one_step):
    @exercise("mamdani", "Mamdani", topic="tests", draw=draw_fuzzy)
    def mamdani(work, heat=numbers(), damp=numbers(), peaks=numbers(2)):
        work.say("Take $t = @heat$ and $h = @damp$, and the peaks $c = @peaks$.")
        warm, wet = (heat - 10) / 20, (damp - 30) / 50
        if is_one_step:
            warm, wet = work.number("degrees", "Degrees", "m", [warm, wet])
        else:
            warm, wet = work.number("warm", "Warm", "m", warm), work.number("wet", "Wet", "n", wet)
        strengths = work.number("strengths", "Strengths", "s", [min(warm, wet), max(1 - warm, wet)])
        total = work.number("aggregate", "Aggregate", "A", sum(strengths))
        work.number("centroid", "Centroid", "z", strengths @ peaks / total)

    return mamdani


@pytest.mark.parametrize("is_one_step", [False, True])
def test_a_classmates_answers_earn_little_though_they_follow_from_one_another(is_one_step):
    keys = [draw_variant(fuzzy(is_one_step), seed) for seed in range(61)]
    scores = [float(mark(key, other.answers(ENGLISH)).score) for key, other in pairwise(keys)]
    assert fmean(scores) <= 0.25


@exercise("chain", "Chain", topic="tests", draw=dict)
def chain(work, x=numbers(2), w=numbers(), v=numbers()):
    u = work.number("u", "Net inputs", "u", x * w)
    y = work.number("y", "Outputs", "y", logistic(u))
    z = work.number("z", "Scaled", "z", v * y)
    work.number("s", "Shifted", "s", z * z + w)


def going_on_from(u):
    y = [1 / (1 + math.exp(-each)) for each in u]
    z = [1.37 * each for each in y]
    steps = {"u": u, "y": y, "z": z, "s": [each * each + 0.83 for each in z]}
    return {name: " ".join(f"{each:.4f}" for each in values) for name, values in steps.items()}


def withheld(answers):
    marked = mark(solve(chain, {"x": [0.45, -1.21], "w": 0.83, "v": 1.37}), answers)
    return {step.name: step.withheld for step in marked.steps if step.verdict == "carried"}


def test_whatever_follows_from_an_honest_slip_is_paid_even_if_it_is_easy():
    assert withheld(going_on_from([0.3735, -100.43])) == {"y": None, "z": None, "s": None}


def test_real_work_after_an_unexplained_error_is_paid():
    assert withheld(going_on_from([1.871, 0.529])) == {"y": None, "z": None, "s": None}


def test_one_wrong_number_that_happens_to_be_the_old_value_costs_one_step():
    givens = {
        "w": [0.3, -0.5],
        "inputs": [[2, -2], [1, -1], [2, -2]],
        "start": -0.7,
        "activation": "logistic",
    }
    answers = {"u_1": "-0.700", "u_2": "0.100", "u_3": "1.700", "y": "0.332 0.525 0.846"}
    assert mark(solve(find_exercise("dynamic-neuron"), givens), answers).score == 0.75


@pytest.mark.parametrize("invented", [[-100, -100], [-97.31, -84.77], [0, 0], [63.2, 71.9]])
def test_invented_values_that_leave_no_work_earn_nothing(invented):
    assert withheld(going_on_from(invented))["y"] is Rule.WORK_LEFT
    assert None not in withheld(going_on_from(invented)).values()


def begun_with(key, first):
    """The marks of a student who writes one number in every cell of the first step, and works the rest."""

    def hand_back(step):
        cells = step.cells if answers else [constant(first)] * len(step.cells)
        answers[step.name] = step.kind.typed(cells, step.shape, 6, ENGLISH)
        return cells

    answers = {}
    key.exercise.run(key.arguments, Work(hand_back=hand_back))
    return mark(key, answers)


def test_real_work_after_one_invented_number_is_paid():
    marked = begun_with(api.solve("delta-rule-sigmoid", seed=1), 3)
    assert [step.name for step in marked.steps if not step.score] == ["u"]


def test_the_steps_that_an_invented_number_makes_easy_earn_a_quarter_at_most():
    marked = begun_with(api.solve("delta-rule-sigmoid", seed=5001, difficulty="easy"), 0)
    assert Rule.WORK_LEFT in [step.withheld for step in marked.steps]
    assert marked.steps[-1].score


@pytest.mark.parametrize("total", [1, 7, 100])
def test_probabilities_above_one_are_not_paid(total):
    steps = by_name(begun_with(api.solve("ga-roulette", seed=1), total))
    assert [steps[name]["score"] for name in ("probabilities", "cumulative", "selected")] == [0, 0, 0]
    assert "can never have such a value" in steps["cumulative"]["feedback"]


def test_a_slip_that_gives_probabilities_above_one_is_still_charged_once():
    key = api.solve("ga-roulette", seed=1)
    marked = begun_with(key, key.steps[0].floats[0] / 10)
    assert [step.name for step in marked.steps if step.score < step.max_score] == ["total_fitness"]


def test_a_miscopy_that_leaves_no_work_does_not_cost_everything():
    key = api.solve("rbf-gradient", seed=5002, difficulty="easy")
    far = api.solve("rbf-gradient", params=key.params | {"x": [9]})
    answers = {step.name: step.kind.typed(step.cells, step.shape, 4, ENGLISH) for step in far.steps}
    assert 0 < mark(key, answers).score <= 0.25


def test_a_diagonal_of_ones_earns_no_part_marks():
    key = api.solve("rbf-interpolation", seed=1, difficulty="easy")
    assert mark(key, {"design": "1 0.913; 0.913 1"}).score == 0


def test_work_that_never_touches_the_sheets_numbers_is_not_paid():
    answers = going_on_from([1.871, 0.529])
    assert withheld({"u": answers["u"], "y": answers["y"]}) == {"y": Rule.OWN_NUMBERS}


def test_formulas_of_zero_are_no_miscopy_that_pays():
    key = api.solve("activation-derivative", seed=0)
    assert mark(key, {step.name: "0" for step in key.steps}).score == 0


def test_cells_that_match_the_key_are_paid_where_the_rest_is_withheld():
    @exercise("pair", "Pair", topic="tests", draw=dict)
    def pair(work, a=numbers()):
        first = work.number("first", "First", "f", a / 7)
        work.number("both", "Both", "b", [first * a * a, a / 3])

    step = mark(solve(pair, {"a": 2.3}), {"first": "0", "both": "0 0.767"}).steps[1]
    assert (step.withheld, step.verdict, step.score) == (Rule.WORK_LEFT, "partial", step.max_score / 2)


def test_a_rate_of_zero_is_no_miscopy_that_pays():
    key = api.solve("backprop-step", seed=3)
    answers = key.answers(ENGLISH)
    for step in key.steps:
        if step.old and step.name != "y_output_new":
            answers[step.name] = step.kind.typed(step.old, step.shape, None, ENGLISH)
    answers["y_output_new"] = answers["y_output"]
    assert [step.name for step in mark(key, answers).steps if step.name.endswith("_new") and step.score] == []


def test_a_large_step_that_a_miscopy_made_easy_earns_a_quarter_of_the_exercise():
    params = {"chromosome": "10011", "ranges": [[-9, -3]], "bits": [5]}
    marked = api.check("ga-decode", {"resolution": "0", "values": "-9"}, params=params)
    assert marked.score == 0.25
    assert "only part of its marks" in by_name(marked)["values"]["feedback"]


def test_a_step_with_an_empty_cell_is_not_said_to_earn_nothing_where_a_part_is_paid():
    params = {"chromosome": "1001101101", "ranges": [[-9, -3], [1, 10]], "bits": [5, 5]}
    step = by_name(api.check("ga-decode", {"resolution": "0 ?", "values": "-9 ?"}, params=params))["values"]
    assert step["score"] and "only part of its marks" in step["feedback"]
    assert "earns nothing" not in step["feedback"]


def test_a_threshold_that_empties_every_set_does_not_cost_everything():
    key = api.solve("ga-mutation", seed=7003, difficulty="easy")
    theirs = api.solve("ga-mutation", params=key.params | {"pm": 0}).answers(ENGLISH)
    marked = mark(key, {name: theirs[name] for name in ("flips_1", "flips_2", "integers", "values")})
    assert marked.score > 0
    assert by_name(marked)["flips_1"]["feedback"].startswith("You used another value for")


def test_a_tiny_number_in_every_box_earns_nothing():
    key = api.solve("grnn", seed=7000)
    assert mark(key, {step.name: " ".join(["0.000137"] * len(step.cells)) for step in key.steps}).score == 0


def test_steps_that_follow_do_not_vouch_for_a_first_value_that_leaves_no_error():
    marked = begun_with(api.solve("lms-step", seed=7001), 1)
    assert by_name(marked)["error_1"]["read_as"].startswith("0")
    assert Rule.WORK_LEFT in [step.withheld for step in marked.steps]


def test_a_sum_that_a_lost_sign_brings_to_zero_costs_one_step():
    givens = {"w": [0.3, 0.9], "inputs": [[2, 1], [2, 1], [2, -2]], "start": -1.2, "activation": "logistic"}
    answers = {"u_1": "0.3", "u_2": "0", "u_3": "-1.2", "y": "0.574 0.5 0.231"}  # with −0.9 in u_2
    assert mark(solve(find_exercise("dynamic-neuron"), givens), answers).score == 0.75


def test_two_slips_that_give_the_same_number_are_no_invention():
    key = api.solve("delta-rule-sigmoid", seed=7003)
    answers = {"u": key.answers(ENGLISH)["u"], "y": "0.0059", "error": "-0.0059", "y_new": "0.00590"}
    assert [step.name for step in mark(key, answers).steps if step.score] == ["u", "error"]


def test_a_slip_in_an_unwritten_step_does_not_cost_everything():
    key = api.solve("memory-crosstalk", seed=9004, difficulty="hard")
    assert mark(key, {"response": "-0.940 1.340 9.240 3.860", "error_length": "8.002"}).score == 0.25


def test_a_value_that_passes_for_zero_is_no_proven_slip():
    assert begun_with(api.solve("rbf-interpolation", seed=9002), 0.000137).score <= 0.25


@pytest.mark.parametrize("carried", [Fraction(0), Fraction(1, 4)])
def test_a_carried_cell_never_earns_less_than_a_wrong_one(carried):
    params = {"chromosome": "1001101101", "ranges": [[-9, -3], [1, 10]], "bits": [5, 5]}
    key = solve(find_exercise("ga-decode"), params)

    def score_of_values(second):
        typed = key.answers(ENGLISH) | {"integers": "19 18", "values": f"{-9 + 19 * 6 / 31:.3f} {second:.3f}"}
        step = next(each for each in mark(key, typed, Rules(carried=carried)).steps if each.name == "values")
        return step.follows, step.score / step.max_score

    assert score_of_values(1 + 18 * 9 / 31) == (True, Fraction(1, 2))
    assert score_of_values(7.777) == (False, Fraction(1, 2))
