"""Copying rows from one database to another."""

import sqlite3
from collections.abc import Collection
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import URL, ColumnElement, Connection, MetaData, Table, create_engine, delete, insert, select

from ...support.files import replacement_file
from .schema import metadata

if TYPE_CHECKING:
    from .course_record import CourseRecord

ROWS_AT_ONCE = 500


def _copy(source: Connection, target: Connection, table: Table, *which: ColumnElement[bool]) -> None:
    rows = source.execute(select(table).where(*which), execution_options={"yield_per": ROWS_AT_ONCE})
    for some in rows.mappings().partitions():
        target.execute(insert(table), [dict(row) for row in some])


def copy_owners(source: Connection, target: Connection, column: str, owners: Collection[str]) -> None:
    """Replaces the rows of these courses, or releases, in every table whose first column is so named."""
    for table in (each for each in metadata.sorted_tables if each.c[0].name == column):
        target.execute(delete(table).where(table.c[0].in_(owners)))
        _copy(source, target, table, table.c[0].in_(owners))


def trial_id(release_id: str) -> str:
    """What a trial's rows have in place of their release's id."""
    return f"{release_id} trial"


def with_trials(release_ids: Collection[str]) -> list[str]:
    return [*release_ids, *map(trial_id, release_ids)]


def copy_course(source: "CourseRecord", target: "CourseRecord") -> None:
    """Copies the whole course, in place of whatever the target holds of it."""
    with source.database.transaction(write=False) as old, target.database.transaction() as new:
        releases = {each.release for record in (source, target) for each in record.releases.read()}
        copy_owners(old, new, "course", [source.id])
        copy_owners(old, new, "release", with_trials({source.id, *releases}))


def copy_database(source: Connection, tables: Collection[str], file: Path) -> None:
    """Copies a database of any version into a SQLite file, which appears whole or not at all."""
    with replacement_file(file, private=True) as new:
        if source.dialect.name == "sqlite":
            # By a second connection, since one that is about to write cannot be backed up.
            with closing(sqlite3.connect(str(source.engine.url.database))) as old:
                old.execute("VACUUM INTO ?", [str(new)])
            return
        found = MetaData()
        found.reflect(source, only=lambda name, _metadata: name in tables)
        for column in (column for table in found.sorted_tables for column in table.columns):
            column.type = column.type.as_generic()
        engine = create_engine(URL.create("sqlite", database=str(new)))
        with engine.begin() as target:
            found.create_all(target)
            for table in found.sorted_tables:
                _copy(source, target, table)
        engine.dispose()
