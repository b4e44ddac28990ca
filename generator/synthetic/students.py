"""Synthetic students, who work an exercise with given habits and type what they get."""

from collections.abc import Callable
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Any, Literal

from ...engine.arithmetic import round_half_away
from ...engine.arithmetic.terms import constant
from ...exercises.authoring.draws import Draw
from ...exercises.authoring.steps import Step
from ...exercises.authoring.work import Work
from ...grader.key import Key
from ...templates.language import Language, language_for
from .slips import SLIPS

Rounding = Literal["rounded", "unrounded", "mixed"]
ROUNDINGS: tuple[Rounding, ...] = ("rounded", "unrounded", "mixed")


@dataclass(frozen=True)
class Student:
    rounding: Rounding = "rounded"  # what is carried into later steps; what is written is always rounded
    skips: float = 0  # the chance of leaving a step unwritten
    mistake: str | None = None
    slip: tuple[int, str] | None = None  # the step's position and the kind of slip
    writes_decimals: int | None = None  # fewer than asked
    carries_decimals: int | None = None  # fewer than written
    language: Language = field(default_factory=language_for)


@dataclass
class Script:
    answers: dict[str, str]
    has_slipped: bool = False  # not every slip can be made in every step


def attempt(key: Key, student: Student, draw: Draw) -> Script:
    """May raise one of UNWORKABLE, where the student's own error makes the rest impossible."""
    result = Script({})

    def hand_back(step: Step) -> list[Any]:
        position = len(work.steps) - 1
        kind, decimals = key.steps[position].kind, key.decimals[position]
        if (precision := key.precisions[position]) and precision.significant:
            decimals = precision.decimals_for(step.floats[0])
        if decimals is not None and student.writes_decimals:
            decimals = min(decimals, student.writes_decimals)
        written = [_rounded(cell, decimals) for cell in step.cells] if decimals is not None else step.cells
        carried = [_carried(cell, rounded, student, draw) for cell, rounded in zip(step.cells, written)]
        if decimals is not None and student.carries_decimals:
            carried = [_rounded(cell, student.carries_decimals) for cell in written]
        slips_here = student.slip is not None and student.slip[0] == position
        if student.slip and slips_here:
            slipped = SLIPS[student.slip[1]](written, step.shape, kind, decimals or 0, draw)
            if slipped:
                result.has_slipped = True
                carried = [ours if new is old else new for ours, old, new in zip(carried, written, slipped)]
                written = slipped
        if position in key.asked and (slips_here or not draw.chance(student.skips)):
            result.answers[step.name] = kind.typed(written, step.shape, decimals, student.language)
            if menu := key.menus.get(position):
                misses = [max(abs(float(a) - float(b)) for a, b in zip(written, each.cells)) for each in menu]
                result.answers[step.name] = ascii_uppercase[misses.index(min(misses))]
        return carried

    work = Work(frozenset([student.mistake] if student.mistake else []), hand_back)
    key.exercise.run(key.arguments, work)
    return result


def _rounded(cell: Any, decimals: int) -> Any:
    return constant(round_half_away(cell.value, decimals))


def _carried(exact: Any, rounded: Any, student: Student, draw: Draw) -> Any:
    if student.rounding == "mixed":
        return rounded if draw.chance(0.5) else exact
    return rounded if student.rounding == "rounded" else exact


def typical_student(key: Key, draw: Draw, language: Language) -> Student:
    """One of a class in which about half get an exercise right."""
    kinds_of_work: list[Callable[[], dict[str, Any]]] = [
        *[dict] * 5,
        *[lambda: {"slip": (draw.integers(0, len(key.steps) - 1), draw.choice(["digit", "digit", "sign"]))}]
        * 2,
        *[lambda: {"mistake": draw.choice([*key.work.mistakes] or [None])}] * 2,
        lambda: draw.choice([{"skips": 0.3}, {"writes_decimals": 2}]),
    ]
    return Student(draw.choice(ROUNDINGS), language=language, **draw.choice(kinds_of_work)())
