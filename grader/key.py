"""A variant's key: its steps solved, with their precision and any reason why it would be unfair to issue."""

import math
import operator
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ..engine.arithmetic import Fraction
from ..exercises.authoring import kinds
from ..exercises.authoring.exercise import Exercise, Params
from ..exercises.authoring.params import params_json
from ..exercises.authoring.steps import Step, nested
from ..exercises.authoring.work import Work
from ..exercises.errors import InputError
from ..templates.language import Language
from ..templates.notation import Scope
from ..templates.text import Text
from .comparing import is_same
from .precision import Precision, PrecisionPlan, is_close_call

# What arithmetic raises on values that cannot be worked on. Anything else is a fault in the exercise.
UNWORKABLE = (ArithmeticError, ValueError, IndexError)
# Two results closer than this differ only by the rounding of floats.
SAME = 1e-11


@dataclass(frozen=True)
class MenuOption:
    """One option of a numeric step that is asked as multiple choice."""

    cells: list[Fraction]
    mistake: str | None
    is_right: bool = False


@dataclass(eq=False)
class Key:
    exercise: Exercise
    params: Params
    arguments: dict[str, Any]
    work: Work
    precisions: list[Precision | None]
    asked: list[int]  # the positions of the steps that the student answers
    objections: list[str] = field(default_factory=list)
    menus: dict[int, list[MenuOption]] = field(default_factory=dict)
    first_changes: dict[str, tuple[int, Step] | None] = field(default_factory=dict)  # by mistake, once found

    @cached_property
    def steps(self) -> list[Step]:
        return self.work.steps

    @cached_property
    def decimals(self) -> list[int | None]:
        return [precision and precision.decimals for precision in self.precisions]

    @cached_property
    def scope(self) -> Scope:
        per_cell = [decimals for step, decimals in zip(self.steps, self.decimals) for _ in step.cells]
        return Scope(self.arguments, per_cell)

    def as_asked(self, position: int) -> Step:
        """The step as the student meets it, which is a choice where it has a menu."""
        step, menu = self.steps[position], self.menus.get(position)
        if not menu:
            return step
        options = [kinds.Option(Text("$@value$", {"value": nested(each.cells, step.shape)})) for each in menu]
        right = next(at for at, each in enumerate(menu) if each.is_right)
        return replace(step, kind=kinds.Choice(tuple(options)), shape=(), cells=[right])

    def answers(self, language: Language) -> dict[str, str]:
        """For each step that is asked, text that earns full marks when typed."""
        asked = {position: self.as_asked(position) for position in self.asked}
        return {
            step.name: step.kind.typed(step.cells, step.shape, self.decimals[at], language)
            for at, step in asked.items()
        }

    def as_json(self, language: Language) -> dict[str, Any]:
        """All that `restore` needs. A step that is not asked has no answer."""
        answers = self.answers(language)
        steps = [
            {
                "name": step.name,
                "kind": step.kind.json_name(step.shape),
                "value": json_value(step),
                "decimals": precision and precision.decimals,
                "tolerance": precision and float(precision.margin),
                "answer": answers.get(step.name),
            }
            for step, precision in zip(self.steps, self.precisions)
        ]
        for position, menu in self.menus.items():
            steps[position]["options"] = [
                {"cells": list(map(float, each.cells)), "mistake": each.mistake, "right": each.is_right}
                for each in menu
            ]
        return {"exercise": self.exercise.id, "params": params_json(self.params), "steps": steps}

    def restore(self, steps: list[dict[str, Any]]) -> None:
        """Takes over what a sheet stated, from `as_json`: the precision, the steps asked and their menus."""
        self.precisions = [
            each["decimals"]
            and Precision(each["decimals"], round(each["tolerance"] * 10 ** each["decimals"], 1))
            for each in steps
        ]
        self.asked = [position for position, each in enumerate(steps) if each["answer"] is not None]
        self.menus = {
            position: [
                MenuOption(
                    [Fraction(repr(cell)) for cell in option["cells"]], option["mistake"], option["right"]
                )
                for option in each["options"]
            ]
            for position, each in enumerate(steps)
            if "options" in each
        }


def json_value(step: Step) -> Any:
    return nested([step.kind.json_cell(cell) for cell in step.cells], step.shape)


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


def _gap(step: Step, rival: list[Any]) -> float:
    """The largest difference in any cell; infinite if there is none, since the rival is then right."""
    gap = max(map(abs, map(operator.sub, step.floats, map(float, rival))))
    return gap if gap and gap > SAME * max(1, *map(abs, step.floats)) else math.inf


def _gaps(key: Key) -> list[float]:
    """Per step, how near the old value and the named mistakes come. Its size rules out zero and the sign."""
    gaps = [
        _gap(step, step.old) if step.old and type(step.kind) is kinds.Real else math.inf for step in key.steps
    ]
    last_real = max((at for at, step in enumerate(key.steps) if type(step.kind) is kinds.Real), default=-1)
    for mistake in key.work.mistakes.values():
        if mistake.first_step <= last_real and (changed := first_change(key, mistake.id)):
            position, step = changed
            if type(key.steps[position].kind) is kinds.Real:
                gaps[position] = min(gaps[position], _gap(key.steps[position], step.cells))
    return gaps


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
            if type(ours.kind) is kinds.Real:
                is_changed = _gap(ours, step.cells) < math.inf
            else:
                is_changed = not all(is_same(ours.kind, *pair) for pair in zip(step.cells, ours.cells))
            if is_changed:
                raise _Changed
        return step.cells

    work = Work(frozenset([mistake]), stop_if_changed)
    try:
        key.exercise.run(key.arguments, work)
    except _Changed:
        return len(work.steps) - 1, work.steps[-1]
    except (*UNWORKABLE, InputError):
        return None
    except Exception as error:
        raise key.exercise.fault(error) from error
    return None


def expected_step(key: Key, position: int, step: Step) -> Step:
    """The key's counterpart of a step from another run, which must have the same name and shape."""
    steps = key.steps
    if position >= len(steps) or step.name != steps[position].name or step.shape != steps[position].shape:
        raise TypeError(
            f"the step '{step.name}' changes its place or shape; only the parameters may decide those"
        )
    return steps[position]
