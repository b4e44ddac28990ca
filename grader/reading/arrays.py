"""Reading vectors and matrices. The expected shape decides what commas and spaces mean."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, combinations, islice
from typing import Any

from ...engine.arithmetic import exact
from ...exercises.authoring.kinds import Shape
from ...templates.text import _
from .base import Ambiguous, Conventions, Gap, Reading, Unreadable, cell_or_gap
from .numbers import MAX_MAGNITUDE, read_number

MAX_COMMA_READINGS = 80
MAX_WRAPPINGS = 4

_PLAIN = {False: re.compile(r"[-0-9. ,;\[\]]+"), True: re.compile(r"[-0-9 ,;\[\]]+")}
_PLAIN_PUNCTUATION = str.maketrans("[],", "   ")
_ENVIRONMENT = re.compile(r"\\begin\{array\}\{\w*\}|\\(begin|end)\{\w+\}")
_CONSTRUCTOR = re.compile(r"^(?:np\.|numpy\.)?(?:array|[mM]atrix|tensor|c)(?=\()")
_TRANSPOSE = re.compile(r"(?<=[\])}])\s*(?:\.?'|[.^]?[Tt]|\^\{[Tt]\})$")
_FACTOR = re.compile(r"([^\[\],;\n]*[^\[\]*,;\s])[ *]*(\[.*\])", re.DOTALL)
_SIZE = re.compile(r"^(\d+) ?[xX*] ?(\d+)$")  # a matrix's size, as in 3×4
_OPENING, _CLOSING = "([{⟨", ")]}⟩"
_BRACKET = re.compile(r"[()\[\]{}⟨⟩]")
_EMPTY_CELL = re.compile(r"^(?=, |&)|(?<=,) *(?=,|$)|(?<=&) *(?=&|$)|(?<=;) *(?=;)|(?<=\t)(?=\t)")
_BOUNDARY = re.compile(
    r"(?P<open>[(\[{])|(?P<close>[)\]}])|(?P<comma>(?<=\d),(?=\d))"
    r"|(?P<hard>(?<! ) *[,;&\t\n][\s,;&]*)"
    r"|(?<=[\w.)}%?])(?<!sqrt)(?:(?P<space> +(?=[-+]?[\d.(?]|[-+][^\W\d]))|(?P<name> +(?=[^\W\d])))"
)
# Which of the doubtful boundaries separate cells, in each way that people write a row.
_ROW_STYLES = [
    {"hard", "comma", "space", "name"},
    {"hard", "comma", "space"},
    {"hard", "space", "name"},
    {"hard", "space"},
    {"hard"},
]
ReadCell = Callable[[str], Any]


def read_plain_array(text: str, shape: Shape, whole: bool) -> list[Any] | None:
    """The commonest spellings, read without parsing; None for any other."""
    if not _PLAIN[whole].fullmatch(text):
        return None
    rows = [row.split() for row in text.replace("],", ";").translate(_PLAIN_PUNCTUATION).split(";")]
    if list(map(len, rows)) != [shape[-1]] * (shape[0] if len(shape) == 2 else 1):
        return None
    try:
        cells = list(map(int if whole else float, chain.from_iterable(rows)))
    except ValueError:
        return None
    return cells if max(map(abs, cells)) <= MAX_MAGNITUDE else None


def read_array(text: str, shape: Shape, whole: bool, conventions: Conventions) -> Reading:
    def read_cell(cell: str) -> Any:
        return read_number(cell, whole, conventions)

    if not shape:
        return Reading([read_cell(text)])
    text = _ENVIRONMENT.sub(lambda edge: "]" if edge[1] == "end" else "[", text).replace("\\\\", ";")
    text = _CONSTRUCTOR.sub("", text.strip())
    text, is_flipped = _TRANSPOSE.subn("", text)
    factor = 1
    if scaled := _FACTOR.fullmatch(text):
        factor, text = exact(read_cell(scaled[1])), scaled[2]
    text = _unwrapped(text)
    if whole and shape == (2,):
        text = _SIZE.sub(r"\1 \2", text)

    if len(shape) == 1 or 1 in shape:
        reading = Reading.of(_row(";".join(_groups(text) or [text]), max(shape), read_cell))
    else:
        reading = _matrix(text, shape, bool(is_flipped), read_cell)
    if factor != 1:
        reading.cells = [cell and float(exact(cell) * factor) for cell in reading.cells]
    return reading


def _groups(text: str) -> list[str] | None:
    """The insides of `[…], […]`, if the text holds nothing else."""
    groups, depth, start = [], 0, 0
    for bracket in _BRACKET.finditer(text):
        if bracket[0] in _OPENING:
            if depth == 0:
                if text[start : bracket.start()].strip(" ,;\n\t\r"):
                    return None
                start = bracket.end()
            depth += 1
        else:
            depth -= 1
            if depth == 0:
                groups.append(text[start : bracket.start()])
                start = bracket.end()
    return groups if depth == 0 and groups and not text[start:].strip(" ,;.\n\t\r") else None


def _unwrapped(text: str) -> str:
    for _round in range(MAX_WRAPPINGS):
        groups = _groups(text)
        if not groups or len(groups) > 1:
            break
        text = groups[0]
    return text.strip()


def _layouts(text: str) -> Iterator[list[str]]:
    if groups := _groups(text):
        yield groups
    for separator in ("[\n;]", "\n"):
        yield [_unwrapped(row.strip(" |")) for row in re.split(separator, text) if row.strip(" ,;\t\r")]


def _matrix(text: str, shape: Shape, is_flipped: bool, read_cell: ReadCell) -> Reading:
    problem, partial = None, None
    layouts = list(_layouts(text))
    for turned in (is_flipped, not is_flipped):
        count, length = shape[::-1] if turned else shape
        for rows in layouts:
            if len(rows) == count:
                table = [_row_or_gaps(row, length, read_cell) for row in rows]
                cells = [cell for row in (zip(*table) if turned else table) for cell in row]
                try:
                    reading = Reading.of(cells, transposed=turned != is_flipped)
                except Unreadable as unreadable:
                    problem = problem or unreadable
                    continue
                if not reading.gaps:
                    return reading
                partial = partial or (None if reading.transposed else reading)
    if partial:
        return partial
    raise problem or Unreadable(_("The number of rows found is @n.", n=len(layouts[0])))


def _row_or_gaps(text: str, length: int, read_cell: ReadCell) -> list[Any]:
    try:
        return _row(text, length, read_cell)
    except Unreadable as unreadable:
        return [Gap(unreadable.reason)] * length


def _row(text: str, length: int, read_cell: ReadCell) -> list[Any]:
    """Two separators with nothing between them mark an empty cell, unless that makes the row too long."""
    if (marked := _EMPTY_CELL.sub("?", text)) != text:
        with suppress(Unreadable):
            return _split_row(marked, length, read_cell)
    return _split_row(text, length, read_cell)


def _split_row(text: str, length: int, read_cell: ReadCell) -> list[Any]:
    text = text.strip(" ,;&\t\r\n").replace("\r", "")
    boundaries = _boundaries(text)
    splits = [[each for each in boundaries if each.lastgroup in style] for style in _ROW_STYLES]
    fitting = [split for split in splits if len(split) == length - 1]
    if not fitting and "." not in text:
        fitting = _mixed_commas(boundaries, length)

    readings = []
    for split in dict.fromkeys(map(tuple, fitting)):
        starts, ends = [0, *(each.end() for each in split)], [*(each.start() for each in split), len(text)]
        readings.append([cell_or_gap(read_cell, text[start:end]) for start, end in zip(starts, ends)])
    if not readings:
        raise Unreadable(_("The number of values found in a row is @n.", n=len(splits[0]) + bool(text)))
    legible = [cells for cells in readings if not any(type(cell) is Gap and cell.reason for cell in cells)]
    first, *others = legible or readings
    if other := next((cells for cells in others if cells != first), None):
        raise Ambiguous(first, other)
    return first


def _boundaries(text: str) -> list[re.Match[str]]:
    boundaries, depth = [], 0
    for match in _BOUNDARY.finditer(text):
        depth += (match.lastgroup == "open") - (match.lastgroup == "close")
        if depth == 0 and match.lastgroup not in ("open", "close"):
            boundaries.append(match)
    return boundaries


def _mixed_commas(boundaries: list[re.Match[str]], length: int) -> list[list[re.Match[str]]]:
    """Ways in which some commas separate and the others are decimal marks, as in `0,5,1,5`."""
    commas = [each for each in boundaries if each.lastgroup == "comma"]
    certain = [each for each in boundaries if each.lastgroup != "comma"]
    needed = length - 1 - len(certain)
    if not 0 < needed < len(commas) <= 2 * length - 1:
        return []
    ways = list(islice(combinations(commas, needed), MAX_COMMA_READINGS + 1))
    if len(ways) > MAX_COMMA_READINGS:
        raise Unreadable(_("Its commas could be read in several ways; separate the values with spaces."))
    return [sorted([*certain, *way], key=re.Match.start) for way in ways]
