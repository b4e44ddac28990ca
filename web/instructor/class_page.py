"""The Class page: who has handed in, who sees what, and publishing."""

from collections.abc import Callable

from flask import abort, g, redirect, request, url_for
from werkzeug.wrappers import Response

from ...course.marks.assessment import Assessment
from ...course.releases.allowances import allowance
from ...course.releases.publication import close_late_work, publication, set_published
from ...course.releases.sittings import started_sittings
from ...course.reports.class_access import class_access
from ...course.reports.class_marks import class_results
from ...course.submissions.missed_answers import missed_events, missed_steps
from ...course.submissions.student_access import access_of
from ..access import audience
from ..class_pages import reads_class
from ..site import site
from .appeals import visible_appeals
from .listing import listing, matching_ids
from .view import blueprint, staff_page, visible_students


def _has_handed_in(row: Assessment) -> bool:
    return bool(row.result.receipt or (row.result.status == "error" and row.handed_in))


@blueprint.get("/")
@audience("staff")
@reads_class
def overview() -> str:
    record, time, students = g.record, site().now(), list(visible_students().values())
    results, rows = class_results(record, students)
    assignment = record.release.assignment
    usual = allowance(assignment)
    sitting = {each.student_id for each in started_sittings(record) if not each.collected}
    tests: dict[str, Callable[[Assessment], object]] = {
        "in": _has_handed_in,
        "missing": lambda row: row.result.status == "missing",
        "idle": lambda row: (
            row.result.status == "missing"
            and not (row.result.saved or row.case.submissions or row.result.id in sitting)
        ),
        "saved": lambda row: row.result.saved and not _has_handed_in(row),
        "changed": lambda row: row.result.saved and _has_handed_in(row),
        "late": lambda row: row.result.late_by,
        "pending": lambda row: row.result.status == "pending",
        "error": lambda row: row.result.status == "error",
    }
    groups = {name: list(filter(test, rows)) for name, test in tests.items()}
    wanted = matching_ids(students)
    came_late = {each.student_id for each in missed_events(record)}
    return staff_page(
        "instructor",
        listing=listing(
            [each for each in groups.get(request.args.get("only", ""), rows) if each.result.id in wanted]
        ),
        query=request.args,
        size=len(rows),
        counts={name: len(group) for name, group in groups.items()},
        mean=results.mean,
        extensions={id for id, own in record.allowances().items() if own != usual},
        sitting=sitting,
        missed={id for id in came_late if missed_steps(access_of(record, id, time))},
        waiting=[each.student_id for each in visible_appeals() if not each.answered],
        publication=publication(record, time),
        seeing=class_access(record, (each.case for each in rows), time),
        open_until=assignment.expected_until(time, assignment.deadline),
    )


@blueprint.post("/publish")
@audience("instructor")
def publish() -> Response:
    match request.form.get("results"):
        case "out" | "back" as wanted:
            set_published(g.record, wanted == "out", site().now())
        case "close":
            close_late_work(g.record, site().now())
        case _:
            abort(400)
    return redirect(url_for("instructor.overview"), 303)
