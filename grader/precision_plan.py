"""Choosing each step's precision, within what a person with a calculator would accept."""

import math
from collections import defaultdict

from ..engine.arithmetic.exact import magnitude
from ..exercises.authoring.adaptation import SetPrecision
from ..exercises.authoring.steps import Step
from .precision import (
    LARGE,
    LEAST_SIZE,
    MOST_DECIMALS,
    MOST_DRIFT,
    MOST_SIGNIFICANT,
    Precision,
    drift_of,
    rounding_of,
    tolerance_for,
    usual_decimals,
)

CALCULATOR_DIGITS = 10
AMPLE_SIZE = 100  # in units: three significant digits
# A step that causes less of a drift than this is not worth another digit.
LEAST_SHARE = 0.1


def most_decimals(size: float) -> int:
    """Four decimals, or four significant digits of a small value, and no more than a calculator shows."""
    if not size:
        return MOST_DECIMALS
    first = magnitude(size)
    return min(max(MOST_DECIMALS, MOST_SIGNIFICANT - 1 - first), CALCULATOR_DIGITS - 1 - first)


class PrecisionPlan:
    """Gives each real step decimals at which it has little drift and tells the key from its nearest rival.

    Where rounding moves a step too far, the steps that cause it get one digit more than usual, and then the
    step is asked to fewer. Only if too few are left do earlier steps go up to `most_decimals`, and `extra`
    digits past that. `gaps` holds, per real step, the distance to the nearest value that must be wrong.
    """

    rounding = 1.0  # the error that a student's rounding may add, in units

    def __init__(self, steps: list[Step], sizes: list[float], gaps: dict[int, float], extra: int = 0) -> None:
        self.steps = steps
        self.sizes = sizes
        self.gaps = gaps
        self.wanted, self.one_more, self.most = self._bounds(extra)
        self.cells = [(position, cell) for position, step in enumerate(steps) for cell in step.cells]
        self.spreads = [0.0] * len(self.cells)
        self.drifts = [0.0] * len(self.cells)
        self.precisions: list[Precision | None] = [None] * len(steps)
        self.objections: dict[int, str] = {}
        position = 0
        while position < len(steps):
            needy = self._settle(position) if steps[position].kind.is_rounded else None
            if needy is None:
                position += 1
            else:
                self.wanted[needy] += 1
                position = needy

    def _bounds(self, extra: int) -> tuple[list[int], list[int], list[int]]:
        """Per step, the decimals to start from, those that it gives readily, and the most that it gives."""
        usual = [usual_decimals(size) for size in self.sizes]
        return usual, [each + 1 for each in usual], [most_decimals(size) + extra for size in self.sizes]

    @property
    def passes_zero(self) -> bool:
        """Whether zero is within the tolerance of a step that is not zero."""
        return any(
            precision and 0 < size <= (precision.tolerance + 0.01) * precision.unit
            for size, precision in zip(self.sizes, self.precisions)
        )

    def _settle(self, position: int) -> int | None:
        """Sets the step's precision, or returns the step that needs another decimal first."""
        step, wanted, size = self.steps[position], self.wanted[position], self.sizes[position]
        cells = range(step.first_cell, step.first_cell + len(step.cells))
        if any(self.spreads[: step.first_cell]):
            self.drifts[cells.start : cells.stop] = [drift_of(term, self.spreads) for term in step.cells]
        else:
            self.drifts[cells.start : cells.stop] = [0.0] * len(cells)
        worst = max(cells, key=self.drifts.__getitem__)
        drift = self.drifts[worst]
        if not math.isfinite(drift):
            raise OverflowError(f"the step '{step.name}' is too sensitive to rounding")

        is_cut = drift * 10.0**wanted > MOST_DRIFT
        decimals = min(wanted - 1, magnitude(MOST_DRIFT / drift)) if is_cut else wanted
        scale = 10.0**decimals
        tolerance = tolerance_for(min(drift * scale, MOST_DRIFT))
        # Digits are given up only while the tolerance stays within a tenth of the value. Zero counts as 1.
        is_coarse = is_cut and (size or 1) * scale < LEAST_SIZE * tolerance
        is_crowded = self.gaps[position] * scale < 2 * tolerance
        if is_cut:
            is_ample = not is_crowded and (size or 1) * scale >= AMPLE_SIZE
            for source in self._sources(worst):
                if self.wanted[source] < self.one_more[source]:
                    return source
                if not is_ample and self.wanted[source] < self.most[source]:
                    return source
        elif is_crowded and wanted < self.most[position]:
            return position

        self.objections.pop(position, None)
        if is_coarse:
            self.objections[position] = f"the step '{step.name}' is too sensitive to rounding"
        elif is_crowded:
            self.objections[position] = f"a wrong answer to the step '{step.name}' is too close to the key"
        for cell, term in zip(cells, step.cells):
            self.spreads[cell] = self.drifts[cell] + self.rounding * rounding_of(
                term, self.drifts[cell], decimals
            )
        self.precisions[position] = Precision(decimals, tolerance, _significant(step, size, decimals))
        return None

    def _sources(self, worst: int) -> list[int]:
        """The steps that could take another decimal, by how much their own rounding moves this cell."""
        gains: defaultdict[int, float] = defaultdict(float, {worst: 1.0})
        moves: defaultdict[int, float] = defaultdict(float)
        for cell in range(worst, -1, -1):
            if gain := gains.get(cell):
                position, term = self.cells[cell]
                precision = self.precisions[position]
                if cell != worst and precision and precision.decimals == self.wanted[position]:
                    moves[position] += gain * (self.spreads[cell] - self.drifts[cell])
                if self.drifts[cell]:
                    for earlier, slope in term.slopes().items():
                        gains[earlier] += gain * abs(slope)
        least = LEAST_SHARE * min(self.drifts[worst], 3 * max(moves.values(), default=0))
        worthwhile = [position for position, move in moves.items() if move > least]
        return sorted(worthwhile, key=lambda position: -moves[position])


class SetPrecisionPlan(PrecisionPlan):
    """No step is asked to more digits than the lecturer set, and to fewer only with `may_cut`."""

    rounding = 0.6  # with no digit to spare, only a fifth more than the half unit that it can be

    def __init__(
        self, steps: list[Step], sizes: list[float], gaps: dict[int, float], told: SetPrecision, may_cut: bool
    ) -> None:
        self.told = told
        super().__init__(steps, sizes, gaps)
        for position, (step, size, precision) in enumerate(zip(steps, sizes, self.precisions)):
            if not precision:
                continue
            fewer = self.wanted[position] - precision.decimals
            if 0 < size < 2 * precision.tolerance * precision.unit and not fewer:
                self.objections[position] = f"the step '{step.name}' is too near zero"
            elif fewer and not may_cut:
                self.objections[position] = f"the step '{step.name}' is too sensitive to rounding"
            if 0 < size < LEAST_SIZE * precision.tolerance * precision.unit:
                precision = self.precisions[position] = self._narrowed(step, precision)
            # Also of a zero, which any other instruction would give away.
            if told.is_significant and len(step.cells) == 1 and told.digits - fewer >= 2:
                self.precisions[position] = precision._replace(significant=told.digits - fewer)
            elif not told.is_significant and precision.decimals >= 0:
                self.precisions[position] = precision._replace(significant=None)

    def _narrowed(self, step: Step, precision: Precision) -> Precision:
        """The usual tolerance would pass 0.04 for a value that is exactly 0.03."""
        cells = slice(step.first_cell, step.first_cell + len(step.cells))
        if any(self.drifts[cells]):
            return precision
        return precision._replace(tolerance=1.0 if any(self.spreads[cells]) else 0.5)

    def _bounds(self, extra: int) -> tuple[list[int], list[int], list[int]]:
        decimals = [self.told.decimals_for(size) for size in self.sizes]
        return decimals, decimals, decimals


def _significant(step: Step, size: float, decimals: int) -> int | None:
    """Several values share one decimal place, so only a single one is asked in significant digits."""
    is_unusual = size >= LARGE or not 0 <= decimals <= MOST_DECIMALS
    if not size or len(step.cells) > 1 or not is_unusual:
        return None
    digits = decimals + 1 + magnitude(size)
    return digits if digits >= 2 else None
