"""Reading and changing one release's record."""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, fields, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, Self, TypeVar

from sqlalchemy import Connection, Table, delete, insert, select, update

from ...support.errors import InputError
from ...support.text_files import read_text
from ..people.lookup import People
from ..store import schema
from ..store.database import Database, postgres_url
from ..store.entries import Event, Extension, Mark, Override, State, Submission, digest_of, pack
from .release import Release, open_release

SQLITE_FILE = Path("private/record.sqlite")
URL_FILE = Path("private/database")

Entry = TypeVar("Entry", Submission, Mark, Extension, Override, Event)


def open_record(release: Release) -> "Record":
    """Creates or upgrades the record if need be. The release itself says where it is kept."""
    if not (release.folder / URL_FILE).exists():
        return Record(release, Database(release.folder / SQLITE_FILE))
    try:
        url = postgres_url(read_text(release.folder / URL_FILE))
    except InputError as error:
        raise error.within(release.folder / URL_FILE) from None
    return Record(release, Database(url))


@contextmanager
def class_record(folder: Path | str) -> Iterator[tuple["Record", People]]:
    """A release's record and students, without waiting for other commands."""
    release, students = open_release(Path(folder))
    with open_record(release) as record:
        yield record, People(students)


@dataclass(frozen=True)
class Record:
    """Each method is atomic, and `transaction` makes several so. With no student, it reads the class."""

    release: Release
    database: Database
    is_trial: bool = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.engine.dispose()

    def trial(self) -> "Record":
        """The same extensions and overrides, with submissions and marks that the real class never sees."""
        return replace(self, is_trial=True)

    def transaction(self, student_id: str | None = None) -> AbstractContextManager[Connection]:
        """Transactions for one student take turns, across processes."""
        return self.database.transaction(lock=student_id and f"{self.release.id} {student_id}")

    def submit(self, student_id: str, text: str, time: datetime) -> Submission:
        """Takes an answer file's text from a server. It is on disk once the transaction ends."""
        packed, digest, sheet = pack(text), digest_of(text), self.release.sheet_number(student_id)
        submission = Submission(secrets.token_hex(6), student_id, "server", "", time, packed, digest, sheet)
        with self.transaction(student_id) as connection:
            connection.execute(insert(schema.submissions), self._rows(schema.submissions, [submission]))
        return submission

    def add_submissions(self, submissions: Iterable[Submission]) -> None:
        """One that is there already keeps its text and source."""
        rows = self._rows(schema.submissions, submissions)
        changing = ["batch", "origin", "time", "problem", "state", "fault", "named", "dated"]
        self.database.upsert(schema.submissions, rows, update=changing)

    def remove_submissions(self, submissions: Iterable[Submission]) -> None:
        for each in submissions:
            self._remove(schema.submissions, student_id=each.student_id, receipt=each.receipt)

    def accept(self, student_id: str, receipt: str | None) -> None:
        """Makes this submission count, whatever else the student hands in. None undoes that."""
        table = schema.submissions
        with self.transaction(student_id) as connection:
            mine = update(table).where(*self._where(table, student_id=student_id))
            connection.execute(mine.where(table.c.state == State.ACCEPTED).values(state=State.HANDED_IN))
            connection.execute(mine.where(table.c.receipt == (receipt or "")).values(state=State.ACCEPTED))

    def submissions(self, student_id: str | None = None) -> list[Submission]:
        """Oldest first, after those with no time."""
        found = self._read(schema.submissions, Submission, student_id)
        return sorted(
            found,
            key=lambda each: (each.time.timestamp() if each.time else 0, each.batch, each.name, each.receipt),
        )

    def has_submissions(self) -> bool:
        table = schema.submissions
        matched = select(table.c.receipt).where(*self._where(table), table.c.student_id != "")
        with self.database.transaction(write=False) as connection:
            return connection.scalar(matched.limit(1)) is not None

    def marks(self, student_id: str | None = None) -> dict[str, Mark]:
        """As last graded, by student."""
        return {mark.student_id: mark for mark in self._read(schema.marks, Mark, student_id)}

    def save_marks(self, marks: Iterable[Mark]) -> None:
        self.database.upsert(schema.marks, self._rows(schema.marks, marks))

    def extensions(self, student_id: str | None = None) -> dict[str, Extension]:
        return {each.student_id: each for each in self._read(schema.extensions, Extension, student_id)}

    def save_extensions(self, extensions: Iterable[Extension]) -> None:
        self.database.upsert(schema.extensions, self._rows(schema.extensions, extensions))

    def remove_extension(self, student_id: str) -> bool:
        return self._remove(schema.extensions, student_id=student_id)

    def deadline(self, student_id: str) -> datetime | None:
        return self.deadline_with(self.extensions(student_id).values())

    def last_deadline(self) -> datetime | None:
        """Until then, somebody may still be working on time."""
        return self.deadline_with(self.extensions().values())

    def deadline_with(self, extensions: Iterable[Extension]) -> datetime | None:
        """An extension never shortens the time, even if the class's deadline has since moved past it."""
        due, is_timed = self.release.assignment.deadline, self.release.assignment.minutes is not None
        if due is None:
            return None
        # In a timed quiz, the deadline would otherwise cut extra minutes off.
        ends = (
            max(due, each.until or due).astimezone(UTC) + timedelta(minutes=each.extra_minutes * is_timed)
            for each in extensions
        )
        return max([due, *ends]).astimezone(due.tzinfo)  # days late are counted on its clock

    def overrides(self, student_id: str | None = None) -> list[Override]:
        found = self._read(schema.overrides, Override, student_id)
        return sorted(found, key=lambda each: (each.student_id, each.item, each.step))

    def save_overrides(self, overrides: Iterable[Override]) -> None:
        self.database.upsert(schema.overrides, self._rows(schema.overrides, overrides))

    def remove_override(self, student_id: str, item: str = "", step: str = "") -> bool:
        return self._remove(schema.overrides, student_id=student_id, item=item, step=step)

    def setting(self, name: str) -> Any:
        """Any JSON value, or None."""
        table = schema.settings
        with self.database.transaction(write=False) as connection:
            return connection.scalar(select(table.c.value).where(*self._where(table, name=name)))

    def save_setting(self, name: str, value: Any) -> None:
        self.database.upsert(
            schema.settings, [{"release": self._key(schema.settings), "name": name, "value": value}]
        )

    def log(self, events: Iterable[Event]) -> None:
        rows = self._rows(schema.events, events)
        self.database.upsert(schema.events, [row | {"id": secrets.token_hex(8)} for row in rows])

    def events(self, student_id: str | None = None) -> list[Event]:
        return sorted(
            self._read(schema.events, Event, student_id), key=lambda each: (each.time, each.student_id)
        )

    def _key(self, table: Table) -> str:
        is_apart = self.is_trial and table not in (schema.extensions, schema.overrides)
        return f"{self.release.id} trial" if is_apart else self.release.id

    def _where(self, table: Table, **equal: Any) -> list[Any]:
        wanted = {"release": self._key(table)} | equal
        return [table.c[name] == value for name, value in wanted.items() if value is not None]

    def _rows(self, table: Table, entries: Iterable[Any]) -> list[dict[str, Any]]:
        key = {"release": self._key(table)}
        return [key | {name: getattr(entry, name) for name in entry.__slots__} for entry in entries]

    def _read(self, table: Table, kind: type[Entry], student_id: str | None) -> list[Entry]:
        query = select(*(table.c[each.name] for each in fields(kind)))
        with self.database.transaction(write=False) as connection:
            return [
                kind(*row)
                for row in connection.execute(query.where(*self._where(table, student_id=student_id)))
            ]

    def _remove(self, table: Table, **equal: str) -> bool:
        with self.transaction() as connection:
            return connection.execute(delete(table).where(*self._where(table, **equal))).rowcount > 0
