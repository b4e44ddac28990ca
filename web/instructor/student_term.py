"""One student's whole term: their marks, their standing arrangement and their history."""

from contextlib import ExitStack, suppress

from flask import abort, redirect, request, url_for

from ...course.marks.issue import assess_student
from ...course.marks.mark_watch import MarkWatch
from ...course.more_time import arrange, remove_arrangement
from ...course.people.roster import Student
from ...course.releases.release import held
from ...course.reports.mistakes import repeated_mistakes
from ...course.reports.standings import standings
from ...support.errors import InputError
from ...support.phrases import phrase
from ...templates.text import _
from ..access import audience
from ..class_pages import reads_class
from ..pages import Reply
from .confirmation import require_confirmed
from .view import blueprint, staff_page, whole_number
from .whole_term import WholeTerm, open_term


def _named(term: WholeTerm) -> Student:
    return term.visible_students().get(request.args.get("student", "")) or abort(404)


@blueprint.get("/course/student")
@audience("staff")
@reads_class
def student_term(error: InputError | None = None) -> str:
    term = open_term()
    who, standing = _named(term), None
    with suppress(InputError):  # the course's page says what is wrong
        [standing] = standings(term.file, term.marks(who), [who])
    theirs = {each: assess_student(each.record, who) for each in term.releases if who.id in each.students}
    whole = term.course.record.events_of(who.id)
    events = [(each, None) for each in whole] + [
        (each, served.release)
        for served in theirs
        for each in served.record.events(who.id)
        if each not in whole
    ]
    return staff_page(
        "instructor-term",
        error,
        term=term,
        who=who,
        standing=standing,
        assessments=theirs,
        extended={served for served in theirs if served.record.extensions(who.id)},
        mistakes=repeated_mistakes(theirs.values()),
        arrangement=term.course.record.arrangements.first(student_id=who.id),
        events=sorted(events, key=lambda pair: pair[0].time, reverse=True),
    )


def _change(term: WholeTerm, who: Student) -> None:
    form, record = request.form, term.course.record
    is_removal = "remove" in form
    watch = MarkWatch(who, lambda: [each.record for each in term.releases if who.id in each.students])
    if is_removal and not record.arrangements.first(student_id=who.id):
        return

    def confirm() -> None:
        """Fewer days can make work late."""
        changes = [each for each in watch.changes() if each.has_moved]
        if is_removal or any(each.is_lower for each in changes):
            question = (
                _("Remove the standing arrangement?") if is_removal else _("Change the standing arrangement?")
            )
            require_confirmed(who, question, changes, url_for("instructor.student_term", student=who.id))

    if is_removal:
        with record.transaction():
            remove_arrangement(term.course, who)
            confirm()
        return
    share = f"{form.get('percent', '').strip().removesuffix('%') or 0}%"
    days, minutes = whole_number("days") or 0, whole_number("minutes") or 0
    if not (days or minutes or share != "0%"):
        raise InputError(phrase("give extra time, extra minutes, or a number of days"))
    arrange(term.course, who, days, minutes, share, form.get("why", ""), check=confirm)


@blueprint.post("/course/student")
@audience("instructor")
def arrange_time() -> Reply:
    term = open_term()
    who = _named(term)
    try:
        with ExitStack() as stack:
            for folder in term.course.folders:
                stack.enter_context(held(folder))
            _change(term, who)
    except InputError as error:
        return student_term(error), 422
    return redirect(url_for("instructor.student_term", student=who.id), 303)
