"""Every command's job as a Python function. Bad input raises `InputError`.

A function's module is loaded on first use, so a script pays only for what it calls.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..course.amending.appeals import answer_appeal as answer_appeal
    from ..course.amending.appeals import appeals as appeals
    from ..course.amending.extensions import extend as extend
    from ..course.amending.extensions import import_extensions as import_extensions
    from ..course.amending.extensions import remove_extension as remove_extension
    from ..course.amending.history import history as history
    from ..course.amending.overrides import import_overrides as import_overrides
    from ..course.amending.overrides import override as override
    from ..course.amending.overrides import remove_override as remove_override
    from ..course.amending.work import accept as accept
    from ..course.amending.work import withdraw as withdraw
    from ..course.authoring.single import catalogue as catalogue
    from ..course.authoring.single import check as check
    from ..course.authoring.single import list_exercises as list_exercises
    from ..course.authoring.single import solve as solve
    from ..course.authoring.verifying import verify as verify
    from ..course.autograder.packing import export_gradescope as export_gradescope
    from ..course.ci.github import github_report as github_report
    from ..course.ci.junit import junit_xml as junit_xml
    from ..course.ci.outcomes import outcomes as outcomes
    from ..course.ci.proofreading import proofread as proofread
    from ..course.demo.simulating import simulate as simulate
    from ..course.demo.starting import demo as demo
    from ..course.demo.starting import init as init
    from ..course.gradebooks.delivery import deliver as deliver
    from ..course.gradebooks.exporting import gradebook as gradebook
    from ..course.grading.run import current_results as current_results
    from ..course.grading.run import grade as grade
    from ..course.grading.run import regrade as regrade
    from ..course.handouts.exams import exam as exam
    from ..course.handouts.exporting import export as export
    from ..course.handouts.generating import generate as generate
    from ..course.handouts.printing import print_release as print_release
    from ..course.handouts.revising import drop as drop
    from ..course.handouts.revising import redraw as redraw
    from ..course.handouts.revising import reweight as reweight
    from ..course.online.admitting import make_links as make_links
    from ..course.online.admitting import publish as publish
    from ..course.online.admitting import revoke_links as revoke_links
    from ..course.practice.terminal import practice as practice
    from ..course.record.moving import move_record as move_record
    from ..course.release import key as key
    from ..exercises.errors import ExerciseFault as ExerciseFault
    from ..exercises.errors import InputError as InputError
    from ..exercises.errors import StepmarkError as StepmarkError
    from ..web.serving import serve as serve
else:
    _MODULES = {
        "course.amending.appeals": ["answer_appeal", "appeals"],
        "course.amending.extensions": ["extend", "import_extensions", "remove_extension"],
        "course.amending.overrides": ["import_overrides", "override", "remove_override"],
        "course.amending.history": ["history"],
        "course.amending.work": ["accept", "withdraw"],
        "course.authoring.single": ["catalogue", "check", "list_exercises", "solve"],
        "course.authoring.verifying": ["verify"],
        "course.autograder.packing": ["export_gradescope"],
        "course.ci.github": ["github_report"],
        "course.ci.junit": ["junit_xml"],
        "course.ci.outcomes": ["outcomes"],
        "course.ci.proofreading": ["proofread"],
        "course.demo.simulating": ["simulate"],
        "course.demo.starting": ["demo", "init"],
        "course.gradebooks.delivery": ["deliver"],
        "course.gradebooks.exporting": ["gradebook"],
        "course.grading.run": ["current_results", "grade", "regrade"],
        "course.handouts.exams": ["exam"],
        "course.handouts.exporting": ["export"],
        "course.handouts.generating": ["generate"],
        "course.handouts.printing": ["print_release"],
        "course.handouts.revising": ["drop", "redraw", "reweight"],
        "course.practice.terminal": ["practice"],
        "course.record.moving": ["move_record"],
        "course.release": ["key"],
        "exercises.errors": ["ExerciseFault", "InputError", "StepmarkError"],
        "course.online.admitting": ["make_links", "publish", "revoke_links"],
        "web.serving": ["serve"],
    }
    _MODULE_OF = {name: module for module, names in _MODULES.items() for name in names}
    __all__ = sorted(_MODULE_OF)

    def __getattr__(name: str) -> object:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"..{_MODULE_OF[name]}", __name__), name)

    def __dir__() -> list[str]:
        return __all__
