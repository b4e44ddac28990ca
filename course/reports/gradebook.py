"""A gradebook, of one release or of a course, before it takes any system's format."""

import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal, TypeAlias

from ...engine.arithmetic import Fraction
from ...support.errors import InputError
from ...support.phrases import command_advice, joined, phrase
from ...support.table_output import Cell, table_bytes
from ...support.times import time_wordings
from ..marks.appeals import appeals_in
from ..marks.results import StudentResult
from ..people.roster import Student
from ..releases.record import open_record
from ..store.papers import ANYBODYS, UNMATCHED, paper_label, scan_name
from .results import Results

Missing: TypeAlias = Literal["blank", "zero"]

REGISTRY_HEADER = ("student_id", "name", "grade")


@dataclass(frozen=True)
class Entry:
    student: Student
    score: Fraction | None
    details: list[str | Fraction | None]  # beside the gradebook's `columns`
    letter: str | None = None  # in place of a score, on a scale of names
    is_absent: bool = False  # from the release, or from all that a course's minimum is on


@dataclass(frozen=True)
class Gradebook:
    title: str
    max_score: Fraction
    columns: list[str]
    entries: list[Entry]
    code_page: str  # for the tables that the instructor gives with it
    notes: list[str] = field(default_factory=list)
    is_on_scale: bool = False  # it holds an institution's grades, which mean nothing once scaled

    @property
    def has_letters(self) -> bool:
        return any(entry.letter for entry in self.entries)

    def scored(self) -> Iterator[tuple[Student, Fraction | str]]:
        grades = ((entry.student, entry.letter or entry.score) for entry in self.entries)
        return ((student, grade) for student, grade in grades if grade is not None)

    def scaled(self, score: Fraction | str, max_score: Fraction) -> Fraction:
        if isinstance(score, str):
            raise InputError(
                phrase("takes points, and the course gives letters; give it a scale of those letters")
            )
        if self.is_on_scale and max_score != self.max_score:
            raise InputError(
                phrase(
                    "the maximum is @max_score, but the course's grades go up to @other and are never"
                    " scaled; make that the maximum",
                    max_score=max_score,
                    other=self.max_score,
                )
            )
        return score * max_score / self.max_score

    def out_of(self, max_score: Fraction) -> "Gradebook":
        """The details keep their own scale."""
        entries = [
            replace(entry, score=None if entry.score is None else self.scaled(entry.score, max_score))
            for entry in self.entries
        ]
        return replace(self, max_score=max_score, entries=entries)


@dataclass(frozen=True)
class Download:
    """A file's bytes, and what the instructor should know before passing it on."""

    data: bytes
    suffix: str
    students: int
    notes: list[str]


def spreadsheet(book: Gradebook, suffix: str) -> Download:
    totals = ["grade"] if book.is_on_scale else ["score", "max_score"]
    rows: list[list[Cell]] = [["student_id", "name", "email", *totals, *book.columns]]
    for each in book.entries:
        total = [each.letter or each.score] if book.is_on_scale else [each.score, book.max_score]
        rows.append([each.student.id, each.student.name, each.student.email, *total, *each.details])
    data = table_bytes(rows, suffix, "Grades")
    return Download(data, suffix, len(book.entries), book.notes)


def registry_list(book: Gradebook, suffix: str) -> Download:
    """Every student, so that an empty cell shows who has no grade yet."""
    rows: list[list[Cell]] = [
        [each.student.id, each.student.name, "absent" if each.is_absent else each.letter or each.score]
        for each in book.entries
    ]
    return Download(table_bytes([REGISTRY_HEADER, *rows], suffix, "Grades"), suffix, len(rows), book.notes)


def note_on(cause: str, names: list[str]) -> list[str]:
    """Names everyone, since the instructor may have to act on each."""
    return [cause + ": " + ", ".join(names) + "."] if names else []


def open_matters(results: Results, *, named: bool = False) -> list[str]:
    """What may still change these marks: scans that are nobody's yet, and appeals."""
    if results.trial:
        return []
    with open_record(results.release) as record:
        pages = [each for state in ANYBODYS for each in record.scanned_pages.read(state=state)]
        papers = [each for each in record.paper_heads.read() if each.match in UNMATCHED]
        appealing = {each.student_id for each in appeals_in(record) if not each.answered}
    notes = [
        *note_on(phrase("Scans to place or set aside, on the page Papers"), list(map(scan_name, pages))),
        *note_on(phrase("Papers to match to a student, on the page Papers"), list(map(paper_label, papers))),
        *note_on(
            phrase("An appeal waits for a reply, so the mark may change"),
            [each.id for each in results.students if each.id in appealing],
        ),
    ]
    return [f"{results.release.assignment.title}: " + each for each in notes] if named else notes


def open_until(results: Results) -> str | None:
    """Returns in words when the last student's time ends, or None if nobody has time left."""
    return _last_of(results.working, results)


def _last_of(ends: Mapping[str, datetime], results: Results) -> str | None:
    until = max(ends.values(), default=None)
    return until and joined("", [time_wordings(until, results.release.assignment.zone)])


def late_work_note(results: Results) -> list[str]:
    if not (until := _last_of(results.late_until, results)):
        return []
    title, folder = results.release.assignment.title, shlex.quote(str(results.release.folder))
    told = phrase("Late work for @title is taken until @until, unless you end it.", title=title, until=until)
    return [told + command_advice(f" To end it now: stepmark publish {folder} --close")]


def caveats(results: Results, *, named: bool = False) -> list[str]:
    """What to know before using these marks. With `named`, each note says which assignment it is on."""
    title, until = results.release.assignment.title, open_until(results)
    notes = [phrase("The marks of @title come from synthetic answers.", title=title)] if results.trial else []
    notes += [f"{title}: " + each if named else each for each in results.warnings()]
    return notes + (
        [phrase("Work for @title may still come in, until @until.", title=title, until=until)]
        if until
        else []
    )


def _note(results: Results, student: StudentResult) -> str | None:
    """What the row's numbers do not explain."""
    remarks = [
        student.cause,
        *map(str, student.overrides),
        student.is_blank and "no step is filled in",
        student.saved and student.saved.describe(),
    ]
    return "; ".join(each for each in remarks if each) or None


def release_gradebook(results: Results, missing: Missing = "blank") -> Gradebook:
    """Work in error never becomes a zero, and nor does work that an extension still waits for."""
    if not (results.count("graded") or results.count("pending")):
        ungraded = phrase("there is no graded work yet") + command_advice("; run stepmark grade first")
        cause = joined(". ", [ungraded, *results.warnings()])
        raise InputError(cause, results.release.folder)
    students = {student.id: student for student in results.roster}
    extended = results.working if len(results.working) < len(students) else {}
    absent = {each.id for each in results.students if each.status == "missing"}
    awaited = absent & extended.keys()
    zeros = absent - awaited if missing == "zero" else set()
    entries = [
        Entry(
            students[each.id],
            Fraction(0) if each.id in zeros else each.score,
            [
                each.status,
                each.penalty or None,
                *map(each.item_scores.get, results.items),
                _note(results, each),
            ],
            is_absent=each.id in absent - awaited - zeros,
        )
        for each in results.students
    ]
    notes = caveats(results) + note_on(phrase("No grade yet, as they still have time"), sorted(awaited))
    for status, cause in (
        (
            "missing",
            phrase("Zero for missing work")
            if missing == "zero"
            else phrase("No grade, as nothing was handed in"),
        ),
        ("error", phrase("No grade, as the work is in error")),
        ("pending", phrase("No grade yet, as the work is pending")),
    ):
        ids = [each.id for each in results.students if each.status == status and each.id not in awaited]
        notes += note_on(cause, ids)
    notes += open_matters(results)
    release = results.release
    columns = ["status", "late_penalty", *results.items, "note"]
    return Gradebook(
        release.assignment.title, results.max_score, columns, entries, release.language.code_page, notes
    )
