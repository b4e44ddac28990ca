"""The synthetic students that are played against one variant to test how it is marked."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle
from typing import Any

from ...engine.arithmetic import Fraction
from ...engine.arithmetic.formulas import Formula
from ...engine.arithmetic.terms import constant
from ...exercises.authoring import kinds
from ...exercises.authoring.draws import Draw
from ...exercises.authoring.params import values_in
from ...exercises.authoring.steps import Step
from ...grader.key import UNWORKABLE, Key
from ...grader.mistake_runs import first_change
from ...grader.slips import GENERIC_MISTAKES, ROUNDED_TOO_EARLY, ROUNDED_TOO_FAR
from ...templates.language import language_for
from .slips import SLIPS
from .students import ROUNDINGS, Student, attempt

BLIND_STRATEGIES = ("zeros", "ones", "halves", "copied givens", "random numbers", "a classmate's answers")
MALFORMED = ("?", "9^9^9", "1/0", "nan", "((((", "__import__('os')", "[1, ?", "1e999", "<b>x</b>", "½ = ?")
SLIPS_PER_VARIANT = 3


@dataclass(frozen=True)
class Trial:
    role: str  # honest, slip, mistake, far, malformed, or a blind strategy
    answers: dict[str, str]
    planted: str | None = None  # the mistake that ought to be named
    position: int | None = None  # the step of a slip, or of a far value


def honest_trials(key: Key, draw: Draw) -> Iterator[Trial]:
    for rounding in ROUNDINGS:
        for skips in (0, 0.4):
            yield Trial("honest", attempt(key, Student(rounding, skips), draw).answers)


def erring_trials(key: Key, draw: Draw) -> Iterator[Trial]:
    for _slip in range(SLIPS_PER_VARIANT):
        position, slip = draw.integers(0, len(key.steps) - 1), draw.choice(["digit", *SLIPS])
        student = Student(draw.choice(ROUNDINGS), draw.choice([0, 0, 0.3]), slip=(position, slip))
        with suppress(*UNWORKABLE):
            if (script := attempt(key, student, draw)).has_slipped:
                yield Trial("slip", script.answers, slip if slip in GENERIC_MISTAKES else None, position)

    students = {
        id: Student(draw.choice(ROUNDINGS), mistake=id) for id in key.work.mistakes if first_change(key, id)
    }
    if any(key.precisions):
        students[ROUNDED_TOO_FAR] = Student(draw.choice(ROUNDINGS), writes_decimals=2)
        students[ROUNDED_TOO_EARLY] = Student(carries_decimals=2)
    for mistake, student in students.items():
        with suppress(*UNWORKABLE):
            yield Trial("mistake", attempt(key, student, draw).answers, mistake)


def far_trials(key: Key, draw: Draw) -> Iterator[Trial]:
    """The key with one cell moved by five units of its last decimal."""
    if positions := [position for position, precision in enumerate(key.precisions) if precision]:
        position = draw.choice(positions)
        step, decimals = key.steps[position], key.decimals[position] or 0
        cells, at = list(step.cells), draw.integers(0, len(step.cells) - 1)
        cells[at] = cells[at] + draw.choice([5, -5]) / Fraction(10) ** decimals
        moved = step.kind.typed(cells, step.shape, decimals + 4, language_for())
        yield Trial("far", key.answers(language_for()) | {step.name: moved}, position=position)


def blind_trials(key: Key, classmate: Key, draw: Draw) -> Iterator[Trial]:
    givens = [value for value in _shown_values(key) if isinstance(value, float)] or [0]
    sources = {
        "zeros": cycle([0]),
        "ones": cycle([1]),
        "halves": cycle([0.5]),
        "copied givens": cycle(givens),
        "random numbers": iter(lambda: draw.decimals(-2, 2, step=0.001), None),
    }
    for strategy, source in sources.items():
        yield Trial(
            strategy, {step.name: _blind_answer(key, step, strategy, source, draw) for step in key.steps}
        )
    yield Trial("a classmate's answers", classmate.answers(language_for()))
    yield Trial("malformed", {step.name: draw.choice(MALFORMED) for step in key.steps})


def _blind_answer(key: Key, step: Step, strategy: str, source: Iterator[Any], draw: Draw) -> str:
    kind = step.kind.as_typed
    is_random = strategy in ("random numbers", "halves", "copied givens")

    def cell() -> Any:
        match kind:
            case kinds.Digits():
                length = kind.length or 4
                strings = [each for each in _shown_values(key) if isinstance(each, str)]
                copied = [each for each in strings if len(each) == length and strategy == "copied givens"]
                return (
                    draw.choice(copied)
                    if copied
                    else draw.bits(length)
                    if is_random
                    else str(next(source)) * length
                )
            case kinds.Choice() | kinds.Index() | kinds.State():
                return draw.choice(kind.allowed) if is_random else kind.allowed[-(strategy == "ones")]
            case kinds.Members():
                share = 0.5 if is_random else next(source)
                return frozenset(member for member in range(1, kind.count + 1) if draw.chance(share))
            case kinds.Symbolic():
                return Formula(constant(next(source)))
            case kinds.Whole() if strategy == "random numbers":
                return draw.integers(-9, 30)
        return next(source)

    cells = step.old if step.old and strategy == "copied givens" and _are_givens(step.old) else None
    return kind.typed(cells or [cell() for _ in step.cells], step.shape, None, language_for())


def _shown_values(key: Key) -> list[Any]:
    """An open exercise may keep its own answer in the parameter `example`, which no sheet shows."""
    return values_in([value for name, value in key.params.items() if name != "example"])


def _are_givens(cells: list[Any]) -> bool:
    return all(getattr(cell, "op", None) == "given" for cell in cells)
