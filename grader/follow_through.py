"""Which carried steps earn their marks. docs/reference/marking.md states these rules under the same names."""

from enum import Enum
from functools import cached_property
from itertools import accumulate

from ..engine.arithmetic import Fraction
from .diagnosis import Diagnosis
from .digits import digit_count
from .effort import efforts
from .error_kinds import ErrorKind, Evidence
from .explanations import MISCOPIED
from .key import Key
from .replay import Replay
from .typed_step import TypedStep

# The share of the arithmetic in the key's step that a carried step must still need.
SHARE_OF_WORK, SHARE_AFTER_INVENTION = 0.5, 0.75
FEW_ERRORS = 2
SHARE_FOR_EASY_WORK = Fraction(1, 4)  # of the exercise
# How much doubt each kind of error casts on whether the work was done from this sheet.
DOUBT: dict[ErrorKind, float] = {
    ErrorKind.PROVEN_SLIP: 0,
    ErrorKind.LIKELY_SLIP: 0.25,
    ErrorKind.ONE_VALUE: 0.5,
    ErrorKind.UNEXPLAINED: 1,
    ErrorKind.INVENTED: 1.5,
}


class Rule(Enum):
    """The rules that withhold marks. Where the rule of honest slips applies, none does."""

    WORK_LEFT = "work-left"
    OWN_NUMBERS = "own-numbers"
    POSSIBLE_VALUES = "possible-values"


class FollowThrough:
    def __init__(
        self, key: Key, diagnoses: dict[int, Diagnosis], unreadable: list[int], shares: dict[int, Fraction]
    ) -> None:
        self.key = key
        self.diagnoses = diagnoses
        self.unreadable = unreadable  # a classmate's answers often have another shape
        self.shares = shares  # of the exercise, by step
        self.evidence = Evidence(key, diagnoses)
        self._efforts: dict[Replay, list[float]] = {}

    @property
    def errors(self) -> dict[int, ErrorKind]:
        return self.evidence.errors

    @property
    def is_foreign(self) -> bool:
        """Whether there are many errors, and too little proof that the work comes from this sheet."""
        if len(self._doubts) <= FEW_ERRORS:
            return False
        proven = sum(error is ErrorKind.PROVEN_SLIP for error in self.errors.values())
        return proven + sum(self._proofs.values()) < sum(self._doubts.values())

    @cached_property
    def withheld(self) -> dict[int, Rule]:
        """By step, the rule by which what it carries is not paid, or not in full."""
        return {at: rule for at, rule in self._objections.items() if self.paid_part(at) < 1}

    def paid_part(self, position: int) -> Fraction:
        """The share that is paid of the marks that a step would earn as carried."""
        if position not in self._objections:
            return Fraction(1)
        if position != self._spared:
            return Fraction(0)
        return SHARE_FOR_EASY_WORK / max(self.shares[position], SHARE_FOR_EASY_WORK)

    @cached_property
    def _objections(self) -> dict[int, Rule]:
        withheld: dict[int, Rule] = {}
        for at, diagnosis in self.diagnoses.items():
            if diagnosis.fits != diagnosis.matches_key and (rule := self._objection(diagnosis, withheld)):
                withheld[at] = rule
        return withheld

    def _objection(self, diagnosis: Diagnosis, withheld: dict[int, Rule]) -> Rule | None:
        before = {at: error for at, error in self.errors.items() if at < diagnosis.position}
        if self._honest_slips(diagnosis, before):
            return None
        if not all(error.is_slip for error in before.values()):
            if not self._is_possible(diagnosis):
                return Rule.POSSIBLE_VALUES
            if not self._work_left(diagnosis, before, withheld):
                return Rule.WORK_LEFT
        return None if self._own_numbers(diagnosis) else Rule.OWN_NUMBERS

    @cached_property
    def _spared(self) -> int | None:
        """One error that may be a miscopy never costs everything: a step that it made easy is still paid."""
        withheld = self._objections
        if not withheld or len(self.errors) != 1:
            return None
        if not (self.evidence.wrong[0].odds.miscopy or self._may_hide_a_slip):
            return None
        if self.diagnoses.keys() - withheld.keys() - self.errors.keys():
            return None
        written = [at for at in withheld if not self._is_zero(self.diagnoses[at])]
        return min(written, key=lambda at: max(self.shares[at], SHARE_FOR_EASY_WORK), default=None)

    @property
    def _may_hide_a_slip(self) -> bool:
        """Whether the only error may lie in an unwritten step, and real work on this sheet follows."""
        [(position, error)] = self.errors.items()
        if error is ErrorKind.INVENTED or all(at in self.diagnoses for at in range(position)):
            return False
        carried = [self.diagnoses[at] for at in self._objections]
        return any(
            self.evidence.needs_the_sheet(each.position) and self._needs_work(each) for each in carried
        )

    def _is_zero(self, diagnosis: Diagnosis) -> bool:
        if precision := self.key.precisions[diagnosis.position]:
            return max(map(abs, diagnosis.typed)) <= precision.margin
        return not any(diagnosis.typed)

    def _honest_slips(self, diagnosis: Diagnosis, before: dict[int, ErrorKind]) -> bool:
        """Whatever follows from proven slips is paid, and so is what follows from up to two likely ones."""
        if all(error is ErrorKind.PROVEN_SLIP for error in before.values()):
            return True
        if any(at < diagnosis.position for at in self.unreadable):
            return False
        if all(error.is_slip for error in self.errors.values()):
            return sum(self._doubts[at] for at in self.errors) <= FEW_ERRORS * DOUBT[ErrorKind.LIKELY_SLIP]
        return len(self.errors) == 1 and _proves_a_miscopy(diagnosis)

    def _is_possible(self, diagnosis: Diagnosis) -> bool:
        """Whether the typed values can be true. A probability above 1 should have sent the student back."""
        typed, within = diagnosis.compared, self.key.steps[diagnosis.position].within
        if not (typed and within):
            return True
        low, high = within
        return all(low - typed.reach(at) <= typed.cells[at] <= high + typed.reach(at) for at in typed.written)

    def _work_left(
        self, diagnosis: Diagnosis, before: dict[int, ErrorKind], withheld: dict[int, Rule]
    ) -> bool:
        """The step must still need most of the key's work."""
        if self._key_efforts[diagnosis.position]:
            return self._needs_work(diagnosis) or diagnosis.position in self._few_easy_steps
        # A step with no arithmetic, such as a decision, stands or falls with the step that it reads.
        source = max(
            at for at, each in self.diagnoses.items() if at < diagnosis.position and not each.is_correct
        )
        is_idle = diagnosis.is_convenient or before.get(source) is ErrorKind.INVENTED
        return source not in withheld and (self._most_work_is_left or not is_idle)

    def _own_numbers(self, diagnosis: Diagnosis) -> bool:
        """The proof must match the doubt, up to this step or over the whole exercise."""
        so_far = sum(each for at, each in self._proofs.items() if at <= diagnosis.position)
        if so_far >= sum(each for at, each in self._doubts.items() if at < diagnosis.position):
            return True
        return sum(self._proofs.values()) >= sum(self._doubts.values())

    @cached_property
    def _doubts(self) -> dict[int, float]:
        doubts = {at: self._doubt_of(at, error) for at, error in self.errors.items()}
        doubts.update((at, DOUBT[ErrorKind.UNEXPLAINED]) for at in self.unreadable)
        return doubts

    def _doubt_of(self, position: int, error: ErrorKind) -> float:
        """Among many wrong steps, some pass for slips by chance, and a classmate's number for a miscopy."""
        typed = self.diagnoses[position].compared
        if len(self.errors) == 1 and typed and typed.is_numeric and len(typed.wrong) == 1:
            # Whatever this number looks like, a classmate's answers would be wrong in more than one.
            return min(DOUBT[error], DOUBT[ErrorKind.ONE_VALUE])
        is_suspect = len(self.errors) > FEW_ERRORS or (
            error is ErrorKind.LIKELY_SLIP and self.diagnoses[position].mistake == MISCOPIED
        )
        return max(DOUBT[error], DOUBT[ErrorKind.ONE_VALUE]) if is_suspect else DOUBT[error]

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
            if self._doubts[diagnosis.position] or typed.is_convenient:
                return 0
            earlier = [error for at, error in self.errors.items() if at < diagnosis.position]
            return 1 if all(error.is_slip for error in earlier) else 0.5
        # A classmate's answers also follow from one another, but not from this sheet's givens.
        is_from_sheet = self.evidence.uses_givens(typed) and not (
            diagnosis.miscopies and len(self.errors) > FEW_ERRORS
        )
        is_telling = self._is_one_slip_away and not typed.is_convenient
        return 0.5 if is_from_sheet and (is_telling or self._needs_work(diagnosis)) else 0

    @cached_property
    def _is_one_slip_away(self) -> bool:
        """Whether only one number is wrong, and a known change gives it."""
        wrong = self.evidence.wrong
        return len(wrong) == 1 and wrong[0].fits.count(False) == 1 and wrong[0].odds.is_explained

    @cached_property
    def _few_easy_steps(self) -> list[int]:
        """Where most of the work is left, the first steps that became easy are paid with the rest."""
        if not self._most_work_is_left:
            return []
        easy = [
            each.position
            for each in self.diagnoses.values()
            if each.fits != each.matches_key
            and self._key_efforts[each.position]
            and not self._needs_work(each)
        ]
        totals = accumulate(self.shares[at] for at in easy)
        return [at for at, total in zip(easy, totals) if total <= SHARE_FOR_EASY_WORK]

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
        is_invented = any(at < position and error is ErrorKind.INVENTED for at, error in self.errors.items())
        is_mostly_keys = 2 * sum(diagnosis.matches_key) > len(diagnosis.matches_key)
        share = SHARE_AFTER_INVENTION if is_invented and not is_mostly_keys else SHARE_OF_WORK
        return effort > 0 and effort >= share * self._key_efforts[position]

    @cached_property
    def _key_efforts(self) -> list[float]:
        return efforts(self.key.steps, self.key.precisions)

    def _effort(self, diagnosis: Diagnosis) -> float:
        """How much arithmetic a carried step needs with the student's values."""
        replay, position, typed = diagnosis.replay, diagnosis.position, diagnosis.compared
        assert replay and typed
        if typed.is_uniform and len(set(self.key.steps[position].cells)) > 1:
            return 0
        if replay not in self._efforts:
            self._efforts[replay] = efforts(replay.work.steps, self.key.precisions)
        effort = self._efforts[replay][position]
        return efforts([typed.expected], [None])[0] if not effort and _shows_small_change(typed) else effort


def _shows_small_change(typed: TypedStep) -> bool:
    """A change may be smaller than the tolerance. A student who has it to within a tenth worked it out."""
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
