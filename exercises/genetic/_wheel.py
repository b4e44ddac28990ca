"""Roulette selection, as the steps and the figure that several exercises share."""

import math
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

from ...engine.selection import cumulative_probabilities, roulette, selection_probabilities
from ...templates.figures import DARK, PALE, WHITE, Point
from .. import Array, Canvas, Draw, Fraction, Value, Work, _

WHEEL_SIZE = (340, 250)
RADIUS = 85


def draw_spins(draw: Draw, count: int) -> Array:
    return [Fraction(hundredths, 100) for hundredths in draw.sample(range(1, 100), count)]


def state_roulette(work: Work) -> None:
    work.convention(
        _(
            r"A draw $r$ selects the individual $i$ for which $q_{i-1} < r \le q_i$, where $q_i$ is the "
            "cumulative probability and $q_0 = 0$."
        )
    )


def proportional_probabilities(work: Work, fitness: Array, total: Value) -> Array:
    if work.mistake("mean-for-total", _("You divided by the mean fitness instead of the total.")):
        total = total / len(fitness)
    return work.number(
        "probabilities",
        _("Selection probability of each individual, in order"),
        r"p_i = \frac{f_i}{F}",
        selection_probabilities(fitness, total),
    )


def spin(work: Work, probabilities: Array, draws: Array) -> list[int]:
    """Asks for the cumulative probabilities and for the individual that each draw selects."""
    cumulative = work.number(
        "cumulative",
        _("Cumulative probability of each individual, in order"),
        r"q_i = p_1 + \dots + p_i",
        cumulative_probabilities(probabilities),
    )
    uses_p = work.mistake(
        "p-for-q", _("You compared the draws with the probabilities $p$, not with the cumulative $q$.")
    )
    selected = roulette(probabilities if uses_p else cumulative, draws)
    if work.mistake(
        "sector-before", _("You took the last $q$ below each draw; the first $q$ to reach it is selected.")
    ):
        selected = [max(i - 1, 0) for i in selected]
    work.illustrate(
        _("The roulette wheel, with an arrow where each draw falls."),
        wheel(probabilities, draws),
        *WHEEL_SIZE,
    )
    edges = [0, *cumulative]
    for k, (r, i) in enumerate(zip(draws, selected), start=1):
        work.explain(
            _(
                r"Draw @k selects individual @i, since $@low < @r \le @high$.",
                k=k,
                i=i + 1,
                low=edges[i],
                r=r,
                high=edges[i + 1],
            )
        )
    label = _("Number of the individual that each draw selects, in the order of the draws")
    return work.index("selected", label, "s", selected, len(probabilities))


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
