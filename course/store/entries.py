"""What the record holds, as plain values."""

import hashlib
import json
import re
import zlib
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum, auto
from typing import Any, Literal, TypedDict

from ...engine.arithmetic import Fraction
from ...support.phrases import number_text, phrase
from .events import Role, part_name

Status = Literal["graded", "missing", "error", "pending"]
Source = Literal["server", "folder", "moodle", "canvas", "instructor", "paper"]

_PROGRAM = re.compile(r'(?im)^[ \t]*program[ \t]*[=:][ \t]*"""')


class HeldAnswer(TypedDict):
    """An answer that a person has yet to look at, in whole or in part."""

    text: str
    waits: bool  # it has no mark until then
    unconfirmed: list[int]  # the cells, from 0, that only a machine has read


Answer = str | HeldAnswer
ON_PAPER = "on the scanned page "  # with its id, stands for a written answer that nobody has typed


def now() -> datetime:
    return datetime.now(UTC)


def pack(text: str) -> bytes:
    """Compressed, so that a whole class's work fits in memory."""
    return zlib.compress(text.encode(errors="replace"), 1)


def digest_of(text: str) -> str:
    """Equal for the same work, however an editor ends and indents its lines. A program's indents count."""
    lines = filter(None, map(str.rstrip if _PROGRAM.search(text) else str.strip, text.splitlines()))
    return hashlib.sha256("\n".join(lines).encode(errors="replace")).hexdigest()[:32]


class State(StrEnum):
    HANDED_IN = auto()
    ACCEPTED = auto()  # the instructor chose it over the student's others, whatever its fault
    WITHDRAWN = auto()


class Fault(StrEnum):
    """Why a submission cannot be marked."""

    UNREADABLE = auto()
    OTHER_RELEASE = auto()
    MISNAMED = auto()  # its `student =` line is not its uploader's
    SEVERAL_STUDENTS = auto()
    UNMATCHED = auto()
    OUTSIDER = auto()  # its uploader is known not to be in the release
    LATE_WITHOUT_TIME = auto()


@dataclass(frozen=True, slots=True)
class Submission:
    """Work from the browser is answers by step. A file's are read from its text when it is marked."""

    receipt: str
    student_id: str
    source: Source
    name: str  # of the file; empty from a server
    time: datetime | None  # when it was handed in, if there is evidence of that
    packed: bytes = field(repr=False)
    digest: str
    sheet: int = 1  # which of the student's sheets it answers
    batch: int = 0  # among a student's submissions with no time, a higher one was given later
    origin: str = ""  # the folder or archive that held it; of an anonymous paper, its variant
    problem: str | None = None  # its fault or its withdrawal in words, for display only
    state: State = State.HANDED_IN
    fault: Fault | None = None
    named: str | None = None  # the student whom a misnamed file names
    account: str | None = None  # the uploader's number in the LMS
    dated: datetime | None = None  # the file's date in an LMS's download: it orders work, but never times it
    packed_answers: bytes | None = field(default=None, repr=False)
    received: datetime | None = field(default=None, compare=False)  # when it first came onto the record
    # By the deadline that held when it came. It then never lowers a mark, even if more time is given later.
    was_late: bool = field(default=False, compare=False)

    @property
    def answers(self) -> dict[str, dict[str, Answer]] | None:
        """By item, then by step."""
        return json.loads(zlib.decompress(self.packed_answers)) if self.packed_answers else None

    @property
    def text(self) -> str:
        return zlib.decompress(self.packed).decode()

    @property
    def is_withdrawn(self) -> bool:
        return self.state is State.WITHDRAWN

    @property
    def is_accepted(self) -> bool:
        return self.state is State.ACCEPTED

    @property
    def is_sound(self) -> bool:
        return not (self.fault or self.is_withdrawn)

    @property
    def can_count(self) -> bool:
        return self.is_accepted or self.is_sound

    @property
    def holds_program(self) -> bool:
        return bool(_PROGRAM.search(self.text))

    @property
    def label(self) -> str:
        return self.name or phrase("submission @receipt", receipt=self.receipt)


@dataclass(frozen=True, slots=True)
class Extension:
    student_id: str
    until: datetime | None = None
    extra_minutes: int = 0  # in a timed quiz
    reason: str = ""
    extra_attempts: int = 0


@dataclass(frozen=True, slots=True)
class Override:
    """Of a step, of an item (no step) or of the total (neither)."""

    student_id: str
    item: str
    step: str
    score: Fraction
    out_of: Fraction  # what it was worth then, so that the override keeps its share after reweighting
    reason: str
    sheet: int = 0  # whose item or step it is; 0 for the total

    def __str__(self) -> str:
        score = f"{number_text(self.score)} of {number_text(self.out_of)}"
        return f"{part_name(self.item, self.step)} set to {score}: {self.reason}"


@dataclass(frozen=True, slots=True)
class Marking:
    """The step marks of one piece of work, as issued. `marks/step_marks.py` writes and reads its parts."""

    student_id: str
    sheet: int
    digest: str
    summary: str
    version: str  # of the code that gave them
    packed_steps: bytes = field(repr=False)
    packed_traits: bytes = field(repr=False)  # for the class report
    issued: datetime


@dataclass(frozen=True, slots=True)
class HeldMark:
    """The submission that counted, and its penalty, under the rules for late work that 0.1.0 had."""

    student_id: str
    receipt: str
    share_lost: Fraction
    deadline: datetime | None  # it holds while this is the student's deadline


@dataclass(frozen=True, slots=True)
class Mark:
    """As `grade` or `regrade` last reported it, so that the next can say who has moved."""

    student_id: str
    status: Status
    score: Fraction | None
    receipt: str | None  # of the submission that counts
    basis: str  # JSON: what the score was made from, for telling why it moves
    stamp: str  # equal while nothing about the mark changes; empty in a record of 0.1.0


@dataclass(frozen=True, slots=True)
class Sighting:
    """When a student first saw the marks, the verdicts or the solution of a sheet."""

    student_id: str
    sheet: int
    time: datetime


@dataclass(frozen=True, slots=True)
class Person:
    id: str  # for staff, their email; empty for an instructor with no name
    role: Role
    name: str
    columns: dict[str, str]  # their row of the roster
    position: int
    groups: list[str] = field(default_factory=list)  # to which an assistant is limited
    left: datetime | None = None


@dataclass(frozen=True, slots=True)
class Arrangement:
    """More time in every assignment of the course."""

    student_id: str
    days: int = 0  # for homework
    extra_minutes: int = 0  # in a timed quiz
    extra_share: Fraction = field(default_factory=Fraction)  # of a timed quiz's minutes
    reason: str = ""


@dataclass(frozen=True, slots=True)
class ReleaseState:
    release: str
    settings: dict[str, Any]  # the assignment and its weights, as `Release.settings` gives them


@dataclass(frozen=True, slots=True)
class Sheet:
    """Which of a student's sheets is the present one."""

    student_id: str
    sheet: int = 1
    first: int = 1  # the earliest whose work still counts
