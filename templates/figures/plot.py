"""Axes on a canvas, with curves and points in the data's own coordinates."""

import math
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any, Literal

import numpy as np

from ...engine.arithmetic import exact
from .canvas import Canvas
from .shapes import DARK, INK, LIGHT, PALE, WHITE, Box, Point

MARGINS = Box(left=52, top=22, right=30, bottom=26)
CURVE_POINTS = 121
TICK_SIZE = 10
TITLE_HEIGHT = 18


def most_x_ticks(width: float) -> int:
    return int((width - MARGINS.left - MARGINS.right) / 42)


def ticks(low: float, high: float, most: int) -> list[Any]:
    """Round values within the range: multiples of 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(power * factor for factor in (1, 2, 5, 10) if (high - low) / (power * factor) <= most)
    counts = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    return [count * exact(float(f"{step:.1g}")) for count in counts]


class Plot:
    """Without `y_ticks` the values cannot be read off, for curves whose height is the answer.

    `x_label` is a symbol at the axis's end, and `x_title` is words beneath it. `x_ticks` may list the values.
    """

    def __init__(
        self,
        canvas: Canvas,
        x_range: Sequence[Any],
        y_range: Sequence[Any],
        x_label: Any = "$x$",
        y_label: Any = "$y$",
        x_ticks: bool | Sequence[Any] = True,
        y_ticks: bool = True,
        x_title: Any = None,
    ) -> None:
        self.canvas = canvas
        self.x_range, self.y_range = _widened(x_range), _widened(y_range)
        bottom = canvas.height - MARGINS.bottom - (TITLE_HEIGHT if x_title else 0)
        self.frame = frame = Box(MARGINS.left, MARGINS.top, canvas.width - MARGINS.right, bottom)
        if x_ticks is True:
            x_ticks = ticks(*self.x_range, most_x_ticks(canvas.width))
        for x in x_ticks or ():
            at = self.at(x, 0)[0]
            canvas.line((at, frame.top), (at, frame.bottom), width=0.7, colour=PALE if x else LIGHT)
            canvas.label((at, frame.bottom + 12), x, size=TICK_SIZE)
        for y in ticks(*self.y_range, int((frame.bottom - frame.top) / 26)) if y_ticks else ():
            at = self.at(0, y)[1]
            canvas.line((frame.left, at), (frame.right, at), width=0.7, colour=PALE if y else LIGHT)
            canvas.label((frame.left - 5, at), y, "end", TICK_SIZE)
        canvas.line(
            (frame.left, frame.top),
            (frame.left, frame.bottom),
            (frame.right, frame.bottom),
            width=1,
            colour=DARK,
        )
        canvas.label((frame.right + 7, frame.bottom - 3), x_label, "start")
        canvas.label((frame.left, frame.top - 13), y_label, "start")
        if x_title:
            canvas.label(((frame.left + frame.right) / 2, bottom + 32), x_title)

    def at(self, x: Any, y: Any) -> Point:
        (x0, x1), (y0, y1), frame = self.x_range, self.y_range, self.frame
        return (
            frame.left + (float(x) - x0) / (x1 - x0) * (frame.right - frame.left),
            frame.bottom - (float(y) - y0) / (y1 - y0) * (frame.bottom - frame.top),
        )

    def curve(self, function: Callable[[Any], Any], dashed: bool = False, colour: str = INK) -> None:
        """`function` takes an array of floats. The parts outside the frame are left out."""
        xs = np.linspace(*self.x_range, CURVE_POINTS)
        points = zip(xs, np.asarray(function(xs), dtype=float) + 0 * xs)
        for is_inside, run in groupby(points, lambda point: self.y_range[0] <= point[1] <= self.y_range[1]):
            if is_inside:
                self.canvas.line(*(self.at(*point) for point in run), width=1.5, dashed=dashed, colour=colour)

    def boundary(self, a: Any, b: Any, c: Any, dashed: bool = False, colour: str = INK) -> None:
        """The line a·x + b·y = c, as far as it lies in the frame."""
        a, b, c = float(a), float(b), float(c)
        (x0, x1), (y0, y1) = self.x_range, self.y_range
        ends = [(x, (c - a * x) / b) for x in self.x_range if b] + [
            ((c - b * y) / a, y) for y in self.y_range if a
        ]
        inside = sorted(
            (x, y) for x, y in ends if x0 - 1e-9 <= x <= x1 + 1e-9 and y0 - 1e-9 <= y <= y1 + 1e-9
        )
        if inside:
            self.canvas.line(
                self.at(*inside[0]), self.at(*inside[-1]), width=1.5, dashed=dashed, colour=colour
            )

    def point(self, x: Any, y: Any, shape: Literal["dot", "ring", "square"] = "dot") -> Point:
        """Returns its place on the canvas, for `label_near` once all points are drawn."""
        at = self.at(x, y)
        if shape == "square":
            self.canvas.rectangle((at[0] - 4, at[1] - 4), 8, 8, fill=LIGHT)
            self.canvas.obstacles.append(Box(at[0] - 4, at[1] - 4, at[0] + 4, at[1] + 4))
        else:
            self.canvas.circle(at, 4, INK if shape == "dot" else WHITE)
        return at


def _widened(limits: Sequence[Any]) -> tuple[float, float]:
    low, high = map(float, limits)
    return (low, high) if high > low else (low - 1, low + 1)
