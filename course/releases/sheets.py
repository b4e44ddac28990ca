"""Drawing one student's sheet, and writing its files where they wait to be moved into the release."""

import shutil
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...exercises.library import Library
from ...generator.documents.pages import SheetItem, answer_file, sheet_page, solution_page
from ...generator.documents.pdf import Document
from ...generator.programs.starter import file_names
from ...generator.variants import personal_seed
from ...grader.key import Key
from ...support.errors import InputError, StepmarkError
from ...support.files import move, move_missing, write_text
from ...support.text_files import read_text
from ..assignments.assignment import Item
from ..people.roster import Student
from .kept_code import keep_code, kept_libraries
from .layouts import stage_layout
from .pdfs import ANONYMOUS, pdf_files, printed_sheet, printing_for
from .release import HANDOUTS, QUIZ_SHEETS, SECRET, Release

MOST_REDRAWS = 10


def read_secret(path: Path) -> str:
    if secret := read_text(path).strip():
        return secret
    raise InputError("the secret is empty", path)


def secret_of(release: Release) -> str:
    return read_secret(release.folder / SECRET)


def stage_folders(release: Release, staging: Path) -> None:
    """For sheets that are about to be drawn, with a copy of the code that draws them."""
    (staging / "private").mkdir(0o700)
    for folder in ("private/keys", "private/solutions", release.handouts.relative_to(release.folder)):
        (staging / folder).mkdir(parents=True)
    keep_code(release.library, {item.id for item in release.assignment.exercise}, staging)


def install_handouts(release: Release, staging: Path) -> None:
    """Call it once the staged `private/` is in place, so that no sheet lacks its key."""
    if not release.assignment.minutes:
        move_missing(staging / HANDOUTS, release.handouts)
    gather_handouts(release)


def gather_handouts(release: Release) -> None:
    """Moves the sheets to their folder, after the assignment has become a timed quiz or stopped being one."""
    former = release.folder / (HANDOUTS if release.assignment.minutes else QUIZ_SHEETS)
    if not former.exists():
        return
    move({file: release.handouts / file.relative_to(former) for file in former.rglob("*") if file.is_file()})
    shutil.rmtree(former)


def files_of(release: Release, student: Student, with_pdfs: bool = False) -> list[Path]:
    handouts, is_used = release.handout_folder(student), _is_handed_out(release, student)
    return [
        release.key_file(student),
        *([release.solution_file(student)] if is_used else ()),
        handouts / "sheet.html",
        handouts / "answers.txt",
        *(handouts / name for name in _program_files(release, student)),
        *(pdf_files(release, student).values() if with_pdfs and is_used else ()),
    ]


def _is_handed_out(release: Release, student: Student) -> bool:
    """In an exam with variants a student's own sheet is not, so its solution would only mislead a marker."""
    return not release.has_variants or ANONYMOUS in student.columns


def _program_files(release: Release, student: Student) -> list[str]:
    """Which of a pool's items a student has is known only once their key is there."""
    items = release.assignment.programs
    if items and release.assignment.pools:
        own = release.item_names(student) if release.key_file(student).exists() else []
        items = [each for each in items if each in own]
    return [name for item in items for name in file_names(item)]


def draw_items(release: Release, secret: str, student: Student) -> list[SheetItem]:
    assignment, number = release.assignment, release.sheet_number(student.id)
    redrawn = [f"sheet {number}"] if number > 1 else []

    def seed(item: Item, *purpose: str) -> int:
        return personal_seed(secret, assignment.title, student.id, item.name, *purpose, *redrawn)

    chosen = assignment.chosen(lambda item: seed(item, "pool"))
    # A class has one example for each program, so that one variant is given away and nobody has it by hand.
    examples = {
        item.name: _drawn_key(
            release, item, personal_seed(secret, assignment.title, "example", item.name, "class")
        )
        for item in assignment.exercise
        if item.answer == "code"
    }
    shown = [(each.exercise.id, each.params) for each in examples.values()]

    def by_hand(item: Item) -> Key:
        for again in range(MOST_REDRAWS):
            key = _drawn_key(release, item, seed(item, *["again"] * again))
            if (key.exercise.id, key.params) not in shown:
                return key
        raise InputError(
            f"the example of a program would give away the answers to '{item.name}'; fix other numbers"
        )

    return [
        SheetItem(item.name, examples.get(item.name) or by_hand(item), release.rules(item.name))
        for item in chosen
    ]


def _drawn_key(release: Release, item: Item, seed: int) -> Key:
    """Draws with today's code. Only if that cannot draw the item at all, it uses the code that was kept."""
    draw = partial(release.assignment.draw_key, item)
    try:
        return draw(release.library, seed)
    except StepmarkError:
        if not _can_draw(draw, release.library):
            for library in kept_libraries(release.folder):
                if _can_draw(draw, library):
                    return draw(library, seed)
        raise


def _can_draw(draw: Callable[[Library, int], Key], library: Library) -> bool:
    try:
        draw(library, 0)
    except StepmarkError:
        return False
    return True


def stage_student(
    release: Release, staging: Path, student: Student, items: list[SheetItem], paper: str | None = None
) -> None:
    """With PDFs, if a size of paper is given."""
    heading, template = release.heading(student), release.assignment.template
    staged = replace(release, folder=staging)
    handouts, is_used = staged.handout_folder(student), _is_handed_out(release, student)
    layout = release.source_folder / template if template else None
    texts = {
        staged.key_file(student): release.key_text(student, items),
        **({staged.solution_file(student): solution_page(heading, items)} if is_used else {}),
        handouts / "sheet.html": sheet_page(heading, items, layout),
        handouts / "answers.txt": answer_file(heading, items),
    }
    handouts.mkdir()  # no parents: a killed run's worker must not rebuild its staging
    for path, text in texts.items():
        write_text(path, text)
    for starter in filter(None, (item.starter for item in items)):
        for name, text in starter.files(heading).items():
            write_text(handouts / name, text)
    if paper and is_used:
        printing, files = printing_for(release, student, paper), pdf_files(staged, student)
        files["solution"].write_bytes(Document("solution", heading, printing, items).pdf())
        sheet = printed_sheet(release, student, printing, items)
        stage_layout(staging, sheet.layout)
        files["sheet"].write_bytes(sheet.coded())
