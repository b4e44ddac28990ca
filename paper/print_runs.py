"""The sheets of one print run. Their layouts are saved first, since a scan cannot be read without them."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count, cycle, islice
from pathlib import Path
from typing import NamedTuple

from ..course.people.roster import Student
from ..course.releases.layouts import LAYOUTS, stage_layout
from ..course.releases.pdfs import ANONYMOUS, printed_sheet, printing_for
from ..course.releases.release import PRIVATE, Release
from ..generator.documents.layout import Layout
from ..generator.documents.printed_sheet import PrintedSheet
from ..support.files import move_missing, save, staging_folder
from ..support.locks import in_turn
from ..support.text_files import damaged
from ..support.workers import Progress, each_result

BOXES_VERSION = 1
LAST_COPY = LAYOUTS / "last-copy"
SAVED_TOGETHER = 50  # layouts, since each saving waits for the disk


class Copy(NamedTuple):
    layout: Layout
    pdf: "partial[bytes]"


def print_run(
    release: Release,
    students: Sequence[Student],
    paper: str,
    is_padded: bool,
    copies: int | None,
    jobs: int | None,
    progress: Progress | None,
) -> Iterator[Copy]:
    """Typesets as the copies are taken, so that a large class is never in memory whole."""
    typeset = each_result(
        partial(_sheet, release, paper, is_padded), students, jobs, progress, makes_pdfs=True
    )
    sheets = _with_layouts_saved(release, typeset)
    sitting = list(islice(cycle(students), copies or len(students)))
    numbers = count(_reserve_copies(release.folder, sum(ANONYMOUS in each.columns for each in sitting)))
    for student, sheet in zip(sitting, cycle(sheets) if copies else sheets):
        yield Copy(sheet.layout, partial(sheet.coded, next(numbers) if ANONYMOUS in student.columns else 0))


def _with_layouts_saved(release: Release, sheets: Iterator[PrintedSheet]) -> Iterator[PrintedSheet]:
    while batch := list(islice(sheets, SAVED_TOGETHER)):
        with staging_folder(release.folder) as staging:
            (staging / PRIVATE).mkdir(0o700)
            for sheet in batch:
                stage_layout(staging, sheet.layout)
            move_missing(staging / PRIVATE, release.folder / PRIVATE)
        yield from batch


def _sheet(release: Release, paper: str, is_padded: bool, student: Student) -> PrintedSheet:
    printing = printing_for(release, student, paper, is_padded)
    return printed_sheet(release, student, printing, release.items(student))


def copies_printed(folder: Path) -> int:
    """How many anonymous copies of the release were ever printed."""
    path = folder / LAST_COPY
    try:
        return int(path.read_bytes()) if path.exists() else 0
    except ValueError:
        raise damaged(path) from None


def _reserve_copies(folder: Path, how_many: int) -> int:
    """Reserves `how_many` copy numbers that were never printed before, and returns the first."""
    if not how_many:
        return 0
    path = folder / LAST_COPY
    with in_turn(path.with_suffix(".lock"), folder):
        last = copies_printed(folder)
        save(path, [f"{last + how_many}\n".encode()])
    return last + 1


def boxes_json(layouts: Sequence[Layout]) -> str:
    """Lists the answer boxes of sheets that follow one another in one PDF."""
    boxes, before = [], 0
    for layout in layouts:
        boxes += [
            {
                "page": before + box.page,
                "student": layout.student,
                "item": box.item,
                "step": box.step,
                "cell": box.cell,
                "rect": box.rect,
            }
            for box in layout.boxes
        ]
        before += layout.pages
    return json.dumps({"version": BOXES_VERSION, "boxes": boxes}) + "\n"
