"""A course and a release as the server holds them, with the people who may open them."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from ..course.people.links import INSTRUCTOR, Link, Links
from ..course.people.roster import Student
from ..course.people.staff import may_see
from ..course.releases.record import Record
from ..course.store.course_record import CourseRecord
from ..course.store.events import Actor, Role
from ..course.submissions.saved_work import field_name
from ..exercises.authoring.steps import Step
from ..integrations.lti.record import LmsRecord
from ..practice.open_questions import OpenQuestions
from ..templates.language import Language

SHEETS_KEPT, FORMS_KEPT = 300, 4000  # per release: solved sheets, and the steps of sheets without the working


class ServedCourse:
    """The people of a course. It is served by itself only while the course has no release."""

    def __init__(
        self, id: str, course: CourseRecord, students: Iterable[Student], language: Language | None
    ) -> None:
        self.id = id  # as it stands in addresses: the release's id, or else the course's
        self.course, self.language = course, language
        self.links = Links(course)
        self.students = {student.id: student for student in students}
        staff = (*LmsRecord(course).staff(), *course.staff())
        self.staff = {Actor(each.role, each.id): each for each in staff}

    def admits(self, link: Link) -> bool:
        if link.role is Role.STUDENT:
            return link.person in self.students
        return link.opens(self.id) and (link.holder == INSTRUCTOR or link.holder in self.staff)


class ServedRelease(ServedCourse):
    """A release as it stands now. Take it from the site for each request."""

    def __init__(self, record: Record, students: list[Student]) -> None:
        super().__init__(record.release.id, record.course, students, record.release.language)
        self.record = record
        self.release = record.release
        self.open_questions = OpenQuestions(record, students)
        self.items = lru_cache(SHEETS_KEPT)(lambda student_id: self.release.items(self.students[student_id]))
        self.steps = lru_cache(FORMS_KEPT)(self._steps)

    def _steps(self, student_id: str) -> dict[str, Step]:
        """Returns the steps by field, without their values and working, which take most of the memory."""
        return {
            field_name(item.name, question.step.name): replace(question.step, cells=[], old=None, preamble=[])
            for item in self.items(student_id)
            for question in item.entries
        }

    def students_of(self, holder: Actor) -> dict[str, Student]:
        """Returns the students whom this member of the staff may see."""
        member = self.staff.get(holder)
        if not (member and member.groups):
            return self.students
        return {each.id: each for each in self.students.values() if may_see(member, each)}
