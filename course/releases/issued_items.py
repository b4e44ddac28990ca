"""An item of a sheet as it was issued, whatever has become of its exercise's code since."""

import copy
import math
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import TYPE_CHECKING, Any

from ...engine.arithmetic import exact
from ...engine.arithmetic.terms import constant
from ...exercises.authoring import kinds
from ...exercises.authoring.exercise import Exercise
from ...exercises.authoring.steps import Step, flattened
from ...exercises.authoring.work import Work
from ...exercises.library import Library
from ...generator.documents.pages import SheetItem
from ...grader.comparison import is_same
from ...grader.key import Key, json_value
from ...grader.reading import Conventions, Unreadable, read
from ...grader.solving import solve, solve_without_precision
from ...support.errors import InputError, StepmarkError
from ...templates.language import language_for
from ..people.roster import Student

if TYPE_CHECKING:
    from .release import Release

Stored = dict[str, Any]


class Source(Enum):
    """What an issued item is rebuilt from, best first."""

    CODE = auto()  # today's, or the release's copy of it
    STORED_VALUES = auto()  # in today's code, which asks the same steps
    STORED_KEY = auto()  # alone, so that each step is right or wrong by itself


@dataclass(frozen=True)
class IssuedItem:
    item: SheetItem
    source: Source
    change: str | None  # how today's code differs from the issued key


def issued_item(release: "Release", student: Student, stored: Stored) -> IssuedItem:
    key, difference = _by_code(release.library, stored)
    source = Source.CODE
    key = key or _by_code(release.copied_library, stored)[0]
    if not key and (new := new_key(release, stored)):
        key, source = _with_stored_values(new, stored["steps"], release), Source.STORED_VALUES
    if not key:
        key, source = _by_stored_key(stored), Source.STORED_KEY
    item = SheetItem(stored["item"], key, release.rules(stored["item"]))
    return IssuedItem(item, source, _change(stored, difference))


def key_change(release: "Release", stored: Stored) -> str | None:
    """The sentence that says how today's code differs from the issued key, if it does."""
    return _change(stored, _by_code(release.library, stored)[1])


def _change(stored: Stored, difference: str | None) -> str | None:
    cause = f"the exercise '{stored['exercise']}' now gives another key than when this release was generated"
    return difference and f"{cause} ({difference})"


def _by_code(library: Library, stored: Stored) -> tuple[Key | None, str | None]:
    """The issued key, or how the library's differs."""
    try:
        key = solve_without_precision(library.find(stored["exercise"]), stored["params"])
    except StepmarkError as error:
        return None, str(error)
    if [step.name for step in key.steps] != [each["name"] for each in stored["steps"]]:
        return None, "it has other steps"
    for at in changed_steps(key, stored["steps"]):
        step = stored["steps"][at]
        return None, f"{step['name']} was {step['value']!s:.60} and is now {json_value(key.steps[at])!s:.60}"
    key.restore(stored["steps"])
    return key, None


def new_key(release: "Release", stored: Stored) -> Key | None:
    """By today's code, at the precision that the sheet stated. None unless it asks what the sheet asks."""
    try:
        key = solve(release.library.find(stored["exercise"]), stored["params"])
    except StepmarkError:
        return None
    if len(key.steps) != len(stored["steps"]) or not all(map(_asks_alike, key.steps, stored["steps"])):
        return None
    needed = key.precisions
    key.restore(stored["steps"])
    key.precisions = [stated or fresh for stated, fresh in zip(key.precisions, needed)]
    return key


def _asks_alike(step: Step, stored: Stored) -> bool:
    if (step.name, step.kind.json_name(step.shape)) != (stored["name"], stored["kind"]):
        return False
    return not step.shape or flattened(stored["value"])[0] == step.shape


def _by_stored_key(stored: Stored) -> Key:
    def record(work: Work) -> None:
        for step in stored["steps"]:
            _record_stored(work, step)

    exercise = Exercise(
        stored["exercise"], "", stored["item"], lambda draw: {}, record, {}, None, None, False
    )
    key = solve_without_precision(exercise, {})
    key.restore(stored["steps"])
    return key


def _record_stored(work: Work, step: Stored) -> None:
    name, kind, value = step["name"], step["kind"], step["value"]
    if kind in ("scalar", "vector", "matrix", "index", "indices"):
        (work.whole if step["decimals"] is None else work.number)(name, name, "", value)
    elif kind == "bits":
        work.bits(name, name, "", value)
    else:
        raise InputError(f"the step '{name}' needs the code that made the release")


def _with_stored_values(key: Key, stored: list[Stored], release: "Release") -> Key:
    work = copy.copy(key.work)
    work.steps, work.remarks = list(work.steps), []
    for at in changed_steps(key, stored):
        step, value = work.steps[at], stored[at]["value"]
        if isinstance(step.kind, (kinds.Real, kinds.Whole, kinds.State)):
            cells = [constant(exact(cell)) for cell in flattened(value)[1]]
        elif isinstance(step.kind, (kinds.Index, kinds.Digits)):
            cells = flattened(value)[1]
        elif stored[at]["answer"] is None or isinstance(step.kind, kinds.Open):
            continue
        else:
            cells = read(
                stored[at]["answer"], step.kind, step.shape, Conventions(release.language, False)
            ).cells
        work.steps[at] = replace(step, cells=cells, formula=step.symbol, preamble=[])
    return replace(key, work=work)


def changed_steps(key: Key, stored: list[dict[str, Any]]) -> list[int]:
    return [
        at
        for at, (step, size) in enumerate(zip(key.steps, key.sizes))
        if not _is_unchanged(step, stored[at]["value"], 1e-12 * min(1, 1000 * size or 1))
    ]


def _is_unchanged(step: Step, stored: Any, noise: float) -> bool:
    """A formula is stored as text, which another version may write differently."""
    if _is_equal(json_value(step), stored, noise):
        return True
    if type(step.kind) is not kinds.Symbolic or not isinstance(stored, str):
        return False
    try:
        formula = read(stored, step.kind, step.shape, Conventions(language_for("en"), False)).cells[0]
    except Unreadable:
        return False
    return is_same(step.kind, formula, step.cells[0])


def _is_equal(now: Any, stored: Any, noise: float) -> bool:
    if now == stored:
        return True
    if isinstance(now, list) and isinstance(stored, list):
        return len(now) == len(stored) and all(_is_equal(*pair, noise) for pair in zip(now, stored))
    # The last digits of exp() differ between systems.
    if isinstance(now, (int, float)) and isinstance(stored, (int, float)):
        return math.isclose(now, stored, rel_tol=1e-10, abs_tol=noise)
    return False
