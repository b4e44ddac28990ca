"""The class report and the gradebook's files."""

from base64 import b64encode
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from flask import abort, g, redirect, request, url_for
from markupsafe import Markup
from werkzeug.wrappers import Response

from ...course.reports.class_marks import class_results, digests, record_to_read
from ...course.reports.class_report.page import class_analysis, report_page
from ...course.reports.gradebook import Gradebook, release_gradebook
from ...integrations.gradebooks import gradebook_file
from ...support.errors import InputError
from ...support.files import safe_name
from ...support.phrases import one_line
from ...templates.text import _
from ..access import audience
from ..class_pages import reads_class
from ..refusals import Refused
from .view import blueprint, staff_page

# The columns of an LMS's table that the form can name, as the commands call them.
COLUMNS = {
    "moodle-worksheet": {
        "participant": "Identifier",
        "grade": "Grade",
        "maximum": "Maximum Grade",
        "graded": "Last modified (grade)",
    },
    "canvas": {"canvas_id": "ID"},
}


@blueprint.get("/report")
@audience("instructor")
@reads_class
def report() -> str:
    results, assessments = class_results(g.record, list(g.served.students.values()))
    analysis = class_analysis(results.release, digests(each.marking for each in assessments))
    body = report_page(results, analysis, back=url_for("instructor.overview"))
    return staff_page("instructor-report", body=Markup(body))


@blueprint.get("/feedback/<path:student_id>.html")
@audience("instructor")
def feedback(student_id: str) -> Response:
    """The report links to each student's feedback file. On the server, that is the student's page."""
    found = next((id for id in g.served.students if safe_name(id) == student_id), None) or abort(404)
    return redirect(url_for("instructor.student", student=found))


@blueprint.get("/gradebook")
@audience("instructor")
def gradebook() -> str:
    return staff_page("instructor-gradebook", download=None, columns=COLUMNS)


@blueprint.post("/gradebook")
@audience("instructor")
@reads_class
def make_gradebook() -> tuple[str, int]:
    def book(_to: str) -> Gradebook:
        students = list(g.served.students.values())
        results = class_results(record_to_read(g.record, students, trial=False), students)[0]
        return release_gradebook(results, "zero" if "zero" in request.form else "blank")

    return export("instructor-gradebook", book, g.served.release.id)


def export(
    template: str, make_book: Callable[[str], Gradebook], name: str, **context: Any
) -> tuple[str, int]:
    """The file comes within a page, so that the notes on it are read before it is imported."""
    form, upload = request.form, request.files.get("table")
    to = form["to"]
    table = upload.read() if upload and to in COLUMNS else None
    if to == "moodle-worksheet" and table is None:
        raise Refused(422, _("Go back and choose the grading worksheet that you downloaded from Moodle."))
    headers = {
        each: title for each in COLUMNS.get(to, ()) if (title := one_line(form.get(f"header-{each}", "")))
    }
    try:
        book = make_book(to)
        book = replace(book, title=one_line(form.get("column", "")) or book.title)
        download = gradebook_file(book, to, table, headers)
    except InputError as error:
        if upload and table is not None:
            error = error.within(upload.filename)
        return staff_page(template, error, download=None, columns=COLUMNS, **context), 422
    return staff_page(
        template,
        download=download,
        columns=COLUMNS,
        address=f"data:application/octet-stream;base64,{b64encode(download.data).decode()}",
        name=f"grades-{name}-{to}".removesuffix(download.suffix.replace(".", "-")) + download.suffix,
        **context,
    ), 200
