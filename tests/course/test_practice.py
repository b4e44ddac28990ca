import json

import pytest
from click.testing import CliRunner
from common import ENGLISH
from hypothesis import given
from hypothesis import strategies as st

from stepmark import api
from stepmark.cli import main
from stepmark.exercises.catalogue import exercise_ids
from stepmark.exercises.library import Library
from stepmark.generator.documents.working import worked
from stepmark.grader.mistake_runs import first_change
from stepmark.practice import terminal
from stepmark.practice.attempts import Attempt, Trail
from stepmark.practice.hints import hints
from stepmark.practice.progress import Progress
from stepmark.templates.language import language_for
from stepmark.templates.notations.html import html_text
from stepmark.templates.notations.plain import plain_text

PLAIN = plain_text(ENGLISH)


@pytest.mark.parametrize("id", exercise_ids())
def test_every_exercise_can_be_solved_and_no_hint_is_the_worked_step(id):
    key = api.solve(id, seed=4)
    for step, decimals, given_hints in zip(key.steps, key.decimals, hints(key, PLAIN)):
        result = worked(step, decimals, PLAIN, key.scope)[-1]
        assert not [line for hint in given_hints for line in hint if len(result) > 1 and result[-1] in line]
    assert any(hints(key, html_text(language_for("el")))) or key.exercise.by_computer
    attempt = Attempt(key, PLAIN)
    for name, text in key.answers(ENGLISH).items():
        assert not attempt.is_finished
        attempt.check(name, {name: text})
    assert attempt.is_flawless


def test_a_hint_never_rules_out_the_right_option():
    ruled_out = 0
    for key in (api.solve("concept-quiz", seed=seed) for seed in range(5)):
        for answer, step_hints in zip(key.answers(ENGLISH).values(), hints(key, PLAIN)):
            said = str(step_hints)
            ruled_out += "It is not" in said
            assert f"It is not {answer}." not in said
    assert ruled_out > 5


def test_a_mistake_is_named_and_later_steps_follow_from_it():
    key = api.solve("backprop-step", seed=1)
    position, mistaken = first_change(key, "updated-weights")
    attempt = Attempt(key, PLAIN)
    earlier = dict(list(key.answers(ENGLISH).items())[:position])
    typed = mistaken.kind.typed(mistaken.cells, mistaken.shape, 6, ENGLISH)
    attempt.check(mistaken.name, earlier | {mistaken.name: typed})
    assert attempt.marks[mistaken.name].mistake == "updated-weights"
    assert not attempt.is_settled(mistaken.name)
    assert "updated output weights" in str(hints(key, PLAIN)[position])


VECTORS = api.solve("vectors", seed=1)
MOVES = st.tuples(
    st.sampled_from(["right", "wrong", "unreadable", "hint", "show"]),
    st.sampled_from([step.name for step in VECTORS.steps]),
)


@given(st.lists(MOVES, max_size=6))
def test_an_attempt_counts_once_and_as_what_it_was(moves):
    key, progress, trail = VECTORS.answers(ENGLISH), Progress(), Trail()
    used = set()
    for move, name in [*moves, *(("right", name) for name in key)]:
        attempt = Attempt(VECTORS, PLAIN, Trail.model_validate_json(trail.model_dump_json()))
        if attempt.is_settled(name):
            continue
        used.add(move)
        wrong = key[name].replace("[", "[7000+") if "[" in key[name] else "7000"
        if move in ("hint", "show"):
            getattr(attempt, move)(name)
        else:
            attempt.check(name, {name: {"right": key[name], "wrong": wrong, "unreadable": "(("}[move]})
        attempt.count(progress)
        assert not attempt.count(progress)
        trail = attempt.trail
    assert progress.tallies == {
        "vectors": (1, "show" not in used, used.isdisjoint({"show", "hint", "wrong"}))
    }


def test_a_topic_turns_to_what_is_unsolved():
    progress, exercises, met = Progress(), Library().everything().values(), []
    for _turn in range(4):
        met.append(progress.topics(exercises)["memory"].weakest.id)
        progress.add(met[-1], True, len(met) != 2)
    topic = progress.topics(exercises)["memory"]
    assert len(set(met)) == topic.solved == 4 and topic.weakest.id == met[1]


@pytest.fixture
def type_in(course, monkeypatch):
    monkeypatch.setattr(terminal.secrets, "randbits", lambda _bits: 1)

    def type_in(lines, *arguments, status=0):
        options = ["practice", "--progress-file", "kept/progress.json", *arguments]
        result = CliRunner().invoke(main, options, input="\n".join(lines) + "\n", catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return type_in


def test_the_terminal_checks_hints_and_keeps_progress(type_in, course):
    first, *rest = VECTORS.answers(ENGLISH).values()
    said = type_in(["nothing", "memory", "vectors", "7000", "((", *"?????", ">", *rest, first, ":q"])
    for expected in (
        "no topic or exercise",
        "wrong",
        "could not be read",
        "Use this formula",
        "no more hints",
    ):
        assert expected in said
    assert "Solved. Try new numbers" in said and "Exercises solved: 1 of 4" in said
    assert "help of the solution" in type_in(["!"] * (1 + len(rest)), "vectors")
    assert json.loads((course / "kept/progress.json").read_text())["tallies"] == {"vectors": [2, 1, 0]}


def test_the_terminal_speaks_polish_and_ends_with_its_input(type_in, course):
    assert language_for("pl").translate("wrong") in type_in(["7000"], "vectors", "--language", "pl")
    assert not (course / "kept").exists()


def test_the_terminal_refuses_bad_input_and_overwrites_nothing(type_in, course):
    assert "vectors" in type_in([], "vectros", status=2)
    (course / "kept").mkdir()
    (course / "kept/progress.json").write_text('{"mine": 1}')
    assert "progress.json: is not a file of practice progress" in type_in([], status=2)
    assert (course / "kept/progress.json").read_text() == '{"mine": 1}'
