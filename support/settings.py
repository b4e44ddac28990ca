"""What an instructor's TOML files have in common: strict tables, and errors that name their line."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date, time
from typing import Any, TypeAlias, get_args

from pydantic import BaseModel, ConfigDict, ValidationError

from .errors import unknown
from .phrases import joined, phrase

Location: TypeAlias = tuple[str | int, ...]  # keys, and positions in lists

_KEY = r"""(?:[\w-]++|"[^"]*+"|'[^']*+')"""
_OPENING = re.compile(rf"\s*+(\[{{0,2}})\s*+({_KEY}(?>(?:\s*+\.\s*+{_KEY})*))\s*+([=\]])")


class SettingsTable(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)


def first_problem(error: ValidationError) -> Any:
    """A misspelt key also shows up as a missing one, and the misspelling is the cause."""
    return min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")


def cause_of(problem: Any, file: type[SettingsTable]) -> str:
    """One of pydantic's problems in a whole `file`, in the words of that file."""
    location = problem["loc"]
    key = [part for part in location[:3] if isinstance(part, str)][-1]
    if problem["type"] == "extra_forbidden":
        keys = _keys_under(file, location[0]) if len(location) > 1 else file.model_fields
        if len(location) > 1 and key in file.model_fields:
            return phrase(
                "'@key' belongs at the top of the file, above the first line in square brackets", key=key
            )
        return unknown("key", key, keys)
    if problem["type"] == "missing":
        return phrase("'@key' is missing", key=key)
    message, given = problem["msg"].removeprefix("Value error, "), problem["input"]
    if problem["type"] in ("dict_type", "model_type"):  # pydantic would name a Python class
        message = f"write it as {key} = {{ key = value }}"
    if problem["type"] == "string_type" and isinstance(given, (int, float)):
        message = "put it in quotes"
    shown = str(given) if isinstance(given, (date, time)) else repr(given)
    return f"{key} = {shown:.60}: {message[0].lower()}{message[1:]}"


def _keys_under(file: type[SettingsTable], name: str) -> list[str]:
    kind: Any = file.model_fields[name].annotation  # a table, or a list or dict of them
    table = next(each for each in (kind, *get_args(kind)) if hasattr(each, "model_fields"))
    return [field.alias or key for key, field in table.model_fields.items()]


def place_of(text: str, location: Location) -> str | None:
    """The line of a key, or else of the nearest table around it."""
    lines = dict(reversed(list(_lines(text))))
    around = (location[:length] for length in range(len(location), 0, -1))
    line = next((phrase("line @n", n=lines[each]) for each in around if each in lines), None)
    match location:
        case (name, int(position), *_):
            within = f"{name} {position + 1}"
        case _:
            within = None
    return joined(", ", filter(None, (line, within))) or None


def _lines(text: str) -> Iterator[tuple[Location, int]]:
    """Each key and table with a line that names it, found by searching: tomllib keeps no positions."""
    table: Location = ()
    listed: Counter[Location] = Counter()
    for number, line in enumerate(text.splitlines(), start=1):
        opening = _OPENING.match(line)
        if not opening or bool(opening[1]) != (opening[3] == "]"):
            continue
        keys = [key.strip("\"'") for key in re.findall(_KEY, opening[2])]
        if opening[1]:
            table = ()
            for depth, key in enumerate(keys[:3], start=1):
                table = (*table, key)
                listed[table] += opening[1] == "[[" and depth == len(keys)
                table = (*table, listed[table] - 1) if listed[table] else table
        location = table if opening[1] else (*table, *keys)
        yield from ((location[:length], number) for length in range(1, min(len(location), 7) + 1))
