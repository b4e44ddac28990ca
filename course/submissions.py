"""Finding whose each submitted file is. Every file gets an outcome, and a doubtful one is never guessed."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ..exercises.errors import InputError
from ..grader.answer_file import read_header
from .files import decode, missing, read_bytes, safe_name
from .release import Release
from .roster import Student

MOST_SUBMISSION_BYTES = 2_000_000
_OTHER_FORMATS = {
    b"{\\rtf": "rich text",
    b"%PDF": "a PDF",
    b"PK\x03\x04": "a Word document or an archive",
    b"<!doctype": "a web page",
}


@dataclass
class SubmittedFile:
    name: str
    path: Path
    status: Literal["graded", "superseded", "unmatched", "error"] = "graded"
    student_id: str | None = None
    cause: str | None = None


def submission_text(path: Path, release: Release) -> str:
    data = read_bytes(path, MOST_SUBMISSION_BYTES)
    if form := next((form for start, form in _OTHER_FORMATS.items() if data.startswith(start)), None):
        raise InputError(f"is {form}; save the answers as plain text")
    text = decode(data, release.language.code_page)[0]
    if not text.strip():
        raise InputError("is empty")
    return text


def find_submissions(
    folder: Path, release: Release, students: list[Student], skip: Path
) -> list[SubmittedFile]:
    """At most one file per student is left as `graded`."""
    if not folder.is_dir():
        raise (
            InputError("is a file, and a folder of submissions is needed", folder)
            if folder.exists()
            else missing(folder, "folder")
        )
    matcher = _Matcher(release, students)
    skipped = (
        skip.resolve().relative_to(folder.resolve()).parts
        if folder.resolve() in skip.resolve().parents
        else None
    )
    files = []
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        is_litter = any(part.startswith(".") or part == "__MACOSX" for part in parts)
        if not path.is_dir() and not is_litter and not (skipped and parts[: len(skipped)] == skipped):
            files.append(matcher.identify(SubmittedFile("/".join(parts), path)))

    by_student = defaultdict(list)
    for file in files:
        if file.status == "graded":
            by_student[file.student_id].append(file)
    for rivals in by_student.values():
        if len(rivals) > 1:
            _settle_rivals(rivals, release)
    return files


def _settle_rivals(rivals: list[SubmittedFile], release: Release) -> None:
    first, *others = rivals
    if len({tuple(submission_text(file.path, release).split()) for file in rivals}) == 1:
        for file in others:
            file.status, file.cause = "superseded", f"is the same as {first.name}"
        return
    for file in rivals:
        other = next(each for each in rivals if each is not file)
        file.status, file.cause = (
            "error",
            f"differs from {other.name}, and nothing says which counts; remove one",
        )


class _Matcher:
    def __init__(self, release: Release, students: list[Student]) -> None:
        self.release = release
        self.by_id = {student.id.casefold(): student.id for student in students}
        self.by_file_name = {safe_name(student.id).casefold(): student.id for student in students}
        self.by_unpadded_id = {student.id.lstrip("0"): student.id for student in students}

    def identify(self, file: SubmittedFile) -> SubmittedFile:
        *folders, name = file.name.casefold().split("/")
        names = [*reversed(folders), name.rpartition(".")[0], name]
        file.student_id = next((self.by_file_name[each] for each in names if each in self.by_file_name), None)
        try:
            if file.path.is_symlink() or not file.path.is_file():
                raise InputError("is a link or a device, not a file")
            self._check_header(file, read_header(submission_text(file.path, self.release)))
        except InputError as error:
            file.status, file.cause = "error", error.cause
        return file

    def _check_header(self, file: SubmittedFile, header: dict[str, list[str]]) -> None:
        if len(header["student"]) > 1:
            raise InputError("names more than one student")
        named = header["student"][0][:250] if header["student"] else None
        enrolled = self.by_id.get(named.casefold()) if named else None
        if file.student_id and named and enrolled != file.student_id:
            raise InputError(f"names the student '{named}' but was handed in as '{file.student_id}'")
        file.student_id = file.student_id or enrolled
        if not file.student_id:
            near = self.by_unpadded_id.get(named.lstrip("0")) if named else None
            file.status = "unmatched"
            file.cause = (
                f"names the student '{named}', who is not in the release" if named else "names no student"
            )
            file.cause += f"; '{near}' is a near match" if near else ""
        elif other := next((each for each in header["release"] if each.casefold() != self.release.id), None):
            raise InputError(f"is for the release {other[:40]}, and this is {self.release.id}")
