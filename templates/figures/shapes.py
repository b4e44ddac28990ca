"""SVG elements. They are remembered, since a figure's layout recurs on many students' sheets."""

import math
from functools import lru_cache
from html import escape
from typing import Literal, NamedTuple, TypeAlias

Point: TypeAlias = tuple[float, float]
Anchor: TypeAlias = Literal["start", "middle", "end"]
INK, DARK, LIGHT, PALE, WHITE = "#111", "#666", "#bbb", "#e8e8e8", "#fff"
LETTER_WIDTH = 0.6  # of the font size, for the widest font that may be used

_remembered = lru_cache(maxsize=2048, typed=True)


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def meets_any(self, others: "list[Box]") -> bool:
        left, top, right, bottom = self
        for their_left, their_top, their_right, their_bottom in others:
            if left < their_right and their_left < right and top < their_bottom and their_top < bottom:
                return True
        return False


class Label(NamedTuple):
    box: Box
    text: str
    anchor: Anchor
    svg: str
    backing: str


@_remembered
def polyline(points: tuple[Point, ...], width: float, dashed: bool, colour: str, fill: str) -> str:
    dashes = ' stroke-dasharray="5 4"' if dashed else ""
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{path}" fill="{fill}" stroke="{colour}" stroke-width="{width}"{dashes}/>'


@_remembered
def circle(x: float, y: float, radius: float, fill: str) -> tuple[str, Box]:
    svg = f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="{fill}" stroke="{INK}"/>'
    return svg, Box(x - radius, y - radius, x + radius, y + radius)


@_remembered
def arrow(start: Point, end: Point, gap: float, dashed: bool, colour: str) -> str:
    length = math.dist(start, end)
    if length <= gap + 1:
        return ""
    dx, dy = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    x, y = end[0] - gap * dx, end[1] - gap * dy
    wings = [(x - 7 * dx + side * dy, y - 7 * dy - side * dx) for side in (2.5, -2.5)]
    shaft = polyline((start, (x - 4 * dx, y - 4 * dy)), 1, dashed, colour, "none")
    return shaft + polyline(((x, y), *wings, (x, y)), 1, False, colour, colour)


@_remembered
def label(x: float, y: float, text: str, anchor: Anchor, size: float) -> Label:
    width = LETTER_WIDTH * size * len(text)
    left = x - width * {"start": 0, "middle": 0.5, "end": 1}[anchor]
    box = Box(left, y - size / 2, left + width, y + size / 2)
    place = f'x="{x:.1f}" y="{y + 0.35 * size:.1f}" text-anchor="{anchor}"'
    # The backing leaves a gap, or a level line would read as a minus sign.
    area = f'width="{box.right - box.left + 8:.1f}" height="{box.bottom - box.top:.1f}"'
    backing = f'<rect x="{box.left - 4:.1f}" y="{box.top:.1f}" {area} fill="{WHITE}"/>'
    return Label(box, text, anchor, f'<text {place} font-size="{size}">{escape(text)}</text>', backing)
