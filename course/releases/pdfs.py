"""One student's PDFs within a release."""

from collections.abc import Sequence
from pathlib import Path

from ...generator.documents.pages import SheetItem
from ...generator.documents.pdf import Document, Printing
from ...generator.documents.printed_sheet import PrintedSheet, typeset_sheet
from ..people.roster import Student
from .release import Release

ANONYMOUS = "stepmark_anonymous"  # the roster column of an exam's variants
LETTER_WIDTH = 612  # points


def printing_for(release: Release, student: Student, paper: str, duplex: bool = False) -> Printing:
    is_anonymous = ANONYMOUS in student.columns
    variant = student.id if is_anonymous else release.code(student.id)
    is_exam = is_anonymous or release.is_exam
    return Printing(variant, paper, is_anonymous, duplex, is_exam, is_scanned=not release.assignment.programs)


def printed_sheet(
    release: Release, student: Student, printing: Printing, items: Sequence[SheetItem]
) -> PrintedSheet:
    document = Document("sheet", release.heading(student), printing, items)
    return typeset_sheet(document, release.id, release.sheet_number(student.id))


def pdf_files(release: Release, student: Student) -> dict[str, Path]:
    """The paths of the student's PDFs, by the kind of document."""
    return {
        "solution": release.solution_file(student).with_suffix(".pdf"),
        "sheet": release.handout_folder(student) / "sheet.pdf",
    }


def paper_in_use(release: Release, student: Student) -> str | None:
    """The size of the student's PDFs, if there are any."""
    path = next(filter(Path.exists, pdf_files(release, student).values()), None)
    if path is None:
        return None
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(path.read_bytes()) as document:
            return "letter" if round(document.get_page_size(0)[0]) == LETTER_WIDTH else "a4"
    except pypdfium2.PdfiumError:
        return "a4"
