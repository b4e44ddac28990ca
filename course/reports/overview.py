"""The class as the record stands, for an instructor who looks again and again."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from ...support.errors import InputError
from ..marks import keys
from ..marks.assessment import Case, assess, recorded_cases
from ..marks.results import Results, StudentResult, SubmittedFile
from ..people.roster import Student
from ..releases.record import Record
from ..releases.release import Release
from ..submissions.intake import NOBODY
from .class_report.page import report_page
from .grading_run import current_results, digest_of


@dataclass(frozen=True)
class Row:
    case: Case
    choices: Mapping[str, keys.KeyChoice]
    result: StudentResult
    handed_in: int  # submissions of the present sheet
    digest: str | None = None
    files: Sequence[SubmittedFile] = ()
    changed_keys: Sequence[str] = ()


class Oversight:
    """Marks a student again only when their part of the record changes. It lasts as long as its release."""

    def __init__(self, record: Record, students: Iterable[Student]) -> None:
        self.record, self.students = record, list(students)
        self._rows: dict[str, Row] = {}

    def rows(self) -> list[Row]:
        cases, choices = recorded_cases(self.record, self.students)
        release = self.record.release.for_one_run()
        return [self._row(release, case, choices) for case in cases]

    def _row(self, release: Release, case: Case, choices: Mapping[str, keys.KeyChoice]) -> Row:
        student, known = case.student, self._rows.get(case.student.id)
        if known and (known.case, known.choices) == (case, choices):
            return known
        sheet = release.sheet_number(student.id)
        handed_in = sum(each.sheet == sheet for each in case.submissions)
        try:
            assessed = assess(release, case, choices, with_page=False)
        except InputError as error:  # a changed or missing key, which hides nobody else
            return Row(
                case, choices, StudentResult(student.id, student.name, "error", error.cause), handed_in
            )
        row = Row(
            case,
            choices,
            assessed.result,
            handed_in,
            digest_of(assessed),
            assessed.files,
            assessed.changed_keys,
        )
        if row.result.status != "error":  # which a fix to an exercise may end
            self._rows[student.id] = row
        return row

    def results(self) -> Results:
        """Marked afresh for a gradebook. In one process, since a server's threads cannot be forked."""
        return current_results(self.record.release.folder, trial=False, jobs=1)

    def report(self) -> str:
        rows = self.rows()
        results = Results(None, self.record.release, self.students, last_deadline=self.record.last_deadline())
        results.students.extend(row.result for row in rows)
        results.files.extend(file for row in rows for file in row.files)
        chosen = {name: row.choices[name] for row in rows for name in row.changed_keys}
        results.close(self.record.submissions(NOBODY), chosen)
        return report_page(
            results.release, results, ((row.result.id, row.digest) for row in rows if row.digest)
        )
