"""Feedback says nothing rather than something false."""

import pytest
from common import ENGLISH
from independent import tutor

from stepmark import api
from stepmark.grader.explanations import GENERIC_MISTAKES
from stepmark.grader.marking import mark
from stepmark.grader.replay import Habits, Replay

SEEDS = range(4)


def written(step, cells):
    width = step.shape[1] if len(step.shape) == 2 else len(cells)
    rows = [cells[at : at + width] for at in range(0, len(cells), width)]
    return "; ".join(" ".join(f"{cell:.6f}".rstrip("0").rstrip(".") for cell in row) for row in rows)


def answers_of(steps):
    return {step.name: written(step, floats(step)) for step in steps}


def floats(step):
    return list(map(float, step.cells))


def making(key, *mistakes):
    return Replay(key, {}, Habits(frozenset(mistakes))).work.steps


@pytest.mark.parametrize("id", ["backprop-step", "som-epoch", "lms-step"])
def test_a_repeated_mistake_is_shown_as_a_mistake(id):
    key, repeats = api.solve(id, seed=1), 0
    for mistake in key.work.mistakes:
        steps = making(key, mistake)
        for step in mark(key, answers_of(steps)).steps:
            if step.verdict == "carried" and step.mistake == mistake:
                repeats += 1
                assert step.followed is None
                assert floats(step.mistaken) == pytest.approx(floats(steps[step.position]), abs=1e-3)
    assert repeats


@pytest.mark.parametrize("id", ["backprop-step", "som-epoch", "lms-step"])
def test_the_right_formula_stands_only_beside_the_right_arithmetic(id):
    key = api.solve(id, seed=1)
    for mistake in key.work.mistakes:
        steps = making(key, mistake)
        for slipped in (step for step in steps if not step.kind.is_decision):
            typed = {
                at: step.cells if step.kind.is_decision else floats(step) for at, step in enumerate(steps)
            }
            at = steps.index(slipped)
            typed[at] = [cell + 0.3719 for cell in typed[at]]
            answers = answers_of(steps) | {slipped.name: written(slipped, typed[at])}
            if followed := mark(key, answers).steps[at].followed:
                right = Replay(key, typed, Habits()).work.steps[at]
                assert followed.floats == pytest.approx(right.floats, abs=5e-3)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("id", ["lms-step", "rbf-gradient"])
def test_a_classmates_answers_are_given_no_general_cause(id, seed):
    marked = mark(api.solve(id, seed=seed), answers_of(api.solve(id, seed=seed + 100).steps))
    assert not [step.name for step in marked.steps if step.mistake in GENERIC_MISTAKES or step.miscopies]
    assert not any(tutor.claims(step["feedback"]) for step in marked.as_json()["steps"])


def test_many_slips_are_named_in_work_that_comes_from_the_sheet():
    key, flipped = api.solve("backprop-step", seed=1), ["w_output_new", "b_output_new", "w_hidden_new"]
    answers = key.answers(ENGLISH)
    del answers["y_output_new"]
    for step in key.steps:
        if step.name in flipped:
            answers[step.name] = written(step, [-cell for cell in step.floats])
    assert [step.mistake for step in mark(key, answers).steps if step.name in flipped] == ["sign"] * 3


def test_one_given_is_never_said_to_be_miscopied_in_two_ways():
    answers = {
        "sigma": "0.7589",
        "design": "[1 1 0.0532 0; 1 1 0.0532 0; 0.0532 0.0532 1 0.1223; 0 0 0.1223 1]",
        "weights": "492010093.591 -492009259.461 -15642.948 -20393.029",
        "activations_1": "0.2450 0.2450 0.0002 0.0000",
        "activations_2": "0.7574 0.7574 0.0066 0.0000",
        "activations_3": "0.0036 0.0036 0.6479 0.5352",
        "predictions": "-8745.75 528.53 -21046.41",
    }
    marked = api.check("rbf-interpolation", answers, seed=5005, difficulty="hard").as_json()
    said = {claim["used"] for step in marked["steps"] for claim in tutor.claims(step["feedback"])}
    assert said <= {"-1.3"}


def test_two_values_for_one_given_are_not_both_claimed_in_work_from_the_sheet():
    key = api.solve("backprop-step", seed=1)
    answers = key.answers(ENGLISH)
    del answers["y_output_new"]
    for name, eta in (("b_output_new", 0.15), ("w_hidden_new", 2.5)):
        other = api.solve("backprop-step", params=key.as_json(ENGLISH)["params"] | {"eta": eta})
        answers[name] = answers_of(other.steps)[name]
    steps = mark(key, answers).as_json()["steps"]
    assert len({claim["used"] for step in steps for claim in tutor.claims(step["feedback"])}) <= 1
