"""A step as the student typed it, beside the step as it follows from their earlier work."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from ..engine.arithmetic import Term
from ..exercises.authoring import kinds
from ..exercises.authoring.steps import Step
from .comparison import is_within
from .digits import digit_count, last_place
from .precision import Precision
from .replay import looks_coarse

# How much less likely a value is that does not round to the typed one: with drift to explain it, and without.
OFF_CENTRE, OFF_BEYOND_DRIFT = 0.1, 0.005
OUT_OF_SCALE = 10
IDLE_SHARE = 0.4  # of the tolerance: about what rounding hides


@dataclass(frozen=True)
class TypedStep:
    cells: list[Any]  # an empty or unreadable one holds the computed value
    expected: Step
    kind: kinds.Kind
    precision: Precision | None
    tolerances: list[float]  # in units, per cell; empty where the answer must be exact
    drifts: list[float]  # per cell, from the rounding of earlier steps; empty likewise
    wrong: list[int]
    written: list[int]

    @property
    def is_numeric(self) -> bool:
        return self.kind.is_numeric

    @cached_property
    def wrong_first(self) -> list[int]:
        return list(dict.fromkeys([*self.wrong, *self.written]))

    def reach(self, at: int) -> float:
        """How far a number may be from the computed one."""
        return self.tolerances[at] * self.precision.unit if self.precision else 1e-6

    def would_fit(self, at: int, value: Any, share: float = 1) -> bool:
        """Whether the value would be right in that cell, within a share of the tolerance."""
        return self._is_near(at, value, self.expected.cells[at], share)

    def is_as(self, at: int, cell: Any, share: float = 1) -> bool:
        """Whether the typed value would be right, if that were the computed cell."""
        return self._is_near(at, self.cells[at], cell, share)

    def _is_near(self, at: int, value: Any, cell: Any, share: float) -> bool:
        if self.precision:
            return is_within(value, float(cell), self.precision.decimals, share * self.tolerances[at])
        return self.kind.is_same(value, cell)

    def agrees_with(self, step: Step, share: float = 1) -> bool:
        return all(self.is_as(at, step.cells[at], share) for at in self.wrong_first)

    def closeness(self, cells: list[Any]) -> float:
        """How well cells that fit the wrong ones do so: 1 where rounding them gives what was typed."""
        if not self.precision:
            return 1
        misses = {
            at: abs(self.cells[at] - float(cells[at])) - 0.55 * self.precision.unit for at in self.wrong
        }
        if max(misses.values(), default=0) <= 0:
            return 1
        is_drift = all(miss <= 2 * self.drifts[at] for at, miss in misses.items())
        return OFF_CENTRE if is_drift else OFF_BEYOND_DRIFT

    def can_compare(self, step: Step) -> bool:
        """Another run may leave a cell without a value that a float can hold."""
        try:
            return not self.is_numeric or all(map(math.isfinite, step.floats))
        except (ArithmeticError, TypeError):
            return False

    def moves_wrong_cells(self, step: Step) -> bool:
        """Whether another run's step differs from the expected one where the student's does."""
        pairs = [(step.cells[at], self.expected.cells[at]) for at in self.wrong]
        if self.is_numeric:
            return all(float(theirs) != float(ours) for theirs, ours in pairs)
        return not all(self.kind.is_same(*pair) for pair in pairs)

    @cached_property
    def floats(self) -> np.ndarray | None:
        """The written numbers, or a formula's values at its sample points. Other kinds have none."""
        return self._floats(self.cells)

    def floats_of(self, step: Step) -> np.ndarray:
        floats = self._floats(step.cells)
        assert floats is not None
        return floats

    def _floats(self, cells: list[Any]) -> np.ndarray | None:
        if self.is_numeric:
            return np.array([float(cells[at]) for at in self.written])
        samples = self.kind.sampled(cells[0])
        return None if samples is None else np.nan_to_num(samples, posinf=0, neginf=0)

    def is_coarse(self) -> bool:
        precision = self.precision
        return self.is_numeric and all(
            looks_coarse(
                self.cells[at],
                float(self.expected.cells[at]),
                precision.decimals if precision else 0,
                self.reach(at) if precision and self._is_inexact(at) else 0,
            )
            for at in self.wrong
        )

    def _is_inexact(self, at: int) -> bool:
        """Whether the right value has digits to round away. Nobody rounds an exact 0.02 to 0.01."""
        return bool(self.drifts[at]) or digit_count(float(self.expected.cells[at])) > digit_count(
            self.cells[at]
        )

    def place(self, at: int) -> int:
        """The power of ten of the last digit that is worth writing in a cell."""
        if not self.precision:
            return 0
        decimals = self.precision.decimals
        right = round(float(self.expected.cells[at]), decimals)
        return max(min(last_place(self.cells[at]), last_place(right)), -decimals)

    def is_idle(self, at: int) -> bool:
        """Whether a cell is zero, or the value that the step updates."""
        return self._is_zero(at) or self._is_unchanged(at)

    @property
    def is_idle_throughout(self) -> bool:
        if self.kind.is_decision:  # a state may well stay as it is
            return False
        if not self.is_numeric and self.floats is not None:  # a formula that is a constant
            return len(set(self.floats.tolist())) == 1
        return self.is_zero_throughout or all(map(self._is_unchanged, self.written))

    @property
    def is_zero_throughout(self) -> bool:
        return all(map(self._is_zero, self.written))

    @property
    def is_uniform(self) -> bool:
        """Whether one value fills several cells.

        Where the right values are all alike, one slip can do that, so then only a round value counts.
        """
        if len(self.written) < 2 or len({self.cells[at] for at in self.written}) > 1:
            return False
        if not (self.is_numeric and self.wrong) or self.is_round:
            return True
        return len({self.expected.floats[at] for at in self.written}) > 1

    @property
    def _is_uniform_by_one_slip(self) -> bool:
        """The other cells are right, and nobody would guess their value."""
        return self.is_numeric and len(self.wrong) == 1 and abs(self.cells[self.wrong[0]]) not in (0, 0.5, 1)

    def _is_zero(self, at: int) -> bool:
        return self.is_numeric and self._is_written_for(at, 0)

    def _is_unchanged(self, at: int) -> bool:
        return self.expected.old is not None and self._is_written_for(at, self.expected.old[at])

    def _is_written_for(self, at: int, value: Any) -> bool:
        """Whether the cell stands for this value. Far from the right one, the whole tolerance counts."""
        return self.is_as(at, value, IDLE_SHARE) or (
            self.is_as(at, value) and not self.would_fit(at, self.cells[at], OUT_OF_SCALE)
        )

    @property
    def is_round(self) -> bool:
        """Whether no number has more than one significant digit."""
        return self.is_numeric and all(digit_count(self.cells[at]) <= 1 for at in self.written)

    @cached_property
    def is_convenient(self) -> bool:
        """Whether the step can be written down without any work: by a pattern, or as round numbers."""
        cells = [self.cells[at] for at in self.written]
        if self.is_idle_throughout or (self.is_uniform and not self._is_uniform_by_one_slip):
            return True
        if self.kind.is_decision:  # no member of a set, or every one
            return isinstance(cells[0], frozenset) and len(cells[0]) in (0, len(self.kind.allowed))
        if not self.is_numeric:
            return all(isinstance(cell, str) and len(set(cell)) == 1 for cell in cells)
        if not self.wrong:
            return False
        if len(self.wrong) > 2 and _has_pattern(cells):
            return True
        right = [round(float(self.expected.cells[at]), -self.place(at)) for at in self.wrong]
        is_out_of_scale = max(map(abs, cells)) > OUT_OF_SCALE * max(map(abs, right))
        is_mostly_wrong = 2 * len(self.wrong) > len(cells)
        return self.is_round and is_mostly_wrong and (is_out_of_scale or max(map(digit_count, right)) > 1)

    def chance_of_cells(self) -> float:
        """The chance that an error strikes just these cells."""
        count, wrong = len(self.written), len(self.wrong)
        return 1 / count if wrong == 1 else 0.3 / math.comb(count, min(wrong, count))

    def chance_of_value(self, at: int) -> float:
        """The chance that an error with no pattern gives this cell's value. Small errors are commoner."""
        theirs, ours = self.cells[at], self.expected.cells[at]
        if not self.is_numeric:
            return self.kind.chance_of(theirs, ours)
        grain = 10.0 ** self.place(at)
        gap = abs(theirs - float(ours))
        if not math.isfinite(gap):
            return 1e-30
        # Each size of error, from one grain to ten times the value, is as likely as any other, either way.
        sizes = math.log(OUT_OF_SCALE * max(abs(float(ours)) / grain, 1))
        return grain / (2 * sizes * max(gap, grain))

    def chance_of_values(self) -> float:
        """The chance of all the wrong values. One that repeats, as in a symmetric matrix, counts once."""
        distinct = {(_value(self.cells[at]), _value(self.expected.cells[at])): at for at in self.wrong}
        places = self.wrong if self.kind.is_decision else distinct.values()
        return max(math.prod(map(self.chance_of_value, places)), 1e-30)


def _has_pattern(cells: list[float]) -> bool:
    """Evenly spaced numbers, or two numbers repeated."""
    gaps = [later - earlier for earlier, later in pairwise(cells)]
    return len(set(cells)) <= 2 or all(math.isclose(gap, gaps[0]) for gap in gaps)


def _value(cell: Any) -> Any:
    return float(cell) if type(cell) is Term else cell
