"""At one difficulty, a class differs in its numbers and not in what it must know."""

import pytest

from stepmark.exercises.authoring.draws import Settings
from stepmark.exercises.catalogue import exercise_ids, find_exercise
from stepmark.generator.documents.catalogue_page import options
from stepmark.generator.variants import draw_variant

MIXED_ON_PURPOSE = {("ga-penalty", "goal")}


def variants(id, settings, count=12):
    return [draw_variant(find_exercise(id), seed, settings) for seed in range(count)]


@pytest.mark.parametrize("difficulty", ["easy", "normal", "hard"])
@pytest.mark.parametrize("id", [id for id in exercise_ids() if id != "concept-quiz"])
def test_everybody_gets_the_same_options_and_rules(id, difficulty):
    exercise = find_exercise(id)
    keys = variants(id, Settings(difficulty), 3 if exercise.by_computer else 10)
    for name, param in exercise.declared.items():
        if param.choices and (id, name) not in MIXED_ON_PURPOSE:
            assert len({str(key.params[name]) for key in keys}) == 1, name
        assert len({key.params[name] is None for key in keys}) == 1, name
    rules = {tuple(getattr(each, "message", each) for each in key.work.conventions) for key in keys}
    assert len(rules) == 1


@pytest.mark.parametrize(("difficulty", "has_extra"), [("normal", False), ("hard", True)])
def test_patterns_without_a_centre_are_for_all_or_none(difficulty, has_extra):
    keys = variants("rbf-interpolation", Settings(difficulty))
    assert {key.params["patterns"] > len(key.params["centres"]) for key in keys} == {has_extra}


def test_an_instructor_can_ask_for_a_mix():
    keys = variants("ga-decode", Settings(narrowed={"coding": ["binary", "gray"]}))
    assert {key.params["coding"] for key in keys} == {"binary", "gray"}


def test_the_catalogue_says_which_difficulty_uses_each_value():
    assert options(find_exercise("ga-decode")) == {
        "coding": {'"binary"': ["easy", "normal"], '"gray"': ["hard"]}
    }
    assert options(find_exercise("ga-penalty"))["goal"]['"maximum"'] == ["easy", "normal", "hard"]
    neuron = options(find_exercise("neuron-output"))
    assert neuron["bias"]['"added"'] == [] and neuron["activations"]['"ramp_01"'] == ["normal", "hard"]
