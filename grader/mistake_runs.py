"""An exercise run with one of its named mistakes switched on."""

import math
import operator
from typing import Any

from ..exercises.authoring.steps import Step
from ..exercises.authoring.work import Work
from .key import UNWORKABLE, Key, expected_step

# Two results closer than this differ only by the rounding of floats.
SAME = 1e-11


def steps_under(key: Key, mistake: str) -> list[Step]:
    """The steps as a mistake computes them, up to the first that it makes impossible."""

    def check(step: Step) -> list[Any]:
        expected_step(key, len(work.steps) - 1, step)
        return step.cells

    work = Work(frozenset([mistake]), check)
    _run(key, work)
    return work.steps


def _run(key: Key, work: Work) -> None:
    try:
        key.exercise.run(key.arguments, work)
    except UNWORKABLE:
        pass
    except Exception as error:
        raise key.exercise.fault(error) from error


def gap_to(key: Key, position: int, rival: list[Any]) -> float:
    """The largest difference in any cell; infinite if there is none, since the rival is then right."""
    gap = max(map(abs, map(operator.sub, key.steps[position].floats, map(float, rival))))
    return gap if gap > SAME * (key.sizes[position] or 1) else math.inf


class _Changed(BaseException):
    """Ends a run early, past any `except Exception` in the exercise."""


def first_change(key: Key, mistake: str) -> tuple[int, Step] | None:
    """The first step that a mistake changes in this variant, as that mistake computes it."""
    if mistake not in key.first_changes:
        key.first_changes[mistake] = _run_to_first_change(key, mistake)
    return key.first_changes[mistake]


def _run_to_first_change(key: Key, mistake: str) -> tuple[int, Step] | None:
    first_step = key.work.mistakes[mistake].first_step

    def stop_if_changed(step: Step) -> list[Any]:
        position = len(work.steps) - 1
        if position >= first_step:
            ours = expected_step(key, position, step)
            if ours.kind.is_rounded:
                is_changed = gap_to(key, position, step.cells) < math.inf
            else:
                is_changed = not all(ours.kind.is_same(*pair) for pair in zip(step.cells, ours.cells))
            if is_changed:
                raise _Changed
        return step.cells

    work = Work(frozenset([mistake]), stop_if_changed)
    try:
        _run(key, work)
    except _Changed:
        return len(work.steps) - 1, work.steps[-1]
    return None
