"""What the record holds of papers and their scanned pages, as plain values."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum, auto
from typing import Any


class Match(StrEnum):
    """How a paper came to be a student's, or why it is nobody's."""

    PRINTED = auto()  # it is their named copy
    READ = auto()  # its student number left no doubt
    CONFIRMED = auto()
    OPEN = auto()  # its number is in doubt, or not scanned yet
    UNDONE = auto()  # so only a person may match it again
    UNUSED = auto()  # a spare copy, with nothing written on it
    SET_ASIDE = auto()


@dataclass(frozen=True, slots=True)
class Paper:
    """One copy of an exam. Its id is also the receipt of the submission that it makes."""

    id: str
    variant: str  # whose numbers it has: a student, or an anonymous variant
    sheet: int  # which of its student's sheets it counts as
    copy: int  # as printed on an anonymous one; else 0
    match: Match
    student_id: str = ""
    number: str = ""  # the student number, as the machine read it
    is_number_sure: bool = False
    confirmed: dict[str, list[str]] = field(default_factory=dict)  # by box: the text, and the page looked at
    boxes: list[list[Any]] = field(default_factory=list)  # `paper/review/boxes.py` writes and reads them
    to_review: dict[str, int] = field(default_factory=dict)  # by item, how many boxes
    is_settled: bool = False  # its boxes and its submission follow from its pages as they are now
    reviewer: str = ""
    held_until: datetime | None = None


@dataclass(frozen=True, slots=True)
class PaperHead:
    """The part of a paper that is quick to read for a whole class."""

    id: str
    variant: str
    sheet: int
    copy: int
    match: Match
    student_id: str
    number: str
    is_number_sure: bool
    to_review: dict[str, int]
    is_settled: bool
    reviewer: str
    held_until: datetime | None


class PageState(StrEnum):
    USED = auto()
    REPEAT = auto()  # the same sheet, fed again
    DISPUTED = auto()  # another sheet has the same code
    UNPLACED = auto()  # it has ink, and no code that can be used
    BLANK = auto()
    SET_ASIDE = auto()
    REFUSED = auto()  # the page or its whole file could not be opened


@dataclass(frozen=True, slots=True)
class ScannedPage:
    id: str  # follows from the file's bytes and the place in it
    file: str
    place: int  # in the file, from 1; 0 stands for the whole file
    time: datetime
    state: PageState
    cause: str = ""  # why the machine could not use it, as `paper/stack/pages.py` names that
    paper: str = ""
    page: int = 0  # of the paper
    layout: str = ""  # empty unless it was straightened, so that its boxes can be cut out
    readings: dict[str, list[Any]] = field(default_factory=dict)  # by printed box: the text, and any doubt


UNMATCHED = (Match.OPEN, Match.UNDONE)
ANYBODYS = (PageState.UNPLACED, PageState.REFUSED)


def paper_label(paper: Paper | PaperHead) -> str:
    """The variant and the copy's number, as they are printed on the paper."""
    return f"{paper.variant} #{paper.copy}" if paper.copy > 0 else paper.variant


def scan_name(page: ScannedPage) -> str:
    return f"{page.file} ({page.place})" if page.place else page.file
