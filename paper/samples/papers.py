"""A printed sheet as a synthetic student would fill it in."""

import random
from collections.abc import Iterator, Mapping, Sequence
from string import ascii_uppercase

import numpy as np
import pypdfium2

from ...generator.documents.layout import STUDENT_NUMBER, BoxKind, Layout, PrintedBox
from ...generator.documents.pages import SheetItem
from ..handwriting.hands import Hand
from ..handwriting.pen import Pen, cross_out, write
from ..handwriting.readings import TICK
from ..stack.pages import Picture
from .devices import PAGE_DPI

PRINTED_PER_MM = PAGE_DPI / 25.4

Answers = Mapping[str, Mapping[str, str]]  # typed, by item and step


def box_texts(
    layout: Layout, items: Sequence[SheetItem], answers: Answers, student_number: str = ""
) -> dict[PrintedBox, str]:
    """What goes into each box, or "" for nothing."""
    values = {("", STUDENT_NUMBER): list(student_number)}
    for item in items:
        for step in (question.step for question in item.questions):
            if typed := answers.get(item.name, {}).get(step.name):
                separator = step.kind.as_typed.separator
                listed = typed[1:-1].replace("; ", separator).split(separator)
                values[item.name, step.name] = listed if step.shape else [typed]
    return {box: _text(box, values.get((box.item, box.step), [])) for box in layout.boxes}


def _text(box: PrintedBox, values: list[str]) -> str:
    if box.kind is BoxKind.TICK:
        return TICK if ascii_uppercase[box.cell - 1] in "".join(values) else ""
    return values[box.cell - 1] if box.cell <= len(values) else ""


def printed_pages(pdf: bytes) -> Iterator[Picture]:
    with pypdfium2.PdfDocument(pdf) as document:
        for page in document:
            yield np.array(page.render(PAGE_DPI / 72, grayscale=True).to_pil())  # pyright: ignore[reportArgumentType]


def fill_in(
    page: Picture, box: PrintedBox, text: str, hand: Hand, pen: Pen, rng: random.Random, crossed_out: str = ""
) -> None:
    """With `crossed_out`, that is written first and the text under it."""
    x, y, width, height = (side * PAGE_DPI / 72 for side in box.rect)
    if crossed_out:
        height /= 2
        first = write(page, (x, y, width, height), crossed_out, hand, rng, PRINTED_PER_MM, pen)
        cross_out(page, first, rng, PRINTED_PER_MM, pen)
        y += height
    write(page, (x, y, width, height), text, hand, rng, PRINTED_PER_MM, pen)
