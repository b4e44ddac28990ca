"""More time for a student in one assignment."""

import re
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from ...support.errors import InputError
from ...support.phrases import command_advice, large, phrase
from ...support.tables import Row, read_table
from ...support.times import END_OF_DAY, is_day_first, read_local_time, read_time, time_wordings
from ..people.lookup import People, id_and_name
from ..people.roster import PEOPLE_COLUMNS, Student
from ..releases.amendments import REASON_TITLES, each_row, tidy_reason
from ..releases.publication import publication
from ..releases.record import Record, open_record
from ..releases.redraws import give_fresh_sheet
from ..releases.release import held_release
from ..store.entries import Extension, now
from ..store.events import Kind, sentence
from ..submissions.student_access import MOST_ATTEMPTS, access_of

MOST_DAYS = 366
MOST_EXTRA_MINUTES = 24 * 60
COLUMNS = PEOPLE_COLUMNS | {
    "until": ("until", "new deadline", "deadline", "due", "due date"),
    "days": ("days", "extra days"),
    "extra_minutes": ("extra_minutes", "minutes"),
    "extra_attempts": ("extra_attempts", "attempts"),
    "reason": REASON_TITLES,
}


@dataclass(frozen=True)
class Granted:
    """An extension or a standing arrangement, as it now stands."""

    student_id: str
    until: datetime | None
    extra_minutes: int
    reason: str
    text: str
    notes: list[str] = field(default_factory=list)  # on fresh sheets and attempts


def with_fresh_sheet(record: Record, student: Student, granted: Granted) -> Granted:
    """Gives a fresh sheet to a student who has seen their results, and adds notes for the instructor.

    Call it once the extension is on record, with the release held. It goes by the record, so that a run which
    was cut short can be repeated.
    """
    notes = []
    if record.sightings.first(student_id=student.id):
        record = replace(record, release=record.read_release()[0])
        grants = (each for each in record.events(student.id) if each.kind is Kind.EXTENDED)
        if time := max((each.time for each in grants if each.details.get("is_more")), default=None):
            notes = give_fresh_sheet(record, student, time)
    return replace(granted, notes=notes or _obstacles(record, student, now()))


def _obstacles(record: Record, student: Student, time: datetime) -> list[str]:
    access = access_of(record, student.id, time)
    if access.deadline and access.deadline < time:
        return [f"The new deadline of {id_and_name(student)} is also in the past."]
    if access.attempts_left:
        return []
    more = access.allowance.extra_attempts + 1
    return [f"{id_and_name(student)} has no attempts left. To give one, add --extra-attempts {more}."]


def import_extensions(release: Path | str, table: Path | str) -> list[Granted]:
    with held_release(Path(release)) as (opened, students), open_record(opened) as record:
        people = People(students)

        def take(row: Row) -> list[Granted]:
            terms = {name: _whole(row[name]) for name in ("days", "extra_minutes", "extra_attempts")}
            if not row["until"] and all(each is None for each in terms.values()):
                return []
            student = people.require_row(row)
            until = read_local_time(row["until"], END_OF_DAY, day_first, zone) if row["until"] else None
            return [grant_extension(record, student, until, reason=row["reason"], **terms)]

        path, zone = Path(table), record.release.assignment.zone
        rows = read_table(path, COLUMNS, ["id"], record.release.language.code_page)
        if rows.positions.keys().isdisjoint(["until", "days", "extra_minutes", "extra_attempts"]):
            raise InputError(
                "no column is headed until, days, extra_minutes or extra_attempts", path, "header"
            )
        day_first = is_day_first(row["until"] for row in rows.rows)
        with record.transaction():
            granted = each_row(path, rows, take, lambda each: each.student_id)
        return [with_fresh_sheet(record, people.require(each.student_id), each) for each in granted]


def take_back_extension(record: Record, student: Student) -> None:
    with record.transaction(student.id):
        if not record.remove_extension(student.id):
            raise InputError(phrase("'@id' has no extension", id=student.id), record.release.folder)
        record.log([record.event(Kind.EXTENSION_REMOVED, student.id)])


def grant_extension(
    record: Record,
    student: Student,
    until: datetime | str | None = None,
    *,
    days: int | None = None,
    extra_minutes: int | None = None,
    extra_attempts: int | None = None,
    reason: str = "",
) -> Granted:
    """What is not given stays as it was."""
    if record.release.is_exam:
        raise InputError(
            phrase("an exam on paper has no deadline to extend; give the student a resit")
            + command_advice(". Make it with stepmark exam, and list it in the course file with resit_of"),
            record.release.folder,
        )
    if until is None and days is None and extra_minutes is None and extra_attempts is None:
        raise InputError(phrase("give a new deadline, a number of days or extra minutes, or extra attempts"))
    if not 0 <= (extra_attempts or 0) <= MOST_ATTEMPTS:
        raise InputError(phrase("extra attempts must be from 0 to @most", most=MOST_ATTEMPTS))
    check_minutes(extra_minutes or 0)
    deadline = None if until is None and days is None else _new_deadline(record, until, days)
    with record.transaction(student.id):
        old = record.extensions(student.id).get(student.id, Extension(student.id))
        minutes = old.extra_minutes if extra_minutes is None else extra_minutes
        attempts = old.extra_attempts if extra_attempts is None else extra_attempts
        reason = tidy_reason(reason, required=False) or old.reason
        new = Extension(student.id, deadline or old.until, minutes, reason, attempts)
        assignment = record.release.assignment
        details: dict[str, Any] = {
            "until": new.until and new.until.astimezone(assignment.zone).isoformat(),
            "zone": assignment.timezone,
        }
        details |= {"minutes": new.extra_minutes, "attempts": new.extra_attempts, "reason": new.reason}
        if new != old:
            before = record.allowance(student.id)
            record.save_extensions([new])
            details["is_more"] = record.allowance(student.id).exceeds(before)
            record.log([record.event(Kind.EXTENDED, student.id, **details)])
    return Granted(student.id, new.until, new.extra_minutes, new.reason, sentence(Kind.EXTENDED, details))


def check_minutes(minutes: int) -> int:
    if not 0 <= minutes <= MOST_EXTRA_MINUTES:
        raise InputError(phrase("extra minutes must be from 0 to @most", most=large(MOST_EXTRA_MINUTES)))
    return minutes


def check_days(days: int) -> int:
    if not 0 < days <= MOST_DAYS:
        raise InputError(phrase("days must be from 1 to @most", most=MOST_DAYS))
    return days


def _new_deadline(record: Record, until: datetime | str | None, days: int | None) -> datetime:
    due, zone = record.release.assignment.deadline, record.release.assignment.zone
    if due is None and until is not None and days is None and publication(record, now()).ends_work:
        return read_time(until, zone, END_OF_DAY)  # the one way to take this student's work now
    if due is None:
        raise InputError(
            phrase("the assignment has no deadline")
            + command_advice("; add due = … to it and run stepmark generate again")
        )
    if until is None:
        return due.astimezone(zone) + timedelta(days=check_days(days or 0))  # the same time on the clock
    if days is not None:
        raise InputError(phrase("give a new deadline or a number of days, and not both"))
    deadline = read_time(until, zone, END_OF_DAY)
    if deadline < due:
        raise InputError(
            phrase(
                "@time is before the class's deadline, @due",
                time=time_wordings(deadline, zone),
                due=time_wordings(due, zone),
            )
        )
    return deadline


def _whole(text: str) -> int | None:
    if text and not re.fullmatch(r"\+?\d{1,6}([.,]0{1,2})?", text):
        raise InputError(f"'{text[:40]}' is not a whole number")
    return int(re.split(r"[.,]", text)[0]) if text else None
