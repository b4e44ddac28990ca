"""What a student may see of their term at a glance. Looking at it changes nothing, and ends no sheet."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from ...engine.arithmetic import Fraction
from ..course_file import CourseFile, Listed
from ..marks.assessment import Assessment, assess
from ..marks.issue import assess_student, marked_cases
from ..people.lookup import is_among
from ..people.roster import Student
from ..releases.record import Record
from ..releases.sittings import unfinished_sittings
from ..submissions.saved_work import saved_work
from ..submissions.student_access import Access, access_of, is_uncollected
from .final_grades import NoMark, Scheme, Share, share_if_missing


@dataclass(frozen=True)
class OwnResult:
    access: Access
    has_saved_work: bool = False  # that has not been handed in
    marked: Assessment | None = None  # if its mark may be shown
    explained: Assessment | None = None  # if its mistakes may be shown
    kept: Fraction | None = None  # the mark of an earlier sheet that still counts, while the present is open

    @property
    def is_being_collected(self) -> bool:
        """A quiz has ended, and its clock has yet to hand the work in."""
        return is_uncollected(self.access.sitting, self.access.ends, self.access.time)

    @property
    def is_unopened(self) -> bool:
        """Results are out, and opening them would end the sheet."""
        return self.access.results_end_the_sheet and not self.access.has_seen

    @property
    def has_unopened_mark(self) -> bool:
        return self.is_unopened and self.access.shows_marks and not self.marked

    @property
    def is_class_ungraded(self) -> bool:
        return self.access.record.is_unworked()


def own_result(record: Record, student: Student, time: datetime) -> OwnResult:
    """Results that would end the sheet are left out until the student has opened them."""
    access = access_of(record, student.id, time)
    sitting = unfinished_sittings(record, student.id).get(student.id)
    has_saved = bool(saved_work(record.release, student, sitting, access.submissions))
    if not (access.shows_marks or access.shows_feedback) or OwnResult(access).is_being_collected:
        return OwnResult(access, has_saved, kept=_kept_mark(access, student))
    assessment = assess_student(record, student)
    access = access_of(record, student.id, time)  # so that it knows of all the work that was assessed
    is_free = not OwnResult(access).is_unopened
    shows_mark = access.shows_marks and (is_free or record.release.assignment.show.marks == "submission")
    return OwnResult(
        access,
        has_saved,
        assessment if shows_mark else None,
        assessment if access.shows_feedback and is_free else None,
    )


def _kept_mark(access: Access, student: Student) -> Fraction | None:
    """The mark of the earlier sheets. That of the present one must not show while it is still open."""
    record, sheet = access.record, access.sitting.sheet
    release = record.release
    if len(release.counting_sheets(student.id)) == 1:
        return None
    if not access.publication.is_out(release.assignment.show.marks):
        return None
    [case] = marked_cases(record, [student])
    earlier = replace(
        case,
        submissions=[each for each in case.submissions if each.sheet != sheet],
        overrides=[each for each in case.overrides if not (each.item and each.sheet == sheet)],
    )
    return assess(release, earlier).result.score


def standing(course: CourseFile, student: Student, results: Sequence[OwnResult]) -> Fraction | None:
    """Their share of the marks that they are shown, by the course's weights.

    Marks from outside are left out, since nothing says when students may see those. It is None while a mark
    is unopened, since missed work could then be all that counts.
    """
    if any(each.has_unopened_mark for each in results):
        return None
    by_folder = {each.access.record.release.folder.resolve(): each for each in results}
    shares: list[Share] = [
        _share(course, listed, student, by_folder.get((course.folder / listed.path).resolve()))
        for listed in course.release
    ]
    shares += [NoMark.AWAITED] * len(course.outside)
    for resit in course.resits():  # until it has a mark, the first sitting shows
        shares[resit] = NoMark.NOT_TAKEN if isinstance(shares[resit], NoMark) else shares[resit]
    return Scheme(course).final_grade(shares).share


def excused_from(course: CourseFile, student: Student) -> set[Path]:
    """Returns the folders of the releases that do not count for the student."""
    return {
        (course.folder / each.path).resolve() for each in course.release if is_among(student, each.excused)
    }


def _share(course: CourseFile, listed: Listed, student: Student, own: OwnResult | None) -> Share:
    if is_among(student, listed.excused):
        return NoMark.EXCUSED
    if not (own and own.marked):
        return NoMark.AWAITED
    result, record = own.marked.result, own.access.record
    if result.score is not None:
        return result.score / record.release.max_score
    if result.status in ("error", "pending") or own.is_class_ungraded:
        return NoMark.AWAITED
    return share_if_missing(course, listed)
