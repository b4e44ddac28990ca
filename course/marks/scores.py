"""A final score: overrides of steps and items, then the late penalty, unless the total is overridden."""

from dataclasses import dataclass, replace

from ...engine.arithmetic import Fraction
from ...grader.marking import Marked
from ..releases.release import Release
from ..store.entries import Override

NOTHING = Fraction(0)


@dataclass(frozen=True)
class Score:
    total: Fraction
    items: dict[str, Fraction]
    penalty: Fraction
    overrides: list[Override]  # those that take effect, at today's weights


def _rescaled(override: Override, worth: Fraction) -> Override:
    return replace(override, score=override.score / override.out_of * worth, out_of=worth)


def score(
    release: Release,
    names: list[str],
    marks: dict[str, Marked],
    overrides: list[Override],
    share_lost: Fraction,
) -> Score:
    """`names` are the student's items. Overridden steps are changed in `marks`."""
    given = {(each.item, each.step): each for each in overrides}
    applied, items = [], {}
    for name in (name for name in names if release.is_marked(name)):
        steps = marks[name].steps if name in marks else []
        if whole := given.get((name, "")):
            applied.append(_rescaled(whole, release.worth(name)))
            items[name] = applied[-1].score
            continue
        for step in steps if given else ():
            if override := given.get((name, step.name)):
                applied.append(_rescaled(override, step.max_score))
                step.score = applied[-1].score
        items[name] = marks[name].score if name in marks else NOTHING

    earned, possible = sum(items.values(), NOTHING), sum(map(release.worth, items), NOTHING)
    for name in (name for name in names if name in release.credit):
        is_full = release.credit[name] == "full" or not possible
        items[name] = release.worth(name) * (1 if is_full else earned / possible)

    total = sum(items.values(), NOTHING)
    if final := given.get(("", "")):
        applied.append(_rescaled(final, release.max_score))
        return Score(applied[-1].score, items, NOTHING, applied)
    return Score(total * (1 - share_lost), items, total * share_lost, applied)


def left_unmarked(
    release: Release, steps_by_item: dict[str, list[str]], overrides: list[Override]
) -> list[str]:
    """The items that the overrides alone do not settle."""
    given = {(each.item, each.step) for each in overrides}
    return [
        name
        for name, steps in steps_by_item.items()
        if release.is_marked(name)
        and given.isdisjoint([("", ""), (name, "")])
        and not given.issuperset((name, step) for step in steps)
    ]
