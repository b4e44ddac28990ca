"""More time for a student."""

import re
from datetime import datetime, timedelta
from pathlib import Path

from ...support.errors import InputError
from ...support.tables import Row, read_table
from ...support.times import END_OF_DAY, is_day_first, read_local_time, read_time, written_time
from ..people.roster import PEOPLE_COLUMNS, Student
from ..releases.amendments import REASON_TITLES, amending, each_row, tidy_reason
from ..releases.record import Record
from ..releases.release import Release
from ..store.entries import Event, Extension, now

MOST_DAYS = 366
MOST_EXTRA_MINUTES = 24 * 60
COLUMNS = PEOPLE_COLUMNS | {
    "until": ("until", "new deadline", "deadline", "due", "due date"),
    "days": ("days", "extra days"),
    "extra_minutes": ("extra_minutes", "minutes"),
    "reason": REASON_TITLES,
}


def extend(
    release: Path | str,
    student: str,
    until: datetime | str | None = None,
    *,
    days: int | None = None,
    extra_minutes: int | None = None,
    reason: str = "",
) -> Extension:
    """`days` count from the class's deadline. `extra_minutes` are for a timed quiz."""
    with amending(release) as (record, people):
        return grant_extension(
            record, people.require(student), until, days=days, extra_minutes=extra_minutes, reason=reason
        )


def import_extensions(release: Path | str, table: Path | str) -> list[Extension]:
    with amending(release) as (record, people):

        def take(row: Row) -> list[Extension]:
            days, minutes = _whole(row["days"]), _whole(row["extra_minutes"])
            if not row["until"] and days is None and minutes is None:
                return []
            student = people.require_row(row)
            until = read_local_time(row["until"], END_OF_DAY, day_first, zone) if row["until"] else None
            return [
                grant_extension(
                    record, student, until, days=days, extra_minutes=minutes, reason=row["reason"]
                )
            ]

        path, zone = Path(table), record.release.assignment.zone
        rows = read_table(path, COLUMNS, ["id"], record.release.language.code_page)
        if rows.positions.keys().isdisjoint(["until", "days", "extra_minutes"]):
            raise InputError("no column is headed until, days or extra_minutes", path, "header")
        day_first = is_day_first(row["until"] for row in rows.rows)
        return each_row(path, rows, take, lambda each: each.student_id)


def remove_extension(release: Path | str, student: str) -> None:
    with amending(release) as (record, people):
        take_back_extension(record, people.require(student))


def take_back_extension(record: Record, student: Student) -> None:
    with record.transaction(student.id):
        if not record.remove_extension(student.id):
            raise InputError(f"'{student.id}' has no extension", record.release.folder)
        record.log([Event(now(), student.id, "the extension was removed")])


def grant_extension(
    record: Record,
    student: Student,
    until: datetime | str | None = None,
    *,
    days: int | None = None,
    extra_minutes: int | None = None,
    reason: str = "",
) -> Extension:
    """What is not given stays as it was."""
    if until is None and days is None and extra_minutes is None:
        raise InputError("give a new deadline, a number of days or extra minutes")
    if not 0 <= (extra_minutes or 0) <= MOST_EXTRA_MINUTES:
        raise InputError(f"extra minutes must be from 0 to {MOST_EXTRA_MINUTES:,}")
    deadline = None if until is None and days is None else _new_deadline(record, until, days)
    with record.transaction(student.id):
        old = record.extensions(student.id).get(student.id, Extension(student.id))
        minutes = old.extra_minutes if extra_minutes is None else extra_minutes
        new = Extension(
            student.id, deadline or old.until, minutes, tidy_reason(reason, required=False) or old.reason
        )
        if new != old:
            record.save_extensions([new])
            record.log([Event(now(), student.id, describe_extension(record.release, new))])
    return new


def describe_extension(release: Release, extension: Extension) -> str:
    until = extension.until and f"until {written_time(extension.until, release.assignment.zone)}"
    minutes = (
        f"of {extension.extra_minutes} minutes in a quiz" if extension.extra_minutes or not until else None
    )
    return f"extension {' and '.join(filter(None, [until, minutes]))}: {extension.reason}".removesuffix(": ")


def _new_deadline(record: Record, until: datetime | str | None, days: int | None) -> datetime:
    due, zone = record.release.assignment.deadline, record.release.assignment.zone
    if due is None:
        raise InputError("the assignment has no deadline; add due = … to it and run stepmark generate again")
    if until is None:
        if not 0 < (days or 0) <= MOST_DAYS:
            raise InputError(f"days must be from 1 to {MOST_DAYS}")
        return due.astimezone(zone) + timedelta(days=days or 0)  # the same time on the clock
    if days is not None:
        raise InputError("give a new deadline or a number of days, and not both")
    deadline = read_time(until, zone, END_OF_DAY)
    if deadline < due:
        raise InputError(
            f"{written_time(deadline, zone)} is before the class's deadline, {written_time(due, zone)}"
        )
    return deadline


def _whole(text: str) -> int | None:
    if text and not re.fullmatch(r"\+?\d{1,6}([.,]0{1,2})?", text):
        raise InputError(f"'{text[:40]}' is not a whole number")
    return int(re.split(r"[.,]", text)[0]) if text else None
