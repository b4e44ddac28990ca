"""Every command's job as a Python function. Bad input raises `InputError`."""

from ..course.exams import exam
from ..course.exporting import export
from ..course.generating import generate
from ..course.grading import grade
from ..course.printing import print_release
from ..course.release import key
from ..course.simulating import simulate
from ..course.single import catalogue, check, list_exercises, solve
from ..course.starting import demo, init
from ..course.verifying import verify
from ..exercises.errors import ExerciseFault, InputError, StepmarkError

__all__ = [
    "ExerciseFault",
    "InputError",
    "StepmarkError",
    "catalogue",
    "check",
    "demo",
    "exam",
    "export",
    "generate",
    "grade",
    "init",
    "key",
    "list_exercises",
    "print_release",
    "simulate",
    "solve",
    "verify",
]
