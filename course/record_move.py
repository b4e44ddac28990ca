"""Moving a course's record to PostgreSQL, or back to its own file."""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from ..support.errors import InputError
from ..support.files import save
from .courses import open_course
from .store import schema
from .store.copies import copy_course
from .store.course_record import CourseRecord
from .store.database import Database, postgres_url
from .store.entries import Submission
from .store.home import BACKUPS, SQLITE_FILE, URL_FILE
from .store.rows import Rows


def move_record(release: Path | str, url: str) -> str:
    """Copies the record, then points the course at the copy. `url` may be "sqlite". Returns the new place."""
    with open_course(release, hold=True) as course:
        course.require_whole("move-record")
        old, folder = course.record, course.record.home.folder
        place = folder / SQLITE_FILE if url == "sqlite" else postgres_url(url)
        with replace(old, database=Database(place, folder / BACKUPS)) as new:
            if new.database.engine.url == old.database.engine.url:
                return new.database.name
            if _receipts(new, old, sound_only=True) - _receipts(old, old):
                raise InputError(
                    "holds submissions to this course that the present record lacks", new.database.name
                )
            # Two URLs can lead to one database, which shows in a change to one appearing in the other.
            before = new.revision()
            old.revise()
            is_same = new.revision() != before
            with nullcontext() if is_same else old.moving_out():
                if not is_same:
                    copy_course(old, new)
                if url == "sqlite":
                    (folder / URL_FILE).unlink()
                else:
                    save(folder / URL_FILE, [f"{url.strip()}\n".encode()], private=True)
            return new.database.name


def _receipts(record: CourseRecord, course: CourseRecord, sound_only: bool = False) -> set[tuple[str, str]]:
    return {
        (state.release, each.receipt)
        for state in course.releases.read()
        for each in Rows(record.database, schema.submissions, Submission, state.release).read()
        if each.is_sound or not sound_only
    }
