"""The whole class over the whole term: its gradebook, who is falling behind, and its lasting mistakes."""

from collections import Counter

from flask import g, request

from ...course.marks.appeals import appeals_in
from ...course.marks.assessment import Assessment, assess
from ...course.marks.issue import marked_cases
from ...course.reports.course_gradebook import course_gradebook
from ...course.reports.gradebook import Gradebook
from ...course.reports.mistakes import persistent_mistakes
from ...course.reports.standings import standings
from ...course.store.events import Role
from ...integrations.gradebooks import SPREADSHEETS
from ...support.errors import InputError
from ...support.phrases import phrase
from ...templates.text import _
from ..access import audience
from ..class_pages import reads_class
from ..refusals import Refused
from ..served import ServedRelease
from .exports import COLUMNS, export
from .listing import listing, matching_ids
from .view import blueprint, staff_page
from .whole_term import open_term

MISTAKES_SHOWN, REPEATERS_SHOWN = 15, 30


@blueprint.get("/course")
@audience("staff")
@reads_class
def course() -> str:
    term = open_term()
    try:
        marks = term.marks()
    except InputError:
        if g.holder.role is Role.INSTRUCTOR:
            raise
        # The cause may name students of other groups.
        raise Refused(409, _("The course's marks cannot be added up. Tell the instructor.")) from None
    students = term.visible_students()
    rows = standings(term.file, marks, list(students.values()))
    behind = sorted((each for each in rows if each.concerns), key=lambda each: float(each.share or 0))
    wanted = matching_ids(students.values())
    shown = listing(
        [
            each
            for each in (behind if request.args.get("only") == "behind" else rows)
            if each.student.id in wanted
        ]
    )
    on_page = {each.student.id for each in shown.rows}
    return staff_page(
        "instructor-course",
        term=term,
        titles=[part.title for part in marks.parts],
        listing=shown,
        query=request.args,
        size=len(rows),
        behind=len(behind),
        has_scheme=any(each.final for each in rows),
        provisional={
            (release_id, each.id): each.score / results.max_score
            for release_id, results in term.read.items()
            for each in results.students
            if each.id in on_page and each.score is not None
        },
        waiting=Counter(
            served.release.id
            for served in term.releases
            for each in appeals_in(served.record)
            if not each.answered and each.student_id in students
        ),
    )


def _marked_work(served: ServedRelease) -> list[Assessment]:
    cases = marked_cases(served.record, list(served.students_of(g.holder).values()))
    assessments = (assess(served.release, case) for case in cases)
    return [each for each in assessments if each.marking]


@blueprint.get("/course/mistakes")
@audience("staff")
@reads_class
def mistakes() -> str:
    term = open_term()
    marked = {served: some for served in term.releases if (some := _marked_work(served))}
    return staff_page(
        "instructor-mistakes",
        term=term,
        weeks=[(served.release.assignment.title, len(each)) for served, each in marked.items()],
        mistakes=persistent_mistakes(list(marked.values()))[:MISTAKES_SHOWN],
        students=term.visible_students(),
        repeaters_shown=REPEATERS_SHOWN,
    )


@blueprint.get("/course/gradebook")
@audience("instructor")
def course_export() -> str:
    return staff_page("instructor-course-gradebook", term=open_term(), download=None, columns=COLUMNS)


@blueprint.post("/course/gradebook")
@audience("instructor")
@reads_class
def make_course_export() -> tuple[str, int]:
    term = open_term()

    def book(to: str) -> Gradebook:
        made = course_gradebook(term.file, term.results_of, term.leavers())
        if to not in SPREADSHEETS and not any(made.scored()):
            raise InputError(
                phrase("Nobody has a final grade yet. Excel and CSV show how each student stands so far.")
            )
        return made

    return export("instructor-course-gradebook", book, "course", term=term)
