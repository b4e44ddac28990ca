"""What happened, when and by whom. Events are data, and their sentences are only for display."""

import secrets
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum, auto
from typing import Any

from ...support.times import written_time, zone_named


class Role(StrEnum):
    STUDENT = auto()
    ASSISTANT = auto()
    INSTRUCTOR = auto()
    COMMAND = auto()  # whoever runs a command, by their account on that computer
    CLOCK = auto()  # at the end of a timed quiz
    VISITOR = auto()  # to the server, without a link
    LMS = auto()  # by its list of members, or a launch
    UNKNOWN = auto()  # in a record of 0.1.0


@dataclass(frozen=True, slots=True)
class Actor:
    role: Role
    id: str = ""

    def __str__(self) -> str:
        return f"{self.role} {self.id}".strip()


CLOCK = Actor(Role.CLOCK)


class Kind(StrEnum):
    JOINED = auto()
    DETAILS_CHANGED = auto()
    LEFT = auto()
    CAME_BACK = auto()
    STAFF_SET = auto()
    STAFF_REMOVED = auto()
    LINK_MADE = auto()
    LINK_REVOKED = auto()
    LINK_EMAILED = auto()
    LINK_NOT_SENT = auto()
    LINK_REQUESTED = auto()
    LMS_REGISTERED = auto()
    LMS_BOUND = auto()
    LMS_UNBOUND = auto()
    LMS_REMOVED = auto()
    LMS_KEY_ROTATED = auto()
    ACCOUNT_JOINED = auto()
    ACCOUNT_SEPARATED = auto()
    ARRANGEMENT_SET = auto()
    ARRANGEMENT_REMOVED = auto()
    ROSTER_UPLOADED = auto()
    COURSE_CHANGED = auto()
    DRAFT_REMOVED = auto()
    ASSIGNMENT_SET = auto()
    RELEASE_REMOVED = auto()
    EXCUSED = auto()
    EXCUSE_REMOVED = auto()
    RELEASE_JOINED = auto()
    RELEASE_REPLACED = auto()
    SETTING_CHANGED = auto()
    REWEIGHTED = auto()
    DROPPED = auto()
    DROPPED_WITH_CREDIT = auto()
    REDRAWN = auto()
    FRESH_SHEET = auto()
    QUIZ_STARTED = auto()
    HANDED_IN = auto()
    TIME_RAN_OUT = auto()
    ANSWERS_MISSED = auto()
    FILE_RECORDED = auto()
    REFILED = auto()
    ACCEPTED = auto()
    WITHDRAWN = auto()
    EXTENDED = auto()
    EXTENSION_REMOVED = auto()
    OVERRIDDEN = auto()
    OVERRIDE_REMOVED = auto()
    APPEALED = auto()
    APPEAL_ANSWERED = auto()
    WRITTEN_MARKED = auto()
    LINE_ADDED = auto()  # to a rubric
    LINE_CHANGED = auto()
    LINE_REMOVED = auto()
    COMMENT_CHANGED = auto()
    COMMENT_REMOVED = auto()
    KEY_CHOSEN = auto()
    MARK_MOVED = auto()
    PUBLISHED = auto()
    LATE_WORK_ENDED = auto()
    RESULTS_TAKEN_BACK = auto()
    SAW_RESULTS = auto()
    RESTORED = auto()
    SCANNED = auto()
    PAGE_PLACED = auto()
    PAGE_SET_ASIDE = auto()
    PAPER_STARTED = auto()
    PAPER_MATCHED = auto()
    MATCH_UNDONE = auto()
    PAPER_SET_ASIDE = auto()
    BOX_CONFIRMED = auto()
    NOTE = auto()  # a sentence from a record of 0.1.0


_SENTENCES = {
    Kind.JOINED: "joined the course",
    Kind.DETAILS_CHANGED: "is now listed as {name} {email}",
    Kind.LEFT: "was unenrolled",
    Kind.CAME_BACK: "was enrolled again",
    Kind.STAFF_SET: "{person} is now an {role}",
    Kind.STAFF_REMOVED: "{person} is no longer on the staff",
    Kind.LINK_MADE: "a link was made {person}",
    Kind.LINK_REVOKED: "a link was revoked {person}",
    Kind.LINK_EMAILED: "a link was emailed {person}",
    Kind.LINK_NOT_SENT: "an email with a link was not sent {person} {detail}",
    Kind.LINK_REQUESTED: "another link was asked for",
    Kind.LMS_REGISTERED: "the course was registered with the LMS {name}",
    Kind.LMS_BOUND: "the course was bound to {title} in the LMS",
    Kind.LMS_UNBOUND: "the course is no longer bound to {title} in the LMS",
    Kind.LMS_REMOVED: "the registration with the LMS {name} was ended",
    Kind.LMS_KEY_ROTATED: "the key for the LMS was replaced",
    Kind.ACCOUNT_JOINED: "was joined to the LMS's account of {name}",
    Kind.ACCOUNT_SEPARATED: "was separated from the LMS's account of {name}",
    Kind.ARRANGEMENT_SET: "standing arrangement of {terms}: {reason}",
    Kind.ARRANGEMENT_REMOVED: "the standing arrangement was removed",
    Kind.ROSTER_UPLOADED: "a roster was uploaded as {file}",
    Kind.COURSE_CHANGED: "the course's '{name}' is now {value}",
    Kind.DRAFT_REMOVED: "{name}, which was never released, was taken out of the course",
    Kind.ASSIGNMENT_SET: "{title} was set in {file}, and released",
    Kind.RELEASE_REMOVED: "{title}, which had no work, was taken out of the course",
    Kind.EXCUSED: "was excused from {title}",
    Kind.EXCUSE_REMOVED: "is no longer excused from {title}",
    Kind.RELEASE_JOINED: "the release joined the course of {file}",
    Kind.RELEASE_REPLACED: "the release replaced {old}",
    Kind.SETTING_CHANGED: "the assignment's '{name}' is now {value}",
    Kind.REWEIGHTED: "{item} is now worth {points:g}",
    Kind.DROPPED: "{item} was dropped",
    Kind.DROPPED_WITH_CREDIT: "{item} was dropped, with {credit} credit",
    Kind.REDRAWN: "sheet {sheet} was drawn",
    Kind.FRESH_SHEET: "sheet {sheet} was drawn for the extension, as the results of the last one were seen",
    Kind.QUIZ_STARTED: "started the quiz",
    Kind.HANDED_IN: "handed in {receipt}",
    Kind.TIME_RAN_OUT: "time ran out, and the saved work was handed in {receipt}",
    Kind.ANSWERS_MISSED: "answers came after the quiz had ended, and were not handed in: {parts}",
    Kind.FILE_RECORDED: "a file was recorded {receipt}",
    Kind.REFILED: "{file} passed from {uploader} to {owner}, whom it names",
    Kind.ACCEPTED: "{work} ({receipt}) was accepted: {reason}",
    Kind.WITHDRAWN: "{work} ({receipt}) was withdrawn: {reason}",
    Kind.EXTENDED: "extension {terms}: {reason}",
    Kind.EXTENSION_REMOVED: "the extension was removed",
    Kind.OVERRIDDEN: "{part} set to {score:g} of {out_of:g}: {reason}",
    Kind.OVERRIDE_REMOVED: "the override of {part} was removed",
    Kind.APPEALED: "appealed {part} ({appeal})",
    Kind.APPEAL_ANSWERED: "the appeal {appeal} was answered: {reply}",
    Kind.WRITTEN_MARKED: "a written answer was marked{marked}",
    Kind.LINE_ADDED: "the rubric of {part} gained '{line}' ({worth:+g})",
    Kind.LINE_CHANGED: "in the rubric of {part}, '{was}' ({was_worth:+g}) is now '{line}' ({worth:+g})",
    Kind.LINE_REMOVED: "the rubric of {part} lost '{line}' ({worth:+g})",
    Kind.COMMENT_CHANGED: "the comment '{was}' on {part} is now '{line}'",
    Kind.COMMENT_REMOVED: "the comment '{was}' on {part} was removed",
    Kind.KEY_CHOSEN: "the {choice} key of {item} counts",
    Kind.MARK_MOVED: "mark {summary}: {why}",
    Kind.PUBLISHED: "results were published",
    Kind.LATE_WORK_ENDED: "late work was ended",
    Kind.RESULTS_TAKEN_BACK: "results were taken back",
    Kind.SAW_RESULTS: "saw the results",
    Kind.RESTORED: "the record was restored from {file}",
    Kind.SCANNED: "{file} was scanned",
    Kind.PAGE_PLACED: "{scan} now counts as page {page} of the paper {receipt}",
    Kind.PAGE_SET_ASIDE: "{scan} was set aside",
    Kind.PAPER_STARTED: "the paper {receipt} was started by hand",
    Kind.PAPER_MATCHED: "a paper was matched {receipt}",
    Kind.MATCH_UNDONE: "the paper {receipt} is theirs no longer",
    Kind.PAPER_SET_ASIDE: "the paper {receipt} was set aside",
    Kind.BOX_CONFIRMED: "a person read a box: {box} {text}",
    Kind.NOTE: "{text}",
}

# These befall most of a class, and change nothing that the instructor decided.
ROUTINE = frozenset(
    {
        Kind.JOINED,
        Kind.LINK_MADE,
        Kind.LINK_REVOKED,
        Kind.LINK_EMAILED,
        Kind.LINK_NOT_SENT,
        Kind.LINK_REQUESTED,
        Kind.ACCOUNT_JOINED,
        Kind.QUIZ_STARTED,
        Kind.HANDED_IN,
        Kind.TIME_RAN_OUT,
        Kind.FILE_RECORDED,
        Kind.SAW_RESULTS,
        Kind.PAPER_MATCHED,
        Kind.BOX_CONFIRMED,
        Kind.WRITTEN_MARKED,
    }
)


class _Details(dict[str, Any]):
    def __missing__(self, name: str) -> str:
        if name == "part":
            return part_name(self.get("item", ""), self.get("step", ""))
        if name == "marked" and "score" in self:
            return f": {self['part']}, {self['score']:g} of {self['out_of']:g}"
        if name == "parts":
            return ", ".join(part_name(*each) for each in self["steps"])
        return self._terms() if name == "terms" else ""

    def _terms(self) -> str:
        terms = []
        if self["until"]:
            until = datetime.fromisoformat(self["until"])
            terms.append(
                f"until {written_time(until, zone_named(self['zone']) if self['zone'] else until.tzinfo)}"
            )
        if self["days"]:
            terms.append(f"{self['days']} more day{'s' * (self['days'] > 1)} for each homework")
        if self["share"]:
            terms.append(f"{100 * self['share']:.4g}% more time in a quiz")
        if self["attempts"]:
            terms.append(f"{self['attempts']} more attempt{'s' * (self['attempts'] > 1)}")
        if self["minutes"] or not terms:
            terms.append(f"{self['minutes'] or 0} more minute{'s' * (self['minutes'] != 1)} in a quiz")
        return " and ".join(terms)


def part_name(item: str, step: str) -> str:
    return f"{item} {step}".strip() or "the total"


def sentence(kind: Kind, details: dict[str, Any]) -> str:
    if isinstance(table := details.get("value"), dict):
        stated = (f"{name} = {value}" for name, value in table.items() if value is not None)
        details = details | {"value": ", ".join(stated)}
    return _SENTENCES[kind].format_map(_Details(details)).rstrip().removesuffix(":")


@dataclass(frozen=True, slots=True)
class Event:
    kind: Kind
    time: datetime
    role: Role  # of the actor
    actor_id: str
    student_id: str = ""  # empty where it concerns the class
    details: dict[str, Any] = field(default_factory=dict)
    id: str = field(default_factory=lambda: secrets.token_hex(8), compare=False)

    @property
    def actor(self) -> Actor:
        return Actor(self.role, self.actor_id)

    @property
    def text(self) -> str:
        return sentence(self.kind, self.details)
