"""A class's documents on paper, in one file for the print room or a file each."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from ..course.marks.assessment import assess
from ..course.marks.cases import Case
from ..course.marks.feedback import Feedback
from ..course.marks.issue import marked_cases
from ..course.marks.keys import solved_items
from ..course.people.lookup import People
from ..course.people.roster import Student
from ..course.releases.pdfs import ANONYMOUS, printing_for
from ..course.releases.release import Release, open_release
from ..course.releases.variants import anonymous_variants, require_paper
from ..course.store.entries import now
from ..generator.documents.layout import Layout
from ..generator.documents.pages import SheetItem
from ..generator.documents.pdf import Document
from ..support.errors import InputError, unknown
from ..support.files import move, safe_name, save, staging_folder
from ..support.workers import Progress, each_result
from .print_runs import boxes_json, print_run

PRINTED = Path("private/print")
DOCUMENTS = {
    "sheets": "sheet",
    "solutions": "solution",
    "keys": "key",
    "feedback": "feedback",
    "scans": "scan",
}
MOST_COPIES = 5000
# A file is put together in memory, and a print room's machines have their limits too.
MOST_IN_A_FILE = 1000


@dataclass(frozen=True)
class Printed:
    files: list[Path]
    documents: int
    pages: int
    left_out: list[str] = field(default_factory=list)  # students who got no feedback, as they still have time
    lacks_codes: bool = False  # the sheets set a program, so they cannot be scanned


def print_release(
    release: Path | str,
    what: str = "sheets",
    out: Path | str | None = None,
    *,
    students: Sequence[str] = (),
    paper: str = "a4",
    duplex: bool = True,
    separate: bool = False,
    copies: int | None = None,
    boxes: Path | str | None = None,
    trial: bool = False,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Printed:
    """The class's `sheets`, `solutions`, `keys`, `feedback` or marked `scans`, in one file or a folder.

    `copies` is the number of sheets in all, for an exam's anonymous variants, which then take turns.
    `boxes` names a JSON file for the place of every answer box in the merged sheets.
    Feedback is on the record as it stands; with `trial`, on the synthetic answers last graded.
    """
    if what not in DOCUMENTS:
        raise InputError(unknown("document", what, DOCUMENTS))
    opened, enrolled = open_release(Path(release))
    opened = opened.for_one_run()
    variants = [] if what in ("feedback", "scans") else anonymous_variants(opened, enrolled)
    chosen = _chosen(
        list({each.id: each for each in (*variants, *enrolled)}.values()), students, opened.folder
    )
    for student in chosen if what in ("keys", "solutions") else ():
        require_paper(opened, student)
    chosen = chosen or variants or enrolled
    is_usual_place = not out
    out = Path(out) if out else opened.folder / PRINTED / (what if separate else f"{what}.pdf")
    _check_out(opened, out, separate)
    if copies is not None:
        if separate or what != "sheets" or not all(ANONYMOUS in each.columns for each in chosen):
            raise InputError("is only for the merged sheets of anonymous variants", place="--copies")
        check_copies(copies)
    if boxes is not None:
        if separate or what != "sheets":
            raise InputError("is only for the merged sheets", place="--boxes")
        _check_boxes_file(opened, Path(boxes), copies or len(chosen))

    is_padded = duplex and not separate and what != "keys"  # keys stay with the marker, in one pile
    printed = partial(_printed, opened, paper, is_padded)
    layouts: list[Layout] = []
    left_out: list[str] = []
    if what == "sheets":
        sheets = print_run(replace(opened, variants={}), chosen, paper, is_padded, copies, jobs, progress)
        if boxes is not None:
            sheets = list(sheets)
            layouts = [each.layout for each in sheets]
        pdfs = (each.pdf() for each in sheets)
    elif what == "feedback":
        cases, left_out = _hand_back(opened, chosen, trial, are_named=bool(students))
        pdfs = each_result(partial(_feedback, opened, printed), cases, jobs, progress, makes_pdfs=True)
        chosen = [each.student for each in cases]
    elif what == "scans":
        chosen, pdfs = _marked_scans(opened, chosen, is_padded, jobs, progress)
    else:
        job = partial(_from_key, opened, DOCUMENTS[what], printed)
        pdfs = each_result(job, chosen, jobs, progress, makes_pdfs=True)
    if separate:
        written = _write_separately(pdfs, chosen, out)
    else:
        written = _write_merged(pdfs, copies or len(chosen), out)
        if is_usual_place:
            _remove_earlier(out, written.files)
    if boxes is not None:
        save(Path(boxes), [boxes_json(layouts).encode()])
    lacks_codes = what == "sheets" and bool(opened.assignment.programs)
    return replace(written, left_out=left_out, lacks_codes=lacks_codes)


def _check_out(release: Release, out: Path, separate: bool) -> None:
    """Runs before anything is typeset, since printing feedback records that the students have seen it."""
    release.keep_out_of_handouts(out)
    if separate:
        if out.is_file():
            raise InputError("is a file, and a folder is needed", out)
    elif out.suffix.lower() != ".pdf":
        raise InputError("must end in .pdf; for a folder with a file per student, use --separate", out)
    elif out.is_dir():
        raise InputError("is a folder, and a file's name is needed", out)


def _check_boxes_file(release: Release, file: Path, sheets: int) -> None:
    from .review.papers import check_takes_papers

    check_takes_papers(release)
    if sheets > MOST_IN_A_FILE:
        raise InputError(f"describes one PDF, of {MOST_IN_A_FILE:,} sheets at most", place="--boxes")
    if file.suffix.lower() != ".json" or file.is_dir():
        raise InputError("must be a file whose name ends in .json", file)
    release.keep_out_of_handouts(file)


def _printed(
    release: Release,
    paper: str,
    is_padded: bool,
    student: Student,
    kind: str,
    items: Sequence[SheetItem],
    **context: Any,
) -> bytes:
    printing = printing_for(release, student, paper, is_padded)
    return Document(kind, release.heading(student), printing, items, context).pdf()


def _from_key(release: Release, kind: str, printed: Callable[..., bytes], student: Student) -> bytes:
    return printed(student, kind, solved_items(release, student))


def _hand_back(
    release: Release, students: list[Student], trial: bool, are_named: bool
) -> tuple[list[Case], list[str]]:
    """Returns the work to give feedback on, and records that its results have been seen.

    That would end the time of a student who still has some. Unless they `are_named`, such students are left
    out, and their ids are returned too.
    """
    from ..course.releases.record import open_record
    from ..course.reports.class_marks import record_to_read, working_until
    from ..course.submissions.sightings import note_handed_back

    with open_record(release) as real:
        record = record_to_read(real, students, trial)
        if not record.has_submissions() and not record.overrides():
            hint = (
                "use --trial for the synthetic answers"
                if real.trial().has_submissions()
                else "grade it first"
            )
            raise InputError(f"has no work to give feedback on; {hint}", release.folder)
        if record.is_trial:
            return marked_cases(record, students), []
        working = {} if are_named else working_until(record, students, now())
        if not (cases := marked_cases(record, [each for each in students if each.id not in working])):
            cause = "all its students still have time; publish the results first, or name some with --student"
            raise InputError(cause, release.folder)
        marked = (each for each in map(partial(assess, release), cases) if each.marking)
        seen = [each.case.student for each in marked if each.sheet == release.sheet_number(each.result.id)]
        note_handed_back(record, seen, now())
        return cases, [*working]


def _feedback(release: Release, printed: Callable[..., bytes], case: Case) -> bytes:
    assessed = Feedback(assess(release, case))
    if not assessed.outcome:
        return printed(case.student, "unmarked", [], cause=assessed.told)
    marks = {each.item.name: each.marked for each in assessed.items}
    items = [each.item for each in assessed.items]
    return printed(
        case.student, "feedback", items, marks=marks, outcome=assessed.outcome, problems=assessed.problems
    )


def _marked_scans(
    release: Release, students: list[Student], is_padded: bool, jobs: int | None, progress: Progress | None
) -> tuple[list[Student], Iterator[bytes]]:
    """Returns the students whose scanned paper has a mark, and a PDF of each paper."""
    from ..course.releases.record import open_record
    from .review.pictures import marked_pdf, returned_pages

    with open_record(release) as record:
        assessed = [assess(release, each) for each in marked_cases(record, students)]
        papers = [(each, pages) for each in assessed if (pages := returned_pages(record, each))]
    if not papers:
        raise InputError("has no scanned paper with a mark; scan and review them first", release.folder)
    job = partial(marked_pdf, is_padded)
    return [each.case.student for each, _pages in papers], each_result(job, papers, jobs, progress)


def check_copies(copies: int) -> None:
    if not 1 <= copies <= MOST_COPIES:
        raise InputError(f"must be from 1 to {MOST_COPIES:,}", place="--copies")


def _chosen(enrolled: list[Student], ids: Sequence[str], folder: Path) -> list[Student]:
    try:
        return People(enrolled).require_each(ids)
    except InputError as error:
        raise error.within(folder) from None


def _write_separately(pdfs: Iterator[bytes], students: list[Student], out: Path) -> Printed:
    import pypdfium2

    names, pages = [f"{safe_name(student.id)}.pdf" for student in students], 0
    with staging_folder(out) as staging:
        for pdf, name in zip(pdfs, names):
            (staging / name).write_bytes(pdf)
            with pypdfium2.PdfDocument(pdf) as document:
                pages += len(document)
        if not out.exists():
            save(out / ".gitignore", [b"*\n"])
        return Printed(move({staging / name: out / name for name in names}), len(names), pages)


def _remove_earlier(out: Path, written: list[Path]) -> None:
    """Removes what is left of an earlier run in more or fewer parts, which could be printed by mistake."""
    for file in out.parent.glob(f"{out.stem}*.pdf"):
        if re.fullmatch(rf"{out.stem}(-\d+)?", file.stem) and file.name not in {
            each.name for each in written
        }:
            file.unlink()


def _write_merged(pdfs: Iterator[bytes], count: int, out: Path) -> Printed:
    import pypdfium2

    parts = range(1, (count - 1) // MOST_IN_A_FILE + 2)
    names, pages = [f"{out.stem}-{part}{out.suffix}" for part in parts] if len(parts) > 1 else [out.name], 0
    with staging_folder(out.parent) as staging:
        for name in names:
            with pypdfium2.PdfDocument.new() as merged:
                for pdf in islice(pdfs, MOST_IN_A_FILE):
                    with pypdfium2.PdfDocument(pdf) as document:
                        merged.import_pages(document)
                pages += len(merged)
                merged.save(staging / name)
        return Printed(move({staging / name: out.with_name(name) for name in names}), count, pages)
