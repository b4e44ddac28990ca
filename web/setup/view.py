"""The list of a course's assignments, and how a change is started and reported."""

from collections.abc import Callable
from functools import partial
from typing import Any

from flask import Blueprint, g, redirect, request, url_for
from werkzeug.wrappers import Response

from ...course.courses import Course
from ...course.setup.course_edits import drafts
from ...course.store.database import RecordUnavailable
from ...support.errors import StepmarkError
from ...support.new_process import in_new_process
from ...templates.text import Text
from .. import tasks
from ..access import audience
from ..course_files import course_with_file
from ..pages import Reply, language, page
from ..refusals import explain
from ..site import site

REFRESH_SECONDS = 2

blueprint = Blueprint("setup", __name__, url_prefix="/r/<release>/instructor/setup")
blueprint.register_error_handler(StepmarkError, explain)


def usual_language(course: Course) -> str:
    """A course that has neither a release nor a stated language starts in the browser's."""
    return (course.language if course.folders else language()).code


def setup_page(template: str, /, **context: Any) -> str:
    shared = {"problem": None, "token": tasks.form_token()}
    return page(f"setup/{template}.html.jinja", **shared | context)


def carry_out(prepare: Callable[[], Callable[[], list[Text]]], refused: Callable[[str], str]) -> Reply:
    """`prepare` checks the form and returns the change. `refused` gives the form back, with the cause."""
    try:
        task = tasks.started_by_form() or tasks.start(partial(in_new_process, prepare()))
    except RecordUnavailable:
        raise
    except StepmarkError as error:
        if not (task := tasks.started_by_form()):  # else the first of two clicks has just made the change
            return refused(error.cause), 422
    # By the course's id, since the change may remove the release that is in this address.
    return redirect(url_for("setup.outcome", release=g.served.course.id, change=task.name), 303)


@blueprint.get("")
@audience("instructor", of_course=True)
def index(notes: list[Text] | None = None, failure: str | None = None) -> str:
    course = course_with_file()
    running = (each for each in tasks.tasks_of_course() if _is_change(each) and not each.outcome.done())
    served = site().of_course(course.record.id)
    return setup_page(
        "index",
        course=course,
        releases=[each.release for each in served],
        unworked={each.id for each in served if not each.release.is_exam and each.record.is_unworked()},
        drafts=drafts(course),
        running=next(running, None),
        notes=notes,
        failure=failure,
    )


def _is_change(task: tasks.Task) -> bool:
    return task.endpoint.startswith(f"{blueprint.name}.")


@blueprint.get("/outcome")
@audience("instructor", of_course=True)
def outcome() -> Response | str:
    course_with_file()
    task = tasks.task_named(request.args.get("change", ""))
    if not (task and _is_change(task)):
        return redirect(url_for("setup.index"), 303)
    if not task.ends_soon():
        return Response(setup_page("waiting"), 202, {"Refresh": str(REFRESH_SECONDS)}, "text/html")
    try:
        return index(notes=task.outcome.result())
    except StepmarkError as error:
        return index(failure=error.told)
