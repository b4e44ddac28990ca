"""Every command's job as a Python function. Bad input raises `InputError`."""

from ..course.amending.extensions import extend, import_extensions, remove_extension
from ..course.amending.overrides import import_overrides, override, remove_override
from ..course.amending.work import accept, history, withdraw
from ..course.appeals import answer_appeal, appeals
from ..course.ci.github import github_report
from ..course.ci.junit import junit_xml
from ..course.ci.outcomes import outcomes
from ..course.ci.proofreading import proofread
from ..course.exams import exam
from ..course.exporting import export
from ..course.generating import generate
from ..course.gradebooks.delivery import deliver
from ..course.gradebooks.exporting import gradebook
from ..course.gradescope import export_gradescope
from ..course.grading import current_results, grade, regrade
from ..course.practice.terminal import practice
from ..course.printing import print_release
from ..course.record.moving import move_record
from ..course.release import key
from ..course.revising import drop, redraw, reweight
from ..course.simulating import simulate
from ..course.single import catalogue, check, list_exercises, solve
from ..course.starting import demo, init
from ..course.verifying import verify
from ..exercises.errors import ExerciseFault, InputError, StepmarkError
from ..web.admitting import make_links, publish, revoke_links
from ..web.serving import serve

__all__ = [
    "ExerciseFault",
    "InputError",
    "StepmarkError",
    "accept",
    "answer_appeal",
    "appeals",
    "catalogue",
    "check",
    "current_results",
    "deliver",
    "demo",
    "drop",
    "exam",
    "export",
    "export_gradescope",
    "extend",
    "generate",
    "github_report",
    "grade",
    "gradebook",
    "history",
    "import_extensions",
    "import_overrides",
    "init",
    "junit_xml",
    "key",
    "list_exercises",
    "make_links",
    "move_record",
    "outcomes",
    "override",
    "practice",
    "print_release",
    "proofread",
    "publish",
    "redraw",
    "regrade",
    "remove_extension",
    "remove_override",
    "revoke_links",
    "reweight",
    "serve",
    "simulate",
    "solve",
    "verify",
    "withdraw",
]
