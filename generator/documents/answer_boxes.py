"""How a question stands on paper: the boxes for its answer, and its line in the marking key."""

import math
from typing import NamedTuple

from ...exercises.authoring import kinds
from ...exercises.authoring.steps import nested
from ...templates.notations.notation import Notation
from ...templates.text import Code, Text, _
from .pages import Question, tolerance_text

# In millimetres, for handwriting.
WIDEST_ROW = 140
TALLEST_COLUMN = 190
ROW_GAP = 1.5
WIDEST_BESIDE_ITS_LABEL = 90
NUMBER, WHOLE_NUMBER, DECISION, DIGIT, NUMERAL, FORMULA = 21, 16, 9, 6, 50, 88
LONGEST_COMB = 36  # digits with a box each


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
    kind, shape = question.step.kind.as_typed, question.step.shape
    count, hint = math.prod(shape), kind.expectation(())
    match kind:
        case kinds.Digits(length=int(length)) if length <= LONGEST_COMB:
            height = min(7, TALLEST_COLUMN / count - ROW_GAP)
            return Boxes(length, length * count, _narrowed(DIGIT, length), hint, height)
        case kinds.Digits() | kinds.Members():
            return Boxes(1, count, WIDEST_ROW if getattr(kind, "length", None) else NUMERAL, hint)
        case kinds.Symbolic():
            return Boxes(1, 1, FORMULA, hint, 12)
        case kinds.Real():
            decimals = question.precision.decimals if question.precision else 3
            width, hint = NUMBER + 2 * (max(0, decimals - 3) if 0 <= decimals < 7 else 4), None
        case kinds.Whole() if count > 1:
            width, hint = WHOLE_NUMBER, _("whole numbers")
        case _:
            width = DECISION if kind.is_decision else WHOLE_NUMBER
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
    if isinstance(step.kind, kinds.Symbolic):
        return KeyEntry([write.formula_piece(write.value(step.cells[0]))], "")
    if isinstance(step.kind, kinds.Open):
        example = Code(step.kind.typed(step.cells, step.shape, None, language))
        return KeyEntry([write.text(_("One answer that works is @example.", example=example))], "")
    texts = [step.kind.typed_cell(cell, decimals, language) for cell in step.cells]
    if isinstance(step.kind, (kinds.Digits, kinds.Choice, kinds.Members)):
        return KeyEntry([write.code(", ".join(texts), in_maths=False)], "")
    cells = [write.signed(text) for text in texts]
    if len(step.shape) == 2:
        answer = [write.maths(write.matrix(nested(cells, step.shape)))]
    else:  # apart, so that a long vector wraps
        answer = [write.maths(cell) for cell in cells]
    if not precision:
        return KeyEntry(answer, "")
    return KeyEntry(answer, "±" + tolerance_text(precision, language))
