"""A release on disk: what was handed out under `students/`, and all that must not be under `private/`.

Its manifest is written once. Whatever changes later, such as a deadline, a weight or who has a sheet, is in
the course's record, and `open_release` reads it from there.
"""

import json
import os
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Literal

from pydantic_core import from_json  # quicker than json.loads, and a page may read thousands of keys

from ...engine.arithmetic import Fraction
from ...exercises.authoring.exercise import Exercise
from ...exercises.authoring.kinds.program import PROGRAM, Program
from ...exercises.authoring.kinds.written import Written
from ...exercises.library import OWN_FOLDERS, Library
from ...generator.documents.pages import Heading, SheetItem
from ...grader.marking import Rules
from ...support.errors import InputError
from ...support.files import path_from, safe_name
from ...support.locks import in_turn
from ...support.phrases import command_advice, phrase
from ...support.text_files import damaged, missing, read_bytes, read_toml
from ...support.times import written_time
from ...templates.language import Language, language_for
from ...templates.text import Text, _
from ..assignments.assignment import Assignment
from ..people.roster import Student
from ..store.home import Home, read_home
from .issued_items import DRAWN_BY, issued_item
from .kept_code import COURSE_COPY

FORMAT_VERSION = 1
PRIVATE = Path("private")
MANIFEST = Path("private/release.json")
HANDOUTS = Path("students")
QUIZ_SHEETS = Path("private/sheets")
SECRET = Path("private/secret")
RETIRED = Path("private/retired")
EXAM = Path("private/exam.json")
LOCK = Path("private/lock")

Credit = Literal["full", "average"]


@dataclass(frozen=True)
class Release:
    folder: Path
    id: str
    assignment: Assignment
    source_folder: Path  # the assignment file's, with the instructor's own exercises, questions and template
    points: dict[str, float] = field(default_factory=dict)  # of the items reweighted since; 0 drops one
    credit: dict[str, Credit] = field(default_factory=dict)  # for items that are worth points but not marked
    sheets: dict[str, int] = field(default_factory=dict)  # of the students who were drawn a new sheet
    first_sheets: dict[str, int] = field(default_factory=dict)  # where an earlier sheet's work still counts
    variants: dict[tuple[str, int], str] = field(default_factory=dict)  # sat in place of a student's sheet
    _is_retired: bool = field(default=False, kw_only=True)
    _library: Library | None = field(default=None, compare=False, kw_only=True)

    def sheet_number(self, student_id: str) -> int:
        return self.sheets.get(student_id, 1)

    def counting_sheets(self, student_id: str) -> range:
        present = self.sheet_number(student_id)
        return range(self.first_sheets.get(student_id, present), present + 1)

    def on_sheet(self, student_id: str, number: int) -> "Release":
        """The release as it was for this student while that sheet was their present one."""
        if number == self.sheet_number(student_id):
            return self
        sheets = {student_id: number} if number > 1 else {}
        return replace(self, sheets=sheets, first_sheets={}, _is_retired=True)

    def owner_of_files(self, student: Student) -> tuple["Release", Student]:
        """Whose files hold the student's numbers: their own, or those of the anonymous copy that they sat."""
        if variant := self.variants.get((student.id, self.sheet_number(student.id))):
            return replace(self, sheets={}, variants={}, _is_retired=False), Student(variant)
        return self, student

    @cached_property
    def is_exam(self) -> bool:
        """It is sat on paper, so the server neither shows its sheets nor takes work."""
        return (self.folder / EXAM).exists()

    @cached_property
    def has_variants(self) -> bool:
        """It is an exam whose papers are anonymous variants, and not the students' own sheets."""
        return self.is_exam and bool(_read_stored(self.folder / EXAM, "variants")["variants"])

    @property
    def has_record(self) -> bool:
        """A new release has none until something is recorded, or it joins a course."""
        return bool(read_home(self.folder / PRIVATE)) or Home(self.folder / PRIVATE).has_record

    def code(self, student_id: str) -> str:
        """What the student's sheet and answer file call the release."""
        return f"{self.id}-{self.sheets[student_id]}" if student_id in self.sheets else self.id

    def sheet_of(self, student_id: str, code: str) -> int | None:
        """Which of the student's sheets a `release =` line means, if any."""
        found = re.fullmatch(rf"{self.id}(?:-(\d{{1,6}}))?(?:\s+#.*)?", code, re.IGNORECASE)
        number = int(found[1] or 1) if found else 0
        return number if 1 <= number <= self.sheet_number(student_id) else None

    @cached_property
    def _rules(self) -> dict[str, Rules]:
        return {
            item.name: replace(
                self.assignment.rules(item), points=Fraction(str(self.points.get(item.name, item.points)))
            )
            for item in self.assignment.exercise
        }

    def rules(self, item: str) -> Rules:
        return self._rules[item]

    def worth(self, item: str) -> Fraction:
        return self._rules[item].points

    def is_marked(self, item: str) -> bool:
        return item in self.marked_worths

    @cached_property
    def marked_worths(self) -> dict[str, Fraction]:
        """The points of each item that is neither dropped nor credited to everyone."""
        return {
            name: each.points for name, each in self._rules.items() if each.points and name not in self.credit
        }

    @cached_property
    def max_score(self) -> Fraction:
        return sum((self.worth(item.name) for item in self.assignment.chosen(lambda item: 0)), Fraction(0))

    @property
    def library(self) -> Library:
        """The exercises as they stand now, so that a server sees a fix."""
        return self._library or Library(self.source_folder)

    def exercise(self, id: str) -> Exercise:
        """The exercise from the same source as when the release was made, without the lecturer's wording."""
        return self.library.find(id, self.assignment.sources.get(id))

    def for_one_run(self) -> "Release":
        """Loads each exercise once, so that an edit during the run cannot split the class."""
        return replace(self, _library=Library(self.source_folder))

    @cached_property
    def language(self) -> Language:
        return language_for(self.assignment.language)

    @cached_property
    def _deadline_terms(self) -> tuple[str, list[Text]]:
        """When the class's work is due, and what holds for later work."""
        deadline, late = self.assignment.deadline, self.assignment.late
        if not deadline:
            return "", []
        when = partial(written_time, zone=self.assignment.zone, language=self.language.code)
        terms = late.penalty_terms(self.language)
        if closes := late.closing(deadline):
            terms.append(_("No work is taken after @time.", time=when(closes)))
        return when(deadline), [] if self.assignment.minutes else terms

    @property
    def handouts(self) -> Path:
        """A timed quiz's sheets are kept private, since only the server may show them."""
        return self.folder / (QUIZ_SHEETS if self.assignment.minutes else HANDOUTS)

    def retired_folder(self, student: Student) -> Path:
        return self.folder / RETIRED / f"{safe_name(student.id)}-{self.sheet_number(student.id)}"

    def handout_folder(self, student: Student) -> Path:
        return self.retired_folder(student) if self._is_retired else self.handouts / safe_name(student.id)

    def sheet_places(self, student: Student) -> list[Path]:
        """Where the student's sheet may be. Version 0.1.0 kept a timed quiz's among the handouts."""
        return [self.folder / each / safe_name(student.id) / "sheet.html" for each in (HANDOUTS, QUIZ_SHEETS)]

    def key_file(self, student: Student) -> Path:
        if self._is_retired:
            return self.retired_folder(student) / "key.json"
        return self.folder / "private" / "keys" / f"{safe_name(student.id)}.json"

    def solution_file(self, student: Student) -> Path:
        if self._is_retired:
            return self.retired_folder(student) / "solution.html"
        return self.folder / "private" / "solutions" / f"{safe_name(student.id)}.html"

    def heading(self, student: Student) -> Heading:
        assignment = self.assignment
        return Heading(
            assignment.title,
            self.language,
            student.id,
            student.name,
            self.code(student.id),
            assignment.instructions,
            *self._deadline_terms,
        )

    def keep_out_of_handouts(self, out: Path) -> None:
        keep_out_of_handouts(self.folder, out)

    def settings(self) -> dict[str, Any]:
        return {
            "course": path_from(self.folder, self.source_folder),
            "assignment": self.assignment.model_dump(),
            "points": self.points,
            "credit": self.credit,
        }

    def manifest_text(self, students: list[Student]) -> str:
        stored = {"version": FORMAT_VERSION, "id": self.id, **self.settings(), "sheets": self.sheets}
        return (
            json.dumps(stored | {"students": list(map(asdict, students))}, ensure_ascii=False, indent=1)
            + "\n"
        )

    def key_text(self, student: Student, items: list[SheetItem]) -> str:
        stored = [{"item": item.name} | item.key.as_json(self.language) for item in items]
        for each in stored:
            each[DRAWN_BY] = self.library.version(each["exercise"])
        return json.dumps({"version": FORMAT_VERSION, "student": student.id, "items": stored}) + "\n"

    def stored_key(self, student: Student) -> list[dict[str, Any]]:
        release, owner = self.owner_of_files(student)
        path = release.key_file(owner)
        try:
            return _read_stored(path, "items")["items"]
        except InputError:
            if path.exists():
                raise
            raise InputError(
                phrase("is missing") + command_advice("; run stepmark generate again to restore it"),
                path,
            ) from None

    def item_names(self, student: Student) -> list[str]:
        if self.assignment.pools:
            return [stored["item"] for stored in self.stored_key(student)]
        return [item.name for item in self.assignment.exercise]

    def items(self, student: Student) -> list[SheetItem]:
        """The student's variants, from the stored parameters and at the precision that the sheet states."""
        return [self.item(student, stored) for stored in self.stored_key(student)]

    def item(self, student: Student, stored: dict[str, Any]) -> SheetItem:
        """The item as it was handed out, even if its exercise has changed since."""
        return issued_item(self, student, stored).item


def keep_out_of_handouts(release: Path, out: Path) -> None:
    if out.resolve().is_relative_to((release / HANDOUTS).resolve()):
        raise InputError("is among the files that students are given; choose a folder outside them", out)


def asked_steps(stored: dict[str, Any]) -> list[dict[str, Any]]:
    """The steps of a stored item that the sheet asks for."""
    return [step for step in stored["steps"] if step["answer"] is not None]


def entered_steps(stored: dict[str, Any]) -> list[dict[str, Any]]:
    """Those that a student fills in. A program stands for all the steps that it computes."""
    if "program_seed" not in stored:
        return asked_steps(stored)
    written = [step for step in stored["steps"] if step["kind"] == Written.tag]
    return [{"name": PROGRAM, "kind": Program.tag}, *written]


def _read_stored(path: Path, *fields: str) -> dict[str, Any]:
    stored: Any = None
    size = path.stat().st_size if path.exists() else 0  # no limit, since Stepmark wrote the file
    with suppress(ValueError):
        stored = from_json(read_bytes(path, most=size).removeprefix(BOM_UTF8))
    version = stored.get("version") if isinstance(stored, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(
            phrase("has format version @version, from a newer Stepmark; upgrade to open it", version=version),
            path,
        )
    if version != FORMAT_VERSION or not all(field in stored for field in fields):
        raise damaged(path)
    return stored


def _source_folder(folder: Path, stored: str) -> Path:
    """The instructor's folder while it is in place, so that a fix there is seen; else the release's copy."""
    live, copy = Path(os.path.normpath(folder / stored)), folder / COURSE_COPY
    return (
        copy if any((copy / name).exists() and not (live / name).exists() for name in OWN_FOLDERS) else live
    )


def with_settings(folder: Path, id: str, settings: dict[str, Any], sheets: dict[str, int]) -> Release:
    assignment, source = (
        Assignment.model_validate(settings["assignment"]),
        _source_folder(folder, settings["course"]),
    )
    return Release(folder, id, assignment, source, dict(settings["points"]), dict(settings["credit"]), sheets)


def _not_a_folder(file: Path) -> str:
    """The cause to report for a file given in place of a release. For a course file, it lists them."""
    with suppress(InputError, KeyError, TypeError):
        tables = read_toml(file)[0]["release"] if file.suffix.lower() == ".toml" else None
        names = [each["path"] if "path" in each else Path(each["assignment"]).stem for each in tables or ()]
        made = [str(file.parent / name) for name in names if (file.parent / name / MANIFEST).is_file()]
        if names:
            choice = f"Name one of: {', '.join(made)}" if made else f"First run stepmark generate {file}"
            return f"is a course file, and this command needs one release. {choice}"
    return "is a file; name one release's folder"


def manifest_in(folder: Path) -> Path:
    if not folder.exists():
        raise missing(folder, "release")
    if not (folder / MANIFEST).is_file():
        cause = (
            _not_a_folder(folder)
            if folder.is_file()
            else f"is not a release: it has no {MANIFEST.as_posix()}"
        )
        raise InputError(cause, folder)
    return folder / MANIFEST


def read_manifest(folder: Path) -> tuple[Release, list[Student]]:
    """The release as it was before anything was recorded."""
    stored = _read_stored(
        manifest_in(folder), "id", "course", "assignment", "points", "credit", "sheets", "students"
    )
    try:
        release = with_settings(folder, stored["id"], stored, dict(stored["sheets"]))
        return release, [Student(**each) for each in stored["students"]]
    except (TypeError, ValueError):
        raise damaged(folder / MANIFEST) from None


def open_release(folder: Path) -> tuple[Release, list[Student]]:
    """As it stands now, with the students who have a sheet and have not left."""
    release, students = read_manifest(folder)
    if not read_home(folder / PRIVATE):
        return release, students
    from .record import open_record  # SQLAlchemy is slow to load, and a new release has no record

    with open_record(release) as record:
        return record.read_release()


@contextmanager
def held_release(folder: Path) -> Iterator[tuple[Release, list[Student]]]:
    """Opens a release once no other command is changing it, and keeps others waiting meanwhile."""
    with held(folder):
        yield open_release(folder)


@contextmanager
def held(folder: Path) -> Iterator[None]:
    manifest_in(folder)  # says what is wrong with a folder that is no release
    with in_turn(folder / LOCK, folder):
        yield
