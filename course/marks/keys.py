"""Marking an item whose code no longer gives the released key: by the old key, the new or the better."""

import copy
import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

from ...engine.arithmetic import Fraction, exact
from ...engine.arithmetic.terms import constant
from ...exercises.authoring import kinds
from ...exercises.authoring.steps import Step, flattened
from ...exercises.library import Library
from ...generator.documents.pages import SheetItem
from ...grader.key import Key, json_value
from ...grader.marking import Answers, Marked, mark
from ...grader.reading import Conventions, read
from ...grader.solving import solve
from ...support.errors import InputError, StepmarkError, unknown
from ...templates.text import _
from ..people.roster import Student
from ..releases.release import COURSE_COPY, KeyChanged, Release, changed_steps

KeyChoice = Literal["old", "new", "better"]
Stored = dict[str, Any]

SETTING = "keys"


@dataclass(frozen=True)
class MarkedItem:
    item: SheetItem
    marked: Marked
    key_used: str | None = None  # "old" or "new", where they differ


def mark_item(
    release: Release, student: Student, stored: Stored, answers: Answers, choice: KeyChoice | None
) -> MarkedItem:
    try:
        item = release.item(student, stored)
        return MarkedItem(item, mark(item.key, answers, item.rules))
    except KeyChanged as change:
        if choice is None:
            raise InputError(
                f"{change.cause}. Choose --key old, --key new or --key better; --dry-run shows the effect",
                change.file,
            ) from None
    candidates = []
    if choice != "old":
        item = _with_new_key(release, stored)
        candidates.append(MarkedItem(item, mark(item.key, answers, item.rules), "new"))
    if choice != "new":
        candidates.append(_by_old_key(release, student, stored, answers))
    return max(candidates, key=lambda each: each.marked.score)


def _with_new_key(release: Release, stored: Stored) -> SheetItem:
    """At the precision that the sheet stated."""
    try:
        key = solve(release.library.find(stored["exercise"]), stored["params"])
    except InputError:
        key = None
    if (
        not key
        or len(key.steps) != len(stored["steps"])
        or not all(map(_asks_alike, key.steps, stored["steps"]))
    ):
        raise InputError(
            f"the exercise '{stored['exercise']}' no longer has the givens and steps that the sheets show."
            f" Use the version that made the release, or: stepmark drop RELEASE {stored['item']}",
            release.folder,
        )
    needed = key.precisions
    key.restore(stored["steps"])
    key.precisions = [stated or fresh for stated, fresh in zip(key.precisions, needed)]
    return SheetItem(stored["item"], key, release.rules(stored["item"]))


def _asks_alike(step: Step, stored: Stored) -> bool:
    if (step.name, step.kind.json_name(step.shape)) != (stored["name"], stored["kind"]):
        return False
    return not step.shape or flattened(stored["value"])[0] == step.shape


def _by_old_key(release: Release, student: Student, stored: Stored, answers: Answers) -> MarkedItem:
    """With the release's copy of an instructor's own code, or else from the stored values alone."""
    try:
        item = release.item(student, stored, Library(release.folder / COURSE_COPY))
    except StepmarkError:
        pass
    else:
        return MarkedItem(item, mark(item.key, answers, item.rules), "old")
    new = _with_new_key(release, stored)
    item = replace(new, key=_with_stored_values(new.key, stored["steps"], release))
    marked = mark(item.key, answers, item.rules)
    # Follow-through can only run the new code, which would carry the new key's own values.
    for step, by_new in zip(marked.steps, mark(new.key, answers, new.rules).steps):
        if step.verdict == "carried" and by_new.verdict == "correct":
            step.verdict, step.score, step.followed = "wrong", Fraction(0), None
            step.notes = [_("This differs from the key that came with your sheet.")]
    return MarkedItem(item, marked, "old")


def _with_stored_values(key: Key, stored: list[Stored], release: Release) -> Key:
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


def any_version(release: Release, student: Student, stored: Stored) -> SheetItem:
    """For its steps and their worth, which no choice of key changes."""
    try:
        return release.item(student, stored)
    except KeyChanged:
        return _by_old_key(release, student, stored, {}).item
