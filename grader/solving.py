"""Solving an exercise for some parameters, and finding any reason why they would be unfair to issue."""

import math
from collections.abc import Mapping
from typing import Any

from ..exercises.authoring import kinds
from ..exercises.authoring.exercise import Exercise
from ..exercises.authoring.work import Work
from ..support.errors import InputError
from .key import Key
from .mistake_runs import first_change, gap_to
from .precision import PrecisionPlan, is_close_call


def solve(exercise: Exercise, values: Mapping[str, Any]) -> Key:
    """The key for any parameters, fair or not."""
    key = solve_without_precision(exercise, values)
    plan_precision(key)
    return key


def plan_precision(key: Key) -> None:
    """Sets each step's precision, and objects where none is fair."""
    plan = PrecisionPlan(key.steps, _gaps(key))
    key.precisions = plan.precisions
    key.objections += plan.objections
    if any(is_close_call(left, right, plan.spreads) for left, right in key.work.comparisons):
        key.objections.append("a decision is close enough for rounding to flip it")


def solve_without_precision(exercise: Exercise, values: Mapping[str, Any]) -> Key:
    params = exercise.read_params(values)
    arguments = exercise.arguments(params)
    try:
        work = exercise.run(arguments, Work())
        for step in work.steps:
            if type(step.kind) is kinds.Real and not all(math.isfinite(cell.value) for cell in step.cells):
                raise OverflowError(f"the step '{step.name}' has no finite value")
    except InputError:
        raise
    except ArithmeticError as error:
        raise InputError(f"'{exercise.id}' cannot be solved for these numbers ({error})") from None
    except Exception as error:
        raise exercise.fault(error) from error
    if not work.steps:
        raise exercise.fault("it records no step")
    count = len(work.steps)
    return Key(exercise, params, arguments, work, [None] * count, list(range(count)), list(work.objections))


def _gaps(key: Key) -> dict[int, float]:
    """Per real step, how near its old value and the mistakes come. Its size rules out zero and the sign."""
    real = {at: step for at, step in enumerate(key.steps) if type(step.kind) is kinds.Real}
    gaps = {at: gap_to(step, step.old) if step.old else math.inf for at, step in real.items()}
    last_real = max(real, default=-1)
    for mistake in key.work.mistakes.values():
        if mistake.first_step <= last_real and (changed := first_change(key, mistake.id)):
            position, step = changed
            if position in real:
                gaps[position] = min(gaps[position], gap_to(real[position], step.cells))
    return gaps
