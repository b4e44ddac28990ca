"""One course's or one release's rows of a table, read and written as plain values."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cache
from typing import Any, Generic, TypeVar

from sqlalchemy import Select, Table, bindparam, delete, select

from .database import Database

Entry = TypeVar("Entry")


@cache
def _names(kind: Any) -> list[str]:
    return [each.name for each in fields(kind)]


@cache
def _query(table: Table, kind: Any, *wanted: tuple[str, bool]) -> Select[Any]:
    """Each wanted column comes with whether its parameter is a list."""
    query = select(*(table.c[name] for name in _names(kind)))
    for name, is_list in wanted:
        value = bindparam(name, expanding=is_list)
        query = query.where(table.c[name].in_(value) if is_list else table.c[name] == value)
    return query


@dataclass(frozen=True)
class Rows(Generic[Entry]):
    """`kind` is a dataclass with a field for each column but the first, which holds the `owner`."""

    database: Database
    table: Table
    kind: type[Entry]
    owner: str

    def read(self, **equal: Any) -> list[Entry]:
        """A value of None matches every row, and a list matches any of its members."""
        wanted = self._wanted(equal)
        query = _query(self.table, self.kind, *((name, type(each) is list) for name, each in wanted.items()))
        with self.database.transaction(write=False) as connection:
            rows = connection.execute(query, wanted)
            return [self.kind(*row) for row in rows.all()]

    def first(self, **equal: Any) -> Entry | None:
        return next(iter(self.read(**equal)), None)

    def save(self, entries: Iterable[Entry], update: Sequence[str] | None = None) -> None:
        """A row that exists takes the new values of `update`, by default of all columns."""
        owner, names = self._wanted({}), _names(self.kind)
        rows = [owner | {name: getattr(entry, name) for name in names} for entry in entries]
        self.database.upsert(self.table, rows, update)

    def add(self, entries: Iterable[Entry]) -> None:
        """A row that exists stays as it is."""
        self.save(entries, update=())

    def remove(self, **equal: Any) -> int:
        """Returns how many rows were removed. As in `read`, a value of None matches every row."""
        matching = (self.table.c[name] == value for name, value in self._wanted(equal).items())
        with self.database.transaction() as connection:
            return connection.execute(delete(self.table).where(*matching)).rowcount

    def _wanted(self, equal: dict[str, Any]) -> dict[str, Any]:
        given = {name: value for name, value in equal.items() if value is not None}
        return {self.table.c[0].name: self.owner} | given
