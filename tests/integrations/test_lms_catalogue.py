"""Every exercise, exported and then marked under each target's rules."""

from xml.etree import ElementTree

import pytest
from lms_students import Export
from lms_targets import READERS

from stepmark import api
from stepmark.exercises.authoring import kinds
from stepmark.exercises.authoring.draws import Draw
from stepmark.exercises.catalogue import exercise_ids, find_exercise
from stepmark.generator.synthetic.students import ROUNDINGS, Student, attempt
from stepmark.generator.variants import draw_variant

FULL = pytest.approx(1, abs=1e-6)


def check_marking(export):
    for sitting in export.sittings():
        question = sitting.question
        assert question.score(sitting.right()) == FULL, question.name
        for rounding in ROUNDINGS:
            honest = attempt(sitting.key, Student(rounding), Draw(1)).answers
            assert question.score(sitting.entered(honest)) == FULL, (question.name, rounding)
        for entries in sitting.spoilt():
            assert question.score(entries) < 1 - 1e-5, (question.name, entries)
        assert all(ElementTree.fromstring(svg).tag.endswith("svg") for svg in question.figures.values())
        assert "Worked solution" in question.solution and "Worked solution" not in question.page


@pytest.mark.parametrize("to", READERS)
@pytest.mark.parametrize("id", exercise_ids())
def test_honest_answers_earn_full_marks_and_a_wrong_box_does_not(id, to, tmp_path):
    toml = "".join(
        f'[[exercise]]\nid = "{id}"\nname = "{level}"\ndifficulty = "{level}"\n'
        for level in ("easy", "normal", "hard")
    )
    steps = draw_variant(find_exercise(id), 0).steps
    if all(type(step.kind) is kinds.Open for step in steps):
        with pytest.raises(api.InputError, match="every step is an open answer"):
            Export(tmp_path, toml, to)
        return
    export = Export(tmp_path, toml, to)
    assert len({question.group for question in export.questions}) == 3
    check_marking(export)


@pytest.mark.parametrize("id", exercise_ids())
def test_canvas_can_ask_each_step_by_itself(id, tmp_path):
    keys = [draw_variant(find_exercise(id), seed) for seed in range(8)]
    in_all = [step for step in keys[0].steps if all(step.name in [s.name for s in key.steps] for key in keys)]
    names = [step.name for step in in_all if type(step.kind) is not kinds.Open]
    toml = f'[[exercise]]\nid = "vectors"\nname = "first"\n[[exercise]]\nid = "{id}"\n'
    export = Export(tmp_path, toml + (f"steps = {names}\n" if names else ""), "canvas")
    assert {question.name.partition(": ")[2] for question in export.questions} >= set(names)
    check_marking(export)


@pytest.mark.parametrize("to", READERS)
def test_steps_asked_as_multiple_choice(to, tmp_path):
    toml = '[[exercise]]\nid = "backprop-step"\nmultiple_choice = ["u_hidden", "w_hidden_new"]\n'
    export = Export(tmp_path, toml, to, variants=3)
    assert sum(bool(options) for question in export.questions for options in question.options) == 6
    check_marking(export)
