"""A mark set by the instructor: on appeal, or for work on paper."""

import re
from collections.abc import Iterable
from pathlib import Path

from ...engine.arithmetic import Fraction
from ...support.errors import InputError, nearest, unknown
from ...support.phrases import number_text, phrase
from ...support.tables import Row, header_key, read_table, tidy
from ..people.roster import PEOPLE_COLUMNS, Student
from ..releases.amendments import REASON_TITLES, amending, each_row, tidy_reason
from ..releases.record import Record, class_record
from ..releases.release import Release
from ..store.entries import Override
from ..store.events import Kind, part_name
from .assessment import Assessment, assess
from .issue import assess_student, marked_cases

COLUMNS = PEOPLE_COLUMNS | {
    "item": ("item", "exercise"),
    "step": ("step",),
    "score": ("score", "points", "mark", "grade", "total"),
    "reason": REASON_TITLES,
}
# Feedback prints two decimals, so 0.67 is how full marks of 2/3 get typed.
AS_PRINTED = Fraction(1, 200)

EnteredScore = str | float | Fraction


def override(
    release: Path | str, student: str, score: EnteredScore, reason: str, *, item: str = "", step: str = ""
) -> Override:
    """Sets the mark of the total, an item or a step. The score is in points, or a share such as "50%"."""
    with amending(release) as (record, people):
        return set_override(record, people.require(student), score, reason, item=item, step=step)


def import_overrides(release: Path | str, table: Path | str, reason: str = "") -> list[Override]:
    """A row holds one score, or one under each item's name. `reason` serves rows that give none."""
    with amending(release) as (record, people):
        path, items = Path(table), [item.name for item in record.release.assignment.exercise]
        rows = read_table(path, COLUMNS, ["id"], record.release.language.code_page)
        named = {header_key(item): item for item in items}
        others = [(at, title) for at, title in enumerate(rows.header) if at not in rows.positions.values()]
        by_item = {at: named[header_key(title)] for at, title in others if header_key(title) in named}
        if bool(by_item) == ("score" in rows.positions):
            raise InputError(
                "needs a column headed score or columns headed by items, and not both", path, "header"
            )
        for at, title in others:  # a misspelt item, or "item" itself, would change what the scores mean
            is_used = at not in by_item and any(row.cells[at].strip() for row in rows.rows)
            if is_used and (
                close := nearest(title, ["item", "step", *(items if by_item else ())], cutoff=0.7)
            ):
                raise InputError(f"unknown column '{title}'; did you mean '{close}'?", path, "header")

        def take(row: Row) -> list[Override]:
            cells = [(item, "", tidy(row.cells[at])) for at, item in by_item.items()]
            return [
                set_override(
                    record, people.require_row(row), score, row["reason"] or reason, item=item, step=step
                )
                for item, step, score in cells or [(row["item"], row["step"], row["score"])]
                if score not in ("", "-")
            ]

        return each_row(path, rows, take, lambda each: (each.student_id, each.item, each.step))


def remove_override(release: Path | str, student: str, *, item: str = "", step: str = "") -> None:
    with amending(release) as (record, people):
        take_back_override(record, people.require(student), item=item, step=step)


def take_back_override(
    record: Record, student: Student, *, item: str = "", step: str = "", sheet: int | None = None
) -> None:
    """Removes the part's override from one `sheet`, or by default from all of the student's sheets."""
    with record.transaction(student.id):
        given = [each for each in record.overrides(student.id) if sheet in (None, each.sheet)]
        by_folded = {(each.item.casefold(), each.step.casefold()): each for each in given}
        if not (found := by_folded.get((item.casefold(), step.casefold()))):
            cause = phrase("'@id' has no override of @part", id=student.id, part=part_name(item, step))
            others = ", ".join(part_name(each.item, each.step) for each in given)
            raise InputError(
                cause + (phrase(", only of @parts", parts=others) if given else ""), record.release.folder
            )
        for each in given:
            if (each.item, each.step) == (found.item, found.step):
                record.remove_override(each)


def set_override(
    record: Record,
    student: Student,
    score: EnteredScore,
    reason: str,
    *,
    item: str = "",
    step: str = "",
    sheet: int = 0,
) -> Override:
    """An item or a step is of the sheet whose work counts, unless another `sheet` is named."""
    sheet = (sheet or _counting_sheet(record, student)) if item else 0
    release = record.release.on_sheet(student.id, sheet) if sheet else record.release
    item, step, worth = _target(release, student, item, step)
    new = Override(
        student.id, item, step, read_points(score, worth), worth, tidy_reason(reason, required=True), sheet
    )
    with record.transaction(student.id):
        others = record.overrides(student.id)
        if item and any(not each.item for each in others):
            raise InputError(
                phrase("the total is overridden, so a part's mark would not count; remove that first")
            )
        if step and any((each.item, each.step, each.sheet) == (item, "", sheet) for each in others):
            raise InputError(
                phrase(
                    "all of '@item' is overridden already, so a step's would not count; remove that first",
                    item=item,
                )
            )
        if new not in others:
            record.save_overrides([new])
            points = {"score": float(new.score), "out_of": float(worth)}
            record.log(
                [record.event(Kind.OVERRIDDEN, student.id, item=item, step=step, reason=new.reason, **points)]
            )
    return new


def without_effect(assessment: Assessment) -> list[Override]:
    """The overrides that do not count.

    They lie under a wider override, or are of a dropped item, another sheet or work that has no mark.
    """
    applied = {(each.item, each.step, each.sheet) for each in assessment.result.overrides}
    counting = {("", "", 0)} & applied or applied
    return [each for each in assessment.case.overrides if (each.item, each.step, each.sheet) not in counting]


def overrides_without_effect(release: Path | str, student_ids: Iterable[str]) -> list[Override]:
    with class_record(release) as (record, people):
        cases = marked_cases(record, list(map(people.require, dict.fromkeys(student_ids))))
        return [each for case in cases for each in without_effect(assess(record.release, case))]


def _counting_sheet(record: Record, student: Student) -> int:
    sheets = record.release.counting_sheets(student.id)
    return sheets[0] if len(sheets) == 1 else assess_student(record, student).sheet


def _named(what: str, name: str, valid: Iterable[str]) -> str:
    by_folded = {each.casefold(): each for each in valid}
    if name.casefold() not in by_folded:
        raise InputError(unknown(what, name, by_folded.values()))
    return by_folded[name.casefold()]


def _target(release: Release, student: Student, item: str, step: str) -> tuple[str, str, Fraction]:
    """The item and step as the release spells them, and what that part is worth."""
    if not item:
        if step:
            raise InputError(phrase("say which item the step '@step' belongs to", step=step))
        return "", "", release.max_score
    item = _named("item", item, [each.name for each in release.assignment.exercise])
    stored = next((each for each in release.stored_key(student) if each["item"] == item), None)
    if not stored:
        raise InputError(
            phrase("the sheet of '@id' does not have the item '@item'", id=student.id, item=item)
        )
    if not release.is_marked(item):
        raise InputError(phrase("the item '@item' has been dropped", item=item))
    if not step:
        return item, "", release.worth(item)
    points = {question.step.name: question.points for question in release.item(student, stored).questions}
    step = _named("step", step, points)
    return item, step, points[step]


def read_points(score: EnteredScore, worth: Fraction) -> Fraction:
    text = re.sub(r"\s*([%/])\s*", r"\1", str(score).strip()).replace(",", ".").removeprefix("+")
    if not re.fullmatch(r"(\d{1,6}\.?\d{0,20}|\.\d{1,20})([eE][+-]?\d{1,2})?%?|\d{1,20}/[1-9]\d{0,20}", text):
        raise InputError(
            phrase(
                "the score '@score' must be points, such as 1.5, or a share, such as 50%",
                score=str(score)[:40],
            )
        )
    if "/" in text and isinstance(score, str):
        raise InputError(
            phrase(
                "the score '@text' could be a fraction or a mark out of so many; give points or a share in %",
                text=text,
            )
        )
    points = worth * Fraction(text[:-1]) / 100 if text.endswith("%") else Fraction(text)
    if points > worth + AS_PRINTED:
        raise InputError(
            phrase(
                "the score @text is more than the @worth points that this part is worth",
                text=text,
                worth=worth,
            )
        )
    is_full = points > worth or (points > 0 and text == number_text(worth, 2))
    return worth if is_full else points
