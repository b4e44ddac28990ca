"""The marks that belong in the LMS: those that are final, and that their students may see."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from ...course.marks.assessment import assess
from ...course.marks.issue import marked_cases
from ...course.people.lookup import People
from ...course.people.roster import Student
from ...course.releases.publication import publication
from ...course.reports.class_access import accesses_of
from ...course.reports.class_marks import working_until
from ...course.submissions.student_access import access_of, is_uncollected
from ...engine.arithmetic import Fraction
from .assignments import Offered


@dataclass(frozen=True)
class FinalMark:
    score: Fraction
    out_of: Fraction
    handed_in: datetime | None

    def __str__(self) -> str:
        return f"{self.score} of {self.out_of}"


def _may_show(offered: Offered, time: datetime) -> bool:
    when = offered.record.release.assignment.show.marks
    is_at_once = when == "submission" and not offered.record.release.is_exam
    return is_at_once or publication(offered.record, time).is_out(when)


def final_marks(offered: Offered, students: Sequence[Student], time: datetime) -> dict[str, FinalMark]:
    """Work that is missing, pending or in error has no mark, and neither has a student who is excused."""
    if not (students and _may_show(offered, time)):
        return {}
    record, release = offered.record, offered.record.release
    cases, people = marked_cases(record, students), People(list(students))
    accesses = (
        accesses_of(record, cases, time) if len(cases) > 1 else [access_of(record, students[0].id, time)]
    )
    excused = {each.id for each in map(people.find, offered.listed.excused) if each}
    results = (
        assess(release, case).result
        for case, access in zip(cases, accesses)
        if access.shows_marks and not is_uncollected(access.sitting, access.ends, time)
    )
    return {
        each.id: FinalMark(each.score, release.max_score, each.submitted_at)
        for each in results
        if each.status == "graded" and each.score is not None and each.id not in excused
    }


def marks_stamp(offered: Offered, time: datetime) -> object:
    """It changes when a mark may have, by anyone's action or by the clock. Far cheaper than the marks."""
    if not _may_show(offered, time):
        return None
    record = offered.record
    working = set(working_until(record, list(offered.students.values()), time))
    return record.release.id, record.count_events(), record.course.revision(), offered.listed, working
