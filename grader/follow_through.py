"""Which carried steps earn their marks. docs/marking.md states these rules under the same names."""

import math
from collections import Counter
from enum import Enum
from functools import cached_property
from typing import Any

from ..engine.arithmetic import Term
from .diagnosis import Diagnosis
from .digits import digit_count
from .effort import efforts
from .givens import givens_of, term_of
from .key import Key
from .replay import Replay
from .typed_step import TypedStep

# Of the work in the key's step.
SHARE_OF_WORK, SHARE_AFTER_INVENTION = 0.5, 0.75
PROVEN_ODDS = 10
# By a value's significant digits, the chance of hitting it without the sheet's numbers.
LUCK = (1, 0.15, 0.03, 0.003)
BEYOND_LUCK = 0.03


class Rule(Enum):
    """The rules that withhold marks. Where the rule of honest slips applies, neither does."""

    OWN_NUMBERS = "own-numbers"
    WORK_LEFT = "work-left"


class Error(Enum):
    """The kinds of wrong step, each with the doubt that it casts on whose work this is."""

    PROVEN_SLIP = 0.0
    LIKELY_SLIP = 0.25
    ONE_VALUE = 0.5  # unexplained, but a single number that looks worked out
    UNEXPLAINED = 1.0
    INVENTED = 1.5

    @property
    def is_slip(self) -> bool:
        return self in (Error.PROVEN_SLIP, Error.LIKELY_SLIP)


class FollowThrough:
    def __init__(self, key: Key, diagnoses: dict[int, Diagnosis], unreadable: list[int]) -> None:
        self.key = key
        self.diagnoses = diagnoses
        self.unreadable = unreadable
        self.withheld: set[int] = set()
        self._efforts: dict[Replay, list[float]] = {}

    @cached_property
    def errors(self) -> dict[int, Error]:
        return {position: self._kind_of(each) for position, each in self.diagnoses.items() if each.is_error}

    def objection(self, diagnosis: Diagnosis) -> Rule | None:
        """The rule by which what this step carries is not paid, or None. Ask in the steps' order."""
        before = {at: error for at, error in self.errors.items() if at < diagnosis.position}
        # A classmate's answers often have another shape, and so cannot be read.
        unreadable = sum(at < diagnosis.position for at in self.unreadable)
        if self._honest_slips(before, unreadable):
            return None
        if not self._work_left(diagnosis, before):
            rule = Rule.WORK_LEFT
        elif not self._own_numbers(before, unreadable):
            rule = Rule.OWN_NUMBERS
        else:
            return None
        self.withheld.add(diagnosis.position)
        return rule

    def _honest_slips(self, before: dict[int, Error], unreadable: int) -> bool:
        """Whatever follows from proven slips is paid, and so is what follows from one likely slip."""
        doubtful = [error for error in before.values() if error is not Error.PROVEN_SLIP]
        if doubtful != [Error.LIKELY_SLIP] or unreadable:
            return not doubtful
        return len(before) > 1 or len(self.errors) == 1

    def _work_left(self, diagnosis: Diagnosis, before: dict[int, Error]) -> bool:
        """After an error that is no slip, a step must still need most of the key's work."""
        if all(error.is_slip for error in before.values()):
            return True
        if self._key_efforts[diagnosis.position]:
            return self._needs_work(diagnosis)
        if _is_convenient(diagnosis):
            return False
        # A step with no arithmetic, such as a decision, stands or falls with the step that it reads.
        source = max(
            at for at, each in self.diagnoses.items() if at < diagnosis.position and not each.is_correct
        )
        return before.get(source) is not Error.INVENTED and source not in self.withheld

    def _own_numbers(self, before: dict[int, Error], unreadable: int) -> bool:
        """The work must show the sheet's numbers at least as often as its errors put them in doubt."""
        return self._proof >= unreadable + sum(error.value for error in before.values())

    @cached_property
    def _proof(self) -> float:
        return sum(map(self._proof_in, self.diagnoses.values()))

    def _proof_in(self, diagnosis: Diagnosis) -> float:
        if self.key.steps[diagnosis.position].kind.is_decision:
            return 0
        if diagnosis.is_error:
            return float(
                self.errors[diagnosis.position] is Error.PROVEN_SLIP and not _is_convenient(diagnosis)
            )
        if diagnosis.is_correct:
            return self._proof_in_correct(diagnosis)
        # A classmate's answers also follow from one another, but not from this sheet's givens.
        return 0.5 if self._uses_givens(diagnosis) and self._needs_work(diagnosis) else 0

    def _proof_in_correct(self, diagnosis: Diagnosis) -> float:
        step = self.key.steps[diagnosis.position]
        pairs = zip(diagnosis.typed, step.old or [None] * len(step.cells))
        luck = _luck([cell for cell, old in pairs if old is None or not _is_equal(cell, old)])
        return 0 if step.kind.is_decision else 1 if luck <= BEYOND_LUCK else 0.5 if luck < 1 else 0

    def _uses_givens(self, diagnosis: Diagnosis) -> bool:
        assert diagnosis.compared
        terms = [cell for cell in diagnosis.compared.expected.cells if type(cell) is Term]
        return any(id(leaf) in self._givens for term in terms for leaf in term.leaves())

    @cached_property
    def _givens(self) -> set[int]:
        return {id(term_of(self.key.arguments, given)) for given in givens_of(self.key)}

    @cached_property
    def _key_efforts(self) -> list[float]:
        return efforts(self.key.steps, self.key.precisions)

    def _needs_work(self, diagnosis: Diagnosis) -> bool:
        replay, position = diagnosis.replay, diagnosis.position
        assert replay
        if replay not in self._efforts:
            self._efforts[replay] = efforts(replay.work.steps, self.key.precisions)
        if (
            diagnosis.compared
            and _is_blind(diagnosis.compared)
            and len(set(self.key.steps[position].cells)) > 1
        ):
            return False
        effort = self._efforts[replay][position]
        if not effort and _shows_small_change(diagnosis):
            effort = efforts([replay.work.steps[position]], [None])[0]
        is_invented = any(at < position and error is Error.INVENTED for at, error in self.errors.items())
        share = SHARE_AFTER_INVENTION if is_invented else SHARE_OF_WORK
        return effort > 0 and effort >= share * self._key_efforts[position]

    def _kind_of(self, error: Diagnosis) -> Error:
        typed = error.compared
        if not typed or not typed.wrong:  # an open answer, or a transpose
            return Error.PROVEN_SLIP if error.causes else Error.LIKELY_SLIP
        if _stock_value(error) is not None and self._stock_values[_stock_value(error)] > 1:
            return Error.INVENTED
        right = [typed.cells[at] for at in typed.written if at not in typed.wrong and not typed.is_idle(at)]
        is_mostly_right = len(right) >= len(typed.wrong)
        is_idle = not typed.kind.is_decision and all(map(typed.is_idle, typed.written))
        if is_idle:
            is_proven = self._is_borne_out_by_work(error)
            is_likely = any(cause.mistake in self.key.work.mistakes for cause in error.causes)
        elif typed.kind.is_decision:
            is_proven = error.slip_odds >= PROVEN_ODDS and not _is_blind(typed)
            is_likely = (
                len(typed.wrong) == 1 or error.pattern_odds >= 1 or (is_mostly_right and not _is_blind(typed))
            )
        else:
            is_proven = error.slip_odds >= PROVEN_ODDS or (is_mostly_right and _luck(right) <= BEYOND_LUCK)
            is_likely = is_mostly_right or error.pattern_odds >= 1 or _is_near(typed)
        if is_proven:
            return Error.PROVEN_SLIP
        if typed.is_convenient:
            return Error.LIKELY_SLIP if is_likely and self._shows_real_work else Error.INVENTED
        if is_likely:
            return Error.LIKELY_SLIP
        return Error.ONE_VALUE if len(typed.wrong) == 1 and typed.is_numeric else Error.UNEXPLAINED

    @cached_property
    def _stock_values(self) -> Counter[float | None]:
        """One number written for several different steps was worked out for none of them."""
        return Counter(_stock_value(each) for each in self.diagnoses.values() if each.is_error)

    @cached_property
    def _shows_real_work(self) -> bool:
        """Whether the other steps vouch for a student whose slip happens to be a convenient value."""
        others = [each for each in self.diagnoses.values() if each.is_correct]
        if sum(map(self._proof_in_correct, others)) >= 1:
            return True
        return sum(each.is_error for each in self.diagnoses.values()) == 1

    def _is_borne_out_by_work(self, error: Diagnosis) -> bool:
        """Whether the error's cause shows again in a step that is not just made up."""
        return bool(error.causes) and any(
            each.is_repeat and each.causes is error.causes and not _is_convenient(each)
            for each in self.diagnoses.values()
        )


def _is_convenient(diagnosis: Diagnosis) -> bool:
    return bool(diagnosis.compared and diagnosis.compared.is_convenient)


def _shows_small_change(diagnosis: Diagnosis) -> bool:
    """Whoever has a change that is below the tolerance right to within a tenth did work it out."""
    typed = diagnosis.compared
    if not typed or not typed.precision or max(map(digit_count, typed.cells)) < 2:
        return False
    old = typed.expected.old or [0] * len(typed.cells)
    return all(
        abs(theirs - float(ours)) < abs(float(ours) - float(before)) / 10
        for theirs, ours, before in zip(typed.cells, typed.expected.cells, old)
    )


def _stock_value(error: Diagnosis) -> float | None:
    """The number that fills a step, if one does."""
    typed = error.compared
    return typed.cells[0] if typed and typed.is_numeric and len(set(typed.cells)) == 1 else None


def _is_blind(typed: TypedStep) -> bool:
    """One value in every cell."""
    return len(typed.written) > 1 and len({typed.cells[at] for at in typed.written}) == 1


def _is_near(typed: TypedStep) -> bool:
    """One wrong cell among others, or a single number that is between half and twice the right one."""
    [at, *others] = typed.wrong
    if others or _is_blind(typed):
        return False
    if len(typed.written) > 1 or not typed.is_numeric:
        return len(typed.written) > 1
    theirs, ours = typed.cells[at], float(typed.expected.cells[at])
    return bool(ours) and 0.5 <= theirs / ours <= 2


def _is_equal(cell: Any, old: Any) -> bool:
    return (
        math.isclose(cell, float(old), abs_tol=1e-3 * abs(cell))
        if isinstance(cell, float | int)
        else cell == old
    )


def _luck(cells: list[Any]) -> float:
    """The chance of hitting these right values without the sheet's numbers."""
    return math.prod(
        LUCK[min(digit_count(cell), 3)] if isinstance(cell, float | int) else BEYOND_LUCK
        for cell in set(cells)
    )
