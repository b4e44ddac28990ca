"""A picture of a Hopfield network's states."""

from collections.abc import Sequence
from typing import Any

from ...templates.figures import DARK, WHITE
from .. import Array, Canvas

CELL, ROW, LABEL_WIDTH = 22, 30, 50


def states_figure(rows: Sequence[tuple[str, Array]]) -> tuple[Any, int, int]:
    """The paint function, width and height of named states, as rows of cells."""

    def paint(canvas: Canvas) -> None:
        for neuron in range(len(rows[0][1])):
            canvas.label((LABEL_WIDTH + CELL * (neuron + 0.5), 9), neuron + 1, size=10)
        for row, (name, state) in enumerate(rows):
            top = 20 + ROW * row
            canvas.label((LABEL_WIDTH - 10, top + CELL / 2), f"${name}$", "end")
            for neuron, value in enumerate(state):
                canvas.rectangle(
                    (LABEL_WIDTH + CELL * neuron, top), CELL, CELL, DARK if value == 1 else WHITE
                )

    return paint, 2 * LABEL_WIDTH + CELL * len(rows[0][1]), 18 + ROW * len(rows)
