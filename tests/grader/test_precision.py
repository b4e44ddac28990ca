"""What precision a step states, and that it is marked as stated."""

import json
import math
from decimal import ROUND_HALF_UP, Decimal

import pytest
from common import ENGLISH, verdicts

from stepmark import api
from stepmark.engine.arithmetic import Fraction, exp, sqrt
from stepmark.exercises import exercise, numbers
from stepmark.exercises.authoring.draws import Draw, Settings
from stepmark.exercises.catalogue import exercise_ids, find_exercise
from stepmark.generator.documents.pages import rounding_instruction, solution_text
from stepmark.generator.menus import draw_menu
from stepmark.generator.synthetic.students import Student, attempt
from stepmark.generator.synthetic.trials import far_trials, honest_trials
from stepmark.generator.variants import draw_variant
from stepmark.grader.marking import mark
from stepmark.grader.solving import solve, solve_without_precision
from stepmark.integrations.banks.gaps import Unmarkable, decimal_text
from stepmark.integrations.banks.numbers import number_gaps
from stepmark.templates.language import language_for
from stepmark.templates.notations.plain import plain_text

POWERS = [-30, -12, -8, -5, 7, 12, 30]
HAND_EXERCISES = [id for id in exercise_ids() if not find_exercise(id).by_computer]


def declared(function, draw=lambda draw: {"a": draw.decimals(1.1, 9.9)}):
    return exercise("sample", "Sample", topic="tests", draw=draw)(function)


def scaled(power):
    @declared
    def sample(work, a=numbers()):
        b = work.number("b", "B", "b", a / 7 * Fraction(10) ** power)
        c = work.number("c", "C", "c", b * a / 3)
        work.number("both", "Both", "v", [b + c, 2 * b + c])

    return sample


def stated(key, position):
    return plain_text(ENGLISH).text(rounding_instruction(key.precisions[position], ENGLISH))


def to_digits(value, digits):
    exact = Decimal(value)
    return str(exact.quantize(Decimal(1).scaleb(exact.adjusted() + 1 - digits), ROUND_HALF_UP))


def asks_too_much(key):
    return [
        step.name
        for step, decimals in zip(key.steps, key.decimals)
        if decimals is not None and decimals > 4 and max(map(abs, step.floats)) * 10**decimals >= 10**4
    ]


@pytest.mark.parametrize("id", HAND_EXERCISES)
def test_no_step_asks_for_over_four_decimals_or_four_significant_digits(id):
    for difficulty in ("easy", "normal", "hard"):
        for seed in range(4):
            assert not asks_too_much(api.solve(id, seed=seed, difficulty=difficulty))


def test_a_sensitive_step_is_asked_to_fewer_digits():
    @declared
    def sample(work, a=numbers()):
        work.number("c", "C", "c", 700 * work.number("b", "B", "b", a / 15))

    key = solve(sample, {"a": 2})
    assert key.decimals == [4, 1]
    assert stated(key, 1) == "Round to one decimal (±0.2)"
    for c in ("93.3", "93.31", "93.333"):
        assert set(verdicts(mark(key, {"b": "0.1333", "c": c})).values()) == {"correct"}
    assert verdicts(mark(key, {"c": "93.84"}))["c"] == "wrong"


def test_given_numbers_get_more_digits_only_to_keep_zero_from_being_right():
    @declared
    def sample(work, a=numbers()):
        work.number("c", "C", "c", work.number("b", "B", "b", a / 3) - Fraction(33333, 100000))

    key = solve(sample, {"a": 1})
    assert verdicts(mark(key, {"c": "0"}))["c"] == "wrong"
    assert mark(key, key.answers(ENGLISH)).score == 1
    assert not asks_too_much(solve(sample, {"a": 2}))


def test_fixed_numbers_that_need_more_digits_can_still_be_issued():
    @declared
    def sample(work, a=numbers()):
        work.number("c", "C", "c", work.number("b", "B", "b", a / 3) - Fraction(333, 1000))

    key = draw_variant(sample, 1, Settings(fixed={"a": 1}))
    assert key.decimals[0] == 5 and not key.objections


@pytest.mark.parametrize("power", POWERS)
def test_very_small_and_very_large_values_are_asked_in_significant_digits(power):
    for seed in range(5):
        key = draw_variant(scaled(power), seed)
        a = float(key.params["a"])
        b, digits = a / 7 * 10.0**power, key.precisions[0].significant
        assert stated(key, 0) == f"Round to {digits} significant digits (±1.5 in the last digit)"
        assert not asks_too_much(key)
        typed = to_digits(b, digits)
        answers = {"b": typed, "c": to_digits(float(typed) * a / 3, key.precisions[1].significant)}
        assert list(verdicts(mark(key, answers)).values()) == ["correct", "correct", "blank"]
        assert mark(key, {"b": "0", "c": "0", "both": "[0 0]"}).score == 0
        for trial in honest_trials(key, Draw(seed)):
            assert set(verdicts(mark(key, trial.answers)).values()) <= {"correct", "blank"}
        for trial in far_trials(key, Draw(seed)):
            assert mark(key, trial.answers).steps[trial.positions[0]].verdict != "correct"


@pytest.mark.parametrize("power", POWERS)
def test_significant_digits_follow_a_value_that_a_slip_made_larger(power):
    key = solve(scaled(power), {"a": 2.3})
    b = to_digits(2.3 / 7 * 10.0 ** (power + 1), key.precisions[0].significant)
    c = to_digits(float(b) * 23 / 30, key.precisions[1].significant)
    assert list(verdicts(mark(key, {"b": b, "c": c})).values()) == ["wrong", "carried", "blank"]


@pytest.mark.parametrize("power", POWERS)
@pytest.mark.parametrize("code", ["en", "el"])
def test_a_stored_key_restores_what_it_stated(power, code):
    language, key = language_for(code), draw_variant(scaled(power), 1)
    stored = json.loads(json.dumps(key.as_json(language)))
    again = solve_without_precision(key.exercise, stored["params"])
    again.restore(stored["steps"])
    assert again.precisions == key.precisions
    for step in stored["steps"]:
        assert 1.5 <= round(step["tolerance"] * 10.0 ** step["decimals"], 6) <= 4
    assert mark(again, {step["name"]: step["answer"] for step in stored["steps"]}).score == 1


def test_the_solution_writes_powers_of_ten():
    @exercise("sample", "Sample", topic="tests", draw=lambda draw: {"g": 6.67e-11, "m": 0.04})
    def force(work, g=numbers(), m=numbers()):
        work.say("Take $G = @g$.")
        work.number("r", "R", "r", 8 / work.number("f", "F", "F", g * m * Fraction(997, 1000)))

    text = solution_text(draw_variant(force, 1), ENGLISH)
    assert "G = 6.67·10⁻¹¹" in text
    assert "≈ 2.660·10⁻¹²" in text
    assert "8/(2.660·10⁻¹²) ≈ 3.008·10¹²" in text


@pytest.mark.parametrize("power", POWERS)
def test_a_menu_has_distinct_options_at_any_size(power):
    key = draw_variant(scaled(power), 1)
    key.menus[0] = draw_menu(key, 0, Draw(1))
    shown = {plain_text(ENGLISH).text(option.text) for option in key.as_asked(0).kind.options}
    assert len(shown) == 4 and all(len(text) < 16 for text in shown)


@pytest.mark.parametrize("power", POWERS)
def test_an_lms_gets_the_same_limits_or_a_reason(power):
    key = solve(scaled(power), {"a": 9.1})
    step, precision = key.steps[0], key.precisions[0]
    if abs(power) == 30:
        with pytest.raises(Unmarkable, match="an LMS"):
            number_gaps(step, step.cells, precision, [])
        return
    [gap] = number_gaps(step, step.cells, precision, [])
    assert math.isclose(float(decimal_text(gap.value, gap.places)), 1.3 * 10.0**power)
    assert math.isclose(float(decimal_text(gap.reach, gap.places)), precision.margin)


def test_what_floats_leave_of_a_zero_is_zero():
    @declared
    def sample(work, a=numbers()):
        rest = work.number("rest", "Rest", "r", exp(a) * exp(-a) * exp(a / 3) - exp(a / 3))
        work.number("half", "Half", "h", rest / 2)

    keys = [solve(sample, {"a": a}) for a in range(1, 9)]
    assert any(key.steps[0].floats[0] for key in keys)
    assert all(mark(key, {"rest": "0", "half": "0"}).score == 1 for key in keys)


def test_a_choice_between_tiny_values_is_no_close_call():
    @declared
    def sample(work, a=numbers()):
        b = work.number("b", "B", "b", a / 7 * Fraction(1, 10**12))
        work.choice("is_over", "Over?", ["no", "yes"], int(2 * b > Fraction(1, 10**12)))

    assert not solve(sample, {"a": 5}).objections
    assert solve(sample, {"a": 3.5001}).objections


def test_a_sum_of_whole_numbers_is_asked_exactly_but_a_lucky_root_is_not():
    key = api.solve("vectors", params={"x": [3, 4], "y": [6, 8]})
    steps = {step["name"]: step for step in key.as_json(ENGLISH)["steps"]}
    assert (steps["inner"]["decimals"], steps["inner"]["tolerance"]) == (None, None)
    assert (steps["distance"]["value"], steps["distance"]["decimals"]) == (5, 3)
    assert [mark(key, {"inner": text}).steps[0].verdict for text in ("50", "50.000", "51")] == [
        "correct",
        "correct",
        "wrong",
    ]


def test_a_stated_precision_gives_no_decision_away():
    @declared
    def sample(work, a=numbers()):
        u = work.number("u", "U", "u", sqrt(a))
        work.number("z", "Z", "z", a * (1 if u > 2 else u))

    assert solve(sample, {"a": 5}).decimals[1] is not None


def test_an_issued_sum_of_whole_numbers_keeps_its_three_decimals():
    stored = api.solve("vectors", params={"x": [3, 4], "y": [6, 8]}).as_json(ENGLISH)
    stored["steps"][0] |= {"decimals": 3, "tolerance": 0.0015}
    key = api.solve("vectors", params=stored["params"])
    key.restore(stored["steps"])
    assert stated(key, 0) == "Round to 3 decimals (±0.0015)"
    assert mark(key, {"inner": "50.001"}).steps[0].verdict == "correct"


@pytest.mark.parametrize("power", [-12, 12])
def test_a_synthetic_student_who_rounds_coarsely_does_not_write_zero(power):
    key = draw_variant(scaled(power), 1)
    answers = attempt(key, Student(writes_decimals=2, carries_decimals=2), Draw(1)).answers
    assert mark(key, answers).score == 1
