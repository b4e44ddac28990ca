"""A picture of a roulette wheel."""

import math
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

from ...templates.figures import DARK, PALE, WHITE, Point
from .. import Array, Canvas, Value

WHEEL_SIZE = (340, 250)
RADIUS = 85


def wheel(shares: Array, draws: Sequence[Value] = ()) -> Callable[[Canvas], None]:
    """Sectors in proportion to the shares, clockwise from the top."""

    def paint(canvas: Canvas) -> None:
        centre = (canvas.width / 2, canvas.height / 2)

        def at(turn: float, radius: float) -> Point:
            angle = 2 * math.pi * turn
            return (centre[0] + radius * math.sin(angle), centre[1] - radius * math.cos(angle))

        sums = [0.0, *accumulate(map(float, shares))]
        for i, (start, end) in enumerate(pairwise(each / sums[-1] for each in sums)):
            rim = [at(start + (end - start) * part / 48, RADIUS) for part in range(49)]
            canvas.polygon(centre, *rim, fill=PALE if i % 2 else WHITE)
            reaches = (0.68, 0.85, 0.5, 0.32) if end - start > 0.06 else (0.87, 0.68, 0.5, 0.32)
            places = [at((start + end) / 2, reach * RADIUS) for reach in reaches]
            canvas.label_among(places, f"$v_{{{i + 1}}}$")
        canvas.line(at(0, RADIUS), at(0, RADIUS + 6))
        canvas.label(at(0, RADIUS + 13), 0, size=10)
        for k, turn in enumerate(map(float, draws), start=1):
            canvas.arrow(at(turn, RADIUS + 18), at(turn, RADIUS), colour=DARK)
            places = [
                at(turn + aside, RADIUS + reach)
                for aside in (0, 0.012, -0.012, 0.025, -0.025, 0.04, -0.04, 0.06, -0.06)
                for reach in (28, 44)
            ]
            canvas.label_among(places, f"$r_{{{k}}}$")

    return paint
