"""When follow-through is withheld, so that guessing and copying do not pay."""

from functools import cached_property
from typing import Any

from ..engine.arithmetic import Term
from ..exercises.authoring import kinds
from ..exercises.authoring.params import values_in
from ..templates.text import Text, _
from .diagnosis import Finding
from .key import Key
from .slips import Attempt

STOCK_VALUES = (0.0, 1.0, -1.0, 0.5)
NEGLIGIBLE = 1 / 50
SHOWS_WORK = 1 / 10  # whoever has even a negligible change right to within this share did work it out
TRIVIAL = _("It earns nothing, because the earlier values that you chose leave nothing to work out here.")
UNFOUNDED = _(
    "It earns nothing, because too little of the work around it comes from the numbers on your sheet."
)


class Guessing:
    def __init__(self, key: Key, findings: dict[int, Finding], unreadable: list[int]) -> None:
        self.key = key
        self.unreadable = unreadable
        self.withheld: set[int] = set()
        self.findings = list(findings.values())
        self.errors = [finding for finding in self.findings if finding.is_error]

    def objection(self, finding: Finding) -> Text | None:
        """Why what this step carries from earlier errors is not paid, or None. Ask in the steps' order."""
        objection = self._objection(finding)
        if objection:
            self.withheld.add(finding.position)
        return objection

    def _objection(self, finding: Finding) -> Text | None:
        before = [error for error in self.errors if error.position < finding.position]
        # A classmate's answers often have another shape, and so cannot be read.
        is_legible = not any(position < finding.position for position in self.unreadable)
        only_slips = all(map(_is_slip, before))
        if not before or (is_legible and only_slips and (len(before) == 1 or not self._is_trivial(finding))):
            return None
        if any(map(self._is_invented, before)) and self._is_trivial(finding):
            return TRIVIAL
        earlier = [each for each in self.findings if each.position < finding.position]
        # Honest work can also come out near zero, and shows itself by the steps worked on the way there.
        worked_since = sum(self._merit(each) for each in earlier if each.position > before[-1].position)
        if not only_slips and worked_since < 2 and self._is_emptied(finding):
            return TRIVIAL
        if sum(map(self._merit, earlier)) >= len(before):
            return None
        if is_legible and sum(error.fits.count(False) for error in self.errors) == 1:
            return None
        is_mostly_right = sum(map(self._merit, self.findings)) >= len(self.errors)
        return None if is_mostly_right and any(map(self._is_own_work, self.findings)) else UNFOUNDED

    def _merit(self, finding: Finding) -> float:
        if finding.is_error or finding.position in self.withheld:
            return 0
        if self.key.steps[finding.position].kind.is_decision:
            return 0.5
        return 1 if finding.is_correct or not self._is_trivial(finding) else 0

    def _is_own_work(self, finding: Finding) -> bool:
        """A classmate's answers also follow from one another, but never from this sheet's givens."""
        if self.key.steps[finding.position].kind.is_decision:
            return False
        if finding.is_error:
            return _is_slip(finding) and (any(finding.fits) or bool(finding.mistakes))
        cells = self.key.steps[finding.position].cells
        uses_givens = any(
            type(cell) is not Term or any(leaf.op == "given" for leaf in cell.leaves()) for cell in cells
        )
        return finding.is_correct or (uses_givens and not self._is_trivial(finding))

    @cached_property
    def _at_hand(self) -> set[Any]:
        """Values that can be written down without any work."""
        return {*STOCK_VALUES, *values_in(list(self.key.params.values()))}

    def _is_invented(self, error: Finding) -> bool:
        if not error.attempt or _is_slip(error):
            return False
        if type(error.attempt.kind) is kinds.Symbolic:
            return all(leaf.op != "variable" for leaf in error.typed[0].term.leaves())
        return all(self._needs_no_work(error.typed[at]) for at in error.attempt.wrong)

    def _needs_no_work(self, typed: Any) -> bool:
        return typed in self._at_hand or (type(typed) is str and len(set(typed)) == 1)

    def _is_trivial(self, finding: Finding) -> bool:
        attempt = finding.attempt
        if not attempt or attempt.kind.is_decision:
            return True
        return self._is_at_hand(finding) or bool(_idle_answers(attempt))

    def _is_at_hand(self, finding: Finding) -> bool:
        copied = {cell for error in self.errors if error.position < finding.position for cell in error.typed}
        return all(self._needs_no_work(cell) or cell in copied for cell in finding.typed)

    def _is_emptied(self, finding: Finding) -> bool:
        """An invented 0.0001 does the work of a zero: nothing is left of the change that was asked for."""
        attempt, ours = finding.attempt, self.key.steps[finding.position]
        if not attempt:
            return False
        for idle in _idle_answers(attempt):
            left = _distance(attempt.expected.cells, idle)
            is_close = _distance(attempt.expected.cells, attempt.typed) < SHOWS_WORK * left
            is_worked_out = is_close and not self._is_at_hand(finding)
            if left < NEGLIGIBLE * _distance(ours.cells, idle) and not is_worked_out:
                return True
        return False


def _idle_answers(attempt: Attempt) -> list[list[float]]:
    """Those of all zeros and the old value that would pass for the step."""
    if not attempt.is_numeric:
        return []
    old = attempt.expected.old
    answers = [[0.0] * len(attempt.typed), *([[float(cell) for cell in old]] if old else [])]
    return [cells for cells in answers if all(attempt.would_fit(*each) for each in enumerate(cells))]


def _distance(cells: list[Any], others: list[float]) -> float:
    return max(abs(float(cell) - other) for cell, other in zip(cells, others))


def _is_slip(error: Finding) -> bool:
    """One named mistake, one digit, one factor or offset, one decision, or one cell among right ones."""
    attempt = error.attempt
    if not attempt or (attempt.is_numeric and not any(error.typed) and not error.mistakes):
        return False
    if error.mistakes or attempt.is_one_digit_off() or attempt.is_off_throughout():
        return True
    if attempt.kind.is_decision:
        return len(attempt.wrong) == 1
    return len(attempt.wrong) == 1 and len(set(error.typed)) > 1
