"""A class's digests gathered into columns, which stay small however many students there are."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ...marks.digest import ItemDigest, Miss, read_digest


@dataclass
class StepGroup:
    """The students whose variants have the same steps, with a row of key fingerprints for each."""

    students: array = field(default_factory=lambda: array("I"))
    prints: array = field(default_factory=lambda: array("I"))


@dataclass
class StepTally:
    """One step across the class. In `shares` and `prints` a student without it has NaN and 0."""

    shares: np.ndarray
    prints: np.ndarray
    misses: list[tuple[int, Miss]]


@dataclass
class ItemTally:
    size: int = 0  # of the class
    students: list[int] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)
    max_score: float = 0
    givens: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # beside `students`
    groups: dict[tuple[str, ...], StepGroup] = field(default_factory=lambda: defaultdict(StepGroup))
    misses: dict[str, list[tuple[int, Miss]]] = field(default_factory=lambda: defaultdict(list))
    mistakes: Counter[str] = field(default_factory=Counter)  # students, not steps
    descriptions: dict[str, str] = field(default_factory=dict)
    examples: dict[str, int] = field(default_factory=dict)  # a student who made each mistake

    def add(self, student: int, item: ItemDigest, worth: float) -> None:
        self.students.append(student)
        self.scores.append(item.score * worth / item.max_score)
        self.max_score = worth
        for name, value in item.givens.items():
            self.givens[name].append(value)
        group = self.groups[tuple(item.steps)]
        group.students.append(student)
        group.prints.extend(item.prints)
        for miss in item.misses:
            self.misses[item.steps[miss.at]].append((student, miss))
        for mistake, description in item.mistakes.items():
            self.mistakes[mistake] += 1
            self.descriptions.setdefault(mistake, description)
            self.examples.setdefault(mistake, student)

    @cached_property
    def points(self) -> np.ndarray:
        """Per student of the class; NaN for those who drew another item of the pool."""
        points = np.full(self.size, np.nan)
        points[self.students] = self.scores
        return points

    @cached_property
    def steps(self) -> dict[str, StepTally]:
        """In the order of the longest variant."""
        steps: dict[str, StepTally] = {}
        for names in sorted(self.groups, key=len, reverse=True):
            students = np.array(self.groups[names].students)
            for name, prints in zip(names, np.reshape(self.groups[names].prints, (-1, len(names))).T):
                if name not in steps:
                    empty = np.full(self.size, np.nan), np.zeros(self.size, np.uint32)
                    steps[name] = StepTally(*empty, self.misses[name])
                steps[name].shares[students], steps[name].prints[students] = 1, prints
        for step in steps.values():
            step.shares[[student for student, _miss in step.misses]] = [miss.share for _, miss in step.misses]
        return steps


@dataclass(frozen=True)
class Tally:
    students: list[str]
    items: dict[str, ItemTally]


def tally(digests: Iterable[tuple[str, str]], worths: Mapping[str, float] | None = None) -> Tally:
    """Given `worths`, of those items alone and at those points."""
    students, items = [], defaultdict(ItemTally)
    for student_id, text in digests:
        for item in read_digest(text):
            if worths is None or item.name in worths:
                items[item.name].add(len(students), item, worths[item.name] if worths else item.max_score)
        students.append(student_id)
    for item in items.values():
        item.size = len(students)
    return Tally(students, dict(items))
