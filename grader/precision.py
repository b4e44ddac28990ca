"""How many decimals each step asks for, and how far from the key an honest student can land.

A cell's *spread* bounds the error in the value that a student goes on with: its *drift*, inherited from
earlier cells, plus one unit of its last decimal unless it can be written exactly. Drift adds up the absolute
effect of each path separately, so it holds for any mix of rounded and calculator values. Rounding errs by
half a unit, which leaves a factor of two for curvature.
"""

import math
from typing import NamedTuple

from ..engine.arithmetic import Fraction, Term, decimal_places
from ..exercises.authoring.kinds import Real
from ..exercises.authoring.steps import Step

LEAST_DECIMALS = 3
MOST_DECIMALS = 6
# In units of the last stated decimal.
LEAST_TOLERANCE = 1.5
MOST_DRIFT = 3
LEAST_SIZE = 10  # two significant digits


class Precision(NamedTuple):
    decimals: int
    tolerance: float  # in units of the last decimal

    @property
    def unit(self) -> float:
        return 10.0**-self.decimals

    @property
    def margin(self) -> Fraction:
        """The tolerance as an exact amount."""
        return Fraction(int(2 * self.tolerance), 2 * 10**self.decimals)


def drift_of(term: Term, spreads: list[float]) -> float:
    return sum([abs(slope) * spreads[cell] for cell, slope in term.slopes().items()])


def rounding_of(term: Term, drift: float, decimals: int) -> float:
    return 0.0 if not drift and decimal_places(term.value, decimals) is not None else 10.0**-decimals


def is_close_call(left: Term, right: Term, spreads: list[float]) -> bool:
    """Whether honest rounding of its sides could turn a comparison round."""
    doubt = 0.0
    for side in (left, right):
        drift = drift_of(side, spreads)
        doubt += drift + (rounding_of(side, drift, LEAST_DECIMALS) if side.args else 0)
    return doubt > 0 and abs(float(left.value) - float(right.value)) <= doubt


def tolerance_for(drift_units: float) -> float:
    """One unit plus the drift, in half units so that it prints simply."""
    return max(LEAST_TOLERANCE, math.ceil(2 * (1 + drift_units)) / 2)


class PrecisionPlan:
    """Gives steps more decimals until each has little drift and tells the key from its nearest rival.

    `gaps` holds, per real step, the distance from the key to the nearest value that must be marked wrong.
    """

    def __init__(self, steps: list[Step], gaps: dict[int, float]) -> None:
        self.steps = steps
        self.gaps = gaps
        self.decimals = [LEAST_DECIMALS] * len(steps)
        self.cells = [(position, cell) for position, step in enumerate(steps) for cell in step.cells]
        self.spreads = [0.0] * len(self.cells)
        self.drifts = [0.0] * len(self.cells)
        self.precisions: list[Precision | None] = [None] * len(steps)
        self.objections: list[str] = []
        position = 0
        while position < len(steps):
            needy = self._settle(position) if type(steps[position].kind) is Real else None
            if needy is None:
                position += 1
            else:
                self.decimals[needy] += 1
                position = needy

    def _settle(self, position: int) -> int | None:
        """Sets the step's precision, or returns the step that needs another decimal first."""
        step, decimals = self.steps[position], self.decimals[position]
        is_rounded = any(self.spreads[: step.first_cell])
        for cell, term in enumerate(step.cells, start=step.first_cell):
            self.drifts[cell] = drift = drift_of(term, self.spreads) if is_rounded else 0.0
            self.spreads[cell] = drift + rounding_of(term, drift, decimals)
        worst = max(range(step.first_cell, step.first_cell + len(step.cells)), key=self.drifts.__getitem__)
        drift_units = self.drifts[worst] * 10**decimals
        tolerance = tolerance_for(min(drift_units, MOST_DRIFT))
        size = max(map(abs, step.floats)) * 10**decimals

        if drift_units > MOST_DRIFT:
            source = self._largest_source(worst)
            if self.decimals[source] < MOST_DECIMALS:
                return source
            self.objections.append(f"the step '{step.name}' is too sensitive to rounding")
        if self.gaps[position] * 10**decimals < 2 * tolerance or 1e-6 < size < LEAST_SIZE:
            if decimals < MOST_DECIMALS:
                return position
            self.objections.append(f"a wrong answer to the step '{step.name}' is too close to the key")
        self.precisions[position] = Precision(decimals, tolerance)
        return None

    def _largest_source(self, cell: int) -> int:
        """The step whose rounding does most to move this cell."""
        while True:
            slopes = self.cells[cell][1].slopes()
            cell = max(slopes, key=lambda earlier: abs(slopes[earlier]) * self.spreads[earlier])
            if self.spreads[cell] >= 2 * self.drifts[cell]:
                return self.cells[cell][0]
