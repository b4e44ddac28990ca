"""The instructor's view. It changes the record through the same functions as the commands do."""

from base64 import b64encode
from collections.abc import Callable
from functools import cache
from typing import Any

from flask import Blueprint, abort, g, redirect, request, url_for
from werkzeug.wrappers import Response

from ..course.marks import extensions, overrides
from ..course.marks.appeal_rows import appeals_in
from ..course.marks.appeals import reply_to
from ..course.marks.assessment import Assessment, assess_student
from ..course.people.roster import Student
from ..course.releases.sittings import started_sittings
from ..course.reports.gradebook import release_gradebook
from ..course.reports.overview import Oversight
from ..course.submissions.acceptance import accept_saved
from ..course.submissions.student_access import is_published, set_published, standing
from ..generator.documents.working import worked
from ..integrations.gradebooks import gradebook_file
from ..support.errors import InputError
from ..support.files import safe_name
from ..templates.text import _
from .access import audience
from .derived import derived
from .pages import Refused, main_part, page
from .site import site

blueprint = Blueprint("instructor", __name__, url_prefix="/r/<release>/instructor")

Reply = Response | tuple[str, int]


@blueprint.errorhandler(InputError)
def _explain(error: InputError) -> tuple[str, int]:
    """Unlike a student, the instructor is told what is wrong with the release."""
    return page("refusal.html.jinja", message=_("That could not be done: @cause", cause=str(error))), 409


def _student() -> Student:
    """From the query, since a browser would rewrite an id such as `..` in a path."""
    return g.served.students.get(request.args.get("student")) or abort(404)


def _assessed(student: Student) -> tuple[Assessment | None, str | None]:
    try:
        return assess_student(g.served.record, student), None
    except InputError as error:
        return None, str(error)


def _cause(error: InputError) -> str:
    return ": ".join(filter(None, [error.place, error.cause]))


@blueprint.get("/")
@audience("instructor")
def overview() -> str:
    record, time = g.served.record, site().now()
    rows = derived(g.served, Oversight).rows()
    scores = [row.result.score for row in rows if row.result.score is not None]
    return page(
        "instructor.html.jinja",
        rows=rows,
        mean=sum(scores) / len(scores) if scores else None,
        extensions=record.extensions(),
        sitting={each.student_id for each in started_sittings(record) if not each.collected},
        waiting=[each.student_id for each in appeals_in(record) if not each.answered],
        is_published=is_published(record),
        open_until=record.release.assignment.open_until(time, record.last_deadline()),
    )


@blueprint.post("/publish")
@audience("instructor")
def publish() -> Response:
    if request.form.get("results") not in ("out", "back"):
        abort(400)
    set_published(g.served.record, request.form["results"] == "out")
    return redirect(url_for("instructor.overview"), 303)


@blueprint.get("/student")
@audience("instructor")
def student(problem: str | None = None) -> str:
    record, who = g.served.record, _student()
    assessment, fault = _assessed(who)
    try:
        items = g.served.items(who.id)
    except InputError:
        items = [each.item for each in assessment.items] if assessment else []
    working = assessment.page if assessment and assessment.items else ""
    return page(
        "instructor-student.html.jinja",
        who=who,
        assessment=assessment,
        fault=fault,
        working=main_part(working),
        items=[item for item in items if record.release.is_marked(item.name)],
        stands=standing(record, who.id, site().now()),
        submissions=record.submissions(who.id),
        overrides=record.overrides(who.id),
        appeals=appeals_in(record, who.id),
        events=record.events(who.id),
        problem=problem,
        form=request.form,
    )


def _amend(change: Callable[[Student], object]) -> Reply:
    """A refused form comes back as it was filled in."""
    who = _student()
    try:
        change(who)
    except InputError as error:
        return student(_cause(error)), 422
    return redirect(url_for("instructor.student", student=who.id), 303)


@blueprint.post("/saved")
@audience("instructor")
def accept() -> Reply:
    return _amend(lambda who: accept_saved(g.served.record, who))


@blueprint.post("/override")
@audience("instructor")
def override() -> Reply:
    form = request.form
    item, _slash, step = form["part"].rpartition("/")
    if "remove" in form:
        return _amend(lambda who: overrides.take_back_override(g.served.record, who, item=item, step=step))
    return _amend(
        lambda who: overrides.set_override(
            g.served.record, who, form["score"], form["reason"], item=item, step=step
        )
    )


@blueprint.post("/extension")
@audience("instructor")
def extend() -> Reply:
    form = request.form
    if "remove" in form:
        return _amend(lambda who: extensions.take_back_extension(g.served.record, who))

    def grant(who: Student) -> None:
        until, minutes = form.get("until") or None, form.get("minutes", type=int)
        if form.get("minutes") and minutes is None:
            raise InputError("extra minutes must be a whole number")
        extensions.grant_extension(
            g.served.record, who, until, extra_minutes=minutes, reason=form.get("why", "")
        )

    return _amend(grant)


@blueprint.get("/appeals")
@audience("instructor")
def appeals(problem: str | None = None) -> str:
    @cache
    def steps_of(student_id: str) -> dict[tuple[str, str], Any]:
        assessment = _assessed(g.served.students[student_id])[0]
        return {
            (each.item.name, mark.name): (each.item.key, mark)
            for each in (assessment.items if assessment else ())
            for mark in each.marked.steps
        }

    return page(
        "instructor-appeals.html.jinja",
        appeals=appeals_in(g.served.record),
        steps_of=steps_of,
        worked=worked,
        problem=problem,
        form=request.form,
    )


@blueprint.post("/appeals")
@audience("instructor")
def answer() -> Reply:
    form = request.form
    score = form.get("score", "").strip() or None
    try:
        reply_to(g.served.record, _student(), form["appeal"], form["reply"], score, site().now())
    except InputError as error:
        return appeals(_cause(error)), 422
    return redirect(url_for("instructor.appeals"), 303)


@blueprint.get("/report")
@audience("instructor")
def report() -> str:
    return derived(g.served, Oversight).report()


@blueprint.get("/feedback/<path:student_id>.html")
@audience("instructor")
def feedback(student_id: str) -> Response:
    """Where the report's links lead, as they do in a folder of results."""
    found = next((id for id in g.served.students if safe_name(id) == student_id), None) or abort(404)
    return redirect(url_for("instructor.student", student=found))


@blueprint.get("/gradebook")
@audience("instructor")
def gradebook() -> str:
    return page("instructor-gradebook.html.jinja", download=None, problem=None, form={})


@blueprint.post("/gradebook")
@audience("instructor")
def make_gradebook() -> tuple[str, int]:
    """The file comes within a page, so that the notes on it are read before it is imported."""
    form, upload = request.form, request.files.get("table")
    to, table = form["to"], upload.read() if upload else None
    if to == "moodle-worksheet" and table is None:
        raise Refused(422, _("Go back and choose the grading worksheet that you downloaded from Moodle."))
    try:
        book = release_gradebook(
            derived(g.served, Oversight).results(), "zero" if "zero" in form else "blank"
        )
        download = gradebook_file(book, to, table if to in ("moodle-worksheet", "canvas") else None)
    except InputError as error:
        return page("instructor-gradebook.html.jinja", download=None, problem=_cause(error), form=form), 422
    return page(
        "instructor-gradebook.html.jinja",
        download=download,
        address=f"data:application/octet-stream;base64,{b64encode(download.data).decode()}",
        name=f"grades-{g.served.release.id}-{to}".removesuffix(download.suffix.replace(".", "-"))
        + download.suffix,
        problem=None,
        form=form,
    ), 200
