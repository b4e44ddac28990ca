"""A release on disk: what was handed out under `students/`, and all that must not be under `private/`."""

import json
import math
import os
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ..exercises.errors import InputError, unknown
from ..exercises.library import OWN_FOLDERS, Library
from ..generator.pages import Heading, SheetItem
from ..grader.key import json_value, solve_without_precision
from ..templates.language import Language, language_for
from .assignment import Assignment
from .files import missing, read_json, safe_name
from .roster import Student

FORMAT_VERSION = 1
MANIFEST = Path("private/release.json")
COURSE_COPY = Path("private/course")
SECRET = Path("private/secret")


@dataclass(frozen=True)
class Release:
    folder: Path
    id: str
    assignment: Assignment
    course: Path  # the assignment's folder, with the instructor's own exercises, questions and template
    points: dict[str, float] = field(default_factory=dict)  # of the items reweighted since; 0 drops one
    sheets: dict[str, int] = field(default_factory=dict)  # of the students who were drawn a new sheet

    def sheet_number(self, student_id: str) -> int:
        return self.sheets.get(student_id, 1)

    @property
    def library(self) -> Library:
        return Library(self.course)

    @cached_property
    def language(self) -> Language:
        return language_for(self.assignment.language)

    def handout_folder(self, student: Student) -> Path:
        return self.folder / "students" / safe_name(student.id)

    def key_file(self, student: Student) -> Path:
        return self.folder / "private" / "keys" / f"{safe_name(student.id)}.json"

    def solution_file(self, student: Student) -> Path:
        return self.folder / "private" / "solutions" / f"{safe_name(student.id)}.html"

    def heading(self, student: Student) -> Heading:
        assignment = self.assignment
        return Heading(
            assignment.title, self.language, student.id, student.name, self.id, assignment.instructions
        )

    def keep_out_of_handouts(self, out: Path) -> None:
        if out.resolve().is_relative_to((self.folder / "students").resolve()):
            raise InputError("is among the files that students are given; choose a folder outside them", out)

    def manifest_text(self, students: list[Student]) -> str:
        stored = {
            "id": self.id,
            "course": Path(os.path.relpath(self.course, self.folder)).as_posix(),
            "assignment": self.assignment.model_dump(),
            "students": list(map(asdict, students)),
        }
        return json.dumps({"version": FORMAT_VERSION} | stored, ensure_ascii=False, indent=1) + "\n"

    def key_text(self, student: Student, items: list[SheetItem]) -> str:
        stored = [{"item": item.name} | item.key.as_json(self.language) for item in items]
        return json.dumps({"version": FORMAT_VERSION, "student": student.id, "items": stored}) + "\n"

    def stored_key(self, student: Student) -> list[dict[str, Any]]:
        return _read_stored(self.key_file(student), "items")["items"]

    def items(self, student: Student) -> list[SheetItem]:
        """The student's variants, from the stored parameters and at the precision that the sheet states."""
        stored = {each["item"]: each for each in self.stored_key(student)}
        items = []
        for item in (item for item in self.assignment.exercise if item.name in stored):
            steps = stored[item.name]["steps"]
            key = solve_without_precision(self.library.find(item.id), stored[item.name]["params"])
            now = [[step.name, json_value(step)] for step in key.steps]
            if not _is_same(now, [[each["name"], each["value"]] for each in steps]):
                cause = f"the exercise '{item.id}' now gives another key than when this release was generated"
                raise InputError(f"{cause}; use the version that made the release", self.key_file(student))
            key.restore(steps)
            items.append(SheetItem(item.name, key, self.assignment.rules(item)))
        return items


def _is_same(now: Any, stored: Any) -> bool:
    if now == stored:
        return True
    if isinstance(now, list) and isinstance(stored, list):
        return len(now) == len(stored) and all(map(_is_same, now, stored))
    # The last digits of exp() differ between systems.
    if isinstance(now, (int, float)) and isinstance(stored, (int, float)):
        return math.isclose(now, stored, rel_tol=1e-10, abs_tol=1e-12)
    return False


def _read_stored(path: Path, *fields: str) -> dict[str, Any]:
    stored = read_json(path)
    version = stored.get("version") if isinstance(stored, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise InputError(f"has format version {version}, from a newer Stepmark; upgrade to open it", path)
    if version != FORMAT_VERSION or not all(field in stored for field in fields):
        raise InputError("is damaged; restore it from a backup", path)
    return stored


def _course(folder: Path, stored: str) -> Path:
    """The instructor's folder while it is in place, so that a fix there is seen; else the release's copy."""
    live, copy = Path(os.path.normpath(folder / stored)), folder / COURSE_COPY
    return (
        copy if any((copy / name).exists() and not (live / name).exists() for name in OWN_FOLDERS) else live
    )


def open_release(folder: Path) -> tuple[Release, list[Student]]:
    if not folder.exists():
        raise missing(folder, "release")
    if not (folder / MANIFEST).is_file():
        raise InputError(f"is not a release: it has no {MANIFEST.as_posix()}", folder)
    stored = _read_stored(folder / MANIFEST, "id", "course", "assignment", "students")
    try:
        release = Release(
            folder,
            stored["id"],
            Assignment.model_validate(stored["assignment"]),
            _course(folder, stored["course"]),
        )
        return release, [Student(**each) for each in stored["students"]]
    except (TypeError, ValueError):
        raise InputError("is damaged; restore it from a backup", folder / MANIFEST) from None


def key(release: Path | str, student_id: str) -> list[dict[str, Any]]:
    """A student's key: per item, what `solve` gives and the item's name."""
    opened, student = find_student(Path(release), student_id)
    return [
        item | {"steps": [step for step in item["steps"] if step["answer"] is not None]}
        for item in opened.stored_key(student)
    ]


def find_student(folder: Path, student_id: str) -> tuple[Release, Student]:
    release, students = open_release(folder)
    by_id = {student.id: student for student in students}
    if student_id not in by_id:
        raise InputError(unknown("student", student_id, by_id), folder)
    return release, by_id[student_id]
