"""Evidence of copying: answers that a student's own numbers do not explain, and a classmate's do.

An index from an answer's fingerprint to the students whom it fits replaces comparing all pairs.
"""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ...marks.digest import NO_PRINT
from .tally import ItemTally, Tally

FALSE_ALARM = 0.01  # the chance of listing anyone in a class where nobody copied
FEWEST_STEPS = 2
MOST_SHARING = 100  # an answer that fits more students than this suggests none of them
CANDIDATES = 3


class Clue(NamedTuple):
    item: str
    step: str
    typed: str
    fits: frozenset[int]  # the classmates
    share: float  # of those who had the step


@dataclass(frozen=True)
class Evidence:
    student: str
    classmate: str
    clues: list[Clue]
    unexplained: int  # the student's steps that their own numbers do not explain
    chance: float  # of such a fit to some classmate, for a student who worked alone


def find_copying(tally: Tally) -> list[Evidence]:
    """The least likely to be coincidence comes first."""
    size = len(tally.students)
    coincidence, found = _Coincidence(tally), []
    for student, clues in _clues(tally).items():
        fitting = [clue for clue in clues if clue.fits]
        at_best = (size - 1) * math.prod(clue.share for clue in fitting)
        if len(fitting) < FEWEST_STEPS or at_best > FALSE_ALARM / size:
            continue
        weights: Counter[int] = Counter()
        for clue in (clue for clue in fitting if len(clue.fits) <= MOST_SHARING):
            weights.update(dict.fromkeys(clue.fits - {student}, -math.log(clue.share)))
        cases = [
            Evidence(
                tally.students[student],
                tally.students[classmate],
                shared,
                len(clues),
                (size - 1) * coincidence.chance(shared, clues),
            )
            for classmate, _weight in weights.most_common(CANDIDATES)
            if len(shared := [clue for clue in fitting if classmate in clue.fits]) >= FEWEST_STEPS
        ]
        best = min(cases, key=lambda case: case.chance, default=None)
        if best and best.chance <= FALSE_ALARM / size:
            found.append(best)
    return sorted(found, key=lambda case: (case.chance, case.student))


def _clues(tally: Tally) -> dict[int, list[Clue]]:
    """Per student, a clue for each unexplained step, in the order of the items."""
    clues = defaultdict(list)
    for item_name, item in tally.items.items():
        for step_name, step in item.steps.items():
            strays = [(at, miss) for at, miss in step.misses if miss.print and not miss.is_explained]
            index: dict[int, list[int]] = {miss.print: [] for _at, miss in strays}
            for student in np.flatnonzero(np.isin(step.prints, list(index))).tolist():
                index[int(step.prints[student])].append(student)
            # What follows from a classmate's own slip fits their numbers too. Their unexplained answers are
            # left out, or whoever was copied from would be listed as having copied back.
            for student, miss in step.misses:
                if miss.is_explained and miss.print in index:
                    index[miss.print].append(student)
            fits = {fingerprint: frozenset(students) for fingerprint, students in index.items()}
            asked = int(np.count_nonzero(step.prints != NO_PRINT))
            for student, miss in strays:
                if miss.print != step.prints[student]:  # else it is their own key, slightly missed
                    group = fits[miss.print]
                    clues[student].append(Clue(item_name, step_name, miss.typed, group, len(group) / asked))
    return clues


class _Coincidence:
    """Items are drawn independently, so their chances multiply. The steps of one item are not."""

    def __init__(self, tally: Tally) -> None:
        self.same_givens = cache(lambda item: _same_givens(tally.items[item]))
        self.same_keys = cache(lambda item, steps: _same_keys(tally.items[item], steps))
        self.items = tally.items

    def chance(self, shared: list[Clue], unexplained: list[Clue]) -> float:
        """That one classmate fits these steps, or as many others of the unexplained ones."""
        wrong = Counter(clue.item for clue in unexplained)
        by_item = {item: list(clues) for item, clues in groupby(shared, lambda clue: clue.item)}
        return math.comb(len(wrong), len(by_item)) * math.prod(
            min(1, math.comb(wrong[item], len(clues)) * self._item_chance(item, clues))
            for item, clues in by_item.items()
        )

    def _item_chance(self, item: str, clues: list[Clue]) -> float:
        """The largest of four estimates: a misread given can make a whole item another variant's."""
        smallest, *others = sorted((clue.fits for clue in clues), key=len)
        fit_all = len(smallest.intersection(*others)) if len(smallest) <= MOST_SHARING else len(smallest)
        return max(
            math.prod(clue.share for clue in clues),
            (fit_all - 1) / len(self.items[item].students),
            self.same_keys(item, tuple(clue.step for clue in clues)),
            self.same_givens(item),
        )


def _equal_pairs(counts: np.ndarray) -> float:
    return float((counts * (counts - 1)).sum())


def _same_keys(item: ItemTally, steps: tuple[str, ...]) -> float:
    """How often two students' keys agree in all these steps."""
    combined = np.zeros(item.size, np.uint64)
    has_all = np.ones(item.size, bool)
    for prints in (item.steps[step].prints for step in steps):
        combined = combined * np.uint64(0x100000001B3) + prints
        has_all &= prints != NO_PRINT
    counts = np.unique(combined[has_all], return_counts=True)[1]
    return _equal_pairs(counts) / max(_equal_pairs(counts.sum()), 1)


def _same_givens(item: ItemTally) -> float:
    """The chance that two students draw the same variant, from how often each given repeats."""
    chance = 1.0
    for values in item.givens.values():
        for cells in zip(*(value.replace(";", " ").split() for value in values[:500])):
            counts = np.array(list(Counter(cells).values()))
            chance *= (_equal_pairs(counts) + 2) / (_equal_pairs(counts.sum()) + 2)
    return chance
