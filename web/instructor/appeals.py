"""Answering appeals."""

from contextlib import suppress
from dataclasses import dataclass

from flask import g, redirect, request, url_for

from ...course.marks.appeals import Appeal, appeals_in, as_appealed, reply_to
from ...course.marks.assessment import Assessment
from ...course.marks.feedback import Feedback
from ...course.marks.issue import assess_student
from ...course.store.entries import Submission
from ...generator.documents.working import worked
from ...grader.key import Key
from ...grader.marking import StepMark
from ...support.errors import InputError
from ..access import audience
from ..pages import Reply
from ..site import site
from .listing import listing
from .view import blueprint, named_student, staff_page, visible_students

APPEALS_ON_A_PAGE = 15  # each is marked again for its working


@dataclass(frozen=True)
class _Steps:
    appealed: tuple[Key, StepMark] | None = None
    later: tuple[Key, StepMark] | None = None  # in other work, which counts now
    paper: Submission | None = None  # if the appealed work is one


def visible_appeals() -> list[Appeal]:
    students = visible_students()
    return [each for each in appeals_in(g.record) if each.student_id in students]


def _step_in(assessment: Assessment, appeal: Appeal) -> tuple[Key, StepMark] | None:
    items = (each for each in Feedback(assessment).items if each.item.name == appeal.item)
    return next(
        ((each.item.key, mark) for each in items for mark in each.marked.steps if mark.name == appeal.step),
        None,
    )


def _steps_of(appeal: Appeal) -> _Steps:
    with suppress(InputError):  # the student's own page says what is wrong
        present = assess_student(g.record, g.served.students[appeal.student_id])
        then = as_appealed(present, appeal)
        is_overtaken = then.result.receipt != present.result.receipt
        paper = then.submission if then.submission and then.submission.source == "paper" else None
        return _Steps(_step_in(then, appeal), _step_in(present, appeal) if is_overtaken else None, paper)
    return _Steps()


def _in_order(everyone: list[Appeal]) -> list[Appeal]:
    waiting = [each for each in everyone if not each.answered]
    return [*waiting, *(each for each in reversed(everyone) if each.answered)]


def appeal_pages() -> dict[str, int]:
    """The page of the list on which each appeal stands."""
    return {each.id: 1 + at // APPEALS_ON_A_PAGE for at, each in enumerate(_in_order(visible_appeals()))}


@blueprint.get("/appeals")
@audience("staff")
def appeals(error: InputError | None = None) -> str:
    everyone = visible_appeals()
    return staff_page(
        "instructor-appeals",
        error,
        listing=listing(_in_order(everyone), APPEALS_ON_A_PAGE),
        waiting=sum(not each.answered for each in everyone),
        steps_of=_steps_of,
        worked=worked,
    )


@blueprint.post("/appeals")
@audience("staff")
def answer() -> Reply:
    form = request.form
    score = form.get("score", "").strip() or None
    try:
        reply_to(g.record, named_student(), form["appeal"], form["reply"], score, site().now())
    except InputError as error:
        return appeals(error), 422
    return redirect(url_for("instructor.appeals", page=request.args.get("page", type=int)), 303)
