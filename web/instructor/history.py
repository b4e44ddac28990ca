"""The history in the page's language: what happened, and who did it."""

from datetime import datetime
from typing import Any

from flask import g

from ...course.assignments.deadlines import LateRules
from ...course.store.events import Event, Kind, Role
from ...engine.arithmetic import Fraction
from ...support.phrases import from_stored, on_page
from ...support.times import written_time, zone_named
from ...templates.text import Text, _
from ..pages import language, say
from ..show_labels import SHOWN, WHEN

_SENTENCES = {
    Kind.JOINED: _("Joined the course"),
    Kind.DETAILS_CHANGED: _("The name or email was changed"),
    Kind.LEFT: _("Left the course"),
    Kind.CAME_BACK: _("Was enrolled again"),
    Kind.STAFF_SET: _("Added to the staff"),
    Kind.STAFF_REMOVED: _("Removed from the staff"),
    Kind.LINK_MADE: _("A link was made"),
    Kind.LINK_REVOKED: _("A link was revoked"),
    Kind.LINK_EMAILED: _("A link was emailed"),
    Kind.LINK_NOT_SENT: _("An email with a link was not sent"),
    Kind.LINK_REQUESTED: _("Another link was asked for"),
    Kind.LMS_REGISTERED: _("The course was registered with an LMS"),
    Kind.LMS_BOUND: _("The course was bound to one in the LMS"),
    Kind.LMS_UNBOUND: _("The course is no longer bound to one in the LMS"),
    Kind.LMS_REMOVED: _("The registration with the LMS was ended"),
    Kind.LMS_KEY_ROTATED: _("The key for the LMS was replaced"),
    Kind.ACCOUNT_JOINED: _("Joined to an account in the LMS"),
    Kind.ACCOUNT_SEPARATED: _("Separated from an account in the LMS"),
    Kind.ARRANGEMENT_SET: _("Standing arrangement"),
    Kind.ARRANGEMENT_REMOVED: _("The standing arrangement was removed"),
    Kind.ROSTER_UPLOADED: _("A roster was uploaded"),
    Kind.COURSE_CHANGED: _("A setting was changed"),
    Kind.DRAFT_REMOVED: _("An assignment that was never released was taken out of the course"),
    Kind.ASSIGNMENT_SET: _("An assignment was set"),
    Kind.RELEASE_REMOVED: _("An assignment with no work was taken out of the course"),
    Kind.EXCUSED: _("Was excused"),
    Kind.EXCUSE_REMOVED: _("Is no longer excused"),
    Kind.RELEASE_JOINED: _("The assignment joined the course"),
    Kind.RELEASE_REPLACED: _("All the sheets were replaced"),
    Kind.SETTING_CHANGED: _("A setting was changed"),
    Kind.REWEIGHTED: _("An item was reweighted"),
    Kind.DROPPED: _("An item was dropped"),
    Kind.DROPPED_WITH_CREDIT: _("An item was dropped, with credit"),
    Kind.REDRAWN: _("New sheet"),
    Kind.FRESH_SHEET: _("A fresh sheet came with the extension"),
    Kind.QUIZ_STARTED: _("Started the quiz"),
    Kind.HANDED_IN: _("Handed in"),
    Kind.TIME_RAN_OUT: _("Time ran out, and the saved work was handed in"),
    Kind.ANSWERS_MISSED: _("Answers came after the quiz had ended, and were not handed in"),
    Kind.FILE_RECORDED: _("A file was recorded"),
    Kind.REFILED: _("A file passed to the student whom it names"),
    Kind.ACCEPTED: _("Work was accepted"),
    Kind.WITHDRAWN: _("Work was withdrawn"),
    Kind.EXTENDED: _("Extension"),
    Kind.EXTENSION_REMOVED: _("The extension was removed"),
    Kind.OVERRIDDEN: _("Override"),
    Kind.OVERRIDE_REMOVED: _("An override was removed"),
    Kind.APPEALED: _("Appeal"),
    Kind.APPEAL_ANSWERED: _("An appeal was answered"),
    Kind.WRITTEN_MARKED: _("A written answer was marked"),
    Kind.LINE_ADDED: _("A line was added to a rubric"),
    Kind.LINE_CHANGED: _("A line of a rubric was changed"),
    Kind.LINE_REMOVED: _("A line was removed from a rubric"),
    Kind.COMMENT_CHANGED: _("A comment was reworded"),
    Kind.COMMENT_REMOVED: _("A comment was removed"),
    Kind.KEY_CHOSEN: _("A key was chosen"),
    Kind.MARK_MOVED: _("The mark moved"),
    Kind.PUBLISHED: _("The results were published"),
    Kind.LATE_WORK_ENDED: _("Late work was ended"),
    Kind.RESULTS_TAKEN_BACK: _("The results were taken back"),
    Kind.SAW_RESULTS: _("Saw the results"),
    Kind.RESTORED: _("The record was restored from a backup"),
    Kind.SCANNED: _("A file was scanned"),
    Kind.PAGE_PLACED: _("A page was placed"),
    Kind.PAGE_SET_ASIDE: _("A page was set aside"),
    Kind.PAPER_STARTED: _("A paper was started by hand"),
    Kind.PAPER_MATCHED: _("A paper was matched"),
    Kind.MATCH_UNDONE: _("A paper's match was undone"),
    Kind.PAPER_SET_ASIDE: _("A paper was set aside"),
    Kind.BOX_CONFIRMED: _("A box was read by a person"),
}
_CHOICES = {
    "old": _("The key that was issued"),
    "new": _("The new key"),
    "better": _("The better of the two"),
    "full": _("Full credit for everyone"),
    "average": _("Credit by each student's other items"),
}
_SETTINGS = {
    "title": _("Title"),
    "language": _("Language"),
    "opens": _("Opens"),
    "due": _("Deadline"),
    "timezone": _("Time zone"),
    "minutes": _("Minutes allowed"),
    "attempts": _("Attempts"),
    "carried": _("Share of the marks for a carried step"),
    "late": _("Late work"),
    "show": _("What students see"),
}
_PRIVATE = (Kind.EXTENDED, Kind.ARRANGEMENT_SET)  # whose reasons are often medical


def _late_rules(late: LateRules) -> list[Text]:
    terms = late.penalty_terms(language()) or [_("No penalty")]
    if late.grace_minutes and not late.penalty_terms(language()):
        terms.append(_("Work up to @n min after the deadline counts as on time.", n=late.grace_minutes))
    if (hours := late.closes_after_hours) is not None:
        terms.append(_("It closes @n h after the deadline.", n=language().score(hours)))
    return terms


def _setting(name: str, value: Any) -> list[Text | str | None]:
    """A changed setting, in the words of the form that sets it."""
    label = _SETTINGS.get(name, name)
    if name == "late":
        return [label, *_late_rules(LateRules.model_construct(**value))]
    if name == "show":
        return [label, *(f"{say(SHOWN[part])}: {say(WHEN[when])}" for part, when in value.items())]
    if name == "carried":
        return [label, f"{language().score(100 * value)}%"]
    return [label, "–" if value is None else str(value)]


def _particulars(event: Event) -> list[Text | str | None]:
    if event.kind in (Kind.SETTING_CHANGED, Kind.COURSE_CHANGED):
        return _setting(event.details["name"], event.details["value"])
    details, score = event.details, language().score
    get = details.get
    told: list[Text | str | None] = [
        get(name)
        for name in ("person", "title", "name", "email", "item", "step", "receipt", "scan", "box", "text")
    ]
    if event.kind in (Kind.OVERRIDDEN, Kind.OVERRIDE_REMOVED) and not get("item"):
        told.append(_("The total"))
    if "out_of" in details:
        told.append(f"{score(details['score'])} / {score(details['out_of'])}")
    for texts in (("was", "line"), ("was_worth", "worth")):
        values = dict.fromkeys(details[each] for each in texts if each in details)
        told.append(" → ".join(each if isinstance(each, str) else score(each) for each in values))
    told += get("lines", ())
    if event.kind is Kind.MARK_MOVED:
        told.append(
            " → ".join(score(Fraction(get(each, ""))) if get(each) else "–" for each in ("before", "after"))
        )
    if until := get("until"):
        time = datetime.fromisoformat(until)
        zone = zone_named(details["zone"]) if get("zone") else time.tzinfo
        told.append(_("Due on @time", time=written_time(time, zone, language().code)))
    return [
        *told,
        *map(" ".join, details.get("steps", ())),
        get("points") and _("Points: @n", n=score(details["points"])),
        get("days") and _("Extra days: @n", n=details["days"]),
        get("minutes") and _("Extra minutes: @n", n=details["minutes"]),
        get("share") and _("Extra time: @share%", share=score(100 * details["share"])),
        get("attempts") and _("Extra attempts: @n", n=details["attempts"]),
        _CHOICES.get(get("choice") or get("credit") or ""),
        get("reply"),
        None if event.kind in _PRIVATE and g.holder.role is not Role.INSTRUCTOR else get("reason"),
        on_page(from_stored(get("phrase", get("why", ""))), language()),
    ]


def _note(text: str) -> str:
    """Version 0.1.0 stored an event as one sentence, with the reason for an extension after a colon."""
    is_private = text.startswith("extension ") and g.holder.role is not Role.INSTRUCTOR
    return text.partition(": ")[0] if is_private else text


def what_happened(event: Event) -> str:
    if event.kind not in _SENTENCES:
        return _note(event.text)
    told = " · ".join(say(each) if isinstance(each, Text) else each for each in _particulars(event) if each)
    return f"{say(_SENTENCES[event.kind])}: {told}" if told else say(_SENTENCES[event.kind])


def who_did(event: Event) -> str:
    if member := g.served.staff.get(event.actor):
        return member.name or member.id
    roles = {
        Role.STUDENT: _("the student"),
        Role.INSTRUCTOR: _("the instructor"),
        Role.COMMAND: _("a command"),
        Role.VISITOR: _("a visitor"),
        Role.LMS: _("the LMS"),
        Role.CLOCK: _("the quiz's clock"),
    }
    role = say(roles[event.role]) if event.role in roles else ""
    return ", ".join(filter(None, [role, event.actor_id if event.role is not Role.STUDENT else ""]))
