"""Generating a release, or completing one with the students that it lacks."""

import codecs
import secrets
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ..exercises.errors import InputError, unknown
from ..exercises.library import OWN_FOLDERS
from ..generator.pages import SheetItem, answer_file, sheet_page, solution_page
from ..generator.variants import personal_seed
from ..templates.language import language_for
from .assignment import Assignment, Item
from .assignment_file import read_assignment
from .files import move_missing, read_text, staging_folder, write_text
from .parallel import Progress, each_result
from .release import COURSE_COPY, MANIFEST, SECRET, Release, open_release
from .roster import Student, read_roster

FORMATS = ("html",)


@dataclass(frozen=True)
class Generated:
    release: Release
    students: list[Student]  # everyone in the release
    added: list[Student]
    notes: list[str]


def generate(
    assignment: Path | str,
    roster: Path | str,
    out: Path | str,
    *,
    formats: Sequence[str] = ("html",),
    secret_file: Path | str | None = None,
    encoding: str | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Generated:
    """Nothing already in the release is replaced, and nothing is written unless all of it can be."""
    out, course = Path(out), Path(assignment).parent
    for name in formats:
        if name not in FORMATS:
            raise InputError(unknown("format", name, FORMATS), place="--format")
    wanted = read_assignment(Path(assignment))
    listed = read_roster(Path(roster), _code_page(encoding) or language_for(wanted.language).code_page)
    secret = _read_secret(Path(secret_file)) if secret_file else None

    if (out / MANIFEST).exists():
        release, enrolled = open_release(out)
        release = replace(release, course=course)
        secret = _existing_secret(release, wanted, secret)
    else:
        if out.is_dir() and any((out / name).exists() for name in ("students", "private")):
            raise InputError(
                f"holds handouts or keys but no {MANIFEST.as_posix()}; choose another folder", out
            )
        secret = secret or secrets.token_hex(32)
        names = [f"{item.name}={item.id}" for item in wanted.exercise]
        release_id = f"{personal_seed(secret, 'release', wanted.title, *names):064x}"[:6]
        release, enrolled = Release(out, release_id, wanted, course), []

    added = _newcomers(listed.students, enrolled, Path(roster))
    students = enrolled + added
    incomplete = [
        student for student in students if not all(path.exists() for path in _files(release, student))
    ]
    with staging_folder(out) as staging:
        for folder in ("students", "private/keys", "private/solutions"):
            (staging / folder).mkdir(parents=True)
        (staging / "private").chmod(0o700)
        write_text(staging / "private/.gitignore", "*\n")
        for name in OWN_FOLDERS:
            if own := release.library.own_folder(name):
                shutil.copytree(
                    own, staging / COURSE_COPY / name, ignore=shutil.ignore_patterns(".*", "__pycache__")
                )
        write_text(staging / SECRET, secret + "\n")
        write_text(staging / MANIFEST, release.manifest_text(students))
        for _done in each_result(
            partial(_write_student, release, staging, secret), incomplete, jobs, progress
        ):
            pass
        # Keys go in before sheets, so that no sheet is ever without its key.
        move_missing(staging / "private", out / "private")
        if (staging / MANIFEST).exists():
            (staging / MANIFEST).replace(out / MANIFEST)
        move_missing(staging / "students", out / "students")
    return Generated(release, students, added, listed.notes)


def _code_page(encoding: str | None) -> str | None:
    try:
        return encoding and codecs.lookup(encoding).name.replace("-", "_")
    except LookupError:
        raise InputError(
            unknown("encoding", encoding or "", ["cp1250", "cp1252", "cp1253"]), place="--encoding"
        ) from None


def _read_secret(path: Path) -> str:
    if secret := read_text(path).strip():
        return secret
    raise InputError("the secret is empty", path)


def _existing_secret(release: Release, wanted: Assignment, secret: str | None) -> str:
    stored = _read_secret(release.folder / SECRET)
    if secret not in (None, stored):
        raise InputError(
            "was generated with another secret, and its sheets are never replaced", release.folder
        )
    if wanted != release.assignment:
        changed = next(name for name, value in wanted if value != getattr(release.assignment, name))
        raise InputError(
            f"was generated from an assignment that differs in '{changed}', and its sheets are never"
            f" replaced. Use another --out; with --secret-file {release.folder / SECRET} unchanged items"
            " keep their numbers",
            release.folder,
        )
    return stored


def _newcomers(listed: list[Student], enrolled: list[Student], roster: Path) -> list[Student]:
    known = {student.id.casefold(): student.id for student in enrolled}
    for student in listed:
        if (other := known.get(student.id.casefold(), student.id)) != student.id:
            raise InputError(
                f"the id '{student.id}' differs only in letter case from '{other}' in the release", roster
            )
    return [student for student in listed if student.id.casefold() not in known]


def _files(release: Release, student: Student) -> list[Path]:
    handouts = release.handout_folder(student)
    return [
        release.key_file(student),
        release.solution_file(student),
        handouts / "sheet.html",
        handouts / "answers.txt",
    ]


def _draw_items(release: Release, secret: str, student: Student) -> list[SheetItem]:
    assignment = release.assignment

    def seed(item: Item, *purpose: str) -> int:
        return personal_seed(secret, assignment.title, student.id, item.name, *purpose)

    chosen = assignment.chosen(lambda item: seed(item, "pool"))
    return [assignment.draw(item, release.library, seed(item)) for item in chosen]


def _write_student(release: Release, staging: Path, secret: str, student: Student) -> None:
    items = (
        release.items(student)
        if release.key_file(student).exists()
        else _draw_items(release, secret, student)
    )
    staged, heading = replace(release, folder=staging), release.heading(student)
    staged.handout_folder(student).mkdir()
    texts = [
        release.key_text(student, items),
        solution_page(heading, items),
        sheet_page(
            heading, items, release.course / template if (template := release.assignment.template) else None
        ),
        answer_file(heading, items),
    ]
    for path, text in zip(_files(staged, student), texts):
        write_text(path, text)
