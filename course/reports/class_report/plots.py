"""The class report's plots."""

import math
from collections.abc import Sequence

import numpy as np

from ....templates.figures import DARK, Canvas, Figure, Plot
from ....templates.figures.plot import most_x_ticks, ticks
from ....templates.language import Language
from ....templates.text import Code, _
from .analysis import ENGLISH, ItemFigures

BAR = "#7f9fc6"
MOST_BINS, MOST_BINS_OF_FEW = 25, 15
WIDE, NARROW = 760, 320  # a page holds both, since a plot that is scaled down to a phone cannot be read


def histogram(scores: Sequence[float], max_score: float, width: int, language: Language = ENGLISH) -> Figure:
    top = max(max_score, *scores, 1e-3)
    step = ticks(0, top, MOST_BINS if len(scores) >= 60 else MOST_BINS_OF_FEW)[1]
    edges = [step * count for count in range(math.ceil(top / float(step) - 1e-9) + 1)]
    counts = np.histogram(np.round(scores, 9), bins=list(map(float, edges)))[0]
    labelled = edges[:: math.ceil(len(counts) / most_x_ticks(width))]

    def paint(canvas: Canvas) -> None:
        # An axis that reaches 9 has whole numbers for its ticks.
        heights, title = (
            (0, max(counts.max() * 1.1, 9)),
            _("Score out of @points", points=language.score(max_score)),
        )
        plot = Plot(canvas, (0, edges[-1]), heights, "", _("Students"), labelled, x_title=title)
        for count, left, right in zip(counts, edges, edges[1:]):
            if count:
                (x0, y0), (x1, y1) = plot.at(left, count), plot.at(right, 0)
                canvas.rectangle((x0, y0), x1 - x0, y1 - y0, fill=BAR, colour=DARK)

    return Figure(_("How many students got each score"), paint, width, 258)


def item_map(items: Sequence[ItemFigures], width: int) -> Figure | None:
    points = [(item, each) for item in items if (each := item.discrimination) is not None]
    if not points:
        return None
    low = min(0, math.floor(10 * min(each for _item, each in points) - 0.5) / 10)
    high = max(0.5, math.ceil(10 * max(each for _item, each in points) + 0.5) / 10)
    hardest = max(0, 10 * math.floor(10 * min(item.mean for item, _each in points)) - 10)

    def paint(canvas: Canvas) -> None:
        title = (
            _("Mean mark (%): hard on the left, easy on the right") if width >= WIDE else _("Mean mark (%)")
        )
        plot = Plot(canvas, (hardest, 100), (low, high), "", _("Discrimination"), x_title=title)
        places = [plot.point(100 * item.mean, each) for item, each in points]
        for place, (item, _each) in zip(places, points):
            canvas.label_near(place, Code(item.name), size=11)

    return Figure(_("Each item's discrimination against its mean mark"), paint, width, 298)
