"""What every page of the staff's needs: its address, its students and its layout."""

from typing import Any

from flask import Blueprint, abort, g, request

from ...course.people.roster import Student
from ...support.errors import InputError
from ...support.phrases import phrase
from ..pages import page
from ..refusals import explain
from .history import what_happened, who_did

blueprint = Blueprint("instructor", __name__, url_prefix="/r/<release>/instructor")
blueprint.register_error_handler(InputError, explain)


def staff_page(name: str, error: InputError | None = None, /, **context: Any) -> str:
    """With an error, the form comes back as it was filled in."""
    shared = {"problem": error and error.told, "form": request.form}
    shared |= {"what_happened": what_happened, "who_did": who_did}
    return page(f"{name}.html.jinja", **shared | context)


def visible_students() -> dict[str, Student]:
    return g.served.students_of(g.holder)


def named_student() -> Student:
    """Takes the id from the query, since a browser would rewrite an id such as `..` in a path."""
    return visible_students().get(request.args.get("student", "")) or abort(404)


def whole_number(field: str) -> int | None:
    number = request.form.get(field, type=int)
    if number is None and request.form.get(field):
        raise InputError(phrase("'@text' is not a whole number", text=request.form[field][:40]))
    return number


def local_time(field: str) -> str | None:
    """The form asks for UTC where the assignment has no zone."""
    text = request.form.get(field)
    return text + ("" if g.served.release.assignment.zone else "+00:00") if text else None
