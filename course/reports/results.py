"""A class's results, as grades.csv and results.json hold them."""

import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from ...engine.arithmetic import Fraction
from ...support.phrases import MOST_NAMED, command_advice, either, listed, phrase
from ...support.table_output import csv_text
from ..marks.results import Move, StudentResult, SubmittedFile
from ..marks.scores import sum_of
from ..people.roster import Student
from ..releases.release import Release
from ..store.entries import Status, Submission

_KEYS = {"old": phrase("the old"), "new": phrase("the new")}


@dataclass(frozen=True)
class Results:
    folder: Path | None  # None if nothing was written
    release: Release
    roster: list[Student]
    trial: bool = False  # the marks are of synthetic answers, and no part of the class's record
    working: dict[str, datetime] = field(default_factory=dict)  # by student who still has time, when it ends
    late_until: dict[str, datetime] = field(default_factory=dict)  # see `late_work_until`
    students: list[StudentResult] = field(default_factory=list)
    files: list[SubmittedFile] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)  # since the last grading
    notes: list[str] = field(default_factory=list)
    keys: dict[str, set[str]] = field(default_factory=dict)  # for a changed item, which keys marked it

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
        return sum_of(scores) / len(scores) if scores else None

    def warnings(self, brief: bool = False) -> list[str]:
        """Names the students whose marks may not reflect the work that they did."""
        unsent = (student.saved for student in self.students if student.saved)
        saved = [
            each.student_id if brief or at >= MOST_NAMED else f"{each.student_id} (" + each.extent() + ")"
            for at, each in enumerate(unsent)
        ]
        blank = [each.id for each in self.students if each.is_blank]
        notes = []
        if saved:
            notes.append(
                phrase("Saved on the server but not handed in, so not marked: @names.", names=listed(saved))
                + command_advice(
                    f" To count it: stepmark accept {shlex.quote(str(self.release.folder))} STUDENT --saved"
                )
            )
        if blank:
            notes.append(
                phrase(
                    "Handed in with no step filled in, perhaps the wrong copy: @names.", names=listed(blank)
                )
            )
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
            phrase(
                "The key of @item has changed; marks are by @key one.",
                item=name,
                key=either([_KEYS[each] for each in sorted(used)]),
            )
            for name, used in self.keys.items()
            if self.release.is_marked(name)
        )
        self.notes.extend(self.warnings(brief=True))  # each student's problems have the details
        untimed = [each.id for each in self.students if each.lacks_time]
        if self.release.assignment.deadline and untimed and not self.trial:
            self.notes.append(
                phrase("Work with no hand-in time is never late: @names.", names=listed(untimed))
                + command_advice(" Give the times with --times.")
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
