"""What one server process serves: its releases, each with its roster and record."""

import logging
import threading
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from flask import current_app

from ..course.people.links import Links
from ..course.people.roster import Student
from ..course.releases.record import URL_FILE, Record, open_record
from ..course.releases.release import MANIFEST, open_release
from ..course.store.entries import now
from ..support.addresses import public_origin
from ..support.errors import InputError

SHEETS_KEPT = 1000  # solved, per release

log = logging.getLogger("stepmark.web")


class Served:
    """A release as it stands now. Take it from the site for each request."""

    def __init__(self, record: Record, students: list[Student]) -> None:
        self.record = record
        self.release = record.release
        self.links = Links(record)
        self.students = {student.id: student for student in students}
        self.items = lru_cache(SHEETS_KEPT)(lambda student_id: self.release.items(self.students[student_id]))


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ino


class _Watched:
    """Follows the commands that change a release, or move its record, while it is served."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._files = folder / MANIFEST, folder / URL_FILE
        self._reopening = threading.Lock()
        self._stamps = list(map(_stamp, self._files))
        release, students = open_release(folder)
        self.served = Served(open_record(release), students)

    def current(self) -> Served:
        with self._reopening:
            stamps = list(map(_stamp, self._files))
            if stamps != self._stamps:
                release, students = open_release(self.folder)
                record = self.served.record
                if release.id != record.release.id:
                    raise InputError("now holds another release; restart the server", self.folder)
                if stamps[1] != self._stamps[1]:
                    record.close()
                    record = open_record(release)
                self.served, self._stamps = Served(replace(record, release=release), students), stamps
            return self.served


class Site:
    def __init__(self, folders: Iterable[Path], url: str | None = None) -> None:
        self.origin = url and public_origin(url)
        self.is_https = bool(self.origin and self.origin.startswith("https:"))
        self.now: Callable[[], datetime] = now
        self._watched: dict[str, _Watched] = {}
        for folder in folders:
            watched = _Watched(folder.absolute())
            if other := self._watched.get(watched.served.release.id):
                raise InputError(f"is the same release as {other.folder}", folder)
            self._watched[watched.served.release.id] = watched

    @property
    def release_ids(self) -> list[str]:
        return list(self._watched)

    def find(self, release_id: str) -> Served | None:
        watched = self._watched.get(release_id)
        return watched.current() if watched else None

    def releases(self) -> list[Served]:
        return [watched.current() for watched in self._watched.values()]

    def close(self) -> None:
        for watched in self._watched.values():
            watched.served.record.close()


def site() -> Site:
    return current_app.extensions["stepmark"]
