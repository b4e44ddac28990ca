"""A student's final grade, from their share of the marks in each part of the course. Reads no file."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeAlias

from ...engine.arithmetic import Fraction
from ..course_file import Category, CourseFile, Part
from ..grade_scale import as_written


class NoMark(Enum):
    """Why a part has no mark. Where several reasons apply, the one listed last is reported."""

    NOT_TAKEN = auto()  # a resit, which nobody has to sit
    EXCUSED = auto()
    ABSENT = auto()  # missing, where missing work is left out and is not a zero
    AWAITED = auto()  # not yet set, closed or graded
    PENDING = auto()  # it waits for a person
    ERROR = auto()


Share: TypeAlias = Fraction | NoMark

_UNSETTLED = frozenset({NoMark.PENDING, NoMark.ERROR})  # work was done, so a mean without it would mislead
_NOT_SAT = frozenset({NoMark.NOT_TAKEN, NoMark.EXCUSED, NoMark.ABSENT})


@dataclass(frozen=True)
class FinalGrade:
    categories: dict[str, Share]
    dropped: list[int]  # positions among the course's parts
    share: Fraction | None  # while work is awaited, of the work so far
    withheld: NoMark | None = None  # why `share` is not final
    below_minimum: tuple[str, ...] = ()  # categories
    grade: Fraction | str | None = None  # only with a scale, and never if withheld
    is_pass: bool | None = None
    unproven: tuple[str, ...] = ()  # categories with a minimum and no mark, which keep the grade back


@dataclass(frozen=True)
class _Group:
    name: str
    weight: int
    drops: int
    minimum: Fraction | None
    parts: list[tuple[int, int]]  # the position and the weight of each


class Scheme:
    """Made once for a course. Weights are kept as whole numbers, which is exact and quick."""

    def __init__(self, course: CourseFile) -> None:
        course.check_for_grades()
        self._scale, self._resits = course.scale, course.resits()
        parts = [part for _location, part in course.parts()]
        weights = _whole([part.weight for part in parts])
        categories = course.category or {"": Category(weight=1)}
        self._groups = [
            _Group(
                name,
                weight,
                category.drop_lowest,
                as_written(category.minimum) / 100 if category.minimum else None,
                [
                    (at, weights[at])
                    for at, part in enumerate(parts)
                    if (part.category or "") == name and not part.resit_of
                ],
            )
            for (name, category), weight in zip(
                categories.items(), _whole([each.weight for each in categories.values()])
            )
        ]

    def final_grade(self, shares: Sequence[Share]) -> FinalGrade:
        """`shares` follow the course's `parts()`, each from 0 to 1."""
        shares = list(shares)
        for resit, first in self._resits.items():
            shares[first] = _after_resit(shares[first], shares[resit])
        categories: dict[str, Share] = {}
        dropped, counted, failed, gaps, unproven = [], [], {}, [], []
        for group in self._groups:
            mean, left_out, lacking = _category_mean(group, shares)
            categories[group.name] = mean
            dropped += left_out
            if group.weight or group.minimum:
                gaps += [each for each in (*_UNSETTLED, NoMark.AWAITED) if each in lacking]
            if isinstance(mean, NoMark):
                # Nobody passes without meeting a minimum, even with a good reason for missing the exam.
                if group.minimum and mean in _NOT_SAT:
                    gaps.append(mean)
                    unproven.append(group.name)
                continue
            counted += [(group.weight, mean)] if group.weight else []
            if group.minimum and mean < group.minimum:
                failed[group.name] = mean
        dropped.sort()
        share = _best_mean(counted, 0)[0] if counted and _UNSETTLED.isdisjoint(gaps) else None
        if gaps or share is None:
            withheld = max(gaps, key=lambda each: each.value, default=NoMark.EXCUSED)
            return FinalGrade(categories, dropped, share, withheld, unproven=tuple(unproven))
        if not self._scale:
            return FinalGrade(categories, dropped, share)
        grade, is_pass = self._scale.grade(min([share, *failed.values()]), may_pass=not failed)
        return FinalGrade(categories, dropped, share, None, tuple(failed), grade, is_pass)


def share_if_missing(course: CourseFile, part: Part) -> Share:
    """What a student gets for a part in which they handed nothing in."""
    if part.resit_of:
        return NoMark.NOT_TAKEN
    return Fraction(0) if (part.missing or course.missing) == "zero" else NoMark.ABSENT


def _after_resit(first: Share, resit: Share) -> Share:
    """The better sitting counts, so neither decides while the other may still get a mark."""
    if resit in _NOT_SAT or first == 1:
        return first
    if first in _NOT_SAT:
        return resit
    if isinstance(first, NoMark) or isinstance(resit, NoMark):
        return max((each for each in (first, resit) if isinstance(each, NoMark)), key=lambda each: each.value)
    return max(first, resit)


def _whole(weights: list[float]) -> list[int]:
    exact = [as_written(each) for each in weights]
    unit = math.lcm(*(each.denominator for each in exact))
    return [int(each * unit) for each in exact]


def _category_mean(group: _Group, shares: Sequence[Share]) -> tuple[Share, list[int], list[NoMark]]:
    """Returns the mean, the positions that were dropped, and the reason for each part with no mark."""
    positions, marks, lacking = [], [], []
    for at, weight in group.parts:
        if isinstance(share := shares[at], NoMark):
            lacking.append(share)
        else:
            positions.append(at)
            marks.append((weight, share))
    if not marks or (lacking and not _UNSETTLED.isdisjoint(lacking)):
        return max(lacking, key=lambda each: each.value), [], lacking
    mean, dropped = _best_mean(marks, min(group.drops, len(marks) - 1))
    return mean, [positions[each] for each in dropped], lacking


def _best_mean(marks: list[tuple[int, Fraction]], drops: int) -> tuple[Fraction, list[int]]:
    """The highest weighted mean with `drops` of the marks left out, and which those are.

    The lowest is not always the one to drop: a heavy mark just above it can cost more. Dinkelbach's method
    drops those that pull the present mean down most, and repeats until the mean stops rising.
    """
    ratios = [share.as_integer_ratio() for _weight, share in marks]
    unit = math.lcm(*[below for _above, below in ratios])
    weights = [weight for weight, _share in marks]
    points = [weight * above * (unit // below) for weight, (above, below) in zip(weights, ratios)]
    earned, weight, dropped = sum(points), sum(weights), []
    while drops:
        pulls = [each * weight - earned * own for each, own in zip(points, weights)]
        worst = sorted(range(len(marks)), key=pulls.__getitem__)[:drops]
        if dropped and sum(pulls) == sum([pulls[at] for at in worst]):
            break
        dropped = worst
        earned = sum(points) - sum([points[at] for at in dropped])
        weight = sum(weights) - sum([weights[at] for at in dropped])
    return Fraction(earned, weight * unit), dropped
