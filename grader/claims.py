"""Which causes may be told to the student, once the whole work is known. Marks do not depend on this."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property

from .diagnosis import Diagnosis
from .error_kinds import ErrorKind
from .explanations import MISCOPIED, MOST_LISTED, Explanation
from .follow_through import FollowThrough
from .given_names import Wording, miscopy_note
from .givens import Given, Miscopy


class Claims:
    def __init__(self, follow_through: FollowThrough) -> None:
        self.key, self.follow_through = follow_through.key, follow_through
        self.diagnoses = follow_through.diagnoses.values()

    def told(self, diagnosis: Diagnosis) -> Diagnosis:
        """The diagnosis as the student is told it. It loses its causes if other steps speak against one."""
        position = diagnosis.position
        # A picked option, and the shape of a matrix, are seen and not inferred.
        is_seen = position in self.key.menus or self.key.steps[position].kind.options
        if is_seen or (diagnosis.compared and not diagnosis.compared.wrong and diagnosis.is_error):
            return diagnosis
        if all(map(self._stands, _said(diagnosis))):
            return self._with_twins(diagnosis)
        return replace(diagnosis, causes=[], suggested=[])

    def _with_twins(self, diagnosis: Diagnosis) -> Diagnosis:
        """Where other givens explain the work as well, the student is asked to check each of them."""
        said = _said(diagnosis)
        causes = [each for each in said if each.miscopy]
        listed = {miscopy.given for miscopy in diagnosis.miscopies}
        twins = {twin.given: twin for each in causes for twin in each.twins if twin.given not in listed}
        checks = [
            Explanation(MISCOPIED, 0, note, miscopy=miscopy)
            for miscopy in (*diagnosis.miscopies, *twins.values())
            if (note := miscopy_note(self.key, miscopy, Wording.CHECK))
        ]
        if len(checks) == len(causes):
            return diagnosis
        if diagnosis.causes and causes[0].is_borne_out and len(checks) <= MOST_LISTED:
            return replace(diagnosis, causes=checks)
        others = [each for each in said if not each.miscopy]
        return replace(diagnosis, causes=[], suggested=[*checks[:MOST_LISTED], *others])

    def _stands(self, cause: Explanation) -> bool:
        if self.follow_through.is_foreign:  # among so many wrong numbers, some fit a change by chance
            return cause.mistake in self._proven_mistakes
        return cause.miscopy not in self._contradicted

    @cached_property
    def _proven_mistakes(self) -> set[str | None]:
        """The exercise's own mistakes that some step proves."""
        return {
            cause.mistake
            for each in self.diagnoses
            if self.follow_through.errors.get(each.position) is ErrorKind.PROVEN_SLIP
            for cause in each.causes
            if cause.mistake in self.key.work.mistakes
        }

    @cached_property
    def _contradicted(self) -> set[Miscopy]:
        return _contradicted([cause for each in self.diagnoses for cause in _said(each)])


def _said(diagnosis: Diagnosis) -> list[Explanation]:
    return [*diagnosis.causes, *diagnosis.suggested]


def _contradicted(causes: list[Explanation]) -> set[Miscopy]:
    """Of several values for one given, one stands only if it alone is borne out by another step."""
    by_given: dict[Given, set[Miscopy]] = defaultdict(set)
    for cause in causes:
        if cause.miscopy:
            by_given[cause.miscopy.given].add(cause.miscopy)
    borne_out = {cause.miscopy for cause in causes if cause.is_borne_out}
    return {
        miscopy
        for rivals in by_given.values()
        for miscopy in rivals
        if len(rivals) > 1 and rivals & borne_out != {miscopy}
    }
