"""Cells between commas and semicolons, as a page writes its boxes: `[1, "2 + 3"; ?, 4]`."""

import math
import re
from collections.abc import Callable
from typing import Any

from ....templates.text import _
from .base import Reading, Shape, Unreadable, cell_or_gap

_BOX = re.compile(r'("[^"]*"|[^\s";]+?)(, |; |\]$)')


def read_boxes(text: str, shape: Shape, read_cell: Callable[[str], Any]) -> Reading | None:
    """Each quoted box is read as if it stood alone. None for any other text."""
    if not shape or '"' not in text or text[0] != "[":
        return None
    row = [", "] * (shape[-1] - 1)
    boxes, at = [], 1
    for end in [*[*row, "; "] * (math.prod(shape[:-1]) - 1), *row, "]"]:
        if not (box := _BOX.match(text, at)) or box[2] != end:
            return None
        boxes.append(box[1])
        at = box.end()
    return Reading.of([cell_or_gap(read_cell, box) for box in boxes])


def read_list(text: str, shape: Shape, read_cell: Callable[[str], Any]) -> Reading:
    """For cells that hold no separator of their own."""
    if reading := read_boxes(text, shape, read_cell):
        return reading
    cells = re.split("[,;\n]", text.removeprefix("[").removesuffix("]")) if shape else [text]
    if len(cells) != math.prod(shape):
        raise Unreadable(_("The number of values found is @n.", n=len(cells)))
    return Reading.of([cell_or_gap(read_cell, cell) for cell in cells])
