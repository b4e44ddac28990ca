"""Opening a course: by its course file, or by a release, which on its own is a course of one assignment."""

import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from ..support.errors import InputError
from ..support.files import path_from, safe_name, save
from ..support.locks import in_turn
from ..templates.language import Language, language_for
from .course_file import CourseFile, private_folder, read_course_file
from .membership import check_joinable, join_all
from .people.enrolment import as_student
from .people.lookup import People
from .people.roster import Student
from .people.staff import save_staff
from .releases.record import Record, open_record
from .releases.release import MANIFEST, PRIVATE, Release, held, read_manifest
from .store.course_record import CourseRecord
from .store.home import URL_FILE, Home, read_home, start_private_folder


@dataclass(frozen=True)
class Course:
    record: CourseRecord
    folders: list[Path]  # of the releases that were named and have been generated
    file: CourseFile | None = None

    @property
    def people(self) -> People:
        """The students who have not left."""
        return People([as_student(each) for each in self.record.students() if not each.left])

    @cached_property
    def language(self) -> Language:
        if stated := self.file and self.file.language:
            return language_for(stated)
        return read_manifest(self.folders[0])[0].language if self.folders else language_for("en")

    def records(self) -> Iterator[tuple[Record, People]]:
        """The record of each release, with the students who have a sheet in it."""
        return map(self.record_of, self.folders)

    def record_of(self, folder: Path) -> tuple[Record, People]:
        release, students = Record(read_manifest(folder)[0], self.record).read_release()
        return Record(release, self.record), People(students)

    def records_of(self, student: Student) -> list[Record]:
        """The record of each release in which the student has a sheet. Use them for this student only."""
        found = (
            Record(read_manifest(each)[0], self.record).read_release(student.id) for each in self.folders
        )
        return [Record(release, self.record) for release, students in found if students]

    def require_whole(self, command: str) -> None:
        """Refuses a release of a course, for a command that must be given the course file."""
        if not self.file and (home := self.record.home).course_id:
            raise InputError(
                f"belongs to a course; run stepmark {command} {home.course_path}", self.folders[0]
            )


def is_course_file(path: Path) -> bool:
    return path.is_file() or (path.suffix.lower() == ".toml" and not path.exists())


def generated_folders(file: CourseFile) -> list[Path]:
    folders = (file.folder / each.path for each in file.release)
    return [folder for folder in folders if (folder / MANIFEST).is_file()]


def _not_generated(course_file: Path) -> InputError:
    return InputError(f"has no release yet; run stepmark generate {course_file}", course_file)


def release_folders(course_file: Path) -> dict[str, Path]:
    """The folders of the generated releases. The keys are names for their folders of answers or results."""
    file = read_course_file(course_file)
    if not (folders := generated_folders(file)):
        raise _not_generated(course_file)
    names = [each.resolve().name for each in folders]
    return {
        name if names.count(name) == 1 else safe_name(path_from(file.folder, folder)): folder
        for name, folder in zip(names, folders)
    }


@contextmanager
def open_course(source: Path | str, *, hold: bool = False, may_be_empty: bool = False) -> Iterator[Course]:
    """Releases that the course file lists join it now. With `hold`, other commands on them wait."""
    path = Path(source)
    with ExitStack() as stack:
        if is_course_file(path):
            file = read_course_file(path)
            if not (may_be_empty or generated_folders(file)):
                raise _not_generated(path)
            course = Course(stack.enter_context(course_record(file)), generated_folders(file), file)
        else:
            course = Course(stack.enter_context(open_record(read_manifest(path)[0])).course, [path])
        for folder in course.folders if hold else ():
            stack.enter_context(held(folder))
        yield course


def course_record(file: CourseFile) -> CourseRecord:
    """Opens the course's record, or starts it. The file's staff and generated releases are added to it."""
    folder = private_folder(file)
    outside = releases_outside(file)
    if not folder.exists():
        folder.mkdir(mode=0o700, exist_ok=True)
    with in_turn(folder / "lock", file.path):
        record = _open(file, outside)
        try:
            if outside and (outside := releases_outside(file)):  # another command may have had its turn
                join_all(record, outside)
            save_staff(record, file)
        except BaseException:
            record.close()
            raise
    return record


def releases_outside(file: CourseFile) -> list[Release]:
    """The generated releases that have yet to join. Refuses any that cannot.

    One that has joined, but has moved or whose course was renamed, is only told where the record now is.
    """
    folder = private_folder(file)
    ours, outside, ids = read_home(folder), [], {}
    for at, listed in enumerate(file.release):
        place = file.folder / listed.path
        if not (place / MANIFEST).is_file():
            continue
        release, home = read_manifest(place)[0], read_home(place / PRIVATE)
        if (twin := ids.setdefault(release.id, listed.path)) != listed.path:
            raise file.refusal(("release", at, "path"), f"'{listed.path}' is a copy of '{twin}'")
        if not (home and home.course_id):
            outside.append(release)
        elif home.folder == folder.resolve():
            if not (ours and ours.course_id == home.course_id):
                raise home.lost()
        elif ours and ours.course_id == home.course_id and not read_home(home.folder):
            replace(ours, course_file=file.path.name).write(place / PRIVATE)
        else:
            raise file.refusal(
                ("release", at, "path"),
                f"'{listed.path}' belongs to the course of {home.course_file}. If you renamed that file,"
                f" rename its folder {home.folder.name} to {folder.name} too",
            )
    if outside:
        check_joinable(file, ours, outside)
    return outside


def _open(file: CourseFile, joining: list[Release]) -> CourseRecord:
    folder = private_folder(file)
    if home := read_home(folder):
        record = CourseRecord(home.open(), replace(home, course_file=file.path.name), home.course_id or "")
        if record.revision() is None:
            record.close()
            raise home.lost()
        return record
    home = Home(folder, f"c{secrets.token_hex(5)}", file.path.name)
    start_private_folder(folder)
    # Several servers may be sharing the releases' PostgreSQL, so the course stays there.
    if url := next(filter(Path.exists, (each.folder / PRIVATE / URL_FILE for each in joining)), None):
        save(folder / URL_FILE, [url.read_bytes()], private=True)
    record = CourseRecord(home.open(create=True), home, home.course_id or "")
    record.revise()
    home.write(folder)
    return record
