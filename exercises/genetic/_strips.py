"""Pictures of chromosomes as strips of bits."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from ...engine.variation import crossover, swapped_positions
from ...templates.figures import LIGHT, WHITE
from .. import Canvas, Text

CELL, ROW, LEFT, TOP = 24, 32, 44, 22


class Strip(NamedTuple):
    label: Any
    bits: str
    shaded: Collection[int] = ()
    cuts: Sequence[int] = ()


def crossing(labels: Sequence[str], first: str, second: str, cuts: Sequence[int]) -> list[Strip]:
    """Two parents and their offspring, with all that comes from the second parent shaded."""
    everywhere = range(len(first))
    swapped = {at for at, is_swapped in enumerate(swapped_positions(len(first), cuts)) if is_swapped}
    shades = [(), everywhere, swapped, set(everywhere) - swapped]
    chromosomes = [first, second, *crossover(first, second, cuts)]
    return [Strip(*each, cuts) for each in zip(labels, chromosomes, shades)]


def strips_figure(alternative: Text, strips: Sequence[Strip]) -> tuple[Any, ...]:
    """The arguments of `figure` or `illustrate` for chromosomes under their numbered positions."""
    length = len(strips[0].bits)

    def paint(canvas: Canvas) -> None:
        for at in range(length):
            canvas.label((LEFT + CELL * (at + 0.5), 9), at + 1, size=10)
        for row, (label, bits, shaded, cuts) in enumerate(strips):
            top = TOP + ROW * row
            canvas.label((LEFT - 8, top + CELL / 2), label, "end")
            for at, bit in enumerate(bits):
                canvas.rectangle((LEFT + CELL * at, top), CELL, CELL, LIGHT if at in shaded else WHITE)
                canvas.label((LEFT + CELL * (at + 0.5), top + CELL / 2), bit)
            for cut in cuts:
                canvas.line((LEFT + CELL * cut, top - 4), (LEFT + CELL * cut, top + CELL + 4), width=3.5)

    return alternative, paint, LEFT + CELL * length + 8, TOP + ROW * len(strips)
