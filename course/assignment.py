"""An assignment: the TOML file in which an instructor lists the exercises."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from ..engine.arithmetic import Fraction
from ..exercises.authoring.exercise import Exercise
from ..exercises.catalogue import find_exercise
from ..exercises.errors import InputError, unknown
from ..grader.marking import Rules
from ..templates.language import language_for
from .files import read_text

MOST_ITEMS = 200
RESERVED_NAMES = ("student_id", "name", "score", "max_score", "status")  # the other columns of grades.csv

Location = tuple[str | int, ...]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)


class Item(_Table):
    id: Annotated[str, StringConstraints(to_lower=True, strip_whitespace=True)]
    name: str = Field(default_factory=lambda item: item.get("id", ""))
    points: Annotated[float, Field(gt=0, le=10_000, strict=False)] = 1.0

    @property
    def exercise(self) -> Exercise:
        return find_exercise(self.id)


class Assignment(_Table):
    title: Annotated[str, Field(min_length=1, max_length=200)]
    language: Literal["en"] = "en"
    instructions: Annotated[str, Field(max_length=10_000)] = ""
    carried: Annotated[float, Field(ge=0, le=1)] = 1.0
    evaluated: bool = False
    exercise: Annotated[list[Item], Field(min_length=1, max_length=MOST_ITEMS)]

    def rules(self, item: Item) -> Rules:
        points, carried = Fraction(str(item.points)), Fraction(str(self.carried))
        return Rules(points, carried, self.evaluated, language_for(self.language))

    @property
    def max_score(self) -> Fraction:
        return sum((self.rules(item).points for item in self.exercise), Fraction(0))


def read_assignment(path: Path) -> Assignment:
    text = "\n".join(read_text(path).replace("\xa0", " ").splitlines()) + "\n"

    def refused(location: Location, cause: str) -> InputError:
        return InputError(cause, path, _place(text, location))

    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause, _, place = str(error).rpartition(" (at ")
        hint = ' Text needs straight quotes, as in id = "vectors", and decimals a point.'
        raise InputError(f"not valid TOML: {cause}.{hint}", path, place.rstrip(")")) from None
    except RecursionError:
        raise InputError("not valid TOML: it is nested too deeply", path) from None
    try:
        assignment = Assignment.model_validate({"title": path.stem} | table)
    except ValidationError as error:
        # A misspelt key also shows up as a missing one, and the misspelling is the cause.
        first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        raise refused(first["loc"], _cause(first)) from None

    taken: set[str] = set()
    for position, item in enumerate(assignment.exercise):
        try:
            find_exercise(item.id)
        except InputError as error:
            raise refused(("exercise", position, "id"), error.cause) from None
        if problem := _name_problem(item.name, taken):
            raise refused(("exercise", position, "name"), problem)
    return assignment


def _name_problem(name: str, taken: set[str]) -> str | None:
    folded = re.sub(r"[ _\-]+", "_", name.casefold())
    if not re.fullmatch(r"\w[\w .\-]{0,59}(?<! )", name) or re.fullmatch(r"[\d .\-]+", name):
        return (
            f"the name '{name}' must hold a letter, and only letters, digits, spaces and . _ - (60 at most)"
        )
    if folded in RESERVED_NAMES:
        return f"the name '{name}' is a column of grades.csv; choose another"
    if folded in taken:
        return f"'{name}' appears twice; give each its own name, such as name = \"{name}-2\""
    taken.add(folded)
    return None


def _cause(error: Any) -> str:
    key = str(error["loc"][-1])
    if error["type"] == "extra_forbidden":
        return unknown("key", key, (Item if len(error["loc"]) > 1 else Assignment).model_fields)
    if error["loc"] == ("exercise",) and error["type"] != "too_long":
        return 'list each exercise under its own [[exercise]] line, with id = "…"'
    if error["type"] == "missing":
        return f"'{key}' is missing"
    return f"{key} = {error['input']!r:.60}: {error['msg'][0].lower()}{error['msg'][1:]}"


def _place(text: str, location: Location) -> str | None:
    """The line of a key, found by searching, since tomllib keeps no positions."""
    lines = text.splitlines()
    headings = [at for at, line in enumerate(lines) if re.match(r"\s*\[\[\s*exercise\s*\]\]", line)]
    start, end, within, keys = 0, len(lines), None, location
    if len(location) > 1 and isinstance(location[1], int):
        within, keys = f"exercise {location[1] + 1}", location[2:]
        if location[1] >= len(headings):
            return within
        start, end = [*headings, len(lines)][location[1] : location[1] + 2]
    pattern = re.compile(rf"[\s\[\"']*{re.escape(str(keys[0]))}\b" if keys else "")
    line = next((at for at in range(start, end) if pattern.match(lines[at])), start if within else None)
    return ", ".join(filter(None, (None if line is None else f"line {line + 1}", within))) or None
