"""A drawing surface that keeps track of its labels, so that they can be kept apart."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from html import escape
from itertools import combinations
from typing import Any

from ..language import Language
from ..notations.notation import Scope
from ..notations.plain import plain_text
from ..text import Text
from . import shapes
from .shapes import INK, LETTER_WIDTH, WHITE, Anchor, Box, Label, Point

FONT_SIZE = 12
_DIRECTIONS = [(1, -1), (-1, -1), (1, 1), (-1, 1), (0, -1), (0, 1), (1, 0), (-1, 0)]


class Canvas:
    """Coordinates are pixels from the top left. Labels are drawn above all shapes."""

    def __init__(self, width: float, height: float, language: Language, scope: Scope) -> None:
        self.width = width
        self.height = height
        self.obstacles: list[Box] = []  # what `label_among` keeps clear of
        self.labels: list[Label] = []
        self._write = plain_text(language)
        self._scope = scope
        self._shapes: list[str] = []
        self._backings: list[str] = []

    def line(
        self, *points: Point, width: float = 1.2, dashed: bool = False, colour: str = INK, fill: str = "none"
    ) -> None:
        path: Any = tuple(map(tuple, points))
        self._shapes.append(shapes.polyline(path, width, dashed, colour, fill))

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
        svg, box = shapes.circle(*centre, radius, fill)
        self._shapes.append(svg)
        self.obstacles.append(box)

    def arrow(
        self, start: Point, end: Point, gap: float = 0, dashed: bool = False, colour: str = INK
    ) -> None:
        """Stops `gap` short of its end, as at the rim of a neuron."""
        self._shapes.append(shapes.arrow(tuple(start), tuple(end), gap, dashed, colour))

    def label(
        self, at: Point, value: Any, anchor: Anchor = "middle", size: float = FONT_SIZE, backed: bool = False
    ) -> None:
        """Text, a number or a Term, centred in height on `at`. `backed` hides the lines beneath it."""
        self._place(shapes.label(*at, self._text(value), anchor, size), backed)

    def label_among(
        self, places: Sequence[Point], value: Any, size: float = FONT_SIZE, backed: bool = False
    ) -> None:
        """Labels at the first of the places that is free."""
        text = self._text(value)
        for at in places:
            label = shapes.label(*at, text, "middle", size)
            if self._holds(label.box) and not label.box.meets_any(self.obstacles):
                break
        else:
            label = shapes.label(*places[0], text, "middle", size)
        self._place(label, backed)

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
        pairs = combinations(self.labels, 2)
        overlapping = [f"'{a.text}' overlaps '{b.text}'" for a, b in pairs if a.box.meets_any([b.box])]
        outside = [f"'{each.text}' leaves the figure" for each in self.labels if not self._holds(each.box)]
        return overlapping + outside

    def svg(self, alternative: str, with_labels: bool = True) -> str:
        size = f'width="{self.width:g}" height="{self.height:g}" viewBox="0 0 {self.width:g} {self.height:g}"'
        font = f'font-family="DejaVu Serif, Libertinus Serif, Cambria, serif" fill="{INK}"'
        title = f"<title>{escape(alternative)}</title>"
        labels = [label.svg for label in self.labels] if with_labels else []
        parts = "".join((*self._shapes, *self._backings, *labels))
        return f'<svg xmlns="http://www.w3.org/2000/svg" role="img" {size} {font}>{title}{parts}</svg>'

    def _text(self, value: Any) -> str:
        return (self._write.text if isinstance(value, str) else self._write.inline)(value, self._scope)

    def _place(self, label: Label, backed: bool) -> None:
        self.labels.append(label)
        self.obstacles.append(label.box)
        if backed:
            self._backings.append(label.backing)

    def _holds(self, box: Box) -> bool:
        return box.left >= 0 and box.top >= 0 and box.right <= self.width and box.bottom <= self.height


@dataclass(slots=True)
class Figure:
    """Painted only when a page shows it, so that marking never pays for it."""

    alternative: Text | str
    paint: Callable[[Canvas], None]
    width: float
    height: float
    _canvases: dict[Language, Canvas] = field(default_factory=dict, compare=False)  # for sheet and solution

    def painted(self, language: Language, scope: Scope) -> Canvas:
        if language not in self._canvases:
            canvas = Canvas(self.width, self.height, language, scope)
            self.paint(canvas)
            self._canvases[language] = canvas
        return self._canvases[language]

    def svg(self, language: Language, scope: Scope) -> str:
        return self.painted(language, scope).svg(plain_text(language).text(self.alternative, scope))
