"""Marking an item whose code no longer gives the released key: by the old key, the new or the better."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, get_args

from ...engine.arithmetic import Fraction
from ...generator.documents.pages import SheetItem
from ...grader.key import json_value
from ...grader.marking import Answers, Marked, mark
from ...grader.solving import solve
from ...support.errors import InputError, StepmarkError, unknown
from ...templates.text import _
from ..people.roster import Student
from ..releases.issued_items import IssuedItem, Source, issued_item, new_key
from ..releases.release import Release

KeyChoice = Literal["old", "new", "better"]
Stored = dict[str, Any]

SETTING = "keys"


class KeyChanged(InputError):
    """An exercise's code no longer gives the key that was issued, and nobody has chosen between them."""


@dataclass(frozen=True)
class MarkedItem:
    item: SheetItem
    marked: Marked
    key_used: str | None = None  # "old" or "new", where they differ


def mark_item(
    release: Release, student: Student, stored: Stored, answers: Answers, choice: KeyChoice | None
) -> MarkedItem:
    issued = issued_item(release, student, stored)
    if not issued.change:
        return MarkedItem(issued.item, mark(issued.item.key, answers, issued.item.rules))
    if choice is None:
        raise KeyChanged(
            f"{issued.change}. Choose --key old, --key new or --key better; --dry-run shows the effect",
            release.key_file(student),
        )
    candidates = []
    if choice != "old":
        item = _with_new_key(release, stored)
        candidates.append(MarkedItem(item, mark(item.key, answers, item.rules), "new"))
    if choice != "new":
        candidates.append(MarkedItem(issued.item, _by_old_key(release, stored, issued, answers), "old"))
    return max(candidates, key=lambda each: each.marked.score)


def _with_new_key(release: Release, stored: Stored) -> SheetItem:
    if key := new_key(release, stored):
        return SheetItem(stored["item"], key, release.rules(stored["item"]))
    raise InputError(
        f"the exercise '{stored['exercise']}' no longer has the givens and steps that the sheets show."
        f" Choose --key old, or: stepmark drop RELEASE {stored['item']}",
        release.folder,
    )


def _by_old_key(release: Release, stored: Stored, issued: IssuedItem, answers: Answers) -> Marked:
    marked = mark(issued.item.key, answers, issued.item.rules)
    if issued.source is not Source.STORED_VALUES:
        return marked
    # Follow-through can only run the new code, which would carry the new key's own values.
    new = _with_new_key(release, stored)
    for step, by_new in zip(marked.steps, mark(new.key, answers, new.rules).steps):
        if step.verdict == "carried" and by_new.verdict == "correct":
            step.verdict, step.score, step.followed = "wrong", Fraction(0), None
            step.notes = [_("This differs from the key that came with your sheet.")]
    return marked


def read_choices(given: str | Mapping[str, str] | None, release: Release) -> dict[str, KeyChoice]:
    """One choice for every item, or a choice by item."""
    names = [item.name for item in release.assignment.exercise]
    choices: dict[str, Any] = dict.fromkeys(names, given) if isinstance(given, str) else dict(given or {})
    for name, choice in choices.items():
        if name not in names:
            raise InputError(unknown("item", name, names), place="--key")
        if choice not in get_args(KeyChoice):
            raise InputError(unknown("choice", choice, get_args(KeyChoice)), place="--key")
    return choices


def witness(release: Release, student: Student, name: str) -> str:
    """A fingerprint of what the code now gives for one student, by which a further change is noticed."""
    stored = next((each for each in release.stored_key(student) if each["item"] == name), None)
    try:
        steps = solve(release.library.find(stored["exercise"]), stored["params"]).steps if stored else []
    except StepmarkError:
        steps = []
    values = json.dumps([[step.name, json_value(step)] for step in steps])
    rounded = json.loads(values, parse_float=lambda number: f"{float(number):.8g}")
    return hashlib.sha256(json.dumps(rounded).encode()).hexdigest()[:16]


def remembered(choice: KeyChoice, release: Release, student: Student, name: str) -> Stored:
    return {"choice": choice, "student": student.id, "witness": witness(release, student, name)}


def standing_choices(setting: Stored | None, release: Release) -> dict[str, KeyChoice]:
    """Earlier choices hold until the code changes again."""
    return {
        name: each["choice"]
        for name, each in (setting or {}).items()
        if each["witness"] == witness(release, Student(each["student"]), name)
    }
