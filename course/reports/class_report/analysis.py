"""The figures of a class report. They describe the marked work, before penalties and overrides."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from ....engine.arithmetic import Fraction
from ....templates.environment import finished
from ....templates.language import Language, language_for
from ....templates.notations.plain import plain_text
from ....templates.text import _
from .copying import Evidence, find_copying
from .statistics import correlation, cronbach_alpha, rank_sum_chance
from .tally import ItemTally, StepTally, tally

ENGLISH = language_for("en")
FREQUENT_STUDENTS, FREQUENT_SHARE = 3, 0.02  # a frequent wrong answer needs both
SMALLEST_GROUP = 8
MOST_LEVELS = 12
SMALLEST_GAP = 0.05  # of an item's marks; a large class shows smaller ones that nobody would act on
SIGNIFICANCE = 0.05  # shared among all the comparisons of variants


@dataclass(frozen=True)
class StepFigures:
    name: str
    asked: int
    mean: float  # share of its marks
    discrimination: float | None
    verdicts: Counter[str]


@dataclass(frozen=True)
class ItemFigures:
    name: str
    pool: str | None
    asked: int
    mean: float
    discrimination: float | None
    steps: list[StepFigures]


@dataclass(frozen=True)
class Finding:
    """A named mistake, or a wrong answer that none explains."""

    item: str
    name: str  # of the mistake, or of the step
    description: str
    students: int
    asked: int
    example: str = ""  # a student who made the named mistake

    @property
    def share(self) -> float:
        return self.students / self.asked


@dataclass(frozen=True)
class Gap:
    """A kind of variant that earned less than the others."""

    item: str
    variants: str
    students: int
    mean: float
    others: float
    chance: float


@dataclass(frozen=True)
class Analysis:
    students: int
    items: list[ItemFigures]
    alpha: float | None
    standard_error: float | None  # of a student's score, in points
    mistakes: list[Finding]
    unexplained: list[Finding]
    comparisons: int
    harder: list[Gap]
    copying: list[Evidence]


def analyse(
    digests: Iterable[tuple[str, str]],
    pools: Mapping[str, str | None],
    worths: Mapping[str, float] | None = None,
    language: Language = ENGLISH,
) -> Analysis:
    """`pools` has every item's name, in order, with its pool. `worths` has their points, if reweighted."""
    counted = tally(digests, worths)
    items = {name: item for name in pools if (item := counted.items.get(name)) and item.max_score}
    # A pool is one part of the test, whichever of its items a student drew.
    parts: dict[tuple[str, str], np.ndarray] = defaultdict(lambda: np.zeros(len(counted.students)))
    for name, item in items.items():
        parts[pools[name] or "", "" if pools[name] else name] += np.nan_to_num(item.points)
    table = np.reshape(list(parts.values()), (len(parts), len(counted.students)))
    total, alpha = table.sum(axis=0), cronbach_alpha(table)
    gaps = [gap for name, item in items.items() for gap in _variant_gaps(name, item, language)]
    gaps += _pool_gaps(items, pools, language)
    mistakes = [
        Finding(
            name,
            mistake,
            finished(item.descriptions[mistake]),
            count,
            len(item.students),
            counted.students[item.examples[mistake]],
        )
        for name, item in items.items()
        for mistake, count in item.mistakes.items()
    ]
    unexplained = [
        finding
        for name, item in items.items()
        for step_name, step in item.steps.items()
        for finding in _frequent(name, step_name, step)
    ]
    return Analysis(
        len(counted.students),
        [_item_figures(name, pools[name], item, total, len(items) == 1) for name, item in items.items()],
        alpha,
        None if alpha is None else float(total.std(ddof=1) * np.sqrt(1 - np.clip(alpha, 0, 1))),
        sorted(mistakes, key=lambda each: -each.share),
        sorted(unexplained, key=lambda each: -each.share),
        len(gaps),
        [
            gap
            for gap in gaps
            if gap.others - gap.mean >= SMALLEST_GAP and gap.chance * len(gaps) <= SIGNIFICANCE
        ],
        find_copying(counted),
    )


def _item_figures(
    name: str, pool: str | None, item: ItemTally, total: np.ndarray, is_alone: bool
) -> ItemFigures:
    """Steps of one item lean on each other, so a step too is set against the other items, if any."""
    rest = total - item.points
    step_sum = np.nansum([step.shares for step in item.steps.values()], axis=0)
    step_count = np.sum([~np.isnan(step.shares) for step in item.steps.values()], axis=0)
    steps = []
    for step_name, step in item.steps.items():
        verdicts = Counter(miss.verdict for _student, miss in step.misses)
        verdicts["correct"] = _asked(step) - len(step.misses)
        others = (step_sum - step.shares) / np.maximum(step_count - 1, 1) if is_alone else rest
        mean = float(np.nanmean(step.shares))
        steps.append(StepFigures(step_name, _asked(step), mean, correlation(step.shares, others), verdicts))
    mean = float(np.mean(item.scores)) / item.max_score
    return ItemFigures(name, pool, len(item.students), mean, correlation(item.points, rest), steps)


def _asked(step: StepTally) -> int:
    return int(np.count_nonzero(~np.isnan(step.shares)))


def _frequent(item: str, name: str, step: StepTally) -> Iterator[Finding]:
    """Each answer counts once, under the commonest description that fits it."""
    answers = [miss.patterns for _student, miss in step.misses if miss.patterns]
    least = max(FREQUENT_STUDENTS, FREQUENT_SHARE * _asked(step))
    while answers:
        [(pattern, count)] = Counter(each for answer in answers for each in answer).most_common(1)
        if count < least:
            return
        yield Finding(item, name, pattern, count, _asked(step))
        answers = [answer for answer in answers if pattern not in answer]


def _gaps(item: str, labels: list[str], shares: np.ndarray) -> Iterator[Gap]:
    levels = Counter(labels)
    for label, count in levels.items() if len(levels) <= MOST_LEVELS else ():
        if SMALLEST_GROUP <= count <= len(labels) - SMALLEST_GROUP:
            group = np.array([each == label for each in labels])
            means = float(shares[group].mean()), float(shares[~group].mean())
            yield Gap(item, label, count, *means, rank_sum_chance(shares, group))


def _variant_gaps(name: str, item: ItemTally, language: Language) -> Iterator[Gap]:
    """Variants are dealt at random, so a group's students are as able as the rest."""
    shares, seen = np.array(item.scores) / item.max_score, set()
    for param, values in item.givens.items():
        labels = _few_labels(param, values, language) if len(values) == len(shares) else []
        if len(set(labels)) > 1:
            order: dict[str, int] = {}
            split = tuple(order.setdefault(label, len(order)) for label in labels)
            if split not in seen:  # the sizes of several parameters often go together
                seen.add(split)
                yield from _gaps(name, labels, shares)


def _few_labels(param: str, values: list[str], language: Language) -> list[str]:
    """One for each value, or none as soon as there are too many kinds to compare."""
    label_of, kinds = {}, set()
    for value in set(values):
        label_of[value] = _label(param, value, language)
        kinds.add(label_of[value])
        if len(kinds) > MOST_LEVELS:
            return []
    return [label_of[value] for value in values]


def _label(param: str, value: str, language: Language) -> str:
    rows, columns = value.count(";") + 1, value.partition(";")[0].count(" ") + 1
    if rows * columns > 1:
        return _of_size(param, str(columns) if rows == 1 else f"{rows}×{columns}", language)
    try:
        return f"{param} = {language.number(Fraction(value))}"
    except (ValueError, ZeroDivisionError):
        return f"{param} = {value}"


@cache
def _of_size(param: str, size: str, language: Language) -> str:
    return plain_text(language).text(_("@name of size @size", name=param, size=size))


def _pool_gaps(
    items: Mapping[str, ItemTally], pools: Mapping[str, str | None], language: Language
) -> Iterator[Gap]:
    for pool in dict.fromkeys(pools[name] for name in items if pools[name]):
        members = {name: item for name, item in items.items() if pools[name] == pool}
        labels = [name for name, item in members.items() for _student in item.students]
        shares = np.concatenate([np.array(item.scores) / item.max_score for item in members.values()])
        yield from _gaps(plain_text(language).text(_("pool @name", name=pool)), labels, shares)
