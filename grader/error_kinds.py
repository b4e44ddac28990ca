"""Telling a slip from an invented value, and how far a step shows that it was worked from this sheet."""

import math
from collections import Counter
from enum import Enum, auto
from functools import cached_property
from typing import Any

from ..engine.arithmetic import Term
from .diagnosis import Diagnosis
from .digits import digit_count
from .explanations import ROUNDED_TOO_FAR
from .givens import givens_of, term_of
from .key import Key
from .typed_step import TypedStep

PROVEN_ODDS = 10
# By a value's significant digits, the chance of hitting it without the sheet's numbers.
LUCK = (1, 0.15, 0.03, 0.003)
BEYOND_LUCK = 0.03


class ErrorKind(Enum):
    PROVEN_SLIP = auto()
    LIKELY_SLIP = auto()
    ONE_VALUE = auto()  # unexplained, but a single number that looks worked out
    UNEXPLAINED = auto()
    INVENTED = auto()

    @property
    def is_slip(self) -> bool:
        return self in (ErrorKind.PROVEN_SLIP, ErrorKind.LIKELY_SLIP)


class Evidence:
    def __init__(self, key: Key, diagnoses: dict[int, Diagnosis]) -> None:
        self.key = key
        self.diagnoses = list(diagnoses.values())
        self.wrong = [each for each in self.diagnoses if each.is_error]

    @cached_property
    def errors(self) -> dict[int, ErrorKind]:
        return {each.position: self._kind_of(each) for each in self.wrong}

    def _kind_of(self, error: Diagnosis) -> ErrorKind:
        typed = error.compared
        if not typed or not typed.wrong:  # an open answer, or a transpose
            return ErrorKind.PROVEN_SLIP if error.causes else ErrorKind.LIKELY_SLIP
        is_plain_slip = error.odds.slip >= PROVEN_ODDS and not typed.is_convenient
        if self._stock_values[_stock_value(typed)] > 1 and not is_plain_slip:
            return ErrorKind.INVENTED
        if self._is_proven(error, typed):
            return ErrorKind.PROVEN_SLIP
        is_likely = self._is_likely(error, typed)
        if typed.is_convenient:
            return ErrorKind.LIKELY_SLIP if is_likely and self._is_vouched_for(error) else ErrorKind.INVENTED
        if is_likely:
            return ErrorKind.LIKELY_SLIP
        return ErrorKind.ONE_VALUE if len(typed.wrong) == 1 and typed.is_numeric else ErrorKind.UNEXPLAINED

    def _is_proven(self, error: Diagnosis, typed: TypedStep) -> bool:
        # A classmate's number passes for a miscopy too, but seldom as the only error.
        is_borne_out = any(each.causes is error.causes and _is_worked_repeat(each) for each in self.diagnoses)
        odds = error.odds.slip + (error.odds.miscopy if len(self.wrong) == 1 else 0)
        if typed.is_idle_throughout or (typed.kind.is_decision and typed.is_convenient):
            return is_borne_out
        is_mostly_right = _is_mostly_right(typed) and not typed.kind.is_decision
        return odds >= PROVEN_ODDS or (is_mostly_right and _luck(_right_cells(typed)) <= BEYOND_LUCK)

    def _is_likely(self, error: Diagnosis, typed: TypedStep) -> bool:
        if any(cause.mistake in (*self.key.work.mistakes, ROUNDED_TOO_FAR) for cause in error.causes):
            return True
        if typed.is_idle_throughout and typed.is_numeric:
            # With a target of the other class, a perceptron may have nothing to update.
            is_other_class = any(each.given.is_sign for each in error.miscopies)
            # A sum of short numbers may come to zero by a slip, but a whole update does not vanish so.
            is_zero_by_slip = typed.is_zero_throughout and error.odds.is_explained
            return is_other_class or (is_zero_by_slip and len(typed.written) == 1 and len(self.wrong) == 1)
        if typed.is_idle_throughout:
            return error.odds.any_change >= 1
        if typed.is_uniform and len(typed.wrong) > 1:
            return False
        is_near = _is_near(typed) and not (typed.is_numeric and typed.is_convenient)
        return error.odds.any_change >= 1 or _is_mostly_right(typed) or is_near

    @cached_property
    def _stock_values(self) -> Counter[float | None]:
        """One number written for several different steps was worked out for none of them."""
        values = [_stock_value(each.compared) for each in self.wrong if each.compared]
        return Counter(value for value in values if value is not None)

    def _is_vouched_for(self, error: Diagnosis) -> bool:
        """Whether the other steps speak for a student whose slip happens to be a convenient value.

        Steps that only follow from it do not, if it is zero or invention explains it better than any slip.
        """
        is_zero = bool(error.compared and error.compared.is_zero_throughout)
        is_doubtful = (is_zero or not error.odds.is_explained) and not error.causes
        steps = [each for each in self.diagnoses if each.is_correct or each.is_error or not is_doubtful]
        return sum(map(self._vouches, steps)) >= max(len(self.wrong) - 1, 0.5)

    def _vouches(self, diagnosis: Diagnosis) -> float:
        if diagnosis.is_correct:
            return self.proof_in_correct(diagnosis)
        if not diagnosis.compared or diagnosis.is_convenient:
            return 0
        return diagnosis.odds.slip >= 1 if diagnosis.is_error else 0.5 * self.uses_givens(diagnosis.compared)

    def proof_in_correct(self, diagnosis: Diagnosis) -> float:
        step = self.key.steps[diagnosis.position]
        if step.kind.is_decision:
            return 0
        pairs = zip(diagnosis.typed, step.old or [None] * len(step.cells))
        luck = _luck([cell for cell, old in pairs if old is None or not _is_unchanged(cell, old)])
        return 1 if luck <= BEYOND_LUCK else 0.5 if luck < 1 else 0

    def uses_givens(self, typed: TypedStep) -> bool:
        terms = [cell for cell in typed.expected.cells if type(cell) is Term]
        return any(id(leaf) in self._givens for term in terms for leaf in term.leaves())

    def needs_the_sheet(self, position: int) -> bool:
        """Whether a step uses a given, itself or through steps that the student did not write."""
        written, reached = {each.position for each in self.diagnoses}, set[int]()
        for at, step in enumerate(self.key.steps[: position + 1]):
            leaves = [leaf for cell in step.cells if type(cell) is Term for leaf in cell.leaves()]
            if any(
                leaf.source in reached if leaf.op == "cell" else id(leaf) in self._givens for leaf in leaves
            ):
                if at == position:
                    return True
                if at not in written:
                    reached.update(range(step.first_cell, step.first_cell + len(step.cells)))
        return False

    @cached_property
    def _givens(self) -> set[int]:
        return {id(term_of(self.key.arguments, given)) for given in givens_of(self.key)}


def _is_worked_repeat(diagnosis: Diagnosis) -> bool:
    """Whether a named cause shows again here, in a step that is not just made up."""
    return diagnosis.is_repeat and bool(diagnosis.causes) and not diagnosis.is_convenient


def _right_cells(typed: TypedStep) -> list[Any]:
    return [typed.cells[at] for at in typed.written if at not in typed.wrong and not typed.is_idle(at)]


def _is_mostly_right(typed: TypedStep) -> bool:
    """Half of the cells; or four in five where they are one-digit numbers, which often agree by chance."""
    right, wrong = _right_cells(typed), len(typed.wrong)
    is_short = typed.is_numeric and all(digit_count(cell) <= 1 for cell in right)
    return len(right) >= wrong * (4 if is_short and wrong > 1 else 1)


def _stock_value(typed: TypedStep) -> float | None:
    """The number that fills a step, if one does."""
    return typed.cells[0] if typed.is_numeric and len(set(typed.cells)) == 1 else None


def _is_near(typed: TypedStep) -> bool:
    """One wrong cell among others, one decision, or one number between half and twice the right one."""
    [at, *others] = typed.wrong
    if others:
        return False
    if len(typed.written) > 1 or not typed.is_numeric:
        return len(typed.written) > 1 or typed.kind.is_decision
    ours = float(typed.expected.cells[at])
    return bool(ours) and 0.5 <= typed.cells[at] / ours <= 2


def _is_unchanged(cell: Any, old: Any) -> bool:
    return math.isclose(cell, float(old), rel_tol=1e-3) if isinstance(cell, float | int) else cell == old


def _luck(cells: list[Any]) -> float:
    """The chance of hitting these right values without the sheet's numbers."""
    return math.prod(
        LUCK[min(digit_count(cell), 3)] if isinstance(cell, float | int) else BEYOND_LUCK
        for cell in set(cells)
    )
