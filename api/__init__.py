"""Every command's job as a Python function. Bad input raises `InputError`."""

from ..course.exporting import export
from ..course.generating import generate
from ..course.grading import grade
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
    "export",
    "generate",
    "grade",
    "init",
    "key",
    "list_exercises",
    "simulate",
    "solve",
    "verify",
]
