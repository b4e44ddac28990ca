"""How often synthetic students are marked wrongly, beside a fixed tolerance with no follow-through."""

import random
import sys
from collections import Counter
from itertools import chain
from pathlib import Path

from stepmark.exercises.authoring.draws import Draw
from stepmark.exercises.catalogue import find_exercise
from stepmark.generator.synthetic import trials
from stepmark.generator.synthetic.students import Student, attempt
from stepmark.generator.synthetic.verification import HONEST, LIMITS, REPEATED, SLIP, observe
from stepmark.generator.variants import draw_variant
from stepmark.grader.comparison import is_same, is_within
from stepmark.grader.key import Key
from stepmark.grader.marking import mark
from stepmark.grader.reading import Conventions, read
from stepmark.support.workers import each_result
from stepmark.templates.language import language_for

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
import independent

REFERENCE = ("vectors", "memory-matrix", "synapse-count", "backprop-step", "ga-decode")
SEEDS = 3000
BLIND_SEEDS = 500
INDEPENDENT = "independent honest students rejected"
THREE_DECIMALS = "honest students rejected, all at three decimals"
ENGLISH = language_for("en")

Tally = Counter[tuple[str, str]]


def fixed_tolerance_errors(key: Key, answers: dict[str, str]) -> int:
    """How many written steps are more than 0.001 from the key."""
    errors = 0
    for step, precision in zip(key.steps, key.precisions):
        if step.name in answers:
            typed = read(answers[step.name], step.kind, step.shape, Conventions(ENGLISH)).cells
            errors += not all(
                is_within(theirs, float(ours), 3, 1) if precision else is_same(step.kind, theirs, ours)
                for theirs, ours in zip(typed, step.cells)
            )
    return errors


def play(task: tuple[str, int]) -> Tally:
    id, seed = task
    key, draw, tally = draw_variant(find_exercise(id), seed), Draw(seed + 2**40), Tally()

    def note(name: str, ours: float | None, baseline: float | None = None) -> None:
        tally[name, "cases"] += 1
        tally.update(
            {
                (name, side): value
                for side, value in (("ours", ours), ("fixed", baseline))
                if value is not None
            }
        )

    played = chain(
        trials.honest_trials(key, draw), trials.erring_trials(key, draw), trials.far_trials(key, draw)
    )
    if id in REFERENCE and seed < BLIND_SEEDS:
        played = chain(played, trials.blind_trials(key, draw_variant(key.exercise, seed + 2**41), draw))
    for trial in played:
        for name, value, _case in observe(trial, mark(key, trial.answers)):
            allowed = {HONEST: 0, SLIP: 1, REPEATED: 1}.get(name)
            note(
                name, value, None if allowed is None else fixed_tolerance_errors(key, trial.answers) > allowed
            )
    note(
        THREE_DECIMALS,
        None,
        fixed_tolerance_errors(key, attempt(key, Student(writes_decimals=3), draw).answers) > 0,
    )
    if id in independent.STUDENTS:
        rng = random.Random(seed)
        for _student in range(4):
            answers = independent.answers(key.as_json(ENGLISH), rng)
            is_rejected = any(step.verdict not in ("correct", "blank") for step in mark(key, answers).steps)
            note(INDEPENDENT, is_rejected, fixed_tolerance_errors(key, answers) > 0)
    return tally


def main() -> None:
    tally = Tally()
    tasks = [(id, seed) for seed in range(SEEDS) for id in (*REFERENCE, "som-epoch")]
    for each in each_result(play, tasks, None, None):
        tally.update(each)
    print(f"{'':<50}{'cases':>9}{'Stepmark':>20}{'fixed tolerance':>20}")
    for name in (INDEPENDENT, THREE_DECIMALS, *LIMITS, *trials.BLIND_STRATEGIES):
        cases = tally[name, "cases"]
        sides = [
            f"{tally[name, side]:,.0f} ({tally[name, side] / cases:.3%})" if (name, side) in tally else ""
            for side in ("ours", "fixed")
        ]
        print(f"{name:<50}{cases:>9,}{sides[0]:>20}{sides[1]:>20}")


if __name__ == "__main__":
    main()
