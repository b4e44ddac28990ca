"""Connections, transactions and migrations, alike on SQLite and PostgreSQL."""

import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from functools import cache
from pathlib import Path
from typing import Any

from sqlalchemy import (
    URL,
    Connection,
    Engine,
    Insert,
    Table,
    create_engine,
    event,
    exc,
    inspect,
    make_url,
    text,
)
from sqlalchemy.pool import ConnectionPoolEntry

from ...support.errors import InputError, StepmarkError
from ...support.phrases import phrase
from .copies import copy_database
from .schema import metadata

MIGRATIONS = Path(__file__).parent / "migrations"
VERSION_TABLE = "stepmark_version"
LONGEST_WAIT = 60  # seconds, for another process's transaction


class RecordUnavailable(StepmarkError):
    """The database is unreachable, full or damaged. The transaction changed nothing."""


def postgres_url(given: str) -> URL:
    try:
        url = make_url(given.strip())
    except (exc.ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgres", "postgresql"):
        raise InputError("a database URL has the form postgresql://user@host/name")
    return url.set(drivername="postgresql+psycopg")


def revisions() -> list[str]:
    """Lists the migrations by file name, so that a current database opens without loading Alembic."""
    return sorted(path.stem for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


class Database:
    """Safe to share among threads. Each process opens its own."""

    def __init__(self, place: Path | URL, backups: Path | None = None) -> None:
        """A copy goes into the folder `backups` before any migration."""
        self.is_sqlite = isinstance(place, Path)
        self._current = threading.local()
        # Queueing here is quicker than SQLite's sleeping and retrying.
        self._writing = threading.Lock() if self.is_sqlite else nullcontext()
        if isinstance(place, Path):
            self.name = str(place)
            url = URL.create("sqlite", database=str(place.absolute()))
            self.engine = create_engine(url, connect_args={"timeout": LONGEST_WAIT}, hide_parameters=True)
            event.listen(self.engine, "connect", _prepare_sqlite)
            _follow_file(self.engine, place.absolute())
        else:
            self.name = place.set(drivername="postgresql", query={}).render_as_string(hide_password=True)
            try:
                self.engine = create_engine(
                    place, pool_pre_ping=True, hide_parameters=True, connect_args={"connect_timeout": 10}
                )
            except ImportError:
                raise InputError("PostgreSQL needs its driver: pip install 'psycopg[binary]'") from None
        try:
            self._migrate(backups)
        except BaseException:
            self.engine.dispose()
            raise

    @property
    def is_in_transaction(self) -> bool:
        return getattr(self._current, "connection", None) is not None

    @contextmanager
    def transaction(self, *, write: bool = True, lock: str | None = None) -> Iterator[Connection]:
        """All or nothing. One opened inside another joins it, and those with the same `lock` take turns."""
        if outer := getattr(self._current, "connection", None):
            if write and not self._current.writes:
                raise RuntimeError("a transaction that only reads cannot be joined by one that writes")
            self._lock(outer, lock)
            yield outer
            return
        try:
            with self._writing if write else nullcontext(), self.engine.begin() as connection:
                if self.is_sqlite:
                    connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
                self._lock(connection, lock)
                self._current.connection, self._current.writes = connection, write
                try:
                    yield connection
                finally:
                    self._current.connection = None
        except exc.IntegrityError:
            raise
        except (exc.DBAPIError, sqlite3.Error) as error:  # copies are made by the driver itself
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            raise RecordUnavailable(
                phrase("the record cannot be used: @cause", cause=cause), self.name
            ) from error

    @contextmanager
    def one_moment(self) -> Iterator[None]:
        """All reads in it see the same state, and hold up no writer."""
        with self.transaction(write=False) as connection:
            if not self.is_sqlite:
                connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield

    def _lock(self, connection: Connection, lock: str | None) -> None:
        if lock and not self.is_sqlite:  # SQLite has one writer at a time anyway
            connection.execute(
                text("SELECT pg_advisory_xact_lock(hashtextextended(:lock, 0))"), {"lock": lock}
            )

    def upsert(
        self, table: Table, rows: Sequence[dict[str, Any]], update: Sequence[str] | None = None
    ) -> None:
        """Inserts in bulk. A row that exists takes the new values of `update`, by default of all columns."""
        if not rows:
            return
        if update is None:
            update = [column.name for column in table.columns if not column.primary_key]
        with self.transaction() as connection:
            connection.execute(_upsert(self.is_sqlite, table, *update), rows)

    def _migrate(self, backups: Path | None) -> None:
        known = revisions()
        with self.transaction(write=False) as connection:
            if _revision(connection) == known[-1]:
                return
        with self.transaction(lock=VERSION_TABLE) as connection:
            found = _revision(connection)
            if found is None:
                metadata.create_all(connection, checkfirst=False)
                connection.execute(
                    text(f"CREATE TABLE {VERSION_TABLE} (version_num VARCHAR(32) PRIMARY KEY)")
                )
                connection.execute(
                    text(f"INSERT INTO {VERSION_TABLE} VALUES (:latest)"), {"latest": known[-1]}
                )
            elif found not in known:
                raise InputError(phrase("is the record of a newer Stepmark; upgrade to open it"), self.name)
            elif found != known[-1]:
                if backups:
                    copy = backups / f"before-upgrade-{found}.sqlite"
                    copy_database(connection, [*metadata.tables, VERSION_TABLE], copy)
                upgrade(connection)


@cache
def _upsert(is_sqlite: bool, table: Table, *update: str) -> Insert:
    if is_sqlite:
        from sqlalchemy.dialects.sqlite import insert
    else:
        from sqlalchemy.dialects.postgresql import insert
    statement = insert(table)
    if not update:
        return statement.on_conflict_do_nothing()
    changes = {name: statement.excluded[name] for name in update}
    return statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=changes)


def upgrade(connection: Connection, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection, "version_table": VERSION_TABLE})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table(VERSION_TABLE):
        return None
    return connection.scalar(text(f"SELECT version_num FROM {VERSION_TABLE}"))


def is_whole_record(file: Path) -> bool:
    """False if it is missing, damaged or no record. Any other obstacle is an error."""
    if not file.is_file():
        return False
    try:
        with closing(sqlite3.connect(file, timeout=LONGEST_WAIT)) as connection:
            tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
            if VERSION_TABLE not in tables:
                return False
            return connection.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    except sqlite3.Error as error:
        if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return False
        raise RecordUnavailable(f"the record cannot be used: {error}", file) from error


def _follow_file(engine: Engine, file: Path) -> None:
    """A connection to a file that has been deleted or replaced would write where nobody reads."""
    was_opened = False

    def identity() -> int | None:
        with suppress(FileNotFoundError):
            return file.stat().st_ino
        return None

    @event.listens_for(engine, "do_connect")
    def refuse_to_start_again(*_arguments: object) -> None:
        if was_opened and identity() is None:
            raise RecordUnavailable(phrase("the record is gone; restore it from a backup"), file)

    @event.listens_for(engine, "connect")
    def remember(_connection: object, entry: ConnectionPoolEntry) -> None:
        nonlocal was_opened
        was_opened, entry.info["file"] = True, identity()

    @event.listens_for(engine, "checkout")
    def check(_connection: object, entry: ConnectionPoolEntry, _proxy: object) -> None:
        if entry.info["file"] != identity():
            raise exc.DisconnectionError


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # the driver would begin too late, and not at all for a migration
    give_up = time.monotonic() + LONGEST_WAIT
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            # SQLite does not wait by itself when two processes create the file at once.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > give_up:
                raise
            time.sleep(0.01)
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA fullfsync = ON")  # macOS's plain sync stops at the disk's own cache
    connection.execute("PRAGMA foreign_keys = ON")
