"""What the record holds, as plain values."""

import hashlib
import zlib
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum, auto
from typing import Literal

from ...engine.arithmetic import Fraction
from ...support.phrases import number_text

Status = Literal["graded", "missing", "error"]
Source = Literal["server", "folder", "moodle", "canvas", "instructor"]

# How the events begin that befall most of a class, and change nothing that the instructor decided.
LINK = "a link was"
QUIZ_STARTED = "started the quiz"
TIME_RAN_OUT = "time ran out, and the saved work was handed in"
SOLUTIONS_OPENED = "opened the worked solutions"
ROUTINE = (f"{LINK} made", f"{LINK} revoked", QUIZ_STARTED, TIME_RAN_OUT, SOLUTIONS_OPENED)


def now() -> datetime:
    return datetime.now(UTC)


def pack(text: str) -> bytes:
    """Compressed, so that a whole class's work fits in memory."""
    return zlib.compress(text.encode(errors="replace"), 1)


def digest_of(text: str) -> str:
    """Equal for the same work, however an editor ends and indents its lines."""
    lines = filter(None, map(str.strip, text.splitlines()))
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
    receipt: str
    student_id: str
    source: Source
    name: str  # of the file; empty from a server
    time: datetime | None  # when it was handed in, if there is evidence of that
    packed: bytes = field(repr=False)
    digest: str
    sheet: int = 1  # which of the student's sheets it answers
    batch: int = 0  # among a student's submissions with no time, a higher one was given later
    origin: str = ""  # the folder or archive that held it
    problem: str | None = None  # its fault or its withdrawal in words, for display only
    state: State = State.HANDED_IN
    fault: Fault | None = None
    named: str | None = None  # the student whom a misnamed file names
    account: str | None = None  # the uploader's number in the LMS
    dated: datetime | None = None  # the file's date in an LMS's download: it orders work, but never times it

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
    def label(self) -> str:
        return self.name or f"submission {self.receipt}"


@dataclass(frozen=True, slots=True)
class Extension:
    student_id: str
    until: datetime | None = None
    extra_minutes: int = 0  # in a timed quiz
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Override:
    """Of a step, of an item (no step) or of the total (neither)."""

    student_id: str
    item: str
    step: str
    score: Fraction
    out_of: Fraction  # what it was worth then, so that the override keeps its share after reweighting
    reason: str

    def __str__(self) -> str:
        score = f"{number_text(self.score)} of {number_text(self.out_of)}"
        return f"{part_name(self.item, self.step)} set to {score}: {self.reason}"


def part_name(item: str, step: str) -> str:
    return f"{item} {step}".strip() or "the total"


@dataclass(frozen=True, slots=True)
class Mark:
    student_id: str
    status: Status
    score: Fraction | None
    receipt: str | None  # of the submission that counts
    basis: str  # JSON: what the score was made from, for telling why it moves


@dataclass(frozen=True, slots=True)
class Event:
    time: datetime
    student_id: str  # empty where it concerns the class
    text: str
