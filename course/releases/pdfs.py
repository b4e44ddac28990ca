"""One student's PDFs within a release."""

from pathlib import Path

from ...generator.documents.pdf import Printing
from ..people.roster import Student
from .release import Release

ANONYMOUS = "stepmark_anonymous"  # the roster column of an exam's variants
LETTER_WIDTH = 612  # points


def printing_for(release: Release, student: Student, paper: str, duplex: bool = False) -> Printing:
    is_anonymous = ANONYMOUS in student.columns
    variant = student.id if is_anonymous else release.code(student.id)
    return Printing(variant, paper, is_anonymous, duplex)


def pdf_files(release: Release, student: Student) -> dict[str, Path]:
    """By the kind of document."""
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
