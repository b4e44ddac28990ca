"""Truth tables as the corners of a square or a cube."""

from itertools import combinations

from ...engine.logic import as_table, gate_designs, input_rows
from ...templates.figures import LIGHT, WHITE
from ...templates.figures.canvas import INK
from .. import Canvas, Plot, _

PANEL = 200  # pixels for each gate of the figure
EDGES = ((85, 0), (0, -85), (48, -36))  # where each input moves a corner


def paint_corners(tables: list[str], first: int, canvas: Canvas) -> None:
    for place, table in enumerate(tables):
        rows = input_rows(len(table).bit_length() - 1)
        corners = [(PANEL * place + 34 + dx, 145 + dy) for dx, dy in rows @ EDGES[: len(rows[0])]]
        for one, other in combinations(range(len(rows)), 2):
            if (one ^ other).bit_count() == 1:
                canvas.line(corners[one], corners[other], colour=LIGHT)
        for (x, y), row, output in zip(corners, rows, table):
            canvas.circle((x, y), 5, INK if output == "1" else WHITE)
            canvas.label((x - 4, y - 12), as_table(row), "end", 10)
        canvas.label((PANEL * place + 85, 170), _("Gate @number", number=first + place))


def paint_boundary(table: str, canvas: Canvas) -> None:
    weights, threshold = gate_designs(2)[table]
    plot = Plot(canvas, (-0.5, 1.5), (-0.5, 1.5), "$x_1$", "$x_2$")
    plot.boundary(weights[0], weights[1], threshold)
    for (x1, x2), output in zip(input_rows(2), table):
        plot.point(x1, x2, "dot" if output == "1" else "ring")
