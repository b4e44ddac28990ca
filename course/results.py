"""The outcome of grading a class, and its table of grades."""

import csv
import io
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ..engine.arithmetic import Fraction, round_half_away
from ..templates.language import language_for
from .files import safe_name
from .submissions import SubmittedFile

FORMAT_VERSION = 1
CSV_DECIMALS = 4

Status = Literal["graded", "missing", "error"]


@dataclass
class StudentResult:
    id: str
    name: str
    status: Status
    cause: str | None = None
    item_scores: dict[str, Fraction] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)  # lines of the answer file that could not be placed

    @property
    def score(self) -> Fraction | None:
        """None, and not zero, unless the work was graded."""
        return sum(self.item_scores.values(), Fraction(0)) if self.status == "graded" else None

    @property
    def feedback(self) -> str:
        return f"feedback/{safe_name(self.id)}.html"


@dataclass(frozen=True)
class Results:
    folder: Path
    items: list[str]
    max_score: Fraction
    students: list[StudentResult]
    files: list[SubmittedFile]

    def count(self, status: Status) -> int:
        return sum(student.status == status for student in self.students)

    @property
    def mean(self) -> Fraction | None:
        scores = [score for student in self.students if (score := student.score) is not None]
        return sum(scores, Fraction(0)) / len(scores) if scores else None

    def grades_csv(self) -> str:
        table = io.StringIO()
        writer = csv.writer(table, lineterminator="\n")
        writer.writerow(["student_id", "name", "score", "max_score", "status", *self.items])
        for student in self.students:
            totals = [_number(student.score), _number(self.max_score), student.status]
            items = [_number(student.item_scores.get(item)) for item in self.items]
            writer.writerow([_inert(student.id), _inert(student.name), *totals, *items])
        return table.getvalue()


def _number(score: Fraction | None) -> str:
    return "" if score is None else language_for("en").number(round_half_away(score, CSV_DECIMALS))


def _inert(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return "'" + text if text.startswith(("=", "+", "-", "@")) else text
