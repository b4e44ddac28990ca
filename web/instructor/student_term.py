"""One student's whole term: their marks, standing arrangement, excuses and history."""

from contextlib import ExitStack, suppress

from flask import abort, g, redirect, request, url_for

from ...course.course_file import Listed, Outside
from ...course.marks.issue import assess_student
from ...course.marks.mark_watch import MarkWatch
from ...course.more_time import arrange, remove_arrangement
from ...course.people.lookup import is_among
from ...course.people.roster import Student
from ...course.releases.redraws import would_get_fresh_sheet
from ...course.releases.release import held
from ...course.reports.mistakes import repeated_mistakes
from ...course.reports.standings import standings
from ...course.setup.course_edits import part_key, set_excused
from ...course.submissions.student_access import Access, access_of
from ...support.errors import InputError
from ...support.phrases import phrase
from ...support.times import written_time
from ...templates.text import Text, _
from ..access import audience
from ..class_pages import reads_class
from ..pages import Reply, language
from ..site import site
from .confirmation import require_confirmed
from .view import blueprint, staff_page, whole_number
from .whole_term import WholeTerm, open_term


def _named(term: WholeTerm) -> Student:
    return term.visible_students().get(request.args.get("student", "")) or abort(404)


def _titled_parts(term: WholeTerm) -> list[tuple[Listed | Outside, str]]:
    """The releases that are generated, and the marks from outside."""
    released = zip(term.file.release, term.parts)
    return [
        *((listed, served.release.assignment.title) for listed, served in released if served),
        *((each, each.title) for each in term.file.outside),
    ]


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
        excuses=[(part_key(part), title, is_among(who, part.excused)) for part, title in _titled_parts(term)],
        events=sorted(events, key=lambda pair: pair[0].time, reverse=True),
    )


def _reopening(before: Access, who: Student) -> list[Text]:
    """Says so if the student's new times open an assignment that had ended for them."""
    record, assignment = before.record, before.record.release.assignment
    after = access_of(record, who.id, before.time)
    if not (before.is_over and after.allowance.exceeds(before.allowance)):
        return []
    is_fresh = would_get_fresh_sheet(record, who, before.time)
    if after.is_over and not is_fresh:
        return []
    notes = [_("@title would open again for this student.", title=assignment.title)]
    if after.deadline and not after.minutes:
        notes.append(_("Due on @time", time=written_time(after.deadline, assignment.zone, language().code)))
    if is_fresh:
        notes.append(
            _("They have seen its results, so they would get new numbers. The better mark would count.")
        )
    return notes


def _change(term: WholeTerm, who: Student) -> None:
    form, record = request.form, term.course.record
    is_removal = "remove" in form
    records = [each.record for each in term.releases if who.id in each.students]
    watch, accesses = (
        MarkWatch(who, lambda: records),
        [access_of(each, who.id, site().now()) for each in records],
    )
    if is_removal and not record.arrangements.first(student_id=who.id):
        return

    def confirm() -> None:
        """Fewer days can make work late, and more can open work whose results are out."""
        changes = [each for each in watch.changes() if each.has_moved]
        notes = [note for each in accesses for note in _reopening(each, who)]
        if is_removal or notes or any(each.is_lower for each in changes):
            question = (
                _("Remove the standing arrangement?") if is_removal else _("Save this standing arrangement?")
            )
            back = url_for("instructor.student_term", student=who.id)
            require_confirmed(who, question, changes, back, notes)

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


@blueprint.post("/course/excuse")
@audience("instructor")
def excuse() -> Reply:
    term, key = open_term(), request.form["part"]
    who, titles = _named(term), {part_key(part): title for part, title in _titled_parts(term)}
    try:
        set_excused(term.file.path, g.holder, who, key, titles.get(key, ""), undo="remove" in request.form)
    except InputError as error:
        return student_term(error), 422
    return redirect(url_for("instructor.student_term", student=who.id), 303)
