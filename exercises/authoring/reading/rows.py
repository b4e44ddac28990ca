"""Cutting a row into its values. The expected length decides what commas and spaces mean."""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import combinations, islice
from typing import Any

from ....templates.text import _
from .base import Ambiguous, Gap, Unreadable, cell_or_gap

MAX_COMMA_READINGS = 80

_EMPTY_CELL = re.compile(r"^(?=, |&)|(?<=,) ?(?=,|$)|(?<=&) ?(?=&|$)|(?<=;) ?(?=;)|(?<=\t) ?(?=\t)")
# A comma that opens a value, as in `,5`, is no boundary.
_BOUNDARY = re.compile(
    r"(?P<open>[(\[{])|(?P<close>[)\]}])|(?P<comma>(?<=\d),(?=\d))"
    r"|(?P<hard>(?<! ) ?(?:[;&\t\n]|,(?!\d)|(?<=[^-+\s]),)(?:[\s;&]|,(?!\d)|(?<=,),)*)"
    r"|(?<=[\w.)}%?|'\"])(?<!sqrt)(?<!exp)(?<!ln)(?<!log)"
    r"(?:(?P<space> +(?=[-+]?[\d.(?'\"]|[-+][^\W\d]|[-+]?,\d|frac|_))|(?P<name> +(?=[^\W\d])))"
)
# Which of the doubtful boundaries separate cells, in each way that people write a row.
_STYLES = [
    {"hard", "comma", "space", "name"},
    {"hard", "comma", "space"},
    {"hard", "space", "name"},
    {"hard", "space"},
    {"hard"},
]
ReadCell = Callable[[str], Any]
Cuts = tuple[re.Match[str], ...]


def read_row(text: str, length: int, read_cell: ReadCell, whole: bool) -> list[Any]:
    """With a Gap for each cell that is empty or unreadable. Raises Unreadable if the cells cannot be told."""
    # Two separators with nothing between them mark an empty cell, unless that makes the row too long.
    if (marked := _EMPTY_CELL.sub("?", text)) != text:
        with suppress(Unreadable):
            return _read(marked, length, read_cell, whole)
    return _read(text, length, read_cell, whole)


def _read(text: str, length: int, read_cell: ReadCell, whole: bool) -> list[Any]:
    def cells(cuts: Cuts) -> list[Any]:
        starts, ends = [0, *(each.end() for each in cuts)], [*(each.start() for each in cuts), len(text)]
        return [cell_or_gap(read_cell, text[start:end]) for start, end in zip(starts, ends)]

    text = text.strip(" ;&\t\n").rstrip(", \n").removeprefix(", ")
    if "." in text or whole or not re.search(r"\d,\d", text):  # `1 ,2 ,3` has only its spaces out of place
        text = re.sub(r"(?<=[\d.)]) ,(?=\d)", ", ", text)
    boundaries = _boundaries(text)
    ways = dict.fromkeys(tuple(each for each in boundaries if each.lastgroup in style) for style in _STYLES)
    ways = [cuts for cuts in ways if _is_in_one_style(cuts)]
    readings = [cells(cuts) for cuts in ways if len(cuts) == length - 1]
    if not readings and not whole and "." not in text:
        readings = list(filter(_is_legible, map(cells, _mixed_commas(boundaries, length))))
    if not readings:
        raise Unreadable(_("The number of values found in a row is @n.", n=len(ways[0]) + bool(text)))
    first, *others = list(filter(_is_legible, readings)) or readings
    if other := next((each for each in others if each != first), None):
        raise Ambiguous(first, other)
    return first


def _is_legible(cells: list[Any]) -> bool:
    return not any(type(cell) is Gap and cell.reason for cell in cells)


def _boundaries(text: str) -> list[re.Match[str]]:
    boundaries, depth = [], 0
    for match in _BOUNDARY.finditer(text):
        depth += (match.lastgroup == "open") - (match.lastgroup == "close")
        if depth == 0 and match.lastgroup not in ("open", "close"):
            boundaries.append(match)
    return boundaries


def _is_in_one_style(cuts: Cuts) -> bool:
    """Whoever parts values with spaces or semicolons means a decimal by `0,5`, and anyone does by `1,05`."""
    commas = [each for each in cuts if each.lastgroup == "comma"]
    if any(re.match(r"0\d", each.string[each.end() : each.end() + 2]) for each in commas):
        return False
    return not commas or all("," in each[0] or "\n" in each[0] for each in cuts)


def _mixed_commas(boundaries: list[re.Match[str]], length: int) -> list[Cuts]:
    """Ways in which some commas separate and the others are decimal marks, as in `0,5,1,5`."""
    commas = [each for each in boundaries if each.lastgroup == "comma"]
    certain = [each for each in boundaries if each.lastgroup != "comma"]
    needed = length - 1 - len(certain)
    if not 0 < needed < len(commas) <= 2 * length - 1:
        return []
    ways = list(islice(combinations(commas, needed), MAX_COMMA_READINGS + 1))
    if len(ways) > MAX_COMMA_READINGS:
        raise Unreadable(_("Its commas could be read in several ways; separate the values with spaces."))
    return list(
        filter(_is_in_one_style, (tuple(sorted([*certain, *way], key=re.Match.start)) for way in ways))
    )
