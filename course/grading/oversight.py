"""The class as the record stands, for an instructor who looks again and again."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ...exercises.errors import InputError
from ..insight.digest import digest
from ..insight.report import report_page
from ..marks import keys
from ..marks.assessing import Case, assess, class_cases
from ..marks.results import Results, StudentResult
from ..record.store import Record
from ..students.roster import Student
from .run import current_results


@dataclass(frozen=True)
class Row:
    case: Case
    choices: Mapping[str, keys.KeyChoice]
    result: StudentResult
    handed_in: int  # submissions of the present sheet
    digest: str | None = None


class Oversight:
    """Marks a student again only when their part of the record changes. It lasts as long as its release."""

    def __init__(self, record: Record, students: Iterable[Student]) -> None:
        self.record, self.students = record, list(students)
        self._rows: dict[str, Row] = {}

    def rows(self) -> list[Row]:
        record = self.record
        with record.database.transaction(write=False):
            cases = class_cases(record, self.students, record.submissions())
            choices = keys.standing_choices(record.setting(keys.SETTING), record.release)
        return [self._row(case, choices) for case in cases]

    def _row(self, case: Case, choices: Mapping[str, keys.KeyChoice]) -> Row:
        student, known = case.student, self._rows.get(case.student.id)
        if known and (known.case, known.choices) == (case, choices):
            return known
        sheet = self.record.release.sheet_number(student.id)
        handed_in = sum(each.sheet == sheet for each in case.submissions)
        try:
            assessed = assess(self.record.release, case, choices, with_page=False)
        except InputError as error:  # a changed or missing key, which hides nobody else
            return Row(
                case, choices, StudentResult(student.id, student.name, "error", error.cause), handed_in
            )
        items = assessed.items
        summary = digest([each.item for each in items], [each.marked for each in items]) if items else None
        row = Row(case, choices, assessed.result, handed_in, summary)
        if row.result.status != "error":  # which a fix to an exercise may end
            self._rows[student.id] = row
        return row

    def results(self) -> Results:
        """Marked afresh, as the commands would. In one process, since a server's threads cannot be forked."""
        return current_results(self.record.release.folder, trial=False, jobs=1)

    def report(self) -> str:
        results = self.results()
        digests = ((row.result.id, row.digest) for row in self.rows() if row.digest)
        return report_page(results.release, results, digests)
