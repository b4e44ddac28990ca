"""How a question stands on paper: the boxes for its answer, and its line in the marking key."""

import math
from typing import NamedTuple

from ...templates.notations.notation import Notation
from ...templates.text import Text
from .pages import Question, tolerance_text

# In millimetres, for handwriting.
WIDEST_ROW = 140
TALLEST_COLUMN = 190
ROW_GAP = 1.5
WIDEST_BESIDE_ITS_LABEL = 90


class Boxes(NamedTuple):
    """They follow from the kind and the shape alone, so that they say nothing about the answer."""

    columns: int
    cells: int
    width: float
    hint: Text | None
    height: float = 8
    gap: float = ROW_GAP  # between rows, which would otherwise look like a matrix

    @property
    def is_wide(self) -> bool:
        return self.columns * self.width > WIDEST_BESIDE_ITS_LABEL


def answer_boxes(question: Question) -> Boxes:
    shape, count = question.step.shape, math.prod(question.step.shape)
    decimals = question.precision.decimals if question.precision else None
    width, hint, height, is_in_grid, comb = question.step.kind.handwriting(shape, decimals)
    if comb:
        return Boxes(
            comb, comb * count, _narrowed(width, comb), hint, min(height, TALLEST_COLUMN / count - ROW_GAP)
        )
    if not is_in_grid and len(shape) < 2:
        return Boxes(1, count, width, hint, height)
    if len(shape) == 2:
        return Boxes(shape[1], count, _narrowed(width, shape[1]), hint, min(8, TALLEST_COLUMN // shape[0]), 0)
    rows = math.ceil(count / (WIDEST_ROW // width))
    return Boxes(math.ceil(count / rows), count, width if shape else width + 7, hint)


def _narrowed(width: float, columns: int) -> float:
    return round(min(width, WIDEST_ROW / columns), 1)


class KeyEntry(NamedTuple):
    answer: list[str]  # typeset pieces
    tolerance: str


def key_entry(question: Question, write: Notation) -> KeyEntry:
    step, precision, language = question.step, question.precision, write.language
    decimals = precision.decimals if precision else None
    answer = step.kind.key_pieces(step.cells, step.shape, decimals, write)
    if not precision:
        return KeyEntry(answer, "")
    return KeyEntry(answer, "±" + tolerance_text(precision, language))
