"""The synthetic students that are played against one variant to test how it is marked."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from itertools import cycle
from typing import Any

from ...engine.arithmetic import Fraction
from ...engine.arithmetic.formulas import Formula
from ...engine.arithmetic.terms import constant
from ...exercises.authoring import kinds
from ...exercises.authoring.draws import Draw
from ...exercises.authoring.params import values_in
from ...exercises.authoring.steps import Step
from ...grader.explanations import (
    COUNTED_FROM_ZERO,
    MISCOPIED,
    ORDER,
    ROUNDED_TOO_EARLY,
    ROUNDED_TOO_FAR,
    TRANSPOSED,
)
from ...grader.key import UNWORKABLE, Key
from ...grader.mistake_runs import first_change
from ...templates.language import language_for
from .lazy_student import least_work
from .misreadings import Misreading, draw_misreading
from .slips import SLIPS, SLIPS_IN_WORKING
from .students import ROUNDINGS, Student, attempt

CLASSMATE = "a classmate's answers"
BLIND_STRATEGIES = ("zeros", "ones", "halves", "copied givens", "random numbers", CLASSMATE)
MALFORMED = ("?", "9^9^9", "1/0", "nan", "((((", "__import__('os')", "[1, ?", "1e999", "<b>x</b>", "½ = ?")
ALL_SLIPS = ("digit", *SLIPS, *SLIPS_IN_WORKING)
ONE_HABIT = (TRANSPOSED, ORDER)  # made twice, these are no independent slips
SLIPS_PER_VARIANT = 3
TRIES = 8


class Role(Enum):
    HONEST = auto()
    SLIP = auto()
    TWO_SLIPS = auto()
    EMPTYING_SLIP = auto()  # to zeros or the old values, which is what a student writes who gives up
    MISTAKE = auto()
    MISCOPY = auto()
    FAR = auto()
    MALFORMED = auto()
    BLIND = auto()
    LAZY = auto()


@dataclass(frozen=True)
class Trial:
    role: Role
    answers: dict[str, str]
    planted: str | None = None  # the slip, the mistake or the strategy
    positions: tuple[int, ...] = ()  # the steps of the slips, or of a far value
    misreading: Misreading | None = None


def honest_trials(key: Key, draw: Draw) -> Iterator[Trial]:
    for rounding in ROUNDINGS:
        for skips in (0, 0.4):
            yield Trial(Role.HONEST, attempt(key, Student(rounding, skips), draw).answers)


def _careless_student(draw: Draw, **habits: Any) -> Student:
    return Student(draw.choice(ROUNDINGS), draw.choice([0, 0, 0.3]), **habits)


def slip_trials(key: Key, draw: Draw) -> Iterator[Trial]:
    for _slip in range(SLIPS_PER_VARIANT):
        position, slip = draw.integers(0, len(key.steps) - 1), draw.choice(ALL_SLIPS)
        with suppress(*UNWORKABLE):
            if (script := attempt(key, _careless_student(draw, slip=(position, slip)), draw)).slipped:
                yield Trial(
                    Role.EMPTYING_SLIP if script.is_emptied else Role.SLIP, script.answers, slip, (position,)
                )


def two_slip_trials(key: Key, draw: Draw) -> Iterator[Trial]:
    """Two slips that have nothing to do with each other, in two steps."""
    for _try in range(TRIES if len(key.steps) > 1 else 0):
        positions = sorted(draw.sample(range(len(key.steps)), 2))
        first, second = ((position, draw.choice(ALL_SLIPS)) for position in positions)
        if first[1] == second[1] and first[1] in ONE_HABIT:
            continue
        with suppress(*UNWORKABLE):
            script = attempt(key, _careless_student(draw, slip=first, second_slip=second), draw)
            if script.slipped == positions:
                role = Role.EMPTYING_SLIP if script.is_emptied else Role.TWO_SLIPS
                yield Trial(role, script.answers, f"{first[1]} and {second[1]}", tuple(positions))
                return


def mistake_trials(key: Key, draw: Draw) -> Iterator[Trial]:
    students = {
        id: Student(draw.choice(ROUNDINGS), mistake=id) for id in key.work.mistakes if first_change(key, id)
    }
    if any(key.precisions):
        students[ROUNDED_TOO_FAR] = Student(draw.choice(ROUNDINGS), writes_decimals=2)
        students[ROUNDED_TOO_EARLY] = Student(carries_decimals=2)
    if any(step.kind.renumbered(cell, -1) is not cell for step in key.steps for cell in step.cells):
        students[COUNTED_FROM_ZERO] = Student(draw.choice(ROUNDINGS), counts_from_zero=True)
    for mistake, student in students.items():
        with suppress(*UNWORKABLE):
            yield Trial(Role.MISTAKE, attempt(key, student, draw).answers, mistake)


def miscopy_trial(key: Key, draw: Draw, in_one_step: bool = False, is_heedless: bool = False) -> Trial | None:
    """Raises one of UNWORKABLE where the miscopied value leaves no answers that fit the sheet."""
    if not (misreading := draw_misreading(key, draw)):
        return None
    if in_one_step:
        misreading = misreading._replace(position=draw.integers(0, len(key.steps) - 1))
    student = _careless_student(draw, misreading=misreading, is_heedless=is_heedless)
    return Trial(Role.MISCOPY, attempt(key, student, draw).answers, MISCOPIED, misreading=misreading)


def miscopy_trials(key: Key, draw: Draw) -> Iterator[Trial]:
    for in_one_step in (False, False, True):
        with suppress(*UNWORKABLE):
            if trial := miscopy_trial(key, draw, in_one_step):
                yield trial


def lazy_trials(key: Key) -> Iterator[Trial]:
    if work := least_work(key):
        yield Trial(Role.LAZY, work.answers, str(work.fill))


def far_trials(key: Key, draw: Draw) -> Iterator[Trial]:
    """The key with one cell moved by five units of its last decimal."""
    if positions := [position for position, precision in enumerate(key.precisions) if precision]:
        position = draw.choice(positions)
        step, decimals = key.steps[position], key.decimals[position] or 0
        cells, at = list(step.cells), draw.integers(0, len(step.cells) - 1)
        cells[at] = cells[at] + draw.choice([5, -5]) / Fraction(10) ** decimals
        moved = step.kind.typed(cells, step.shape, decimals + 4, language_for())
        yield Trial(Role.FAR, key.answers(language_for()) | {step.name: moved}, positions=(position,))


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
        answers = {step.name: _blind_answer(key, step, strategy, source, draw) for step in key.steps}
        yield Trial(Role.BLIND, answers, strategy)
    yield Trial(Role.BLIND, classmate.answers(language_for()), CLASSMATE)
    yield Trial(Role.MALFORMED, {step.name: draw.choice(MALFORMED) for step in key.steps})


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
        return next(source) if kind.is_numeric else None

    cells = step.old if step.old and strategy == "copied givens" and _are_givens(step.old) else None
    return kind.typed(cells or [cell() for _ in step.cells], step.shape, None, language_for())


def _shown_values(key: Key) -> list[Any]:
    """An open exercise may keep its own answer in the parameter `example`, which no sheet shows."""
    return values_in([value for name, value in key.params.items() if name != "example"])


def _are_givens(cells: list[Any]) -> bool:
    return all(getattr(cell, "op", None) == "given" for cell in cells)
