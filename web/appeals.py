"""A student's appeals."""

from flask import Blueprint, g, redirect, request, url_for
from werkzeug.wrappers import Response

from ..course.marks.appeals import LONGEST_APPEAL, NotAppealable, appeals_in, raise_appeal
from ..course.marks.feedback import Feedback
from ..course.marks.issue import assess_student
from ..course.submissions.sightings import open_results
from ..course.submissions.student_access import access_of
from ..templates.notations.plain import plain_text
from ..templates.text import Text, _
from .access import audience
from .guards import throttle
from .pages import page
from .refusals import Refused
from .site import site

blueprint = Blueprint("appeals", __name__, url_prefix="/r/<release>/appeals")


def _feedback() -> Feedback:
    """Refuses while feedback is kept back, since a reply to an appeal may give away the key."""
    if not open_results(g.record, g.student, site().now()).shows_feedback:
        raise Refused(403, _("Results are not out yet."))
    return Feedback(assess_student(g.record, g.student))


def _page(feedback: Feedback, problem: Text | None = None) -> str:
    release, on_sheet = g.served.release, g.served.items(g.student.id)
    items = [each.item for each in feedback.items]
    if feedback.outcome and not items:  # marked on paper
        items = [item for item in on_sheet if release.is_marked(item.name)]
    return page(
        "appeals.html.jinja",
        appeals=appeals_in(g.record, g.student.id),
        items=items,
        asked={
            (item.name, each.step.name): (item, each)
            for item in [*on_sheet, *items]
            for each in item.questions
        },
        order=feedback.outcome.order if feedback.outcome else [],
        sheet=feedback.assessment.sheet,
        shows_marks=access_of(g.record, g.student.id, site().now()).shows_marks,
        plain=plain_text(release.language).text,
        marks={(each.item.name, step.name): step for each in feedback.items for step in each.marked.steps},
        longest=LONGEST_APPEAL,
        problem=problem,
        form=request.form,
    )


@blueprint.get("")
@audience("student")
def index() -> str:
    return _page(_feedback())


@blueprint.post("")
@audience("student")
def send() -> Response | tuple[str, int]:
    throttle("hand-in")
    feedback = _feedback()
    if not feedback.outcome:
        raise Refused(409, _("There is no marked work to appeal."))
    item, _slash, step = request.form.get("part", "").rpartition("/")
    try:
        appeal = raise_appeal(g.record, g.student, item, step, request.form.get("text", ""), site().now())
    except NotAppealable as refused:
        return _page(feedback, refused.message), 422
    return redirect(url_for("appeals.index", _anchor=f"appeal-{appeal.id}"), 303)
