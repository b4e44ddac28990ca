"""Starting, saving and handing in work in the browser. Each takes its turn among one student's requests."""

import json
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from ...support.errors import StepmarkError
from ..people.roster import Student
from ..releases.record import Record, open_record
from ..releases.release import open_release
from ..releases.sittings import Draft, Typed, save_sitting, started_sittings
from ..store.entries import QUIZ_STARTED, SOLUTIONS_OPENED, TIME_RAN_OUT, Event, Submission, digest_of, now
from .saved_work import draft_text
from .student_access import Barrier, Standing, is_uncollected, quiz_end, standing

MOST_DRAFT_CHARACTERS = 400_000
MOMENT = timedelta(milliseconds=1)
BLANK = Typed(text="", cells=[], at=0)


class Barred(Exception):
    def __init__(self, barrier: Barrier) -> None:
        super().__init__(barrier)
        self.barrier: Barrier = barrier


class Outdated(Exception):
    """The page that hands in does not show some later edits, made in another tab or on another device."""

    def __init__(self, newer: Draft) -> None:
        super().__init__()
        self.newer = newer


class TooLarge(Exception):
    pass


def start(record: Record, student: Student, time: datetime) -> None:
    """Starts a timed quiz's clock, once."""
    with record.transaction(student.id):
        stands = standing(record, student.id, time)
        if stands.barrier == "not-started":
            save_sitting(record, replace(stands.sitting, started=time))
            record.log([Event(time, student.id, QUIZ_STARTED)])


def _moment(stands: Standing) -> datetime:
    """The latest submission counts, so two may not share a time or pass each other."""
    time = min(stands.time, stands.ends or stands.time)
    return max([time, *(each.time + MOMENT for each in stands.receipts if each.time)])


def _save(stands: Standing, changes: Draft) -> Standing:
    if stands.barrier:
        raise Barred(stands.barrier)
    if not changes:
        return stands
    before = stands.sitting.draft
    is_changed = any(typed["text"] != before.get(name, BLANK)["text"] for name, typed in changes.items())
    # Never the browser's own stamp, since accepted work is on time or late by this.
    saved = _moment(stands) if is_changed else stands.sitting.saved
    sitting = replace(stands.sitting, draft=before | changes, saved=saved)
    if len(json.dumps(sitting.draft, ensure_ascii=False)) > MOST_DRAFT_CHARACTERS:
        raise TooLarge
    save_sitting(stands.record, sitting)
    return replace(stands, sitting=sitting)


def _latest(changes: Draft, saved: Draft) -> Draft:
    return {name: typed for name, typed in changes.items() if typed["at"] >= saved.get(name, BLANK)["at"]}


def save_draft(record: Record, student: Student, changes: Draft, time: datetime) -> Standing:
    """The later edit of a step stands, in whichever order two tabs or devices send theirs."""
    with record.transaction(student.id) if changes else record.database.transaction(write=False):
        stands = standing(record, student.id, time)
        return _save(stands, _latest(changes, stands.sitting.draft))


def _repeated(stands: Standing, text: str) -> Submission | None:
    latest = stands.submissions[-1] if stands.submissions else None
    return latest if latest and latest.source == "server" and latest.digest == digest_of(text) else None


def has_changes(stands: Standing, student: Student) -> bool:
    """Whether some answer is saved, and the saved work is not what the latest submission holds."""
    draft = stands.sitting.draft
    text = draft_text(stands.record.release, student, draft)
    return any(typed["text"].strip() for typed in draft.values()) and not _repeated(stands, text)


def _submit(stands: Standing, text: str) -> Submission:
    return stands.record.submit(stands.sitting.student_id, text, time=_moment(stands))


def hand_in(record: Record, student: Student, answers: Draft, time: datetime) -> Submission:
    """The same answers again get the same receipt, so a double click or a lost reply costs no attempt."""
    text = draft_text(record.release, student, answers)
    with record.transaction(student.id):
        stands = standing(record, student.id, time)
        repeated = _repeated(stands, text)
        if repeated and stands.barrier:
            return repeated
        saved = stands.sitting.draft
        shown = dict.fromkeys(saved, BLANK) | answers
        newer = {
            name: typed
            for name, typed in saved.items()
            if typed["at"] > shown[name]["at"] and typed["text"] != shown[name]["text"]
        }
        if newer and not stands.barrier:
            raise Outdated(newer)
        stands = _save(stands, _latest(shown, saved))
        return repeated or _submit(stands, text)


def collect(record: Record, student: Student, time: datetime) -> None:
    """Hands in the saved work, as of the quiz's end, if the student's time has run out."""
    with record.transaction(student.id):
        stands = standing(record, student.id, time)
        sitting = stands.sitting
        if not is_uncollected(sitting, stands.ends, time):
            return
        text = draft_text(record.release, student, sitting.draft)
        if stands.attempts_left and not _repeated(stands, text):
            receipt = _submit(stands, text).receipt
            record.log([Event(time, student.id, f"{TIME_RAN_OUT} as {receipt}")])
            sitting = replace(sitting, free_attempts=sitting.free_attempts + 1)
        save_sitting(record, replace(sitting, collected=stands.ends))


def collect_overdue(record: Record, students: Iterable[Student], time: datetime) -> None:
    """One student's trouble holds up nobody else; the first is raised at the end."""
    if not record.release.assignment.minutes:
        return
    extensions, by_id, errors = record.extensions(), {student.id: student for student in students}, []
    for sitting in started_sittings(record):
        theirs = [extensions[sitting.student_id]] if sitting.student_id in extensions else []
        end = quiz_end(record, sitting.started, theirs)
        if sitting.student_id in by_id and is_uncollected(sitting, end, time):
            try:
                collect(record, by_id[sitting.student_id], time)
            except StepmarkError as error:
                errors.append(error)
    if errors:
        raise errors[0]


def collect_unattended(folder: Path) -> None:
    """For a command that reads the marks: the server may have been stopped before a quiz's end."""
    release, students = open_release(folder)
    if release.assignment.minutes:
        with open_record(release) as record:
            collect_overdue(record, students, now())


def may_open_solutions(record: Record, student: Student, time: datetime) -> bool:
    """If so, their sheet takes no more work from now on, even after an extension."""
    with record.transaction(student.id):
        stands = standing(record, student.id, time)
        if stands.shows_solutions and not stands.sitting.saw_solutions:
            save_sitting(record, replace(stands.sitting, saw_solutions=time))
            record.log([Event(time, student.id, SOLUTIONS_OPENED)])
        return stands.shows_solutions
