"""What the record holds for a whole course: its people, their links and standing arrangements, and events."""

import getpass
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Self, TypeVar

from sqlalchemy import Connection, Table, bindparam, select, update

from . import schema
from .database import Database, RecordUnavailable
from .entries import Arrangement, Person, ReleaseState, now
from .events import Actor, Event, Kind, Role
from .home import Home
from .rows import Rows

Entry = TypeVar("Entry")

_COURSE = schema.courses.c.course == bindparam("id")
_REVISION = select(schema.courses.c.revision).where(_COURSE)
_HAS_MOVED = select(schema.courses.c.has_moved).where(_COURSE).with_for_update(read=True, key_share=True)


def _command() -> Actor:
    with suppress(KeyError, OSError):  # a container's user may have no name
        return Actor(Role.COMMAND, getpass.getuser())
    return Actor(Role.COMMAND)


@dataclass(frozen=True)
class CourseRecord:
    database: Database
    home: Home
    id: str
    actor: Actor = field(default_factory=_command)  # of the events that are made through it

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.engine.dispose()

    @contextmanager
    def transaction(self, lock: str | None = None) -> Iterator[Connection]:
        """Refused once the record has moved, since a server may still hold the old place open."""
        is_outermost = not self.database.is_in_transaction
        with self.database.transaction(lock=lock) as connection:
            if is_outermost and connection.scalar(_HAS_MOVED, {"id": self.id}):
                raise RecordUnavailable("the record has just moved; try again", self.database.name)
            yield connection

    def rows(self, table: Table, kind: type[Entry]) -> Rows[Entry]:
        return Rows(self.database, table, kind, self.id)

    @property
    def people(self) -> Rows[Person]:
        return self.rows(schema.people, Person)

    @property
    def arrangements(self) -> Rows[Arrangement]:
        return self.rows(schema.arrangements, Arrangement)

    @property
    def releases(self) -> Rows[ReleaseState]:
        return self.rows(schema.releases, ReleaseState)

    @property
    def events(self) -> Rows[Event]:
        """Those that belong to no one release."""
        return self.rows(schema.events, Event)

    def students(self, only: str | None = None) -> list[Person]:
        """In the order of joining, with those who have left."""
        return sorted(self.people.read(role=Role.STUDENT, id=only), key=lambda each: each.position)

    def staff(self) -> list[Person]:
        found = [each for role in (Role.INSTRUCTOR, Role.ASSISTANT) for each in self.people.read(role=role)]
        return sorted(found, key=lambda each: each.position)

    def events_of(self, student_id: str | None) -> list[Event]:
        """A student's events include each restore, which may have undone some of the others."""
        restores = self.events.read(student_id="", kind=Kind.RESTORED) if student_id else []
        return self.events.read(student_id=student_id) + restores

    def event(
        self, kind: Kind, student_id: str = "", time: datetime | None = None, /, **details: Any
    ) -> Event:
        return Event(kind, time or now(), self.actor.role, self.actor.id, student_id, details)

    def log(self, events: Iterable[Event]) -> None:
        self.events.add(events)

    def revision(self) -> int | None:
        """It changes with the people, the sheets and the assignments. None for an unknown course."""
        with self.database.transaction(write=False) as connection:
            return connection.scalar(_REVISION, {"id": self.id})

    def revise(self) -> None:
        """Tells servers to read the course again."""
        courses = schema.courses
        with self.transaction() as connection:
            row = {"course": self.id, "revision": 0, "has_moved": False}
            self.database.upsert(courses, [row], update=())
            connection.execute(
                update(courses).where(_COURSE).values(revision=courses.c.revision + 1), {"id": self.id}
            )

    @contextmanager
    def alone(self) -> Iterator[Connection]:
        """A transaction during which nothing else is written here."""
        with self.database.transaction() as connection:
            connection.execute(select(schema.courses).where(_COURSE).with_for_update(), {"id": self.id})
            yield connection

    @contextmanager
    def moving_out(self) -> Iterator[None]:
        """Nothing else is written here meanwhile, or afterwards."""
        courses = schema.courses
        with self.alone() as connection:
            yield
            connection.execute(update(courses).where(_COURSE).values(has_moved=True), {"id": self.id})
