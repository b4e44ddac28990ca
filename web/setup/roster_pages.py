"""Uploading a roster. Until it is applied, the file is kept only in the page that shows what it would do."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable
from functools import partial

from flask import abort, g, request

from ...course.setup.changes import file_of, require_unchanged
from ...course.setup.new_roster import apply_roster, compare_roster
from ...support.errors import InputError
from ...support.phrases import phrase
from ...templates.text import Text
from ..access import audience
from ..course_files import course_with_file
from ..pages import Reply
from .view import blueprint, carry_out, setup_page

MOST_ROSTER_BYTES = 350_000  # in base64 it must fit in one request


@blueprint.get("/roster")
@audience("instructor", of_course=True)
def roster(problem: str | None = None) -> str:
    return setup_page("roster", students=len(course_with_file().people.students), problem=problem)


def _upload_name() -> str | None:
    return request.files["roster"].filename if "roster" in request.files else None


def _comparison(data: bytes, problem: str | None = None) -> tuple[str, int]:
    try:
        compared = compare_roster(course_with_file(), data)
    except InputError as error:
        return roster(InputError(error.cause, _upload_name(), error.place).told), 422
    upload = urlsafe_b64encode(data).decode()
    return setup_page("comparison", compared=compared, upload=upload, problem=problem), 200


@blueprint.post("/roster")
@audience("instructor", of_course=True)
def compare() -> Reply:
    course_with_file()
    data = request.files["roster"].read()
    if len(data) > MOST_ROSTER_BYTES:
        return roster(phrase("The file is larger than @n kB.", n=MOST_ROSTER_BYTES // 1000)), 413
    return _comparison(data)


@blueprint.post("/roster/apply")
@audience("instructor", of_course=True)
def apply() -> Reply:
    course, form = course_with_file(), request.form
    try:
        data = urlsafe_b64decode(form["upload"])
    except ValueError:
        abort(400)

    def prepare() -> Callable[[], list[Text]]:
        compared = compare_roster(course, data)
        require_unchanged(form["stamp"], compared.stamp)
        if compared.absent and form.get("absent") not in ("unenrol", "keep"):
            raise InputError(phrase("Choose what happens to the students who are not in this roster."))
        choices = {"unenrol_absent": form.get("absent") == "unenrol", "enrol_returning": "returning" in form}
        return partial(apply_roster, file_of(course).path, g.holder, data, compared.stamp, **choices)

    return carry_out(prepare, lambda problem: _comparison(data, problem)[0])
