"""Reading a typed answer. The step's kind and shape choose how; its expected value never does."""

import math
import re
from collections.abc import Callable
from typing import Any

from ...engine.arithmetic.grammar import normalise
from ...exercises.authoring import kinds
from ...templates.text import _
from .arrays import read_array, read_plain_array
from .base import Conventions, Reading, Unreadable, cell_or_gap
from .gaps import gap_notes
from .numbers import PLAIN_NUMBER, read_equalities
from .remarks import without_remarks
from .symbols import read_choices, read_digits, read_formula, read_members, spaced_decisions

__all__ = ["MAX_CHARACTERS", "Conventions", "Reading", "Unreadable", "gap_notes", "read"]

MAX_CHARACTERS = 2000
MAX_CHARACTERS_PER_CELL = 40  # where that allows more

_BOX = re.compile(r'("[^"]*"|[^\s";]+?)(, |; |\]$)')
_SYMBOL_READERS: dict[type, Callable[..., list[Any]]] = {
    kinds.Digits: read_digits,
    kinds.Choice: read_choices,
    kinds.Members: read_members,
    kinds.Symbolic: read_formula,
}


def read(text: str, kind: kinds.Kind, shape: kinds.Shape, conventions: Conventions) -> Reading:
    """Raises Unreadable, with the reason."""
    reading = _read(text, kind.as_typed, shape, conventions)
    if reading.gaps and kind.as_typed is not kind:  # an open answer works as a whole or not at all
        raise Unreadable(gap_notes(reading, shape)[0])
    return reading


def _boxes(text: str, shape: kinds.Shape) -> list[str] | None:
    """The text of each box, where a page wrote the answer: `[1, "2 + 3"; ?, 4]`."""
    row = [", "] * (shape[-1] - 1)
    ends = [*[*row, "; "] * (math.prod(shape[:-1]) - 1), *row, "]"]
    boxes, at = [], 1
    for end in ends:
        if not (box := _BOX.match(text, at)) or box[2] != end:
            return None
        boxes.append(box[1])
        at = box.end()
    return boxes if text[0] == "[" else None


def _read(text: str, kind: kinds.Kind, shape: kinds.Shape, conventions: Conventions) -> Reading:
    if len(text) > MAX_CHARACTERS and len(text) > MAX_CHARACTERS_PER_CELL * math.prod(shape):
        raise Unreadable(_("It is too long."))
    if shape and '"' in text and (boxes := _boxes(text, shape)):
        return Reading.of(
            [cell_or_gap(lambda box: _read(box, kind, (), conventions).cells[0], box) for box in boxes]
        )
    if type(kind) in _SYMBOL_READERS:
        return Reading.of(_SYMBOL_READERS[type(kind)](text, kind, shape, conventions))

    whole = type(kind) is not kinds.Real
    if not shape and PLAIN_NUMBER[whole].fullmatch(text):
        return Reading([int(text) if whole else float(text)])
    if shape and (cells := read_plain_array(text, shape, whole)):
        return Reading(cells)

    text = without_remarks(normalise(text), has_cells=bool(shape))
    if kind.is_decision:
        text = spaced_decisions(text, kind, shape)
    return read_equalities(text, lambda side: read_array(side, shape, whole, conventions), whole, conventions)
