"""What a student writes on, and where an error gets into the work."""

import random
import re
from typing import NamedTuple

COEFFICIENT = re.compile(r"(?<![\^\d.])\d+(?:\.\d+)?")


class DoesNotFit(Exception):
    """The work has led to a value that the sheet has no place for, so the student would look again."""


class Habits(NamedTuple):
    rounds: float  # the share of values that go on as written, and not as the calculator holds them
    seed: float

    @classmethod
    def drawn(cls, rng):
        return cls(rng.choice([0, 0.5, 1]), rng.random())


class Summand(NamedTuple):
    step: str
    sum: int  # among the sums of the whole paper
    term: int


def each(change, value):
    return [each(change, cell) for cell in value] if isinstance(value, list) else change(value)


def cells(value):
    return [cell for part in value for cell in cells(part)] if isinstance(value, list) else [value]


def refilled(value, new_cells):
    supply = iter(new_cells)
    return each(lambda _: next(supply), value)


def givens_of(solved):
    """The parameters, with a formula's coefficients set apart so that they too can be miscopied."""
    givens = dict(solved["params"])
    if isinstance(formula := givens.get("fitness"), str):
        givens["fitness"] = COEFFICIENT.sub("({})", formula)
        givens["coefficients"] = [float(number) for number in COEFFICIENT.findall(formula)]
    return givens


class Paper:
    """Rounds each step as the sheet says.

    `instead` gives the values that some steps get, whatever was computed. `scaled` gives a factor for some
    summands. `first` is the number that the student gives to the first position.
    """

    def __init__(self, solved, habits, instead=None, scaled=None, first=1):
        self.kinds = {step["name"]: step["kind"] for step in solved["steps"]}
        self.decimals = {step["name"]: step["decimals"] for step in solved["steps"]}
        self.habits, self.instead, self.first = habits, instead or {}, first
        self.factors = {(at.sum, at.term): factor for at, factor in (scaled or {}).items()}
        self.values, self.answers = {}, {}
        self.counts = {}  # for a step of positions, how many there are to choose from
        self.summands, self._unwritten, self._sums = [], [], 0

    def add(self, *terms):
        self._sums += 1
        if len(terms) > 1:
            self._unwritten += [(self._sums, at) for at, term in enumerate(terms) if term]
        return sum(term * self.factors.get((self._sums, at), 1) for at, term in enumerate(terms))

    def dot(self, left, right, *more):
        return self.add(*(a * b for a, b in zip(left, right, strict=True)), *more)

    def squared_distance(self, left, right):
        return self.add(*((a - b) ** 2 for a, b in zip(left, right, strict=True)))

    def text(self, name, cell):
        if isinstance(cell, str):
            return cell
        places = self.decimals[name]
        if places is None:
            return f"{round(cell, 6) + 0:.12g}"
        return f"{round(cell, places) + 0:.{max(places, 0)}f}"

    def write(self, name, value):
        """Writes a step down, and returns what the student goes on with."""
        value = self._record(name, value)
        places = self.decimals[name]
        if places is None:
            return each(lambda cell: cell, value)
        rng = random.Random(f"{self.habits.seed} {name}")
        return each(lambda cell: round(cell, places) if rng.random() < self.habits.rounds else cell, value)

    def choose(self, name, positions, count):
        """Writes positions down. They count from 0 here, and from `first` on the paper."""
        self.counts[name] = count
        written = self._record(name, each(lambda at: at + self.first, positions))
        return each(lambda at: at - self.first, written)

    def _record(self, name, value):
        if name not in self.kinds:
            raise DoesNotFit(name)
        value = self.values[name] = self.instead.get(name, value)
        self.answers[name] = self._typed(name, each(lambda cell: self.text(name, cell), value))
        self.summands += [Summand(name, *at) for at in self._unwritten]
        self._unwritten = []
        return value

    def _typed(self, name, texts):
        if not isinstance(texts, list):
            return texts
        if self.kinds[name] == "set":
            return "{" + ", ".join(texts) + "}"
        if isinstance(texts[0], list):
            return "[" + "; ".join(" ".join(row) for row in texts) + "]"
        return " ".join(texts)
