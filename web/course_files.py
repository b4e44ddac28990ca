"""The course files that the server was started with, for the pages that read or change one."""

from dataclasses import replace
from pathlib import Path

from flask import g

from ..course.course_file import read_course_file
from ..course.courses import Course, generated_folders
from ..course.setup.changes import file_of
from ..course.store.course_record import CourseRecord
from ..templates.text import _
from .logins import opens_whole_course
from .refusals import Refused
from .site import Site, site


def course_file_of(served_by: Site, record: CourseRecord) -> Path | None:
    private = record.home.folder.resolve()
    return next(
        (each for each in served_by.course_files if each.with_suffix(".private").resolve() == private), None
    )


def course_of(path: Path, record: CourseRecord) -> Course:
    """Returns the course as its file now stands."""
    file = read_course_file(path)
    return Course(record, generated_folders(file), file)


def whole_course() -> Course:
    """Returns this request's course, acting for whoever is signed in. A release on its own has no file."""
    record = replace(g.served.course, actor=g.holder)
    if record.home.course_id and not opens_whole_course(g.served):
        message = _(
            "Your link is for one assignment, and this page is about the whole course. "
            "Use a link to the course. An instructor can make one with `stepmark links`."
        )
        raise Refused(403, message)
    path = course_file_of(site(), record)
    if not path:
        return Course(record, [g.served.release.folder])
    course = course_of(path, record)
    if course.file and course.file.language:
        g.course_language = course.language
    return course


def course_with_file() -> Course:
    """Returns the whole course, and refuses if the server was not started with its file."""
    file_of(course := whole_course())
    return course
