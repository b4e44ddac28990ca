"""Marking an item whose code no longer gives the released key: by the old key, the new or the better."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, get_args

from ...generator.documents.pages import SheetItem
from ...grader.key import json_value
from ...grader.marking import Answers, Marked, mark
from ...grader.solving import solve
from ...support.errors import InputError, StepmarkError, unknown
from ...support.phrases import command_advice, joined, listed, phrase
from ...support.text_files import read_json
from ...templates.text import _
from ..people.roster import Student
from ..releases.issued_items import IssuedItem, issued_item, key_change, new_item
from ..releases.release import Release
from .programs import mark_program_item

KeyChoice = Literal["old", "new", "better"]
Stored = dict[str, Any]

SETTING = "keys"
_COMPARED_ONLY = _("This was only compared with the key. If it follows from your work, tell your instructor.")


class KeyChanged(InputError):
    """An exercise's code no longer gives the key that was issued, and nobody has chosen between them."""


@dataclass(frozen=True)
class MarkedItem:
    item: SheetItem
    marked: Marked
    key_used: str | None = None  # "old" or "new", where they differ
    caveat: str | None = None  # for the instructor, where the mark may be lower than the work deserves
    not_run: str | None = None  # why a program waits


def mark_item(
    release: Release, student: Student, stored: Stored, answers: Answers, choice: KeyChoice | None
) -> MarkedItem:
    """Raises KeyChanged if today's code gives another key than the issued one, and `choice` is None."""
    issued = issued_item(release, student, stored)

    def by(item: SheetItem, key_used: str | None = None) -> MarkedItem:
        if not item.rules.is_program:
            return MarkedItem(item, mark(item.key, answers, item.rules), key_used)
        if key_used == "old" and issued.held_steps:
            raise item.key.exercise.fault("only its stored key is left, and no program can be marked by that")
        marked, not_run = mark_program_item(release, student, stored, item, answers)
        return MarkedItem(item, marked, key_used, not_run=not_run)

    if not issued.change:
        return by(issued.item)
    new = None if choice == "old" else new_item(release, student, stored)
    if choice is None or (choice == "new" and not new):
        error = InputError if choice else KeyChanged
        raise error(_how_to_choose(issued, has_new_key=bool(new)), release.key_file(student))
    candidates = [by(new, "new")] if new else []
    if choice != "new":
        candidates.append(
            by(issued.item, "old") if issued.item.rules.is_program else _by_old_key(issued, answers)
        )
    return max(candidates, key=lambda each: (bool(each.not_run), each.marked.score))


def _how_to_choose(issued: IssuedItem, has_new_key: bool) -> str:
    name = issued.item.name
    if has_new_key:
        advice = command_advice(
            ". Choose --key old, --key new or --key better; --dry-run shows the effect",
            ". " + phrase("Choose which key counts, and look again"),
        )
    else:
        advice = (
            ". "
            + phrase("There is no new key for what the sheets ask")
            + command_advice(
                f". Choose --key old (for this item alone, --key {name}=old),"
                f" or: stepmark drop RELEASE {name}",
                ". " + phrase("Choose the key that was issued, or drop the item"),
            )
        )
    held = phrase(
        "By the old key there is no follow-through at @steps: an answer is only"
        " compared with the stored value",
        steps=listed(issued.held_steps),
    )
    return joined("", [issued.change, advice, ". " + held if issued.held_steps else ""])


def _by_old_key(issued: IssuedItem, answers: Answers) -> MarkedItem:
    item = issued.item
    marked = mark(item.key, answers, item.rules)
    doubtful, has_slipped = [], False
    for step in marked.steps:
        if step.verdict not in ("wrong", "partial"):
            continue
        # Only the exercise's code knows which other answers work, and where two formulas must agree.
        has_other_forms = item.key.steps[step.position].kind.has_many_forms
        if step.name in issued.held_steps and (has_slipped or has_other_forms):
            doubtful.append(step.name)
            step.notes = [*step.notes, _COMPARED_ONLY]
        has_slipped = True
    caveat = phrase(
        "check @steps of @item by hand: only the stored key was left to mark by",
        steps=listed(doubtful),
        item=item.name,
    )
    return MarkedItem(item, marked, "old", caveat if doubtful else None)


def solved_items(release: Release, student: Student) -> list[SheetItem]:
    """The items for a worked solution or a marking key. A new key is used wherever it may count."""
    issued = [(stored, issued_item(release, student, stored)) for stored in release.stored_key(student)]
    choices = {}
    if any(each.change for _stored, each in issued):
        from ..releases.record import open_record  # slow to import, and seldom needed

        with open_record(release) as record:
            choices = standing_choices(record.setting(SETTING), release)
    return [
        (each.change and choices.get(stored["item"], "old") != "old" and new_item(release, student, stored))
        or each.item
        for stored, each in issued
    ]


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


def first_with_changed_key(release: Release, students: Iterable[Student], name: str) -> Student | None:
    for student in students:
        with suppress(InputError):  # a lost key stops nobody else
            if any(
                each["item"] == name and key_change(release, each) for each in release.stored_key(student)
            ):
                return student
    return None


def _variant(release: Release, student: Student, name: str) -> Stored | None:
    """The item's exercise and parameters on the student's sheet, even if the student has left."""
    retired = release.retired_folder(student) / "key.json"
    items = read_json(retired)["items"] if retired.exists() else release.stored_key(student)
    found = (each for each in items if each["item"] == name)
    return next(({"exercise": each["exercise"], "params": each["params"]} for each in found), None)


def witness(release: Release, stored: Stored | None) -> str:
    """A fingerprint of what the code now gives for one variant, by which a further change is noticed."""
    try:
        steps = solve(release.exercise(stored["exercise"]), stored["params"]).steps if stored else []
    except StepmarkError:
        steps = []
    values = json.dumps([[step.name, json_value(step)] for step in steps])
    rounded = json.loads(values, parse_float=lambda number: f"{float(number):.8g}")
    return hashlib.sha256(json.dumps(rounded).encode()).hexdigest()[:16]


def remembered(choice: KeyChoice, release: Release, student: Student, name: str) -> Stored:
    variant = _variant(release, student, name)
    return {"choice": choice, "variant": variant, "witness": witness(release, variant)}


def standing_choices(setting: Stored | None, release: Release) -> dict[str, KeyChoice]:
    """The earlier choices of key that still hold, because the code has not changed again.

    A choice that version 0.1.0 stored names a student in place of a variant.
    """
    return {
        name: each["choice"]
        for name, each in (setting or {}).items()
        if each["witness"]
        == witness(release, each.get("variant") or _variant(release, Student(each["student"]), name))
    }
