"""What the class report needs of one student's marked work. It is made where the work is marked."""

import json
import math
from array import array
from collections.abc import Sequence
from typing import Any, NamedTuple
from zlib import crc32

from pydantic_core import from_json

from ...exercises.library import QUIZ
from ...generator.documents.pages import SheetItem
from ...grader.feedback import describe
from ...grader.key import Key
from ...grader.marking import Marked, StepMark
from ...templates.language import language_for
from ...templates.notations.html import html_text
from .patterns import patterns

LONGEST_SHOWN = 120
NO_PRINT = 0


class Miss(NamedTuple):
    """A step that is not correct."""

    at: int  # among the item's steps
    verdict: str
    share: float  # of the step's marks
    mistake: str | None
    is_explained: bool  # by the student's own numbers: carried, or a known mistake
    print: int
    typed: str
    patterns: list[str]


class ItemDigest(NamedTuple):
    name: str
    score: float
    max_score: float
    givens: dict[str, str]
    steps: list[str]
    prints: list[int]  # of the key
    misses: list[Miss]
    mistakes: dict[str, str]  # each one's description, as HTML


def digest(items: Sequence[SheetItem], marks: Sequence[Marked]) -> str:
    return json.dumps([_item(item.name, marked) for item, marked in zip(items, marks)], separators=(",", ":"))


def read_digest(text: str) -> list[ItemDigest]:
    return [
        ItemDigest(*fields, [Miss(*each) for each in misses], mistakes)  # pyright: ignore[reportCallIssue]
        for *fields, misses, mistakes in from_json(text)
    ]


def _item(name: str, marked: Marked) -> ItemDigest:
    key, steps = marked.key, marked.steps
    misses = [_miss(at, key, step) for at, step in enumerate(steps) if step.verdict != "correct"]
    names = [step.name for step in key.steps]
    if key.exercise.id == QUIZ:  # each student has other questions; any written steps come after them
        names[: len(key.params["questions"])] = key.params["questions"]
    write = html_text(language_for("en"))
    if marked.program:  # everyone has the same example, and a program's values are for other numbers
        misses = [each._replace(is_explained=True, print=NO_PRINT, patterns=[]) for each in misses]
    return ItemDigest(
        name,
        math.fsum([float(step.score) for step in steps]),
        math.fsum([float(step.max_score) for step in steps]),
        {param: _given(value) for param, value in key.params.items()},
        [names[step.position] for step in steps],
        [_key_print(key, step.position) for step in steps],
        misses,
        {each.mistake: write.text(describe(key, each.mistake), key.scope) for each in misses if each.mistake},
    )


def _given(value: Any) -> str:
    """Rows are separated by semicolons and cells by spaces."""
    if type(value) is not list:
        return str(value)
    return ";".join(map(_given, value)) if value and type(value[0]) is list else " ".join(map(str, value))


def _miss(at: int, key: Key, step: StepMark) -> Miss:
    share = float(step.score / step.max_score) if step.max_score else 0.0
    is_explained = step.verdict in ("carried", "blank", "pending") or bool(
        step.mistake or step.mistaken or step.lacks_only_cells
    )
    text = step.read_as or step.typed[: LONGEST_SHOWN * 5]
    found = [] if is_explained or step.verdict == "unreadable" else patterns(key, step)
    typed = "" if is_explained else " ".join(step.typed[:LONGEST_SHOWN].split())
    return Miss(at, step.verdict, share, step.mistake, is_explained, _print(key, step, text), typed, found)


def _fingerprint(signature: Sequence[float] | str | None) -> int:
    """The same for values that agree to two decimals, and for a value and its rounding to three."""
    if not signature:
        return NO_PRINT
    if isinstance(signature, str):
        return crc32(signature.encode())
    return crc32(array("d", [(number * 100 + 0.55) // 1 for number in signature]))


def _key_print(key: Key, position: int) -> int:
    step = key.as_asked(position)
    return _fingerprint(step.kind.key_signature(step.cells))


def _print(key: Key, step: StepMark, text: str) -> int:
    return _fingerprint(key.as_asked(step.position).kind.signature(text))
