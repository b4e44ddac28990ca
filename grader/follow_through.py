"""Which carried steps earn their marks. docs/marking.md states these rules under the same names."""

from enum import Enum
from functools import cached_property

from ..engine.arithmetic import Fraction
from .diagnosis import Diagnosis
from .digits import digit_count
from .effort import efforts
from .error_kinds import Error, Evidence
from .explanations import MISCOPIED
from .key import Key
from .replay import Replay
from .typed_step import TypedStep

# Of the work in the key's step.
SHARE_OF_WORK, SHARE_AFTER_INVENTION = 0.5, 0.75
FEW_ERRORS = 2
SHARE_FROM_INVENTED_START = Fraction(1, 5)  # of the exercise
# That the work is this student's, on this sheet.
DOUBT: dict[Error, float] = {
    Error.PROVEN_SLIP: 0,
    Error.LIKELY_SLIP: 0.25,
    Error.ONE_VALUE: 0.5,
    Error.UNEXPLAINED: 1,
    Error.INVENTED: 1.5,
}


class Rule(Enum):
    """The rules that withhold marks. Where the rule of honest slips applies, none does."""

    WORK_LEFT = "work-left"
    OWN_NUMBERS = "own-numbers"
    INVENTED_START = "invented-start"


class FollowThrough:
    def __init__(
        self, key: Key, diagnoses: dict[int, Diagnosis], unreadable: list[int], shares: dict[int, Fraction]
    ) -> None:
        self.key = key
        self.diagnoses = diagnoses
        self.unreadable = unreadable  # a classmate's answers often have another shape
        self.shares = shares  # of the exercise, by step
        self.paid = Fraction(0)  # the share that has followed from an invented start
        self.evidence = Evidence(key, diagnoses)
        self.withheld: set[int] = set()
        self._efforts: dict[Replay, list[float]] = {}

    @property
    def errors(self) -> dict[int, Error]:
        return self.evidence.errors

    @property
    def is_foreign(self) -> bool:
        """Whether there are many errors, and too little proof that the work comes from this sheet."""
        if len(self._doubts) <= FEW_ERRORS:
            return False
        proven = sum(error is Error.PROVEN_SLIP for error in self.errors.values())
        return proven + sum(self._proofs.values()) < sum(self._doubts.values())

    def objection(self, diagnosis: Diagnosis) -> Rule | None:
        """The rule by which what this step carries is not paid, or None. Ask in the steps' order."""
        before = {at: error for at, error in self.errors.items() if at < diagnosis.position}
        if self._honest_slips(diagnosis, before):
            return None
        if not self._work_left(diagnosis, before):
            rule = Rule.WORK_LEFT
        elif not self._own_numbers(diagnosis):
            rule = Rule.OWN_NUMBERS
        elif not self._invented_start(diagnosis):
            rule = Rule.INVENTED_START
        else:
            return None
        self.withheld.add(diagnosis.position)
        return rule

    def _honest_slips(self, diagnosis: Diagnosis, before: dict[int, Error]) -> bool:
        """Whatever follows from proven slips is paid, and so is what follows from up to two likely ones."""
        if all(error is Error.PROVEN_SLIP for error in before.values()):
            return True
        if any(at < diagnosis.position for at in self.unreadable):
            return False
        if all(error.is_slip for error in self.errors.values()):
            return sum(self._doubts[at] for at in self.errors) <= FEW_ERRORS * DOUBT[Error.LIKELY_SLIP]
        return len(self.errors) == 1 and _proves_a_miscopy(diagnosis)

    def _work_left(self, diagnosis: Diagnosis, before: dict[int, Error]) -> bool:
        """After an error that is no slip, a step must still need most of the key's work."""
        if all(error.is_slip for error in before.values()) or self._most_work_is_left:
            return True
        if self._key_efforts[diagnosis.position]:
            return self._needs_work(diagnosis)
        # A step with no arithmetic, such as a decision, stands or falls with the step that it reads.
        source = max(
            at for at, each in self.diagnoses.items() if at < diagnosis.position and not each.is_correct
        )
        return not (
            diagnosis.is_convenient or before.get(source) is Error.INVENTED or source in self.withheld
        )

    def _own_numbers(self, diagnosis: Diagnosis) -> bool:
        """The proof must match the doubt, up to this step or over the whole exercise."""
        so_far = sum(each for at, each in self._proofs.items() if at <= diagnosis.position)
        if so_far >= sum(each for at, each in self._doubts.items() if at < diagnosis.position):
            return True
        return sum(self._proofs.values()) >= sum(self._doubts.values())

    def _invented_start(self, diagnosis: Diagnosis) -> bool:
        """What follows from values that were invented before any real work earns little in all."""
        if not self.evidence.starts_invented:
            return True
        self.paid += self.shares[diagnosis.position]
        return self.paid <= SHARE_FROM_INVENTED_START

    @cached_property
    def _doubts(self) -> dict[int, float]:
        doubts = {at: self._doubt_of(at, error) for at, error in self.errors.items()}
        doubts.update((at, DOUBT[Error.UNEXPLAINED]) for at in self.unreadable)
        return doubts

    def _doubt_of(self, position: int, error: Error) -> float:
        """Among many wrong steps, some pass for slips by chance, and a classmate's number for a miscopy."""
        typed = self.diagnoses[position].compared
        if len(self.errors) == 1 and typed and typed.is_numeric and len(typed.wrong) == 1:
            # Whatever this number looks like, a classmate's answers would be wrong in more than one.
            return min(DOUBT[error], DOUBT[Error.ONE_VALUE])
        is_suspect = len(self.errors) > FEW_ERRORS or (
            error is Error.LIKELY_SLIP and self.diagnoses[position].mistake == MISCOPIED
        )
        return max(DOUBT[error], DOUBT[Error.ONE_VALUE]) if is_suspect else DOUBT[error]

    @cached_property
    def _proofs(self) -> dict[int, float]:
        return {at: self._proof_in(each) for at, each in self.diagnoses.items()}

    def _proof_in(self, diagnosis: Diagnosis) -> float:
        typed = diagnosis.compared
        if diagnosis.is_correct:
            return self.evidence.proof_in_correct(diagnosis)
        if not typed or typed.kind.is_decision:
            return 0
        if diagnosis.is_error:
            return not self._doubts[diagnosis.position] and not typed.is_convenient
        # A classmate's answers also follow from one another, but not from this sheet's givens.
        is_from_sheet = self.evidence.uses_givens(typed) and not (
            diagnosis.miscopies and len(self.errors) > FEW_ERRORS
        )
        return 0.5 if is_from_sheet and self._needs_work(diagnosis) else 0

    @cached_property
    def _most_work_is_left(self) -> bool:
        """After one or two wrong numbers, the carried steps may need their work between them."""
        wrong = self.evidence.wrong
        if len(wrong) > FEW_ERRORS or any(each.fits.count(False) > 1 for each in wrong):
            return False
        carried = [each for each in self.diagnoses.values() if not (each.is_correct or each.is_error)]
        needed = sum(self._key_efforts[each.position] for each in carried)
        return 0 < SHARE_OF_WORK * needed <= sum(map(self._effort, carried))

    def _needs_work(self, diagnosis: Diagnosis) -> bool:
        position, effort = diagnosis.position, self._effort(diagnosis)
        is_invented = any(at < position and error is Error.INVENTED for at, error in self.errors.items())
        share = SHARE_AFTER_INVENTION if is_invented else SHARE_OF_WORK
        return effort > 0 and effort >= share * self._key_efforts[position]

    @cached_property
    def _key_efforts(self) -> list[float]:
        return efforts(self.key.steps, self.key.precisions)

    def _effort(self, diagnosis: Diagnosis) -> float:
        """Of a carried step, with the student's values."""
        replay, position, typed = diagnosis.replay, diagnosis.position, diagnosis.compared
        assert replay and typed
        if typed.is_uniform and len(set(self.key.steps[position].cells)) > 1:
            return 0
        if replay not in self._efforts:
            self._efforts[replay] = efforts(replay.work.steps, self.key.precisions)
        effort = self._efforts[replay][position]
        return efforts([typed.expected], [None])[0] if not effort and _shows_small_change(typed) else effort


def _shows_small_change(typed: TypedStep) -> bool:
    """Whoever has a change that is below the tolerance right to within a tenth did work it out."""
    if not typed.precision or max(map(digit_count, typed.cells)) < 2:
        return False
    old = typed.expected.old or [0] * len(typed.cells)
    return all(
        abs(theirs - float(ours)) < abs(float(ours) - float(before)) / 10
        for theirs, ours, before in zip(typed.cells, typed.expected.cells, old)
    )


def _proves_a_miscopy(diagnosis: Diagnosis) -> bool:
    """Whether a miscopy shows again here, in numbers that are more than zeros or the old ones."""
    typed = diagnosis.compared
    if not (typed and typed.is_numeric and diagnosis.replay and diagnosis.replay.habits.miscopies):
        return False
    shows_value = any(each.used in typed.cells and each.used not in (0, 1) for each in diagnosis.miscopies)
    return shows_value or not typed.is_convenient
