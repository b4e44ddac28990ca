"""Starting, saving and handing in work in the browser. Each takes its turn among one student's requests."""

import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from datetime import datetime, timedelta

from ...support.errors import StepmarkError
from ..people.roster import Student
from ..releases.allowances import allowance
from ..releases.record import Record
from ..releases.sittings import BLANK, Draft, save_sitting, started_sittings
from ..store.entries import Submission, digest_of
from ..store.events import CLOCK, Kind
from .saved_work import Answers, answers_of, as_file
from .student_access import Access, Barrier, access_of, is_uncollected

MOST_DRAFT_CHARACTERS = 400_000
MOMENT = timedelta(milliseconds=1)

# By field, the `at` of each edit that a page has shown or sent. Any other was made elsewhere.
Known = Mapping[str, Collection[int]]
NOTHING_KNOWN: Known = {}


class Barred(Exception):
    def __init__(self, barrier: Barrier) -> None:
        super().__init__(barrier)
        self.barrier: Barrier = barrier


class Outdated(Exception):
    """The page that hands in does not show some later edits, made in another tab or on another device."""

    def __init__(self, newer: Draft) -> None:
        super().__init__()
        self.newer = newer


class Unwarned(Exception):
    """There is something to be warned of before handing in, and the page has not shown it."""

    def __init__(self, access: Access) -> None:
        super().__init__()
        self.access = access


class TooLarge(Exception):
    pass


def start(record: Record, student: Student, time: datetime) -> None:
    """Starts a timed quiz's clock, once."""
    with record.transaction(student.id):
        access = access_of(record, student.id, time)
        if access.barrier == "not-started":
            save_sitting(record, replace(access.sitting, started=time))
            record.log([record.event(Kind.QUIZ_STARTED, student.id, time)])


def _moment(access: Access) -> datetime:
    """Returns the time to record. It is after the student's earlier submissions, since the latest counts."""
    time = min(access.time, access.ends or access.time)
    return max([time, *(each.time + MOMENT for each in access.receipts if each.time)])


def _save(access: Access, changes: Draft) -> Access:
    if access.barrier:
        raise Barred(access.barrier)
    if not changes:
        return access
    before = access.sitting.draft
    is_changed = any(typed["text"] != before.get(name, BLANK)["text"] for name, typed in changes.items())
    # The server's time, and never the browser's: it decides whether accepted work is late.
    saved = _moment(access) if is_changed else access.sitting.saved
    sitting = replace(access.sitting, draft=before | changes, saved=saved)
    if len(json.dumps(sitting.draft, ensure_ascii=False)) > MOST_DRAFT_CHARACTERS:
        raise TooLarge
    save_sitting(access.record, sitting)
    return replace(access, sitting=sitting)


def _latest(changes: Draft, saved: Draft) -> Draft:
    return {name: typed for name, typed in changes.items() if typed["at"] >= saved.get(name, BLANK)["at"]}


def _unseen(changes: Draft, saved: Draft, known: Known) -> Draft:
    """Returns the saved answers that the changes would overwrite, and that their page has not shown."""
    return {
        name: saved[name]
        for name, typed in changes.items()
        if name in saved
        and saved[name]["text"] != typed["text"]
        and (saved[name]["at"] > typed["at"] or (name in known and saved[name]["at"] not in known[name]))
    }


def save_draft(
    record: Record, student: Student, changes: Draft, time: datetime, known: Known = NOTHING_KNOWN
) -> Access:
    """Saves the changes. A step that was edited elsewhere is left alone, so that the page can join both."""
    with record.transaction(student.id) if changes else record.database.transaction(write=False):
        access = access_of(record, student.id, time)
        saved = access.sitting.draft
        unseen = _unseen(changes, saved, known)
        return _save(
            access, {name: typed for name, typed in _latest(changes, saved).items() if name not in unseen}
        )


def _repeated(access: Access, text: str) -> Submission | None:
    latest = access.submissions[-1] if access.submissions else None
    return latest if latest and latest.source == "server" and latest.digest == digest_of(text) else None


def _withdrawn_copy(access: Access, text: str) -> Submission | None:
    """Withdrawn answers never count again by themselves, so they must not get a new receipt."""
    withdrawn = (each for each in access.receipts if each.is_withdrawn)
    return next((each for each in withdrawn if each.digest == digest_of(text)), None)


def has_changes(access: Access, student: Student) -> bool:
    """Whether some answer is saved, and the saved work is not what the latest submission holds."""
    draft = access.sitting.draft
    release = access.record.release
    text = as_file(release, student, answers_of(release, student, draft))
    return any(typed["text"].strip() for typed in draft.values()) and not _repeated(access, text)


def _submit(access: Access, answers: Answers, text: str, kind: Kind) -> Submission:
    record, student_id = access.record, access.sitting.student_id
    submission = record.submit(student_id, answers, text, _moment(access))
    record.log([record.event(kind, student_id, access.time, receipt=submission.receipt)])
    return submission


def warnings(access: Access) -> dict[str, str]:
    """What a student must know before handing in now. A value changes when its warning does."""
    found = {
        "replaces-file": access.submissions and not access.receipts and not access.is_withdrawn and "yes",
        "last-attempt": access.attempts_left == 1 and "yes",
        "late": access.is_late and str(access.share_lost),
    }
    return {name: value for name, value in found.items() if value}


def hand_in(
    record: Record,
    student: Student,
    answers: Draft,
    time: datetime,
    known: Known = NOTHING_KNOWN,
    warned: Mapping[str, str] | None = None,
) -> Submission:
    """The same answers again get the same receipt, so a double click or a lost reply costs no attempt."""
    by_step = answers_of(record.release, student, answers)
    text = as_file(record.release, student, by_step)
    with record.transaction(student.id):
        access = access_of(record, student.id, time)
        repeated = _withdrawn_copy(access, text) or _repeated(access, text)
        if repeated and access.barrier:
            return repeated
        saved = access.sitting.draft
        shown = dict.fromkeys(saved, BLANK) | answers
        if not access.barrier:
            if newer := _unseen(shown, saved, known):
                raise Outdated(newer)
            if not (repeated or warned is None or warnings(access).items() <= warned.items()):
                raise Unwarned(access)
        access = _save(access, _latest(shown, saved))
        return repeated or _submit(access, by_step, text, Kind.HANDED_IN)


def collect(record: Record, student: Student, time: datetime) -> None:
    """Hands in the saved work, as of the quiz's end, if the student's time has run out."""
    record = record.acting_as(CLOCK)
    with record.transaction(student.id):
        access = access_of(record, student.id, time)
        sitting = access.sitting
        if not is_uncollected(sitting, access.ends, time):
            return
        answers = answers_of(record.release, student, sitting.draft)
        text = as_file(record.release, student, answers)
        if access.attempts_left and not _repeated(access, text):
            _submit(access, answers, text, Kind.TIME_RAN_OUT)
            sitting = replace(sitting, free_attempts=sitting.free_attempts + 1)
        save_sitting(record, replace(sitting, collected=access.ends))


def collect_overdue(record: Record, students: Iterable[Student], time: datetime) -> list[Student]:
    """Collects the quizzes whose time has run out, and returns their students. Errors are raised last."""
    if not record.release.assignment.minutes:
        return []
    usual = allowance(record.release.assignment)
    allowances, by_id, errors = record.allowances(), {student.id: student for student in students}, []
    collected = []
    for sitting in started_sittings(record):
        end = allowances.get(sitting.student_id, usual).quiz_end(sitting.started)
        if sitting.student_id in by_id and is_uncollected(sitting, end, time):
            try:
                collect(record, by_id[sitting.student_id], time)
                collected.append(by_id[sitting.student_id])
            except StepmarkError as error:
                errors.append(error)
    if errors:
        raise errors[0]
    return collected
