"""A class's marks as they stand on record. Gradebooks and the staff's pages read them from here."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ...support.errors import InputError
from ..assignments.deadlines import QUIZ_GRACE
from ..marks.assessment import Assessment, assess
from ..marks.issue import marked_cases
from ..marks.mark_changes import basis_of
from ..marks.step_marks import digest_in
from ..people.roster import Student
from ..releases.allowances import Allowance, allowance
from ..releases.publication import publication
from ..releases.release import open_release
from ..store.entries import Mark, Marking, now
from ..submissions.intake import NOBODY
from .results import Results

if TYPE_CHECKING:
    from ..releases.record import Record


def current_results(release: Path | str, trial: bool | None = None, jobs: int | None = None) -> Results:
    """Returns the class's present marks. It writes no results folder, and waits for no other command."""
    from ..releases.record import open_record

    opened, students = open_release(Path(release))
    with open_record(opened) as real:
        return class_results(record_to_read(real, students, trial), students, jobs)[0]


def record_to_read(real: "Record", students: Sequence[Student], trial: bool | None) -> "Record":
    """Returns the trial until there is real work, unless `trial` decides. First collects overdue quizzes."""
    from ..submissions.browser_work import collect_overdue

    collect_overdue(real, students, now())
    return real.trial() if (is_only_tried(real) if trial is None else trial) else real


def is_only_tried(record: "Record") -> bool:
    if record.has_submissions() or not record.trial().has_submissions() or record.marks.read():
        return False
    if record.overrides():
        raise InputError(
            "has a trial and overrides, but no real submission. Use --trial to go on with the trial,"
            " or --no-trial for a class that is marked on paper",
            record.release.folder,
        )
    return True


def empty_results(record: "Record", students: Sequence[Student], folder: Path | None = None) -> Results:
    working, late = working_until(record, students, now()), late_work_until(record, students, now())
    return Results(folder, record.release, list(students), record.is_trial, working, late)


def working_until(record: "Record", students: Sequence[Student], time: datetime) -> dict[str, datetime]:
    """When each student's time ends, for those who still have some."""
    if record.release.is_exam:  # it takes no work, whatever its `due` says
        return {}
    assignment, allowances = record.release.assignment, record.allowances()
    usual = assignment.open_until(time, allowance(assignment).deadline)
    results = publication(record, time)
    usual = None if results.ends_work or results.has_closed(assignment.deadline) else usual
    own = {id: assignment.open_until(time, results.own_deadline(each)) for id, each in allowances.items()}
    if assignment.minutes and not usual:
        own = _running_clocks(record, allowances, time) | {id: end for id, end in own.items() if end}
    if not usual:
        own = {id: end for id, end in own.items() if end and not _has_finished(record, id, time)}
    ends = ((each.id, max(filter(None, [usual, own.get(each.id)]), default=None)) for each in students)
    return {id: end for id, end in ends if end}


def late_work_until(record: "Record", students: Sequence[Student], time: datetime) -> dict[str, datetime]:
    """For students whose stated time is over, until when their late work can still raise their mark.

    That time exists only with a penalty and no closing time.
    """
    assignment = record.release.assignment
    if record.release.is_exam or not assignment.late.penalty:
        return {}
    results, allowances, usual = publication(record, time), record.allowances(), allowance(assignment)

    @cache
    def end_of(own: Allowance) -> datetime | None:
        deadline = results.own_deadline(own) if results.ends_work else own.deadline
        is_over = results.has_closed(deadline) or assignment.open_until(time, deadline)
        return None if is_over else assignment.expected_until(time, deadline)

    ends = ((each.id, end_of(allowances.get(each.id, usual))) for each in students)
    return {id: end for id, end in ends if end and not (id in allowances and _has_finished(record, id, time))}


def _has_finished(record: "Record", student_id: str, time: datetime) -> bool:
    """Time that is left is of no use to a student who can hand in no more."""
    from ..submissions.student_access import access_of, is_uncollected

    access = access_of(record, student_id, time)
    return access.is_over and not is_uncollected(access.sitting, access.ends, time)


def _running_clocks(
    record: "Record", allowances: dict[str, Allowance], time: datetime
) -> dict[str, datetime]:
    """A quiz that has been started runs on after publishing."""
    from ..releases.sittings import started_sittings
    from ..submissions.student_access import access_of

    usual, running = allowance(record.release.assignment), {}
    for sitting in started_sittings(record):
        end = allowances.get(sitting.student_id, usual).quiz_end(sitting.started)
        if end and time <= end + QUIZ_GRACE and not access_of(record, sitting.student_id, time).barrier:
            running[sitting.student_id] = end
    return running


def class_results(
    record: "Record", students: Sequence[Student], jobs: int | None = 1
) -> tuple[Results, list[Assessment]]:
    results = empty_results(record, students)
    assessments = [assess(record.release, case) for case in marked_cases(record, students, jobs)]
    for each in assessments:
        results.add(each.result, each.files, each.summary.keys if each.summary else {})
    results.close(record.submissions(NOBODY))
    return results, assessments


def mark_of(assessed: Assessment, stamp: str = "") -> Mark:
    result = assessed.result
    return Mark(result.id, result.status, result.score, result.receipt, basis_of(assessed), stamp)


def digests(markings: Iterable[Marking | None]) -> Iterator[tuple[str, str]]:
    """For the class report, from the markings that count."""
    return ((each.student_id, digest_in(each)) for each in markings if each)
