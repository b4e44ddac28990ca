"""What grading gives for one student: their result, the fate of each file, and how their mark moved."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import Any, Literal

from ...engine.arithmetic import Fraction
from ...support.files import safe_name
from ...support.phrases import joined, number_text, phrase, to_stored
from ..store.entries import Fault, Override, Status
from ..submissions.saved_work import SavedWork

FileStatus = Literal["graded", "superseded", "unmatched", "error"]
Problems = list[tuple[int | None, str]]  # each with its line of the file, if it has one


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
    remarks: Problems = field(default_factory=list)  # lines that could not be placed, uploads passed over
    file: str | None = None
    receipt: str | None = None
    submitted_at: datetime | None = None
    deadline: datetime | None = None
    late_by: timedelta | None = None
    penalty: Fraction = field(default_factory=Fraction)  # in points
    overrides: list[Override] = field(default_factory=list)
    is_blank: bool = False  # the work that counts has no step filled in
    lacks_time: bool = False  # the work that counts is a file, and nothing says when it was handed in
    saved: SavedWork | None = None  # in the browser, and newer than any work that counts

    @cached_property
    def feedback(self) -> str:
        return f"feedback/{safe_name(self.id)}.html"

    @property
    def _problems(self) -> Problems:
        return [*self.remarks, (None, self.saved.describe())] if self.saved else self.remarks

    @property
    def problems(self) -> list[str]:
        return [phrase("line @n", n=line) + ": " + told if line else told for line, told in self._problems]

    def as_json(self, max_score: Fraction, items: list[dict[str, Any]]) -> dict[str, Any]:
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
            "problems": [{"line": line, "message": message} for line, message in self._problems],
            "items": items,
        }


@dataclass(frozen=True)
class Change:
    part: str  # an item, an item and its step, "late penalty" or "total"
    before: float | None
    after: float | None
    why: str

    @property
    def told(self) -> str:
        if self.before is None and self.after is None:
            return self.why
        marks = (phrase("none") if each is None else each for each in (self.before, self.after))
        return self.part + ": " + joined(" → ", marks) + ", " + self.why

    def __str__(self) -> str:
        return str(self.told)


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
        """The details of the event that records this move."""
        before, after = (None if each is None else str(each) for each in (self.score_before, self.score))
        return {
            "before": before,
            "after": after,
            "summary": self.summary,
            "why": (why := joined("; ", (each.told for each in self.changes))),
            "phrase": to_stored(why),
        }
