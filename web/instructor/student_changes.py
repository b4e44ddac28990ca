"""What the staff change on a student's page. A form that is sent twice changes it once."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps

from flask import abort, g, redirect, request, url_for

from ...course.marks import extensions, overrides
from ...course.marks.issue import assess_student
from ...course.marks.mark_watch import MarkChange
from ...course.people.roster import Student
from ...course.releases.redraws import redraw_sheet
from ...course.releases.release import held
from ...course.store.entries import Submission
from ...course.submissions.acceptance import accept_saved, accept_work, withdraw_work
from ...course.submissions.student_access import access_of
from ...support.errors import InputError
from ...support.phrases import phrase
from ...templates.text import _
from ..access import audience
from ..pages import Reply
from ..site import site
from .confirmation import confirmed, require_confirmed
from .student_page import overrides_stamp, student
from .view import blueprint, local_time, named_student, whole_number


def _on_student(change: Callable[[Student], None]) -> Callable[[], Reply]:
    @wraps(change)
    def view() -> Reply:
        who = named_student()
        try:
            change(who)
        except InputError as error:
            return student(error), 422
        return redirect(url_for("instructor.student", student=who.id, done=change.__name__), 303)

    return view


@blueprint.post("/saved")
@audience("instructor")
@_on_student
def accept(who: Student) -> None:
    shown = request.form.get("shown", "")
    with g.record.transaction(who.id):
        saved = assess_student(g.record, who).result.saved
        if saved and shown == f"{saved.digest} {saved.time.timestamp()}":
            with confirmed(who, _("Accept the saved work?")) as notes:
                receipt = accept_saved(g.record, who).receipt
                if assess_student(g.record, who).result.receipt not in (receipt, None):
                    notes.append(_("The saved work earns no more, so the earlier work would still count."))
            return
        sent = [each.digest for each in g.record.submissions(who.id) if each.source == "server"]
        if sent[-1:] != shown.split()[:1] or not sent:
            raise InputError(
                phrase("the saved work has changed since you opened this page; look at it again")
            )


def _submission(who: Student) -> Submission:
    named = (each for each in g.record.submissions(who.id) if each.receipt == request.form["receipt"])
    return next(named, None) or abort(404)


@blueprint.post("/submission")
@audience("instructor")
@_on_student
def choose(who: Student) -> None:
    record, form = g.record, request.form
    with held(record.release.folder), record.transaction(who.id):
        work, reason = _submission(who), form.get("because", "")
        if "withdraw" in form:
            if not work.is_withdrawn:
                with confirmed(who, _("Withdraw this submission?")):
                    withdraw_work(record, who, work.receipt, reason)
        elif form.get("time") or not any(
            each.is_accepted and each.digest == work.digest for each in record.submissions(who.id)
        ):
            with confirmed(who, _("Count this submission, whatever else the student hands in?")):
                accept_work(record, who, work.receipt, time=local_time("time"), reason=reason)


@blueprint.post("/override")
@audience("staff")
@_on_student
def override(who: Student) -> None:
    record, form = g.record, request.form
    item, slash, step = form["part"].rpartition("/")
    if not slash:  # the total is named by a slash alone
        abort(400)
    sheet = form.get("sheet", type=int)
    with record.transaction(who.id):
        present = record.overrides(who.id)
        of_part = [each for each in present if (each.item, each.step) == (item, step)]
        if "remove" not in form:
            before = assess_student(record, who).result.score if of_part else None
            new = overrides.set_override(record, who, form["score"], form["reason"], item=item, step=step)
            if of_part and new not in of_part and form.get("known") not in (None, overrides_stamp(present)):
                question = _("Someone has set this mark since you opened the page. Replace it?")
                after = assess_student(record, who).result.score
                require_confirmed(who, question, [MarkChange(record.release, before, after)])
        elif any(sheet in (None, each.sheet) for each in of_part):
            with confirmed(who, _("Remove the override?")):
                overrides.take_back_override(record, who, item=item, step=step, sheet=sheet)


@blueprint.post("/extension")
@audience("instructor")
@_on_student
def extend(who: Student) -> None:
    record, form = g.record, request.form
    if "remove" in form:
        with record.transaction(who.id):
            if record.extensions(who.id):
                with confirmed(who, _("Remove the extension?")):
                    extensions.take_back_extension(record, who)
        return
    terms = {"extra_minutes": whole_number("minutes"), "extra_attempts": whole_number("attempts")}
    if not form.get("until") and all(each is None for each in terms.values()):
        raise InputError(phrase("fill in a new deadline, extra minutes or extra attempts"))
    with held(record.release.folder):
        with confirmed(who, _("With this extension, the mark would be lower. Save it?"), only_if_lower=True):
            granted = extensions.grant_extension(
                record, who, local_time("until"), days=None, reason=form.get("why", ""), **terms
            )
        extensions.with_fresh_sheet(record, who, granted)


@blueprint.post("/redraw")
@audience("instructor")
@_on_student
def redraw(who: Student) -> None:
    with held(g.record.release.folder):
        record = replace(g.record, release=g.record.read_release()[0])
        if request.form["sheet"] == str(record.release.sheet_number(who.id)):
            question = _("Draw a new sheet? All work and overrides on the present one will stop counting.")
            access = access_of(record, who.id, site().now())
            if access.is_past_its_time:
                question = _(
                    "@question The time for this work has ended, so the student will also need an extension.",
                    question=question,
                )
            elif access.is_late:
                question = _(
                    "@question The deadline has passed. Without an extension, the new work will be late.",
                    question=question,
                )
            before = assess_student(record, who).result.score
            require_confirmed(who, question, [MarkChange(record.release, before, None)])
            redraw_sheet(record, who)
