"""What one server process serves: its releases, each with its people and record."""

import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from flask import current_app

from ..course.course_file import CourseFile, read_course_file
from ..course.courses import Course, course_record, generated_folders, is_course_file, open_course
from ..course.releases.record import Record, open_record
from ..course.releases.release import MANIFEST, PRIVATE, read_manifest
from ..course.store.course_record import CourseRecord
from ..course.store.database import RecordUnavailable
from ..course.store.entries import now
from ..course.store.home import HOME_FILE, URL_FILE
from ..support.addresses import public_origin
from ..support.errors import InputError, StepmarkError
from ..templates.language import language_for
from .log import log
from .marking_queue import MarkingQueue
from .served import ServedCourse, ServedRelease

Stamp = tuple[int, int] | None


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ino


class _Watched:
    """Follows the commands that change a release, or move its record, while it is served."""

    def __init__(self, folder: Path, share: Callable[[Record], Record]) -> None:
        self.folder, self._share = folder, share
        self._reopening = threading.Lock()
        self._open()

    def _open(self) -> None:
        files = [self.folder / MANIFEST, self.folder / PRIVATE / HOME_FILE]
        stamps = list(map(_stamp, files))
        record = open_record(read_manifest(self.folder)[0])
        url = record.course.home.folder / URL_FILE
        self._files, self._stamps = [*files, url], [*stamps, _stamp(url)]
        self._read(self._share(record))

    def _read(self, record: Record) -> None:
        with record.database.transaction(write=False):
            revision, (release, students) = record.course.revision(), record.read_release()
            self.served, self._revision = ServedRelease(replace(record, release=release), students), revision

    def current(self) -> ServedRelease:
        seen = self.served, self._revision
        if list(map(_stamp, self._files)) == self._stamps and seen[0].record.course.revision() == seen[1]:
            return self.served
        with self._reopening:
            if list(map(_stamp, self._files)) != self._stamps:
                self._open()
            elif self.served.record.course.revision() != self._revision:
                self._read(self.served.record)
            return self.served


class _CourseFile:
    """Follows a course file, so that a new assignment is served as soon as it is generated."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._alone: CourseRecord | None = None  # while there is no release to hold it open
        self._empty: tuple[int | None, ServedCourse] | None = None
        self._read()

    def _read(self) -> None:
        self._stamp = _stamp(self.path)
        self.file = read_course_file(self.path)
        self._generated = generated_folders(self.file)
        with open_course(self.path, may_be_empty=True) as course:
            self.folders, self.course_id, self._empty = course.folders, course.record.id, None
        if not (self.folders or self._alone):
            self._alone = course_record(self.file)

    def empty_course(self) -> ServedCourse | None:
        if self.folders or not (record := self._alone):
            return None
        if not (empty := self._empty) or empty[0] != record.revision():
            revision, code = record.revision(), self.file.language
            students = Course(record, []).people.students
            empty = revision, ServedCourse(record.id, record, students, language_for(code) if code else None)
            self._empty = empty
        return empty[1]

    def close(self) -> None:
        if self._alone:
            self._alone.close()

    @property
    def has_mail(self) -> bool:
        return self.file.mail is not None

    def follow(self) -> None:
        """While the file is half edited, the course goes on as it was."""
        if _stamp(self.path) != self._stamp or generated_folders(self.file) != self._generated:
            try:
                self._read()
            except StepmarkError as error:
                log.error("%s", error)
                if isinstance(error, RecordUnavailable):  # the next request tries again
                    self._stamp = None


class Site:
    def __init__(self, sources: Iterable[Path], url: str | None = None) -> None:
        self.origin = url and public_origin(url)
        self.is_https = bool(self.origin and self.origin.startswith("https:"))
        self.now: Callable[[], datetime] = now
        self.marking = MarkingQueue(self.find)
        self._records: dict[object, CourseRecord] = {}
        self._following = threading.Lock()
        self._sources = [_CourseFile(each.absolute()) if is_course_file(each) else each for each in sources]
        self._watched: dict[Path, _Watched] = {}
        self._follow()
        first: dict[str, Path] = {}
        for at, folder in enumerate(folders := self._folders()):
            release_id = self._watched[folder].served.release.id
            if first.setdefault(release_id, folder) != folder or folder in folders[:at]:
                raise InputError(f"is the same release as {first[release_id]}", folder)

    def _share(self, record: Record) -> Record:
        """Makes all the releases of a course use one pool of connections."""
        opened = record.course
        shared = self._records.setdefault((opened.id, opened.database.engine.url), opened)
        if shared is not opened:
            opened.close()
        return Record(record.release, shared, mark_elsewhere=self.marking.mark_elsewhere)

    def _folders(self) -> list[Path]:
        return [
            folder.absolute()
            for each in self._sources
            for folder in (each.folders if isinstance(each, _CourseFile) else [each])
        ]

    def _follow(self) -> list[_Watched]:
        with self._following:
            for each in self._sources:
                if isinstance(each, _CourseFile):
                    each.follow()
            self._watched = {
                folder: self._watched.get(folder) or _Watched(folder, self._share)
                for folder in self._folders()
            }
            return list(self._watched.values())

    @property
    def release_ids(self) -> list[str]:
        return [each.served.release.id for each in self._follow()]

    def find(self, release_id: str) -> ServedRelease | None:
        found = (each.current() for each in self._follow() if each.served.release.id == release_id)
        served = next(found, None)
        if served and served.release.id == release_id:
            return served
        return next((each for each in self.releases() if each.release.id == release_id), None)  # replaced

    def releases(self) -> list[ServedRelease]:
        return [each.current() for each in self._follow()]

    def of_course(self, course_id: str) -> list[ServedRelease]:
        return [each.current() for each in self._follow() if each.served.record.course.id == course_id]

    def courses(self) -> list[tuple[CourseFile, CourseRecord]]:
        """Returns the courses that are served from their files and have a release."""
        watched = {each.folder: each for each in self._follow()}
        files = (each for each in self._files if each.folders)
        return [(each.file, watched[each.folders[0].absolute()].current().course) for each in files]

    def ways_into(self, course_id: str) -> Sequence[ServedCourse]:
        """Returns the course's releases or, while it has none, the course itself."""
        empty = (each.empty_course() for each in self._files if each.course_id == course_id)
        return self.of_course(course_id) or list(filter(None, empty))

    @property
    def known_ids(self) -> list[tuple[str, str]]:
        """Pairs each course's id with each id that leads into it. This reads no record, so it cannot fail."""
        releases = [(each.served.course.id, each.served.id) for each in self._watched.values()]
        return releases + [(each.course_id, each.course_id) for each in self._files]

    @property
    def _files(self) -> list[_CourseFile]:
        return [each for each in self._sources if isinstance(each, _CourseFile)]

    @property
    def course_files(self) -> list[Path]:
        return [each.path for each in self._files]

    @property
    def sends_mail(self) -> bool:
        return any(each.has_mail for each in self._files)

    def close(self) -> None:
        self.marking.close()
        for each in (*self._records.values(), *self._files):
            each.close()


def site() -> Site:
    return current_app.extensions["stepmark"]
