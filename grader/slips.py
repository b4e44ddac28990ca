"""Mistakes that any exercise allows, recognised from the typed and the expected cells alone."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from ..exercises.authoring import kinds
from ..exercises.authoring.steps import Step, transposed
from ..templates.text import _
from .comparison import is_same, is_within, sampled, samples_agree
from .precision import Precision
from .replay import looks_coarse, places_of

LEAST_FACTOR = 0.05  # anything tiny enough is some multiple of the right values

TRANSPOSED = "transposed"
DECIMAL_POINT = "decimal-point"
ROUNDED_TOO_FAR = "rounded-too-far"
ROUNDED_TOO_EARLY = "rounded-too-early"
GENERIC_MISTAKES = {
    "sign": _("This is a sign error: the size is right."),
    TRANSPOSED: _("You gave the transpose: rows and columns are exchanged."),
    "swapped-digits": _("Two neighbouring digits are swapped."),
    DECIMAL_POINT: _("The decimal point is in the wrong place."),
    ROUNDED_TOO_FAR: _("You rounded to fewer decimals than were asked for."),
    ROUNDED_TOO_EARLY: _("You rounded too early: this follows from earlier values cut to fewer decimals."),
}


@dataclass(frozen=True)
class Attempt:
    """A step as typed, beside the step as it follows from the student's earlier work."""

    typed: list[Any]
    expected: Step
    kind: kinds.Kind
    precision: Precision | None
    tolerances: list[float]  # in units, per cell; empty where the answer must be exact
    wrong: list[int]

    @property
    def is_numeric(self) -> bool:
        return self.kind.is_numeric

    def would_fit(self, at: int, value: Any, share: float = 1) -> bool:
        """Whether the value would be right in that cell, within a share of the tolerance."""
        cell = self.expected.cells[at]
        if self.precision:
            return is_within(value, float(cell), self.precision.decimals, share * self.tolerances[at])
        return is_same(self.kind, value, cell)

    def mended_by(self, changes: Callable[[Any], Iterator[Any]], share: float = 1) -> bool:
        return all(
            any(self.would_fit(at, each, share) for each in changes(self.typed[at])) for at in self.wrong
        )

    def is_transposed(self) -> bool:
        shape = self.expected.shape
        if len(shape) != 2 or shape[0] != shape[1]:
            return False
        return all(self.would_fit(*each) for each in enumerate(transposed(self.typed, shape)))

    def is_coarse(self) -> bool:
        precision = self.precision
        return self.is_numeric and all(
            looks_coarse(
                self.typed[at],
                float(self.expected.cells[at]),
                precision.decimals if precision else 0,
                self.tolerances[at] * precision.unit if precision else 0,
            )
            for at in self.wrong
        )

    def generic_mistake(self) -> str | None:
        if isinstance(self.kind, kinds.Symbolic):
            theirs, ours = (sampled(cells[0], self.kind) for cells in (self.typed, self.expected.cells))
            return "sign" if samples_agree(-theirs, ours) else None
        if self.is_transposed():
            return TRANSPOSED
        if not self.is_numeric or not any(self.typed):
            return None
        if self.mended_by(lambda value: iter([-value])):
            return "sign"
        if self.is_coarse():
            return ROUNDED_TOO_FAR
        if len(self.wrong) == 1 and self.mended_by(self._with_digits_swapped, share=0.5):
            return "swapped-digits"
        return DECIMAL_POINT if self.has_point_moved() else None

    def _with_digits_swapped(self, value: float) -> Iterator[float]:
        decimals = self.precision.decimals if self.precision else 0
        if places_of(value) <= decimals:
            digits = f"{abs(value):.{decimals}f}".replace(".", "")
            for at in range(len(digits) - 1):
                swapped = digits[:at] + digits[at + 1] + digits[at] + digits[at + 2 :]
                yield int(swapped) / 10**decimals * (-1 if value < 0 else 1)

    def has_point_moved(self) -> bool:
        share = 1 / 200 if self.precision else 1e-12
        pairs = (
            [(self.typed[at], float(self.expected.cells[at])) for at in self.wrong] if self.is_numeric else []
        )
        return bool(pairs) and all(
            any(abs(typed * 10.0**shift - value) <= abs(value) * share for shift in (-2, -1, 1, 2))
            for typed, value in pairs
        )

    def is_off_throughout(self) -> bool:
        """Whether one factor or one offset turns the right cells into the typed ones."""
        if not self.is_numeric or len(set(self.typed)) < 2:
            return False
        values = [float(cell) for cell in self.expected.cells]
        top = max(range(len(values)), key=lambda at: abs(values[at]))
        factor, offset = self.typed[top] / (values[top] or 1), self.typed[top] - values[top]
        reach = max(self.tolerances) * self.precision.unit if self.precision else 1e-9
        pairs = list(zip(self.typed, values))
        is_scaled = all(abs(typed - value * factor) <= reach * abs(factor) + reach for typed, value in pairs)
        is_shifted = all(abs(typed - value - offset) <= reach for typed, value in pairs)
        return is_shifted or (is_scaled and abs(factor) >= LEAST_FACTOR)

    def is_one_digit_off(self) -> bool:
        """Whether one cell is wrong, and by one digit or one bit."""
        if len(self.wrong) != 1:
            return False
        [at] = self.wrong
        theirs, ours = self.typed[at], self.expected.cells[at]
        if type(self.kind) is kinds.Digits:
            return len(theirs) == len(ours) and sum(map(str.__ne__, theirs, ours)) == 1
        if not self.is_numeric or not theirs:
            return False
        return self.would_fit(at, theirs - float(f"{theirs - float(ours):.0e}"))
