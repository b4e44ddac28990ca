"""Finding a given in a sheet's statement, so that feedback can point to it."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import Any

import numpy as np

from ..engine.arithmetic import Fraction, exact
from ..templates.language import language_for
from ..templates.notations.plain import plain_text
from ..templates.text import Code, Table, Text, _, as_text
from .givens import Given, Miscopy, Path, term_of
from .key import Key

_EQUATION = re.compile(
    r"(?:\$|\\q?quad )\s*(?P<symbol>\\?[A-Za-z]+(?:_\w|_\{\w+\})?(?:\^\*|\(\d\)|')?) = @(?P<name>\w+)"
    r"(?::\w+)?(?=[$,]|\s*\\q?quad)"
)
_NUMBER = re.compile(r"\d+(?:\.\d+|/[1-9]\d*)?")


class Wording(Enum):
    SURE = auto()
    VALUE_UNKNOWN = auto()  # the given is sure, but several values of it give the same work
    CHECK = auto()  # it gives the student's answer, but so does something else


def miscopy_note(key: Key, miscopy: Miscopy, wording: Wording) -> Text | None:
    """What the student used, and what the sheet has. None if the sheet does not show this parameter."""
    given = miscopy.given
    used, right = _shown(miscopy.used), _shown(given.value)
    symbol = _symbol(key, given)
    place = None if symbol else _place_in_table(key, given)
    if not (symbol or place or _is_printed(key, given)):
        return None
    if symbol:
        return {
            Wording.SURE: _(
                "You used @used for @symbol; your sheet has @right.", used=used, symbol=symbol, right=right
            ),
            Wording.VALUE_UNKNOWN: _(
                "You used another value for @symbol; your sheet has @right.", symbol=symbol, right=right
            ),
            Wording.CHECK: _(
                "Check @symbol: your sheet has @right, and @used would give your answer.",
                used=used,
                symbol=symbol,
                right=right,
            ),
        }[wording]
    right = _("@value (@place)", value=right, place=place) if place else right
    return {
        Wording.SURE: _("You used @used where your sheet has @right.", used=used, right=right),
        Wording.VALUE_UNKNOWN: _("You used another value where your sheet has @right.", right=right),
        Wording.CHECK: _(
            "Check the @right on your sheet: @used in its place would give your answer.",
            used=used,
            right=right,
        ),
    }[wording]


def _shown(value: float | str) -> Any:
    if isinstance(value, str):
        return Code(value)
    number = exact(value)
    return number if type(number) is Fraction else Fraction(value).limit_denominator()


def _symbol(key: Key, given: Given) -> Text | None:
    """From an equation such as `w = @weights`, with the given's position as a subscript."""
    for block in key.work.statement:
        if not isinstance(block, Text | str):
            continue
        text = as_text(block)
        for found in _EQUATION.finditer(text.message):
            name, symbol = found["name"], found["symbol"]
            if name in text.values:
                path = _path_in(text.values[name], key, given)
            else:
                path = given.path if name == given.param and not given.span else None
            if path is not None:
                return Text(f"${_subscripted(symbol, path)}$", {})
    return None


def _subscripted(symbol: str, path: Path) -> str:
    if not path:
        return symbol
    base = symbol if re.fullmatch(r"\\?[A-Za-z]+", symbol) else f"({symbol})"
    numbers = [str(at + 1) for at in path]
    return f"{base}_{{{('' if max(path) < 9 else ',').join(numbers)}}}"


def _path_in(shown: Any, key: Key, given: Given) -> Path | None:
    term = term_of(key.arguments, given)
    for path, cell in _members(shown, ()):
        if (term is not None and cell is term) or (type(cell) is Code and cell.text == given.value):
            return path
    return None


def _members(shown: Any, path: Path) -> Iterator[tuple[Path, Any]]:
    if isinstance(shown, list | tuple | np.ndarray):
        for at, each in enumerate(shown):
            yield from _members(each, (*path, at))
    else:
        yield path, shown


def _place_in_table(key: Key, given: Given) -> Text | None:
    for table in key.work.statement:
        if isinstance(table, Table) and (path := _path_in(table.rows, key, given)):
            row, column, *within = path
            label = table.rows[row][0]
            place = _(
                "row @row, column @column",
                row=_heading(label) if isinstance(label, int | str | Text) else row + 1,
                column=_heading(table.header[column]),
            )
            if within and np.size(table.rows[row][column]) > 1:
                return _("@place, position @n", place=place, n=within[0] + 1)
            return place
    return None


def _heading(heading: Any) -> Any:
    if not isinstance(heading, str | Text):
        return heading
    text = as_text(heading)
    return text if text.message.startswith("$") else _("“@heading”", heading=text)


def _is_printed(key: Key, given: Given) -> bool:
    write = plain_text(language_for("en"))
    pieces = []
    for block in [*key.work.statement, *key.work.conventions, *(step.label for step in key.steps)]:
        if isinstance(block, Table):
            cells = [as_text(cell) if isinstance(cell, str) else cell for row in block.rows for cell in row]
            pieces += [write.inline(cell, key.scope) for cell in cells]
        elif isinstance(block, Text | str):
            pieces.append(write.text(block, key.scope))
    printed = " ".join(pieces)
    if isinstance(given.value, str):
        return given.value in printed
    size = abs(given.value)
    # A formula leaves a coefficient of 1 unwritten.
    return size == 1 or any(float(Fraction(each)) == size for each in _NUMBER.findall(printed))
