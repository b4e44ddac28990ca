"""Changes to the course file alone: its title and language, assistants, excuses and unreleased work."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...support.errors import InputError
from ...support.locks import in_turn
from ...support.phrases import phrase
from ...templates.text import Text, _
from ..course_file import CourseFile, Listed, Outside, parse_course_file
from ..courses import Course, private_folder
from ..people.lookup import is_among
from ..people.roster import Student, folded
from ..people.staff import save_staff
from ..store.events import Actor, Kind
from .changes import changing, file_of, require_unchanged, written
from .toml_edits import bytes_like, edited, with_entry, with_list_in_entry, without_entry


@contextmanager
def saving(course: Course, text: str) -> Iterator[None]:
    """Saves the course file under its lock. Otherwise the history could name whoever opened it next."""
    file = parse_course_file(text, file_of(course).path)
    with (
        in_turn(private_folder(file) / "lock", file.path),
        written({file.path: bytes_like(file.path, text)}),
        course.record.transaction(),
    ):
        save_staff(course.record, file)
        yield


def change_details(course_file: Path, actor: Actor, title: str, language: str) -> list[Text]:
    with changing(course_file, actor, hold=False) as course:
        file, record = file_of(course), course.record
        wanted = {"title": title, "language": language}
        changed = {name: value for name, value in wanted.items() if value != getattr(file, name)}
        with saving(course, edited(file.text, {(name,): value for name, value in changed.items()})):
            record.log(record.event(Kind.COURSE_CHANGED, name=name, value=changed[name]) for name in changed)
    return [_("The title and the language are saved.")]


def add_assistant(course_file: Path, actor: Actor, email: str, name: str, groups: list[str]) -> list[Text]:
    with changing(course_file, actor, hold=False) as course:
        entry = {"email": email, "name": name, "groups": groups}
        with saving(course, with_entry(file_of(course).text, "staff", {k: v for k, v in entry.items() if v})):
            return [_("@name is an assistant, and now needs a link.", name=name or email)]


def _assistant_at(file: CourseFile, email: str) -> int:
    assistants = {folded(each.email): at for at, each in enumerate(file.staff) if each.role == "assistant"}
    require_unchanged(folded(email) in assistants, True)
    return assistants[folded(email)]


def change_groups(course_file: Path, actor: Actor, email: str, groups: list[str]) -> list[Text]:
    with changing(course_file, actor, hold=False) as course:
        file = file_of(course)
        with saving(course, _with_list(file, "staff", _assistant_at(file, email), "groups", groups)):
            return [_("The groups of @name are saved.", name=email)]


def remove_assistant(course_file: Path, actor: Actor, email: str) -> list[Text]:
    with changing(course_file, actor, hold=False) as course:
        file = file_of(course)
        with saving(course, text_without(file, "staff", _assistant_at(file, email))):
            return [_("@name is no longer on the staff, and their link has stopped working.", name=email)]


def part_key(part: Listed | Outside) -> str:
    """Names a part in a form. Its position would name another one after an edit of the file."""
    return f"release {part.path}" if isinstance(part, Listed) else f"outside {part.title}"


def set_excused(course_file: Path, actor: Actor, student: Student, key: str, title: str, undo: bool) -> None:
    with changing(course_file, actor, hold=False) as course:
        file, record = file_of(course), course.record
        found = [each for each in file.parts() if part_key(each[1]) == key]
        require_unchanged(len(found), 1)
        [((name, at), part)] = found
        if is_among(student, part.excused) != undo:
            return
        others = [each for each in part.excused if not is_among(student, [each])]
        names = others if undo else [*others, student.id]
        with saving(course, _with_list(file, str(name), int(at), "excused", names)):
            record.log([record.event(Kind.EXCUSE_REMOVED if undo else Kind.EXCUSED, student.id, title=title)])


def drafts(course: Course) -> list[Listed]:
    """Returns what is listed but was never released.

    Returns nothing while a release's folder is lost. It would look like a draft, and its marks must stay.
    """
    file = file_of(course)
    if len(course.record.releases.read()) > len(course.folders):
        return []
    return [each for each in file.release if each.assignment and not (file.folder / each.path).exists()]


def remove_draft(course_file: Path, actor: Actor, path: str) -> list[Text]:
    """Takes a draft out of the course file. The assignment's own file stays."""
    with changing(course_file, actor, hold=False) as course:
        file, record = file_of(course), course.record
        found = [each for each in drafts(course) if each.path == path]
        require_unchanged(len(found), 1)
        with saving(course, text_without(file, "release", file.release.index(found[0]))):
            record.log([record.event(Kind.DRAFT_REMOVED, name=found[0].assignment)])
    return [_("@file is no longer part of the course.", file=found[0].assignment)]


def text_without(file: CourseFile, name: str, at: int) -> str:
    return _require_edited(file, name, without_entry(file.text, name, at))


def _with_list(file: CourseFile, name: str, at: int, key: str, values: list[str]) -> str:
    return _require_edited(file, name, with_list_in_entry(file.text, name, at, key, values))


def _require_edited(file: CourseFile, name: str, text: str | None) -> str:
    if text is None:
        raise InputError(phrase("does not give it a [[@name]] line of its own", name=name), file.path)
    return text
