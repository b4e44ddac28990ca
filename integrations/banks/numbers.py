"""Numbers as gaps with Stepmark's own limits, and formulas as their values at stated points."""

import math
from collections.abc import Sequence
from itertools import pairwise, product
from typing import Any

from ...engine.arithmetic import Fraction, Term
from ...engine.arithmetic.formulas import Formula
from ...engine.arithmetic.terms import constant
from ...exercises.authoring import kinds
from ...exercises.authoring.draws import Draw
from ...exercises.authoring.steps import Step
from ...grader.explanations import GENERIC_MISTAKES
from ...grader.key import UNWORKABLE, Key
from ...grader.precision import (
    LEAST_DECIMALS,
    LEAST_SIZE,
    MOST_DRIFT,
    Precision,
    drift_of,
    tolerance_for,
)
from ...templates.text import Text
from .gaps import Number, Unmarkable

# A mistake's description, and a step's cells as that mistake computes them.
Rival = tuple[Text | str, Sequence[Any]]
Point = dict[str, Fraction]

# The grader also puts a key's limits on a grid two decimals finer than was asked.
EXTRA_PLACES = 2
MOST_DIGITS = 14  # PHP keeps no more when Moodle stores a number
MOODLE_SLACK = 1e-14  # which it adds to every tolerance
FAR_UNITS = 5  # so far from the key, nothing may be right
MOST_POINT_DECIMALS = 6
POINTS_ASKED = 3
POINT_DRAWS = 10
# How finely a range is divided. The roundest points may all be zeros of the formula.
LEAST_SLICES = (5, 50)


def number_gaps(
    step: Step, cells: Sequence[Any], precision: Precision | None, rivals: Sequence[Rival]
) -> list[Number]:
    places = max(precision.decimals + EXTRA_PLACES, 1) if precision else 0  # none would mean exact
    reach = round(precision.margin * 10**places) if precision else 0
    if precision and float(precision.margin) + MOODLE_SLACK >= FAR_UNITS * precision.unit:
        raise Unmarkable(step, f"an LMS may not tell numbers apart that differ by {MOODLE_SLACK:g} or less")
    scale, gaps = 10**places, []
    for at, cell in enumerate(cells):
        scaled = float(cell) * scale
        if abs(scaled) >= 10**MOST_DIGITS:
            raise Unmarkable(step, f"an LMS keeps only {MOST_DIGITS} digits of a number")
        gap = Number(round(scaled), reach, places, {})
        old = float(step.old[at]) * scale if step.old else 0
        gap.is_blind = abs(gap.value) <= reach or abs(old - gap.value) <= reach
        for description, theirs in rivals:
            _add_rival(gap, float(theirs[at]) * scale, description)
        if precision and _rival_near(gap, -gap.value) is None:
            _add_rival(gap, -gap.value, GENERIC_MISTAKES["sign"])
        gaps.append(gap)
    return gaps


def _add_rival(gap: Number, scaled: float, description: Text | str) -> None:
    if not abs(scaled) < 10**MOST_DIGITS or (not gap.places and scaled != round(scaled)):
        return
    value = round(scaled)
    if abs(value - gap.value) > gap.reach:
        twin = _rival_near(gap, value)
        gap.rivals.setdefault(value if twin is None else twin, []).append(description)


def _rival_near(gap: Number, value: int) -> int | None:
    for other in gap.rivals:
        if abs(other - value) <= gap.reach:
            return other
    return None


def formula_at_points(
    key: Key, step: Step, rivals: Sequence[Rival], draw: Draw
) -> tuple[list[Point], list[Number], Precision]:
    """Points at which zero and every named mistake miss, with as few decimals as that takes."""
    kind, formula = step.kind, step.cells[0]
    others = [(said, cells[0]) for said, cells in rivals if not kind.is_same(cells[0], formula)]
    is_zero = kind.is_same(Formula(constant(0)), formula)
    spreads = [
        precision.tolerance * precision.unit if precision else 0.0
        for each, precision in zip(key.steps, key.precisions)
        for _cell in each.cells
    ]
    for decimals, slices, _attempt in product(
        range(LEAST_DECIMALS, MOST_POINT_DECIMALS + 1), LEAST_SLICES, range(POINT_DRAWS)
    ):
        points = _draw_points(kind, slices, draw)
        values = [_value_at(formula, point) for point in points]
        if not all(math.isfinite(value) for value in values):
            continue
        drift = max(drift_of(value, spreads) for value in values) * 10**decimals
        precision = Precision(decimals, tolerance_for(drift))
        theirs = [(said, [_value_at(other, point) for point in points]) for said, other in others]
        near = 2 * precision.tolerance * precision.unit
        if (
            drift <= MOST_DRIFT
            and (is_zero or all(abs(float(value)) >= LEAST_SIZE * precision.unit for value in values))
            and not any(
                all(abs(float(a) - float(b)) < near for a, b in zip(cells, values)) for _said, cells in theirs
            )
        ):
            return points, number_gaps(step, values, precision, theirs), precision
    raise Unmarkable(step, "no points were found at which its values tell it from wrong formulas")


def _draw_points(kind: kinds.Kind, slices: int, draw: Draw) -> list[Point]:
    """Short decimals, one from each third of a variable's range. Not zero, where terms vanish."""
    columns = {}
    for name, (low, high) in kind.domains.items():
        spacing = Fraction(10) ** math.floor(math.log10((high - low or 1) / slices))
        grid = range(math.ceil(low / spacing), math.floor(high / spacing) + 1)
        inside = [each * spacing for each in grid if each]
        cuts = [len(inside) * at // POINTS_ASKED for at in range(POINTS_ASKED + 1)]
        thirds = [inside[start:end] or [Fraction(str(low))] for start, end in pairwise(cuts)]
        columns[name] = draw.sample([draw.choice(third) for third in thirds])
    return [dict(zip(columns, values)) for values in sorted(zip(*columns.values()))]


def _value_at(formula: Formula, point: Point) -> Term:
    try:
        return constant(formula(**{name: constant(value) for name, value in point.items()}))
    except UNWORKABLE:
        return Term(math.nan, "constant")
