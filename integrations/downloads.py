"""Grading that knows every LMS's download."""

from functools import partial
from pathlib import Path
from typing import Any

from ..course.courses import is_course_file
from ..course.reports import grading_run
from ..course.reports.results import Results
from ..course.whole_term import grade_each
from .canvas import uploads as canvas
from .moodle import uploads as moodle

_grade_release = partial(grading_run.grade, readers=(moodle.read_account, canvas.read_account))


def grade(
    release: Path | str, submissions: Path | str, out: Path | str | None = None, **options: Any
) -> Results | list[Results]:
    """Adds a folder, zip or file of answers to the record, and marks them. Earlier marks stand.

    With a course file, `submissions` and `out` hold a folder for each release, and the results are a list.
    """
    if is_course_file(Path(release)):
        return grade_each(_grade_release, Path(release), Path(submissions), out, **options)
    return _grade_release(release, submissions, out, **options)
