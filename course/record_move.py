"""Moving a release's record to PostgreSQL, or back to its own file."""

from contextlib import closing
from pathlib import Path

from sqlalchemy import delete, insert, select

from ..support.errors import InputError
from ..support.files import save
from .releases.record import SQLITE_FILE, URL_FILE, Record, open_record
from .releases.release import held_release
from .store.database import Database, postgres_url
from .store.schema import metadata

ROWS_AT_ONCE = 500


def move_record(release: Path | str, url: str) -> str:
    """Copies the record, then points the release at the copy. `url` may be "sqlite". Returns the new place.

    Stop any server first: it would go on writing to the old place.
    """

    with held_release(Path(release)) as (opened, _students), open_record(opened) as old:
        place = opened.folder / SQLITE_FILE if url == "sqlite" else postgres_url(url)
        with closing(Record(opened, Database(place))) as new:
            if new.database.engine.url == old.database.engine.url:
                return new.database.name
            with old.transaction() as source, new.transaction() as target:
                known = {each.receipt for each in old.submissions()}
                if any(each.receipt not in known and each.is_sound for each in new.submissions()):
                    raise InputError(
                        "holds submissions to this release that the present record lacks", new.database.name
                    )
                for table in metadata.sorted_tables:
                    ours = table.c.release.in_([opened.id, f"{opened.id} trial"])
                    # Read first, in case two URLs lead to one database.
                    rows = [dict(row) for row in source.execute(select(table).where(ours)).mappings()]
                    target.execute(delete(table).where(ours))
                    for start in range(0, len(rows), ROWS_AT_ONCE):
                        target.execute(insert(table), rows[start : start + ROWS_AT_ONCE])
            if url == "sqlite":
                (opened.folder / URL_FILE).unlink()
            else:
                save(opened.folder / URL_FILE, [f"{url.strip()}\n".encode()], private=True)
            return new.database.name
