"""`restore`: a backup as a new folder that stands alone, or in the place of its course."""

from dataclasses import replace
from pathlib import Path

from ...support.errors import InputError
from ...support.files import move, move_missing
from ..releases.record import Record
from ..releases.release import PRIVATE
from ..store.events import Kind
from ..store.home import SQLITE_FILE, Home, start_private_folder
from .archive import RECORD
from .in_place import Restored, restore_in_place
from .unpacked import is_record_copy, unpacked


def restore(
    backup: Path | str,
    release: Path | str | None = None,
    *,
    out: Path | str | None = None,
    database: str | None = None,
) -> Restored:
    """In the place of a course file or a release, or else as the new folder `out`.

    `database` is a PostgreSQL URL or "sqlite", for a course whose folder no longer says where its record is.
    """
    if release is not None and out is None:
        return restore_in_place(Path(backup), Path(release), database)
    if release is not None or out is None:
        raise InputError("name the course file or release to restore, or else give --out for a new folder")
    if database:
        raise InputError("a new folder has a record of its own; see move-record", place="--database")
    return _restore_apart(Path(backup), Path(out))


def _restore_apart(file: Path, out: Path) -> Restored:
    if is_record_copy(file):
        raise InputError(
            "holds only a record, with no sheets; name its course file or release, not --out", file
        )
    if out.is_dir() and any(not each.name.startswith(".stepmark-") for each in out.iterdir()):
        raise InputError("is not empty; choose a new folder, or restore in place without --out", out)
    with unpacked(file, out) as backup:
        index, root, record = backup.index, backup.files, backup.record
        assert index
        if index.course_file:
            home = Home((root / index.course_file).with_suffix(".private"), record.id, index.course_file)
            start_private_folder(home.folder)
        else:
            home = Home(root / PRIVATE)
        with record.transaction():
            for each in index.releases:
                Record(
                    replace(backup.release(each), source_folder=root / each.source_folder), record
                ).save_settings()
            record.log([record.event(Kind.RESTORED, file=file.name)])
        record.close()
        move({backup.folder / RECORD: home.folder / SQLITE_FILE})
        for private in {home.folder, *(root / each.folder / PRIVATE for each in index.releases)}:
            home.write(private)
        move_missing(root, out)
    notes = (
        [f"The copy has a record of its own, and does not use {index.postgres}."] if index.postgres else []
    )
    return Restored(out / (index.course_file or ""), index.made, notes=notes)
