"""Changing the times and rules of an assignment that is released."""

from dataclasses import replace
from pathlib import Path

from ...support.errors import InputError
from ...support.files import staging_folder
from ...support.phrases import phrase
from ...templates.text import Text, _
from ..assignments.assignment import Assignment
from ..assignments.assignment_file import assignment_text, parse_assignment
from ..course_file import CourseFile
from ..releases.edits import PRINTED_KEYS, marking_changes, needs_new_sheets
from ..releases.generation import Output, install, plan_continued, stage
from ..releases.publication import publication
from ..releases.record import Record
from ..releases.release import Release, open_release
from ..store.entries import now
from ..store.events import Actor
from .changes import changing, file_of, require_unchanged, stamp_of, written
from .toml_edits import Edits, bytes_like, edited


def times_stamp(release: Release) -> str:
    return stamp_of(release.id, release.assignment.model_dump_json())


def assignment_path(file: CourseFile, release: Release) -> Path:
    """Returns the release's assignment file. Refuses one that has edits which are not released."""
    paths = {
        (file.folder / each.path).resolve(): file.folder / each.assignment
        for each in file.release
        if each.assignment
    }
    path = paths.get(release.folder.resolve())
    if not path or [each.resolve() for each in paths.values()].count(path.resolve()) > 1:
        raise InputError(
            phrase("The course file names no assignment file that belongs to this release alone.")
        )
    written_there = parse_assignment(assignment_text(path), path, release.assignment)
    if needs_new_sheets(release, written_there) or marking_changes(release, written_there):
        raise InputError(
            phrase(
                "@file has edits that are not released. Undo them, or release them first.",
                file=path.name,
            )
        )
    return path


def check_times(file: CourseFile, release: Release, edits: Edits) -> tuple[Assignment, Path, str]:
    """The assignment as it would be, with its file and that file's new text."""
    path = assignment_path(file, release)
    text = edited(assignment_text(path), edits)
    return parse_assignment(text, path, release.assignment), path, text


def with_times(release: Release, wanted: Assignment) -> Release:
    return replace(release, assignment=release.assignment.model_copy(update=marking_changes(release, wanted)))


def change_times(course_file: Path, actor: Actor, folder: Path, stamp: str, edits: Edits) -> list[Text]:
    with changing(course_file, actor, hold=True) as course:
        release, students = open_release(folder)
        require_unchanged(stamp, times_stamp(release))
        wanted, path, text = check_times(file_of(course), release, edits)
        plan = plan_continued((release, students), wanted, path.parent, None)
        plan.students = students
        with staging_folder(folder) as staging:
            stage(plan, staging, Output())
            with written({path: bytes_like(path, text)}):
                install(plan, staging, course.record)
        notes = [_("The times and rules of @title are saved.", title=wanted.title)]
        if plan.changes.keys() & PRINTED_KEYS:
            notes.append(_("Sheets that were handed out as files show the old deadline, so tell the class."))
        if wanted.minutes and not release.assignment.minutes:
            notes.append(_("It is now a timed quiz, but students may already have seen their sheets."))
        if publication(Record(plan.release, course.record), now()).ends_work:
            notes.append(
                _("Its results are out, so the server takes work only from students with an extension.")
            )
        return notes
