"""Uploading a roster. Until it is applied, the file is kept only in the page that shows what it would do."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable
from functools import partial

from flask import abort, g, request

from ...course.setup.changes import file_of, require_unchanged
from ...course.setup.new_roster import apply_roster, changed_cells, compare_roster
from ...course.setup.roster_encoding import (
    ALPHABETS,
    as_unicode,
    has_readable_headers,
    readings,
    sample_lines,
)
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


def _kept_upload() -> bytes:
    try:
        return urlsafe_b64decode(request.form["upload"])
    except ValueError:
        abort(400)


def _encoding(texts: dict[str, str]) -> str | None:
    """The one that was chosen, or else that of the course's language if it gives sound headers."""
    if (chosen := request.form.get("encoding")) in texts:
        return chosen
    usual = course_with_file().language.code_page
    return usual if usual in texts and has_readable_headers(texts[usual]) else None


def _comparison(data: bytes, problem: str | None = None) -> tuple[str, int]:
    texts, compared, status = readings(data), None, 200
    encoding = _encoding(texts)
    try:
        if encoding or not texts:
            compared = compare_roster(course_with_file(), as_unicode(texts[encoding]) if encoding else data)
    except InputError as error:
        problem, status = InputError(error.cause, _upload_name(), error.place).told, 422
        if not texts:
            return roster(problem), status
    return setup_page(
        "comparison",
        compared=compared,
        changed_cells=changed_cells,
        upload=urlsafe_b64encode(data).decode(),
        encoding=encoding,
        encodings=[(each, ALPHABETS[each], sample_lines(text)) for each, text in texts.items()],
        problem=problem,
    ), status


@blueprint.post("/roster")
@audience("instructor", of_course=True)
def compare() -> Reply:
    course_with_file()
    data = _kept_upload() if "upload" in request.form else request.files["roster"].read()
    if len(data) > MOST_ROSTER_BYTES:
        return roster(phrase("The file is larger than @n kB.", n=MOST_ROSTER_BYTES // 1000)), 413
    return _comparison(data)


@blueprint.post("/roster/apply")
@audience("instructor", of_course=True)
def apply() -> Reply:
    course, form = course_with_file(), request.form
    upload = _kept_upload()
    texts = readings(upload)
    data = as_unicode(texts.get(form["encoding"]) or abort(400)) if texts else upload

    def prepare() -> Callable[[], list[Text]]:
        if form.get("shown") != form.get("encoding"):
            raise InputError(phrase("You chose another alphabet. Check the names, then apply the roster."))
        compared = compare_roster(course, data)
        require_unchanged(form["stamp"], compared.stamp)
        if compared.absent and form.get("absent") not in ("unenrol", "keep"):
            raise InputError(phrase("Choose what happens to the students who are not in this roster."))
        choices = {"unenrol_absent": form.get("absent") == "unenrol", "enrol_returning": "returning" in form}
        return partial(apply_roster, file_of(course).path, g.holder, data, compared.stamp, **choices)

    return carry_out(prepare, lambda problem: _comparison(upload, problem)[0])
