"""Drawing one student's sheet, and writing its files where they wait to be moved into the release."""

from dataclasses import replace
from pathlib import Path

from ...generator.documents.pages import SheetItem, answer_file, sheet_page, solution_page
from ...generator.documents.pdf import Document
from ...generator.variants import personal_seed
from ...support.files import write_text
from ..assignments.assignment import Item
from ..people.roster import Student
from .pdfs import pdf_files, printing_for
from .release import Release


def stage_folders(staging: Path) -> None:
    for folder in ("students", "private/keys", "private/solutions"):
        (staging / folder).mkdir(parents=True)


def files_of(release: Release, student: Student, with_pdfs: bool = False) -> list[Path]:
    handouts = release.handout_folder(student)
    return [
        release.key_file(student),
        release.solution_file(student),
        handouts / "sheet.html",
        handouts / "answers.txt",
        *(pdf_files(release, student).values() if with_pdfs else ()),
    ]


def draw_items(release: Release, secret: str, student: Student) -> list[SheetItem]:
    assignment, number = release.assignment, release.sheet_number(student.id)
    redrawn = [f"sheet {number}"] if number > 1 else []

    def seed(item: Item, *purpose: str) -> int:
        return personal_seed(secret, assignment.title, student.id, item.name, *purpose, *redrawn)

    chosen = assignment.chosen(lambda item: seed(item, "pool"))
    return [
        SheetItem(item.name, assignment.draw_key(item, release.library, seed(item)), release.rules(item.name))
        for item in chosen
    ]


def stage_student(
    release: Release, staging: Path, student: Student, items: list[SheetItem], paper: str | None = None
) -> None:
    """With PDFs, if a size of paper is given."""
    heading, template = release.heading(student), release.assignment.template
    staged = replace(release, folder=staging)
    texts = [
        release.key_text(student, items),
        solution_page(heading, items),
        sheet_page(heading, items, release.course / template if template else None),
        answer_file(heading, items),
    ]
    staged.handout_folder(student).mkdir()  # no parents: a killed run's worker must not rebuild its staging
    for path, text in zip(files_of(staged, student), texts):
        write_text(path, text)
    if paper:
        printing = printing_for(release, student, paper)
        for kind, path in pdf_files(staged, student).items():
            path.write_bytes(Document(kind, heading, printing, items).pdf())
