"""Home: a student's assignments, standing and repeated mistakes, or the staff's way into each assignment."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby
from pathlib import Path

from flask import g

from ..course.course_file import CourseFile, read_course_file
from ..course.marks.appeals import appeals_in
from ..course.reports.mistakes import Occurrence, repeated_mistakes
from ..course.reports.own_results import OwnResult, excused_from, own_result, standing
from ..course.store.events import Actor
from ..engine.arithmetic import Fraction
from ..support.errors import InputError
from ..templates.language import Language, language_for
from .course_files import course_file_of
from .logins import Login, logins
from .pages import page
from .served import ServedCourse, ServedRelease
from .site import site
from .variants import offered

MISTAKES_SHOWN = 5


@dataclass
class _CourseSection:
    title: str | None
    logins: list[Login]
    releases: list[ServedRelease]
    language: Language | None
    has_file: bool
    results: list[OwnResult] = field(default_factory=list)  # of a student
    excused: set[Path] = field(default_factory=set)
    standing: Fraction | None = None
    mistakes: list[list[Occurrence]] = field(default_factory=list)
    appeals: dict[str, int] = field(default_factory=dict)  # that wait for one of the staff, by release


def _file_of(served: ServedCourse) -> CourseFile | None:
    """While the file is half edited, the assignments are listed without it."""
    path = course_file_of(site(), served.course)
    with suppress(InputError):
        return path and read_course_file(path)


def _waiting_appeals(served: ServedRelease, holder: Actor) -> int:
    waiting = [each for each in appeals_in(served.record) if not each.answered]
    students = served.students_of(holder) if waiting else {}
    return sum(each.student_id in students for each in waiting)


def _course(logins: list[Login]) -> _CourseSection:
    file, student = _file_of(logins[0].served), logins[0].student
    releases = [each.served for each in logins if isinstance(each.served, ServedRelease)]
    title = file.title if file and "title" in file.model_fields_set else None
    spoken = language_for(file.language) if file and file.language else logins[0].served.language
    course = _CourseSection(title, logins, releases, spoken, bool(file))
    if student:
        course.results = [own_result(each.record, student, site().now()) for each in releases]
        explained = (each.explained for each in course.results if each.explained)
        course.mistakes = repeated_mistakes(explained)[:MISTAKES_SHOWN]
        course.excused = excused_from(file, student) if file else set()
        with suppress(InputError):  # a term may begin before its file says how grades are made
            course.standing = file and standing(file, student, course.results)
    else:
        course.appeals = {each.id: _waiting_appeals(each, logins[0].holder) for each in releases}
    return course


def home_page() -> str:
    by_course = groupby(logins(), lambda each: (each.served.course.id, each.holder))
    courses = [_course(list(theirs)) for _course_id, theirs in by_course]
    if courses:
        g.language = courses[0].language
    return page(
        "home.html.jinja",
        courses=courses,
        has_releases=bool(site().known_ids),
        offered=cache(offered),
    )
