"""The instructor's page about the LMS."""

from collections.abc import Callable
from typing import Any

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from ...course.leavers import set_enrolment
from ...course.setup.changes import changing
from ...integrations.lti import accounts, registration
from ...integrations.lti.deliveries import stop_waiting
from ...integrations.lti.record import LmsRecord
from ...integrations.lti.status import status_of
from ...support.errors import InputError
from ...support.phrases import phrase
from ..access import audience
from ..course_files import course_with_file
from ..pages import page
from ..refusals import explain
from ..site import site
from .courier import courier
from .view import served_assignments, server_origin

blueprint = Blueprint("lms", __name__, url_prefix="/r/<release>/instructor/lms")
blueprint.register_error_handler(InputError, explain)


def _record() -> LmsRecord:
    return LmsRecord(course_with_file().record)


@blueprint.get("")
@audience("instructor")
def index(problem: str | None = None, **context: Any) -> str:
    record = _record()
    status = record.platform() and status_of(record, served_assignments(site(), record), site().now())
    shown = {"invitation": None, "days": registration.LONGEST_INVITATION} | context
    return page("lti/staff.html.jinja", status=status, problem=problem, **shown)


def _changed(change: Callable[[LmsRecord], object]) -> ResponseReturnValue:
    record = _record()
    try:
        change(record)
    except InputError as error:
        return index(error.cause), 422
    courier().ask_for_sync(record)
    return redirect(url_for("lms.index"), 303)


@blueprint.post("/invite")
@audience("instructor")
def invite() -> ResponseReturnValue:
    try:
        return index(invitation=registration.invite(_record(), request.form.get("lms", ""), server_origin()))
    except InputError as error:
        return index(error.cause), 422


@blueprint.post("/bind")
@audience("instructor")
def bind() -> ResponseReturnValue:
    if "undo" in request.form:
        return _changed(registration.unbind)
    return _changed(lambda record: registration.bind(record, request.form["context"]))


@blueprint.post("/sync")
@audience("instructor")
def sync() -> ResponseReturnValue:
    return _changed(stop_waiting)


@blueprint.post("/join")
@audience("instructor")
def join() -> ResponseReturnValue:
    student = None if "new" in request.form else request.form.get("student", "")
    return _changed(lambda record: accounts.join_account(record, request.form["account"], student))


@blueprint.post("/separate")
@audience("instructor")
def separate() -> ResponseReturnValue:
    return _changed(lambda record: accounts.set_aside(record, request.form["account"]))


@blueprint.post("/enrolment")
@audience("instructor")
def enrolment() -> ResponseReturnValue:
    def change(record: LmsRecord) -> None:
        named, undo = (
            accounts.everyone(record.course).require_each(request.form.getlist("who")),
            "undo" in request.form,
        )
        with changing(record.course.home.course_path, record.course.actor, hold=True) as course:
            if not undo and {each.id for each in course.people.students} <= {each.id for each in named}:
                raise InputError(phrase("The course would have no student left."))
            set_enrolment(course, named, undo=undo)

    return _changed(change)
