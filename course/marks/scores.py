"""A final score: overrides of steps and items, then the late penalty, unless the total is overridden."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from ...engine.arithmetic import Fraction
from ..releases.release import Release
from ..store.entries import Override

NOTHING = Fraction(0)

# For an item, what each step earned and could earn, as shares of the item.
StepShares = Callable[[str], Mapping[str, tuple[Fraction, Fraction]]]


class Score(NamedTuple):
    total: Fraction
    items: dict[str, Fraction]
    penalty: Fraction
    overrides: list[Override]  # those that take effect, at today's weights


def _rescaled(override: Override, worth: Fraction) -> Override:
    return replace(override, score=override.score / override.out_of * worth, out_of=worth)


# A class has few different scores, and looking one up is several times quicker than making a fraction.
_fraction = lru_cache(4096)(Fraction)


def sum_of(points: Iterable[Fraction]) -> Fraction:
    """Adds over one common denominator, which is quicker than adding the fractions in turn."""
    ratios = [each.as_integer_ratio() for each in points]
    common = math.lcm(*[below for _above, below in ratios])
    return _fraction(sum([above * (common // below) for above, below in ratios]), common)


def _product(one: Fraction, other: Fraction) -> Fraction:
    (a, b), (c, d) = one.as_integer_ratio(), other.as_integer_ratio()
    return _fraction(a * c, b * d)


def score(
    release: Release,
    shares: Mapping[str, Fraction | None],
    step_shares: StepShares,
    overrides: Sequence[Override],
    share_lost: Fraction,
) -> Score:
    """`shares` has each of the student's items, with None for one that has no step marks."""
    given = {(each.item, each.step): each for each in overrides}
    applied, items = [], {}
    for name, earned in shares.items():
        if (worth := release.marked_worths.get(name)) is None:
            continue
        if whole := given.get((name, "")):
            applied.append(_rescaled(whole, worth))
            items[name] = applied[-1].score
            continue
        items[name] = NOTHING if earned is None else _product(earned, worth)
        if overrides and any(each.item == name for each in overrides):
            for step, (before, weight) in step_shares(name).items():
                if override := given.get((name, step)):
                    applied.append(_rescaled(override, weight * worth))
                    items[name] += applied[-1].score - before * worth

    total = sum_of(items.values())
    if credited := [name for name in shares if name in release.credit]:
        possible = sum(map(release.worth, items), NOTHING)
        for name in credited:
            is_full = release.credit[name] == "full" or not possible
            items[name] = release.worth(name) * (1 if is_full else total / possible)
        total = sum_of(items.values())

    if final := given.get(("", "")):
        applied.append(_rescaled(final, release.max_score))
        return Score(applied[-1].score, items, NOTHING, applied)
    penalty = total * share_lost if share_lost else NOTHING
    return Score(total - penalty if penalty else total, items, penalty, applied)


def is_overridden(overrides: Iterable[Override], item: str, step: str = "") -> bool:
    """Whether an override sets the mark of this step, of its item or of the total."""
    return any((each.item, each.step) in (("", ""), (item, ""), (item, step)) for each in overrides)


def left_unmarked(
    release: Release, names: Sequence[str], step_shares: StepShares, overrides: Sequence[Override]
) -> list[str]:
    """The named items that the overrides alone do not settle."""
    given = {(each.item, each.step) for each in overrides}
    return [
        name
        for name in filter(release.is_marked, names)
        if not is_overridden(overrides, name)
        if not any(each.item == name for each in overrides)
        or not given.issuperset((name, step) for step in step_shares(name))
    ]
