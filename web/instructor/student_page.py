"""One student's page in one release."""

from datetime import timedelta

from flask import g, request
from markupsafe import Markup

from ...course.marks.appeals import appeals_in
from ...course.marks.extensions import MOST_EXTRA_MINUTES
from ...course.marks.feedback import Feedback
from ...course.marks.issue import assess_student
from ...course.marks.overrides import without_effect
from ...course.setup.changes import stamp_of
from ...course.store.entries import Extension, Override
from ...course.submissions.missed_answers import missed_steps
from ...course.submissions.student_access import Access, access_of
from ...support.errors import InputError
from ..access import audience
from ..site import site
from .appeals import appeal_pages
from .view import blueprint, named_student, staff_page


def overrides_stamp(overrides: list[Override]) -> str:
    return stamp_of(sorted(map(str, overrides)))


def _minutes_to_reopen(access: Access, extension: Extension | None) -> int | None:
    """The fewest extra minutes that would open a quiz again now. They count from its start."""
    if not (access.ends and access.ends < access.time and access.is_over) or access.has_seen:
        return None
    given = extension.extra_minutes if extension else 0
    needed = given + (access.time - access.ends) // timedelta(minutes=1) + 1
    return needed if needed <= MOST_EXTRA_MINUTES else None


@blueprint.get("/student")
@audience("staff")
def student(error: InputError | None = None) -> str:
    record, who = g.record, named_student()
    assessment, items, working, fault = None, [], "", None
    try:
        assessment = assess_student(record, who)
        feedback = Feedback(assessment)
        items = [each.item for each in feedback.items]
        working = feedback.embedded
        items = items or g.served.items(who.id)
    except InputError as unreadable:
        fault = unreadable.told
    access, extension = access_of(record, who.id, site().now()), record.extensions(who.id).get(who.id)
    appeals = appeals_in(record, who.id)
    return staff_page(
        "instructor-student",
        error,
        who=who,
        result=assessment and assessment.result,
        files={each.receipt: each for each in assessment.files} if assessment else {},
        fault=fault,
        working=Markup(working),
        items=[item for item in items if record.release.is_marked(item.name)],
        access=access,
        extension=extension,
        missed=missed_steps(access),
        minutes_to_reopen=_minutes_to_reopen(access, extension),
        submissions=record.submissions(who.id),
        overrides=(overrides := record.overrides(who.id)),
        known=overrides_stamp(overrides),
        done=request.args.get("done"),
        without_effect=without_effect(assessment) if assessment else [],
        appeals=appeals,
        appeal_pages=appeal_pages() if appeals else {},
        events=record.events(who.id),
    )
