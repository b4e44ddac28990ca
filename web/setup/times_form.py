"""The fields for an assignment's times and rules, and the edits to its file that they ask for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from functools import cache
from operator import attrgetter
from typing import Any
from zoneinfo import available_timezones

from ...course.assignments.assignment import Assignment, Item
from ...course.assignments.deadlines import YEAR_IN_HOURS
from ...course.setup.toml_edits import Edits
from ...support.errors import InputError
from ...support.phrases import Phrase, phrase
from ..pages import language
from ..show_labels import SHOWN, WHEN


@dataclass(frozen=True)
class Number:
    label: Phrase
    least: float
    most: float
    is_whole: bool = False
    per: int = 1  # 100 for a share that is typed as a percentage

    def read(self, typed: str) -> int | float:
        pattern = r"[0-9]{1,9}" if self.is_whole else r"[0-9]{1,9}(?:[.,][0-9]{1,9})?"
        number = Decimal(typed.replace(",", ".")) if re.fullmatch(pattern, typed) else None
        if number is None or not self.least <= float(number) <= self.most:
            bounds = {"field": self.label, "least": language().score(self.least), "most": self.most}
            if self.is_whole:
                raise InputError(phrase("@field: write a whole number from @least to @most.", **bounds))
            raise InputError(phrase("@field: write a number from @least to @most.", **bounds))
        number /= self.per
        return int(number) if number == int(number) else float(number)

    def written(self, value: float | None) -> str:
        return "" if value is None else f"{(Decimal(str(value)) * self.per).normalize():f}"


DEFAULTS = Assignment(title="-", exercise=[Item(id="-")])
# Each field is named as its key in the file.
NUMBERS = {
    "minutes": Number(phrase("Minutes, if it is a timed quiz"), 1, 60 * 24, is_whole=True),
    "attempts": Number(phrase("Attempts, if they are limited"), 1, 200, is_whole=True),
    "late.penalty": Number(phrase("Penalty for each period begun (%)"), 0, 100, per=100),
    "late.period_hours": Number(phrase("Hours in a period"), 0.01, YEAR_IN_HOURS),
    "late.most": Number(phrase("Largest penalty (%)"), 0, 100, per=100),
    "late.grace_minutes": Number(phrase("Minutes of grace"), 0, 60 * YEAR_IN_HOURS, is_whole=True),
    "late.closes_after_hours": Number(phrase("Hours after the deadline until it closes"), 0, YEAR_IN_HOURS),
}
TIMES = {"opens": phrase("Opens"), "due": phrase("Deadline")}
SHOW_FIELDS = {f"show.{name}": label for name, label in SHOWN.items()}


@cache
def zones() -> list[str]:
    return sorted(each for each in available_timezones() if re.match(r"(?!Etc)[A-Z][a-z]+/|UTC$", each))


def field_values(assignment: Assignment = DEFAULTS) -> dict[str, str]:
    times = {"opens": assignment.opening, "due": assignment.deadline}
    return {
        "timezone": assignment.timezone or "",
        **{
            name: f"{time.astimezone(assignment.zone):%Y-%m-%dT%H:%M}" if time else ""
            for name, time in times.items()
        },
        **{name: number.written(attrgetter(name)(assignment)) for name, number in NUMBERS.items()},
        **{name: attrgetter(name)(assignment) for name in SHOW_FIELDS},
    }


def edits_from(form: Mapping[str, str], before: Mapping[str, str]) -> Edits:
    """Returns edits only for changed fields, so that the rest of the file stays as its author wrote it."""
    typed, defaults = {name: form.get(name, old).strip() for name, old in before.items()}, field_values()
    changed = {name for name in typed if typed[name] != before[name]}
    if "timezone" in changed:  # a time with an offset of its own would not follow
        changed |= TIMES.keys()
    if not typed["timezone"] and any(typed[name] for name in changed & TIMES.keys()):
        raise InputError(phrase("Choose a time zone."))
    # The default for solutions depends on the items, so a choice of it is always written out.
    unwritten = defaults | {"show.solutions": ""}
    edits: dict[Any, Any] = {
        tuple(name.split(".")): None if text in ("", unwritten[name]) else _value(name, text)
        for name, text in typed.items()
        if name in changed
    }
    if typed["opens"] and typed["due"] and typed["opens"] >= typed["due"]:
        raise InputError(phrase("It must open before its deadline."))
    late = [name for name in typed if name.startswith("late.") and typed[name] not in ("", defaults[name])]
    if late and not typed["due"]:
        raise InputError(phrase("Rules for late work need a deadline."))
    if late and typed["minutes"] and changed & {"minutes", *late}:
        raise InputError(
            phrase("A timed quiz takes no late work. Clear its minutes, or the rules for late work.")
        )
    return edits


def _value(name: str, typed: str) -> Any:
    if name in NUMBERS:
        return NUMBERS[name].read(typed)
    if name in TIMES:
        try:
            return f"{datetime.strptime(typed, '%Y-%m-%dT%H:%M'):%Y-%m-%d %H:%M}"
        except ValueError:
            raise InputError(phrase("@field: give a day and a time.", field=TIMES[name])) from None
    if name == "timezone" and typed not in zones():
        raise InputError(phrase("Choose a time zone."))
    return typed


def refuse_ending(assignment: Assignment, before: Assignment | None, time: datetime) -> None:
    """Refuses times that end the work at once. A mistyped date would show the class its solutions."""

    def is_past(each: Assignment | None) -> tuple[bool, bool]:
        if not (each and each.deadline):
            return False, False
        return each.deadline < time, not each.expected_until(time, each.deadline)

    (is_due, has_ended), (was_due, had_ended) = is_past(assignment), is_past(before)
    if is_due and not was_due:
        raise InputError(phrase("That deadline has passed."))
    if has_ended and not had_ended:
        raise InputError(phrase("That would end the work at once. To do so, publish the results."))


def template_values() -> dict[str, Any]:
    return {"numbers": NUMBERS, "times": TIMES, "shown": SHOW_FIELDS, "whens": WHEN, "zones": zones()}
