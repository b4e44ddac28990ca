"""A paper's boxes as a person reviews them, and the answers that they make."""

import math
import re
from collections.abc import Iterable, Sequence
from enum import StrEnum, auto
from itertools import groupby
from typing import NamedTuple

from ...course.store.entries import ON_PAPER, Answer
from ...course.store.papers import Paper
from ...generator.documents.layout import BoxKind, PrintedBox
from ...generator.documents.pages import SheetItem

TICKS = 0  # the cell of a box that stands for all the ticks of a step
NO_VALUE = "?"
SOME_PROSE = "…"  # stands for whatever is written in a box for prose
_PLAIN = re.compile(r"[-+−]?\d+(?:[.,]\d+)?|[A-Z]")


class BoxState(StrEnum):
    ACCEPTED = auto()  # on the machine's reading
    CONFIRMED = auto()  # by a person
    BLANK = auto()
    WRITTEN = auto()  # it is for prose, so a marker looks at it, even where no ink was found
    REVIEW = auto()
    MISSING = auto()  # no scanned page holds it, and nobody has typed it
    DISPUTED = auto()  # two different sheets hold it


class Box(NamedTuple):
    item: str
    step: str
    cell: int  # from 1, row by row
    columns: int
    state: BoxState = BoxState.MISSING
    text: str = ""
    scan: str = ""  # the id of the scanned page that holds it

    @property
    def name(self) -> str:
        return box_name(self.item, self.step, self.cell)

    @property
    def place(self) -> int:
        """Among the cells of the step's answer, from 0."""
        return max(self.cell - 1, 0)

    @property
    def waits(self) -> bool:
        return self.state in (BoxState.REVIEW, BoxState.MISSING, BoxState.DISPUTED)


def box_name(item: str, step: str, cell: int) -> str:
    return f"{item}/{step}/{cell}"


def printed_name(box: PrintedBox) -> str:
    return box_name(box.item, box.step, box.cell)


def reviewed_name(box: PrintedBox) -> str:
    """The name under which a printed box is reviewed. All the ticks of a step are reviewed as one."""
    return box_name(box.item, box.step, TICKS if box.kind is BoxKind.TICK else box.cell)


def boxes_of(paper: Paper) -> list[Box]:
    return [Box(*place, BoxState(state), text, scan) for *place, state, text, scan in paper.boxes]  # pyright: ignore[reportCallIssue]


def empty_boxes(item: SheetItem) -> list[Box]:
    return [
        Box(item.name, each.step.name, cell, shape[-1] if shape else 1)
        for each in item.questions
        for shape in [each.step.shape]
        for cell in ([TICKS] if each.options and not shape else range(1, math.prod(shape) + 1))
    ]


def step_text(boxes: Sequence[Box]) -> str:
    """Joins a step's cells as the browser's form does, so that a paper is marked like typed work."""
    cells, columns = ["" if each.waits else each.text for each in boxes], boxes[0].columns
    if len(cells) == 1 or not any(cells):
        return cells[0]
    rows = (", ".join(map(_cell_text, cells[at : at + columns])) for at in range(0, len(cells), columns))
    return f"[{'; '.join(rows)}]"


def _cell_text(cell: str) -> str:
    if _PLAIN.fullmatch(cell):
        return cell
    return '"' + cell.replace('"', "”").replace("#", "＃") + '"' if cell not in ("", NO_VALUE) else NO_VALUE


def by_step(boxes: Iterable[Box]) -> dict[tuple[str, str], list[Box]]:
    return {step: list(some) for step, some in groupby(boxes, key=lambda each: (each.item, each.step))}


def answers_of(boxes: Iterable[Box]) -> dict[str, dict[str, Answer]]:
    answers: dict[str, dict[str, Answer]] = {}
    for (item, step), some in by_step(boxes).items():
        text, waits = step_text(some), any(each.waits for each in some)
        text = ON_PAPER + some[0].scan if some[0].state is BoxState.WRITTEN else text
        unconfirmed = [each.place for each in some if each.state is BoxState.ACCEPTED]
        answers.setdefault(item, {})[step] = (
            {"text": text, "waits": waits, "unconfirmed": unconfirmed} if waits or unconfirmed else text
        )
    return answers
