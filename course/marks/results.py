"""The outcome of grading a class, and the files that hold it."""

import json
import shlex
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, Literal

from ...engine.arithmetic import Fraction
from ...support.errors import InputError
from ...support.files import safe_name
from ...support.phrases import listed, number_text
from ...support.table_output import csv_text
from ...support.text_files import missing
from ..people.roster import Student
from ..releases.release import Release
from ..store.entries import Fault, Override, Status, Submission
from ..submissions.saved_work import SavedWork

FORMAT_VERSION = 1
DETAILS = "results.json"

FileStatus = Literal["graded", "superseded", "unmatched", "error"]


def _iso(time: datetime | None) -> str | None:
    return time and time.astimezone(UTC).isoformat()


@dataclass
class SubmittedFile:
    name: str
    status: FileStatus
    student_id: str | None = None
    cause: str | None = None
    time: datetime | None = None
    receipt: str | None = None
    fault: Fault | None = None

    def as_json(self) -> dict[str, Any]:
        outcome = {
            "file": self.name,
            "status": self.status,
            "student_id": self.student_id,
            "cause": self.cause,
        }
        return outcome | {"time": _iso(self.time), "receipt": self.receipt}


@dataclass
class StudentResult:
    id: str
    name: str
    status: Status
    cause: str | None = None
    score: Fraction | None = None  # None, and not zero, unless the work was graded
    item_scores: dict[str, Fraction] = field(default_factory=dict)  # with overrides, before any penalty
    problems: list[str] = field(default_factory=list)  # lines that could not be placed, uploads passed over
    file: str | None = None
    receipt: str | None = None
    submitted_at: datetime | None = None
    deadline: datetime | None = None
    late_by: timedelta | None = None
    penalty: Fraction = field(default_factory=Fraction)  # in points
    overrides: list[Override] = field(default_factory=list)
    is_blank: bool = False  # the work that counts has no step filled in
    saved: SavedWork | None = None  # in the browser, and newer than any work that counts

    @property
    def feedback(self) -> str:
        return f"feedback/{safe_name(self.id)}.html"

    def as_json(
        self, max_score: Fraction, problems: list[tuple[int | None, str]], items: list[dict[str, Any]]
    ) -> dict[str, Any]:
        return {
            "student_id": self.id,
            "name": self.name,
            "status": self.status,
            "cause": self.cause,
            "file": self.file,
            "receipt": self.receipt,
            "submitted_at": _iso(self.submitted_at),
            "deadline": _iso(self.deadline),
            "late_seconds": self.late_by and int(self.late_by.total_seconds()),
            "penalty": float(self.penalty),
            "score": None if self.score is None else float(self.score),
            "max_score": float(max_score),
            "overrides": [
                {
                    "item": each.item or None,
                    "step": each.step or None,
                    "score": float(each.score),
                    "reason": each.reason,
                }
                for each in self.overrides
            ],
            "problems": [{"line": line, "message": message} for line, message in problems],
            "items": items,
        }


@dataclass(frozen=True)
class Change:
    part: str  # an item, an item and its step, "late penalty" or "total"
    before: float | None
    after: float | None
    why: str

    def __str__(self) -> str:
        if self.before is None and self.after is None:
            return self.why
        before, after = ("none" if each is None else number_text(each) for each in (self.before, self.after))
        return f"{self.part}: {before} → {after}, {self.why}"


@dataclass(frozen=True)
class Move:
    student_id: str
    status_before: Status
    score_before: Fraction | None
    status: Status
    score: Fraction | None
    changes: list[Change]

    @property
    def summary(self) -> str:
        states = ((self.status_before, self.score_before), (self.status, self.score))
        return " → ".join(status if score is None else number_text(score) for status, score in states)

    def as_details(self) -> dict[str, Any]:
        """Of its event."""
        before, after = (None if each is None else str(each) for each in (self.score_before, self.score))
        return {
            "before": before,
            "after": after,
            "summary": self.summary,
            "why": "; ".join(map(str, self.changes)),
        }


@dataclass(frozen=True)
class Results:
    folder: Path | None  # None if nothing was written
    release: Release
    roster: list[Student]
    trial: bool = False  # the marks are of synthetic answers, and no part of the class's record
    working: dict[str, datetime] = field(
        default_factory=dict
    )  # when their time ends, for those who have some
    students: list[StudentResult] = field(default_factory=list)
    files: list[SubmittedFile] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)  # since the last grading
    notes: list[str] = field(default_factory=list)
    keys: dict[str, set[str]] = field(default_factory=dict)  # that marked an item, where its key has changed

    @property
    def items(self) -> list[str]:
        return [item.name for item in self.release.assignment.exercise if self.release.worth(item.name)]

    @property
    def max_score(self) -> Fraction:
        return self.release.max_score

    def count(self, status: Status) -> int:
        return sum(student.status == status for student in self.students)

    @property
    def mean(self) -> Fraction | None:
        scores = [score for student in self.students if (score := student.score) is not None]
        return sum(scores, Fraction(0)) / len(scores) if scores else None

    def warnings(self, brief: bool = False) -> list[str]:
        """Of marks that may not reflect the work that was done."""
        saved = [
            each.student_id if brief else f"{each.student_id} ({each.extent(self.release)})"
            for student in self.students
            if (each := student.saved)
        ]
        blank = [each.id for each in self.students if each.is_blank]
        notes = []
        if saved:
            notes.append(
                f"Saved on the server but not handed in, so not marked: {listed(saved)}."
                f" To count it: stepmark accept {shlex.quote(str(self.release.folder))} STUDENT --saved"
            )
        if blank:
            notes.append(f"Handed in with no step filled in, perhaps the wrong copy: {listed(blank)}.")
        return notes

    def add(self, student: StudentResult, files: Iterable[SubmittedFile], keys: Mapping[str, str]) -> None:
        self.students.append(student)
        self.files.extend(files)
        for item, key in keys.items():
            self.keys.setdefault(item, set()).add(key)

    def close(self, unclaimed: Iterable[Submission]) -> None:
        """Once every student is in: adds the files that are nobody's, and the notes on the whole class."""
        self.files.extend(
            SubmittedFile(
                each.name, "unmatched" if each.text else "error", None, each.problem, each.time, each.receipt
            )
            for each in unclaimed
        )
        self.files.sort(key=lambda file: (file.name, file.receipt or ""))
        self.notes.extend(
            f"The key of {name} has changed; marks are by the {' or the '.join(sorted(used))} one."
            for name, used in self.keys.items()
            if self.release.is_marked(name)
        )
        self.notes.extend(self.warnings(brief=True))  # each student's problems have the details
        untimed = [each.id for each in self.students if each.receipt and not each.submitted_at]
        if self.release.assignment.deadline and untimed and not self.trial:
            self.notes.append(
                f"Work with no hand-in time is never late: {listed(untimed)}. Give the times with --times."
            )

    def grades_csv(self) -> str:
        items = self.items
        # Without the penalty's column, the items would not add up to the score.
        penalty = ["late_penalty"] if self.release.assignment.due else []
        rows = [
            [each.id, each.name, each.score, self.max_score, each.status, *map(each.item_scores.get, items)]
            + [None if each.score is None else each.penalty] * len(penalty)
            for each in self.students
        ]
        return csv_text([["student_id", "name", "score", "max_score", "status", *items, *penalty], *rows])

    def details_opening(self) -> str:
        """results.json has a student to a line, so that it is written and read without holding it all."""
        head = {"version": FORMAT_VERSION, "release": self.release.id, "title": self.release.assignment.title}
        return json.dumps(head | {"trial": self.trial})[:-1] + ', "students": ['

    def details_closing(self) -> str:
        return f'\n], "files": {json.dumps([each.as_json() for each in self.files])}}}\n'


def student_details(folder: Path | str) -> Iterator[dict[str, Any]]:
    """The students of a results.json, one at a time."""
    path = Path(folder) / DETAILS
    if not path.is_file():
        raise missing(path, "file")
    with path.open(encoding="utf-8") as lines:
        try:
            if json.loads(next(lines, "") + "]}")["version"] != FORMAT_VERSION:
                raise InputError("is from another version of Stepmark; regrade to renew it", path)
            for line in lines:
                if line.startswith("]"):
                    return
                yield json.loads(line.rstrip().removesuffix(","))
        except (ValueError, KeyError):
            pass
    raise InputError("has been edited or cut short; regrade to renew it", path)
