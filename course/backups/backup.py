"""`backup`: a course's record as of one moment, with its releases and the instructor's own files."""

import os
import posixpath
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import Any

from ...exercises.library import Library
from ...support.disk import tree
from ...support.errors import InputError
from ...support.files import path_from, staging_folder
from ...support.phrases import listed
from ..course_file import CourseFile
from ..courses import Course, is_course_file, open_course
from ..people.lookup import People
from ..releases.record import Record
from ..releases.release import HANDOUTS, LOCK, PRIVATE, Release, keep_out_of_handouts
from ..store.copies import copy_course
from ..store.database import Database
from ..store.entries import now
from ..store.home import BACKUPS, HOME_FILE, SQLITE_FILE, URL_FILE, read_home
from .archive import ELSEWHERE, FILES, RECORD, Index, SavedRelease, is_inside, read_index, write_archive

# These tie a release to its record, or can be made again.
_LEFT_OUT = (
    SQLITE_FILE,
    URL_FILE,
    HOME_FILE,
    BACKUPS,
    LOCK.name,
    "attachments",
    "print",
    "uploads",
    ".stepmark-",
)


@dataclass(frozen=True)
class Backup:
    file: Path
    source: Path  # the course file, or the release on its own
    releases: int
    notes: list[str]


def backup(release: Path | str, out: Path | str) -> Backup:
    """Backs up a course file or a release. For a release in a course, it backs up the whole course."""
    source, out = _whole(Path(release)), Path(out)
    if out.suffix.lower() != ".zip":
        raise InputError("must end in .zip", out)
    with open_course(source, hold=True) as course:
        _check_out(out, course)
        record = course.record
        with staging_folder(out.parent, private=True) as staging:
            with replace(record, database=Database(staging / RECORD)) as copy, record.database.one_moment():
                made = now()
                copy_course(record, copy)
            files = (
                _Files(course.file.folder, ELSEWHERE)
                if course.file
                else _Files(source, f"private/{ELSEWHERE}")
            )
            releases, notes = _gather(course, files)
            index = Index(
                made=made,
                course_id=record.id,
                course_file=course.file and course.file.path.name,
                postgres=None if record.database.is_sqlite else record.database.name,
                releases=releases,
                elsewhere=list(files.outside.values()),
            )
            contents = {f"{FILES}/{name}": content for name, content in files.contents.items()}
            write_archive(out, index, contents | {RECORD: staging / RECORD})
    return Backup(out, source, len(releases), notes)


def _whole(path: Path) -> Path:
    home = None if is_course_file(path) else read_home(path / PRIVATE)
    return home.course_path if home and home.course_id else path


def _check_out(out: Path, course: Course) -> None:
    for folder in course.folders:
        keep_out_of_handouts(folder, out)
        if out.resolve().is_relative_to((folder / PRIVATE).resolve()):
            raise InputError(
                "is inside what is backed up, and would be lost with it; choose another place", out
            )
    if out.exists():
        with suppress(InputError):
            if read_index(out).course_id == course.record.id:
                return
        raise InputError("already exists, and is not a backup of this course; choose another name", out)


def is_backed_up(name: Path) -> bool:
    """`name` is a path within a release's folder."""
    is_private = name.parent.is_relative_to(PRIVATE) and not name.parts[1].startswith(_LEFT_OUT)
    return (is_private or name.parent.is_relative_to(HANDOUTS)) and "__pycache__" not in name.parts


@dataclass
class _Files:
    """Whatever lies outside the root gets a place inside it, so that a restored copy stands alone."""

    root: Path
    elsewhere: str
    contents: dict[str, Path | bytes] = field(default_factory=dict)
    outside: dict[str, str] = field(default_factory=dict)

    def folder_name(self, folder: Path) -> str:
        name = path_from(self.root, folder)
        if name == "." or is_inside(name):
            return name
        if name not in self.outside:
            places = (f"{self.elsewhere}/{number}" for number in count(1))
            taken = self.outside.values()
            self.outside[name] = next(
                each for each in places if each not in taken and not (self.root / each).exists()
            )
        return self.outside[name]

    def name(self, path: Path) -> str:
        path = Path(os.path.normpath(path))
        return posixpath.normpath(f"{self.folder_name(path.parent)}/{path.name}")

    def add(self, name: str, content: Path | bytes) -> None:
        if isinstance(content, bytes) or content.is_file():
            self.contents[posixpath.normpath(name)] = content


def _gather(course: Course, files: _Files) -> tuple[list[SavedRelease], list[str]]:
    file, saved, notes = course.file, [], []
    paths = {file.folder / each.path: each.path for each in file.release} if file else {}
    for record, people in course.records():
        release = record.release
        place = files.name(release.folder) if file else "."
        for path in (*tree(release.folder / PRIVATE), *tree(release.folder / HANDOUTS)):
            if is_backed_up(name := path.relative_to(release.folder)):
                files.add(f"{place}/{name.as_posix()}", path)
        source, own = files.folder_name(release.source_folder), dict(_own_files(release))
        for name, data in own.items():
            if is_inside(posixpath.normpath(f"{source}/{name}")) and not Path(name).is_absolute():
                files.add(f"{source}/{name}", data)
            else:
                notes.append(f"{name} lies outside the course's folder, and is not in the backup.")
        saved.append(
            SavedRelease(
                id=release.id,
                folder=place,
                source_folder=source,
                own_files=list(filter(is_inside, own)),
                listed=paths.get(release.folder, ""),
            )
        )
        notes += lacking_keys(record, people)
    if file:
        _add_course_file(file, files)
    return saved, notes


def lacking_keys(record: Record, people: People) -> list[str]:
    release = record.release
    keyless = [each.id for each in people.students if not release.key_file(each).exists()]
    return [f"{release.folder} lacks the sheets of {listed(keyless)}; run generate."] if keyless else []


def _own_files(release: Release) -> Iterator[tuple[str, bytes]]:
    """The instructor's exercises, questions and template, by their names in the assignment's folder."""
    yield from release.library.own_files().items()
    if (template := release.assignment.template) and (release.source_folder / template).is_file():
        yield posixpath.normpath(template), (release.source_folder / template).read_bytes()


def named_paths(file: CourseFile) -> list[str]:
    named = [file.roster, *(each.table for each in file.outside)]
    return [*filter(None, named + [name for each in file.release for name in (each.assignment, each.path)])]


def _add_course_file(file: CourseFile, files: _Files) -> None:
    for name in named_paths(file):
        files.add(files.name(file.folder / name), file.folder / name)
    for assignment in (file.folder / each.assignment for each in file.release if each.assignment):
        for name, data in Library(assignment.parent).own_files().items():  # also of one not yet generated
            files.add(f"{files.folder_name(assignment.parent)}/{name}", data)
    moved = {name: files.name(file.folder / name) for name in named_paths(file) if leaves_folder(name)}
    files.add(file.path.name, _with_paths(file, moved).encode() if moved else file.path)


def _with_paths(file: CourseFile, moved: dict[str, str]) -> str:
    """The course file's text, in which each path that has `moved` names its new place."""
    import tomlkit

    document: Any = tomlkit.parse(file.text)
    for table in (document, *document.get("release", ()), *document.get("outside", ())):
        for key in ("roster", "assignment", "path", "table"):
            if table.get(key) in moved:
                table[key] = moved[table[key]]
    return tomlkit.dumps(document)


def leaves_folder(name: str) -> bool:
    plain = posixpath.normpath(name.replace("\\", "/"))
    return plain != "." and not is_inside(plain)
