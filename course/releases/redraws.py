"""A new sheet for one student. What other students hold never changes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from ...exercises.authoring.params import params_json
from ...generator.documents.pages import SheetItem
from ...support.errors import InputError
from ...support.files import move_missing, staging_folder
from ..people.lookup import People, id_and_name
from ..people.roster import Student
from ..store.entries import Override, Sheet
from ..store.events import Kind
from .pdfs import paper_in_use
from .record import Record, open_record
from .release import PRIVATE, Release, held_release
from .replacement import has_work
from .retired import retire_sheet
from .sheets import draw_items, install_handouts, secret_of, stage_folders, stage_student


def redraw(release: Path | str, student: str, *, set_aside_work: bool = False) -> Path:
    """Draws one student a new sheet, and returns its folder. The old one is kept under private/retired."""
    with held_release(Path(release)) as (opened, students), open_record(opened) as record:
        who = People(students).require(student)
        if has_work(record, who) and not set_aside_work:
            raise InputError(
                f"'{who.id}' has work or overrides on the present sheet, which would stop counting;"
                " if that is meant, add --set-aside-work",
                opened.folder,
            )
        return redraw_sheet(record, who)


def redraw_sheet(record: Record, student: Student) -> Path:
    """Their work and overrides stop counting. Call it with the release held."""
    revised, items = _next_sheet(record.release, student)
    _give(record, revised, student, items, Kind.REDRAWN, record.overrides(student.id))
    return revised.handout_folder(student)


def give_fresh_sheets(
    record: Record, students: Iterable[Student], time: datetime, is_new: bool = True
) -> list[str]:
    """To those who have seen their results and now have more time. Their earlier work goes on counting.

    Call it with the release held. Time that is not new never gives a second fresh sheet.
    Returns what the instructor should be told.
    """
    notes = []
    for student in students:
        sheet, allowance = record.release.sheet_number(student.id), record.allowance(student.id)
        has_time = allowance.is_extended and allowance.deadline and allowance.deadline > time
        if not (has_time and record.sightings.first(student_id=student.id, sheet=sheet)):
            continue
        release, who = record.release, id_and_name(student)
        if not is_new and len(release.counting_sheets(student.id)) > 1:
            continue
        revised, items = _next_sheet(release, student)
        if same := _with_fixed_numbers(release, student, items):
            notes.append(
                f"{who} has seen the results of {release.assignment.title}, and the numbers of {same} are"
                " fixed. So no more work is taken. To take it all the same, run stepmark redraw."
            )
            continue
        first = release.counting_sheets(student.id)[0]
        revised = replace(revised, first_sheets=revised.first_sheets | {student.id: first})
        _give(record, revised, student, items, Kind.FRESH_SHEET)
        record = replace(record, release=revised)
        place = "on the server" if revised.assignment.minutes else f"in {revised.handout_folder(student)}"
        notes.append(
            f"{who} had seen the results of {release.assignment.title}, and has a fresh sheet {place}."
            " The better of the two marks counts."
        )
    return notes


def _next_sheet(release: Release, student: Student) -> tuple[Release, list[SheetItem]]:
    others = {each: first for each, first in release.first_sheets.items() if each != student.id}
    sheets = release.sheets | {student.id: release.sheet_number(student.id) + 1}
    revised = replace(release, sheets=sheets, first_sheets=others)
    return revised, draw_items(revised, secret_of(release), student)


def _with_fixed_numbers(release: Release, student: Student, items: list[SheetItem]) -> str | None:
    before = {stored["item"]: stored["params"] for stored in release.stored_key(student)}
    fixed = {
        item.name for item in release.assignment.exercise if item.params and release.is_marked(item.name)
    }
    same = (item.name for item in items if before.get(item.name) == params_json(item.key.params))
    return next((name for name in same if name in fixed), None)


def _give(
    record: Record,
    revised: Release,
    student: Student,
    items: list[SheetItem],
    kind: Kind,
    overrides: Sequence[Override] = (),
) -> None:
    """If it is cut short, the files in place are of the sheet on record, and `generate` restores the rest."""
    sheets = revised.counting_sheets(student.id)
    with staging_folder(revised.folder) as staging:
        stage_folders(revised, staging)
        stage_student(revised, staging, student, items, paper_in_use(record.release, student))
        retire_sheet(record.release, student)
        with record.transaction(student.id):
            for each in overrides:
                record.remove_override(each)
            record.sheets.save([Sheet(student.id, sheets[-1], sheets[0])])
            record.log([record.event(kind, student.id, sheet=sheets[-1])])
            record.course.revise()
        move_missing(staging / PRIVATE, revised.folder / PRIVATE)
        install_handouts(revised, staging)
