"""The staff's view. It changes the record through the same functions as the commands do."""

from base64 import b64encode
from collections.abc import Callable
from functools import cache
from typing import Any

from flask import Blueprint, abort, g, redirect, request, url_for
from werkzeug.wrappers import Response

from ..course.marks import extensions, overrides
from ..course.marks.appeals import Appeal, appeals_in, reply_to
from ..course.marks.feedback import Feedback
from ..course.marks.issue import assess_student
from ..course.people.roster import Student
from ..course.releases.publication import publication, set_published
from ..course.releases.release import held
from ..course.releases.sittings import started_sittings
from ..course.reports.class_marks import class_results, digests, record_to_read
from ..course.reports.class_report.page import class_analysis, report_page
from ..course.reports.gradebook import release_gradebook
from ..course.submissions.acceptance import accept_saved
from ..course.submissions.student_access import access_of
from ..generator.documents.working import worked
from ..integrations.gradebooks import gradebook_file
from ..support.errors import InputError
from ..support.files import safe_name
from ..templates.text import _
from .access import audience
from .pages import Refused, main_part, page
from .site import site

blueprint = Blueprint("instructor", __name__, url_prefix="/r/<release>/instructor")

Reply = Response | tuple[str, int]


@blueprint.errorhandler(InputError)
def _explain(error: InputError) -> tuple[str, int]:
    """Unlike a student, the instructor is told what is wrong with the release."""
    return page("refusal.html.jinja", message=_("That could not be done: @cause", cause=str(error))), 409


def _students() -> dict[str, Student]:
    return g.served.students_of(g.holder)


def _student() -> Student:
    """From the query, since a browser would rewrite an id such as `..` in a path."""
    return _students().get(request.args.get("student", "")) or abort(404)


def _assessed(student: Student) -> tuple[Feedback | None, str | None]:
    try:
        feedback = Feedback(assess_student(g.record, student))
        _items = feedback.items  # reads the key
        return feedback, None
    except InputError as error:
        return None, str(error)


def _cause(error: InputError) -> str:
    return ": ".join(filter(None, [error.place, error.cause]))


@blueprint.get("/")
@audience("staff")
def overview() -> str:
    record, time, students = g.record, site().now(), _students()
    results, rows = class_results(record, list(students.values()))
    assignment = record.release.assignment
    return page(
        "instructor.html.jinja",
        rows=rows,
        mean=results.mean,
        extensions=record.allowances(),
        sitting={each.student_id for each in started_sittings(record) if not each.collected},
        waiting=[each.student_id for each in _appeals() if not each.answered],
        publication=publication(record, time),
        open_until=assignment.expected_until(time, assignment.deadline),
    )


def _appeals() -> list[Appeal]:
    students = _students()
    return [each for each in appeals_in(g.record) if each.student_id in students]


@blueprint.post("/publish")
@audience("instructor")
def publish() -> Response:
    if request.form.get("results") not in ("out", "back"):
        abort(400)
    set_published(g.record, request.form["results"] == "out", site().now())
    return redirect(url_for("instructor.overview"), 303)


@blueprint.get("/student")
@audience("staff")
def student(problem: str | None = None) -> str:
    record, who = g.record, _student()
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
        access=access_of(record, who.id, site().now()),
        extension=record.extensions(who.id).get(who.id),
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
    return _amend(lambda who: accept_saved(g.record, who))


@blueprint.post("/override")
@audience("staff")
def override() -> Reply:
    form = request.form
    item, _slash, step = form["part"].rpartition("/")
    if "remove" in form:
        return _amend(lambda who: overrides.take_back_override(g.record, who, item=item, step=step))
    return _amend(
        lambda who: overrides.set_override(g.record, who, form["score"], form["reason"], item=item, step=step)
    )


@blueprint.post("/extension")
@audience("instructor")
def extend() -> Reply:
    form = request.form
    if "remove" in form:
        return _amend(lambda who: extensions.take_back_extension(g.record, who))

    def grant(who: Student) -> None:
        until, minutes = form.get("until") or None, form.get("minutes", type=int)
        if form.get("minutes") and minutes is None:
            raise InputError("extra minutes must be a whole number")
        with held(g.served.release.folder):
            granted = extensions.grant_extension(
                g.record, who, until, extra_minutes=minutes, reason=form.get("why", "")
            )
            extensions.with_fresh_sheet(g.record, who, granted, site().now())

    return _amend(grant)


@blueprint.get("/appeals")
@audience("staff")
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
        appeals=_appeals(),
        steps_of=steps_of,
        worked=worked,
        problem=problem,
        form=request.form,
    )


@blueprint.post("/appeals")
@audience("staff")
def answer() -> Reply:
    form = request.form
    score = form.get("score", "").strip() or None
    try:
        reply_to(g.record, _student(), form["appeal"], form["reply"], score, site().now())
    except InputError as error:
        return appeals(_cause(error)), 422
    return redirect(url_for("instructor.appeals"), 303)


@blueprint.get("/report")
@audience("instructor")
def report() -> str:
    results, assessments = class_results(g.record, list(g.served.students.values()))
    return report_page(
        results, class_analysis(results.release, digests(each.marking for each in assessments))
    )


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
        students = list(g.served.students.values())
        results = class_results(record_to_read(g.record, students, trial=False), students)[0]
        book = release_gradebook(results, "zero" if "zero" in form else "blank")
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
