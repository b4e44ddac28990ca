"""Grading that knows every LMS's download."""

from functools import partial, update_wrapper

from ..course.reports import grading_run
from .canvas import uploads as canvas
from .moodle import uploads as moodle

grade = partial(grading_run.grade, readers=(moodle.read_account, canvas.read_account))
update_wrapper(grade, grading_run.grade)
