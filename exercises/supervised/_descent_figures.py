"""A quadratic cost with the path that gradient descent takes on it."""

from itertools import groupby, pairwise

import numpy as np

from ...templates.figures import LIGHT
from .. import Array, Canvas, Formula, Plot, Text


def paint_descent(cost: Formula, hessian: Array, lowest: Array, path: list[Array], canvas: Canvas) -> None:
    """The frame depends on the path, so a sheet's figure is given the start alone."""
    points, lowest = np.array(path).astype(float), lowest.astype(float)
    reach = 1.3 * np.abs(points - lowest).max() + 0.5
    ranges = [(centre - reach, centre + reach) for centre in lowest]
    if len(lowest) == 1:
        bottom, top = cost(w=np.array([lowest[0], ranges[0][1]]))
        plot = Plot(canvas, ranges[0], (bottom - (top - bottom) / 10, top), "$w$", "$J$", y_ticks=False)
        plot.curve(lambda w: cost(w=w))
        points = np.column_stack([points, cost(w=points[:, 0])])
    else:
        plot = Plot(canvas, ranges[0], ranges[1], "$w_1$", "$w_2$")
        _contours(plot, hessian.astype(float), lowest, points[0], reach)
    for start, end in pairwise(points):
        canvas.arrow(plot.at(*start), plot.at(*end), gap=4)
    places = [plot.point(*point, shape="ring" if at else "dot") for at, point in enumerate(points)]
    canvas.label_near(places[0], Text("$w(0)$", {}))


def _contours(plot: Plot, hessian: Array, lowest: Array, start: Array, reach: float) -> None:
    """Ellipses about the minimum, one of them through the start."""
    angles = np.linspace(0, 2 * np.pi, 121)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    steepness = ((directions @ hessian) * directions).sum(axis=1, keepdims=True)
    through_start = directions * np.sqrt((start - lowest) @ hessian @ (start - lowest) / steepness)
    for scale in np.arange(1, 7) / 4:
        for is_inside, run in groupby(scale * through_start, lambda offset: np.abs(offset).max() <= reach):
            if is_inside:
                plot.canvas.line(*(plot.at(*(lowest + offset)) for offset in run), colour=LIGHT)
