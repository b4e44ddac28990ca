"""Every command's job as a Python function. Bad input raises `InputError`."""

from ..course.amending.appeals import answer_appeal, appeals
from ..course.amending.extensions import extend, import_extensions, remove_extension
from ..course.amending.overrides import import_overrides, override, remove_override
from ..course.amending.work import accept, history, withdraw
from ..course.authoring.single import catalogue, check, list_exercises, solve
from ..course.authoring.verifying import verify
from ..course.autograder.packing import export_gradescope
from ..course.ci.github import github_report
from ..course.ci.junit import junit_xml
from ..course.ci.outcomes import outcomes
from ..course.ci.proofreading import proofread
from ..course.demo.simulating import simulate
from ..course.demo.starting import demo, init
from ..course.gradebooks.delivery import deliver
from ..course.gradebooks.exporting import gradebook
from ..course.grading.run import current_results, grade, regrade
from ..course.handouts.exams import exam
from ..course.handouts.exporting import export
from ..course.handouts.generating import generate
from ..course.handouts.printing import print_release
from ..course.handouts.revising import drop, redraw, reweight
from ..course.practice.terminal import practice
from ..course.record.moving import move_record
from ..course.release import key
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
