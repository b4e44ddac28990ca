"""The instructor's page of students' links: by email, or in a table for a mail merge."""

from functools import partial

from flask import Blueprint, abort, redirect, request, url_for
from werkzeug.wrappers import Response

from ..course.courses import Course
from ..course.link_mail import last_failures, send_links
from ..course.personal_links import links_table, new_links, recipients
from ..course.store.entries import Person
from ..course.store.events import Role
from ..support.errors import InputError
from ..templates.text import _
from . import tasks
from .access import audience
from .course_files import whole_course
from .instructor.listing import listing
from .pages import Reply, page
from .refusals import explain
from .site import site

blueprint = Blueprint("links", __name__, url_prefix="/r/<release>/instructor/links")
blueprint.register_error_handler(InputError, explain)


def _origin(course: Course) -> str:
    """Returns where links lead. The Host header is not used, since the sender of a request chooses it."""
    if course.file and course.file.mail:
        return course.file.mail.url
    return site().origin or f"http://127.0.0.1:{request.environ['SERVER_PORT']}"


def _assistants(course: Course) -> list[Person]:
    return [each for each in course.record.staff() if each.role is Role.ASSISTANT]


def _page(course: Course, problem: object = None, task: tasks.Task | None = None) -> str:
    is_sending = any(
        each.endpoint == "links.email" and not each.outcome.done() for each in tasks.tasks_of_course()
    )
    students, lacking = course.people.students, {each.id for each in recipients(course)[1].values()}
    failures = last_failures(course.record, students)
    listed = [each for each in students if each.id in lacking or each.id in failures]
    is_done = task and task.outcome.done() and not task.has_failed
    return page(
        "links.html.jinja",
        has_mail=bool(course.file and course.file.mail),
        origin=_origin(course),
        everyone=len(students),
        lacking=lacking,
        failures=failures,
        listing=listing(sorted(listed, key=lambda each: each.id not in failures)),
        assistants=_assistants(course),
        is_sending=is_sending,
        emailed=task.outcome.result() if task and is_done else None,
        problem=problem,
        token=tasks.form_token(),
        form=request.form,
    )


@blueprint.get("")
@audience("instructor", of_course=True)
def index() -> str:
    course, task = whole_course(), tasks.task_named(request.args.get("sent", ""))
    if not task or task.endpoint != "links.email":
        return _page(course)
    if task.ends_soon() and task.has_failed:
        error = task.outcome.exception()
        cause = error.cause if isinstance(error, InputError) else ""
        return _page(
            course, _("The sending stopped early. Press the button again for the rest. @cause", cause=cause)
        )
    return _page(course, task=task)


def _named(course: Course) -> list[str]:
    """Returns the student or assistant whom the form names. No page gives out an instructor's link."""
    if "assistant" in request.form:
        assistants = [each.id for each in _assistants(course) if each.id == request.form["assistant"]]
        return assistants or abort(404)
    return [course.people.require(request.form["student"]).id] if "student" in request.form else []


@blueprint.post("/email")
@audience("instructor", of_course=True)
def email() -> Reply:
    course = whole_course()
    try:
        task = tasks.start(partial(send_links, course, _named(course)))
    except InputError as error:
        return _page(course, _("Nothing was changed: @cause", cause=error.cause)), 422
    return redirect(url_for("links.index", sent=task.name), 303)


@blueprint.post("/table")
@audience("instructor", of_course=True)
def table() -> Reply:
    """A browser drops the first reply to a double click, so the second must hold the same links."""
    course = whole_course()
    try:
        made = tasks.start(partial(new_links, course, _named(course), url=_origin(course))).outcome.result()
    except InputError as error:
        return _page(course, _("Nothing was changed: @cause", cause=error.cause)), 422
    if not made:
        return _page(course, _("Every student has a link.")), 409
    headers = {"Content-Disposition": "attachment; filename=links.csv"}
    return Response(links_table(made, ".csv"), mimetype="text/csv", headers=headers)
