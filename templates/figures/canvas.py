"""A drawing surface that keeps track of its labels, so that they can be kept apart."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from html import escape
from itertools import combinations
from typing import Any, Literal, NamedTuple, TypeAlias

from ..language import Language
from ..notation import Scope
from ..plain import plain_text
from ..text import Text

Point: TypeAlias = tuple[float, float]
Anchor: TypeAlias = Literal["start", "middle", "end"]
INK, DARK, LIGHT, PALE, WHITE = "#111", "#666", "#bbb", "#e8e8e8", "#fff"
FONT_SIZE = 12
LETTER_WIDTH = 0.6  # of the font size, for the widest font that may be used
_DIRECTIONS = [(1, -1), (-1, -1), (1, 1), (-1, 1), (0, -1), (0, 1), (1, 0), (-1, 0)]


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def meets(self, other: "Box") -> bool:
        return (
            self.left < other.right
            and other.left < self.right
            and self.top < other.bottom
            and other.top < self.bottom
        )


class Canvas:
    """Coordinates are pixels from the top left. Labels are drawn above all shapes."""

    def __init__(self, width: float, height: float, language: Language, scope: Scope) -> None:
        self.width = width
        self.height = height
        self.obstacles: list[Box] = []  # what `label_among` keeps clear of, besides labels
        self._write = plain_text(language)
        self._scope = scope
        self._shapes: list[str] = []
        self._backings: list[str] = []
        self._labels: list[tuple[Box, str, str]] = []

    def line(
        self, *points: Point, width: float = 1.2, dashed: bool = False, colour: str = INK, fill: str = "none"
    ) -> None:
        dashes = ' stroke-dasharray="5 4"' if dashed else ""
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        self._shapes.append(
            f'<polyline points="{path}" fill="{fill}" stroke="{colour}" stroke-width="{width}"{dashes}/>'
        )

    def polygon(self, *points: Point, fill: str = WHITE, colour: str = INK) -> None:
        self.line(*points, points[0], width=1, colour=colour, fill=fill)

    def rectangle(
        self, corner: Point, width: float, height: float, fill: str = WHITE, colour: str = INK
    ) -> None:
        x, y = corner
        self.polygon(
            (x, y), (x + width, y), (x + width, y + height), (x, y + height), fill=fill, colour=colour
        )

    def circle(self, centre: Point, radius: float, fill: str = WHITE) -> None:
        x, y = centre
        self._shapes.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="{fill}" stroke="{INK}"/>')
        self.obstacles.append(Box(x - radius, y - radius, x + radius, y + radius))

    def arrow(
        self, start: Point, end: Point, gap: float = 0, dashed: bool = False, colour: str = INK
    ) -> None:
        """Stops `gap` short of its end, as at the rim of a neuron."""
        length = math.dist(start, end)
        if length <= gap + 1:
            return
        dx, dy = (end[0] - start[0]) / length, (end[1] - start[1]) / length
        x, y = end[0] - gap * dx, end[1] - gap * dy
        self.line(start, (x - 4 * dx, y - 4 * dy), width=1, dashed=dashed, colour=colour)
        wings = [(x - 7 * dx + side * dy, y - 7 * dy - side * dx) for side in (2.5, -2.5)]
        self.polygon((x, y), *wings, fill=colour, colour=colour)

    def label(
        self, at: Point, value: Any, anchor: Anchor = "middle", size: float = FONT_SIZE, backed: bool = False
    ) -> None:
        """Text, a number or a Term, centred in height on `at`. `backed` hides the lines beneath it."""
        text = self._text(value)
        box = self._box(at, text, anchor, size)
        place = f'x="{at[0]:.1f}" y="{at[1] + 0.35 * size:.1f}" text-anchor="{anchor}"'
        svg = f'<text {place} font-size="{size}">{escape(text)}</text>'
        if backed:  # with a gap, or a level line would read as a minus sign
            area = f'width="{box.right - box.left + 8:.1f}" height="{box.bottom - box.top:.1f}"'
            self._backings.append(f'<rect x="{box.left - 4:.1f}" y="{box.top:.1f}" {area} fill="{WHITE}"/>')
        self._labels.append((box, text, svg))

    def label_among(
        self, places: Sequence[Point], value: Any, size: float = FONT_SIZE, backed: bool = False
    ) -> None:
        """Labels at the first of the places that is free."""
        text = self._text(value)
        taken = [*self.obstacles, *(box for box, _text, _svg in self._labels)]

        def is_free(at: Point) -> bool:
            box = self._box(at, text, "middle", size)
            return self._holds(box) and not any(map(box.meets, taken))

        self.label(next(filter(is_free, places), places[0]), value, size=size, backed=backed)

    def label_near(self, point: Point, value: Any, size: float = FONT_SIZE) -> None:
        half = LETTER_WIDTH * size * len(self._text(value)) / 2
        places = [
            (point[0] + dx * (half + reach), point[1] + dy * (size / 2 + reach))
            for reach in (6, 14, 24, 36)
            for dx, dy in _DIRECTIONS
        ]
        self.label_among(places, value, size, backed=True)

    def collisions(self) -> list[str]:
        """The labels that overlap or leave the figure."""
        pairs = combinations(self._labels, 2)
        overlapping = [f"'{one[1]}' overlaps '{other[1]}'" for one, other in pairs if one[0].meets(other[0])]
        return overlapping + [
            f"'{text}' leaves the figure" for box, text, _svg in self._labels if not self._holds(box)
        ]

    def svg(self, alternative: str) -> str:
        size = f'width="{self.width:g}" height="{self.height:g}" viewBox="0 0 {self.width:g} {self.height:g}"'
        font = f'font-family="DejaVu Serif, Libertinus Serif, Cambria, serif" fill="{INK}"'
        title = f"<title>{escape(alternative)}</title>"
        parts = "".join((*self._shapes, *self._backings, *(svg for _box, _text, svg in self._labels)))
        return f'<svg xmlns="http://www.w3.org/2000/svg" role="img" {size} {font}>{title}{parts}</svg>'

    def _text(self, value: Any) -> str:
        return (self._write.text if isinstance(value, str) else self._write.inline)(value, self._scope)

    def _box(self, at: Point, text: str, anchor: Anchor, size: float) -> Box:
        width = LETTER_WIDTH * size * len(text)
        left = at[0] - width * {"start": 0, "middle": 0.5, "end": 1}[anchor]
        return Box(left, at[1] - size / 2, left + width, at[1] + size / 2)

    def _holds(self, box: Box) -> bool:
        return box.left >= 0 and box.top >= 0 and box.right <= self.width and box.bottom <= self.height


@dataclass(frozen=True, slots=True)
class Figure:
    """Painted only when a page shows it, so that marking never pays for it."""

    alternative: Text | str
    paint: Callable[[Canvas], None]
    width: float
    height: float
    _svgs: dict[Language, str] = field(default_factory=dict, compare=False)  # sheet and solution share one

    def painted(self, language: Language, scope: Scope) -> Canvas:
        canvas = Canvas(self.width, self.height, language, scope)
        self.paint(canvas)
        return canvas

    def svg(self, language: Language, scope: Scope) -> str:
        if language not in self._svgs:
            alternative = plain_text(language).text(self.alternative, scope)
            self._svgs[language] = self.painted(language, scope).svg(alternative)
        return self._svgs[language]
