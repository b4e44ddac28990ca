"""The course that a release belongs to, as the staff's pages read it."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from flask import g

from ...course.course_file import CourseFile
from ...course.courses import Course
from ...course.people.enrolment import as_student
from ...course.people.roster import Student
from ...course.reports.class_marks import class_results, current_results
from ...course.reports.course_marks import CourseMarks, course_marks
from ...course.reports.results import Results
from ...templates.text import _
from ..course_files import whole_course
from ..refusals import Refused
from ..served import ServedRelease
from ..site import site


@dataclass(frozen=True)
class WholeTerm:
    course: Course
    file: CourseFile
    parts: list[ServedRelease | None]  # beside the file's releases; None for one that is not generated yet
    read: dict[str, Results] = field(default_factory=dict)  # by release

    @property
    def releases(self) -> list[ServedRelease]:
        return [each for each in self.parts if each]

    def visible_students(self) -> dict[str, Student]:
        return {id: student for each in self.releases for id, student in each.students_of(g.holder).items()}

    def leavers(self) -> list[Student]:
        """Returns those who have left, if an `excused` list or a table of outside marks may name them."""
        if not (self.file.outside or any(each.excused for each in self.file.release)):
            return []
        return [as_student(each) for each in self.course.record.students() if each.left]

    def results_of(self, folder: Path, only: Student | None = None) -> Results:
        served = next(
            (each for each in self.releases if each.release.folder.resolve() == folder.resolve()), None
        )
        if not served:
            return current_results(folder, trial=False, jobs=1)
        students = list(served.students.values())
        if only and only.id in served.students:
            own = class_results(served.record, [only])[0]
            # Without a mark, only the whole class can tell a missed assignment from an ungraded one.
            if own.count("graded"):
                return replace(own, roster=students)
        results = self.read[served.release.id] = class_results(served.record, students)[0]
        return results

    def marks(self, only: Student | None = None) -> CourseMarks:
        """With `only`, just that student's marks are right. The others may be missing."""
        return course_marks(self.file, lambda folder: self.results_of(folder, only), self.leavers())


def open_term() -> WholeTerm:
    course = whole_course()
    if not (file := course.file):
        raise Refused(404, _("This server shows single assignments, and not their course."))
    served = {each.release.folder.resolve(): each for each in site().of_course(course.record.id)}
    return WholeTerm(course, file, [served.get((file.folder / each.path).resolve()) for each in file.release])
