"""A new sheet for one student. What other students hold never changes."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from ...exercises.authoring.params import params_json
from ...generator.documents.pages import SheetItem
from ...support.errors import InputError
from ...support.files import move_missing, staging_folder
from ..people.lookup import People, id_and_name
from ..people.roster import Student
from ..store.entries import Override, Sheet, now
from ..store.events import Kind
from .generation import Output, Plan, install, stage
from .pdfs import paper_in_use
from .publication import publication
from .record import Record, open_record
from .release import PRIVATE, Release, held_release
from .replacement import has_work
from .retired import bring_back_sheet, retire_sheet
from .sheets import draw_items, files_of, install_handouts, secret_of, stage_folders, stage_student

_TAKES_NO_WORK = "So no more work is taken. To take it all the same, run stepmark redraw."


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


def give_fresh_sheet(record: Record, student: Student, granted: datetime) -> list[str]:
    """If the student had seen their results when more time was `granted`. Their earlier work still counts.

    Call it with the release held. Returns what the instructor should be told.
    """
    release, who = record.release, id_and_name(student)
    was_cut_short = _complete_sheet(release, student)
    seen = record.sightings.first(student_id=student.id, sheet=release.sheet_number(student.id))
    if was_cut_short and not seen and student.id in release.first_sheets:
        return _told_of_fresh_sheet(release, student)
    if not _needs_fresh_sheet(record, student, granted):
        return []
    revised, items = _next_sheet(release, student)
    if repeated := _what_repeats(release, student, items):
        return [f"{who} has seen the results of {release.assignment.title}, and {repeated}. {_TAKES_NO_WORK}"]
    first = release.counting_sheets(student.id)[0]
    revised = replace(revised, first_sheets=revised.first_sheets | {student.id: first})
    _give(record, revised, student, items, Kind.FRESH_SHEET)
    return _told_of_fresh_sheet(revised, student)


def would_get_fresh_sheet(record: Record, student: Student, granted: datetime) -> bool:
    release = record.release
    return _needs_fresh_sheet(record, student, granted) and not _what_repeats(
        release, student, _next_sheet(release, student)[1]
    )


def _needs_fresh_sheet(record: Record, student: Student, granted: datetime) -> bool:
    seen = record.sightings.first(student_id=student.id, sheet=record.release.sheet_number(student.id))
    deadline = publication(record, granted).own_deadline(record.allowance(student.id))
    return bool(seen and deadline and seen.time <= granted < deadline)


def _what_repeats(release: Release, student: Student, items: list[SheetItem]) -> str | None:
    """Why a sheet with these items would not be fresh."""
    for_all = {item for item, _step in release.assignment.quoted_steps if release.is_marked(item)}
    if asked_again := min(
        for_all & {item.name for item in items} & {*release.item_names(student)}, default=""
    ):
        task = "program" if asked_again in release.assignment.programs else "written question"
        return f"a fresh sheet would have the same {task} in {asked_again}"
    same = _with_fixed_numbers(release, student, items)
    return same and f"the numbers of {same} are fixed"


def _complete_sheet(release: Release, student: Student) -> bool:
    """Makes the files of the student's sheet that are missing. Returns whether there were any."""
    if all(map(Path.exists, files_of(release, student))):
        return False
    bring_back_sheet(release, student)
    plan = Plan(release, secret_of(release), (release, [student]), is_new=False, students=[student])
    with staging_folder(release.folder) as staging:
        stage(plan, staging, Output(paper_in_use(release, student), jobs=1))
        install(plan, staging, None)
    return True


def _told_of_fresh_sheet(release: Release, student: Student) -> list[str]:
    who = id_and_name(student)
    place = "on the server" if release.assignment.minutes else f"in {release.handout_folder(student)}"
    return [
        f"{who} had seen the results of {release.assignment.title}, and has a fresh sheet {place}."
        " The better of the two marks counts."
    ]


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
            is_after = publication(record, now()).ends_work
            record.log([record.event(kind, student.id, sheet=sheets[-1], after_results=is_after)])
            record.course.revise()
        move_missing(staging / PRIVATE, revised.folder / PRIVATE)
        install_handouts(revised, staging)
