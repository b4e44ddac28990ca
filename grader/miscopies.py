"""Searching for a given that, miscopied, gives a step as the student has it.

Where the step's working holds the given, all its other values are tried at once on that working. Where it
does not, as with bit strings and decisions, the exercise is run, and the runs are rationed.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from ..engine.arithmetic import Term
from ..engine.arithmetic.exact import TYPED_DIGITS
from ..engine.arithmetic.formulas import OPERATIONS
from ..engine.arithmetic.terms import constant
from ..exercises.authoring.steps import Step
from ..exercises.authoring.work import Work
from .altered_terms import with_leaves
from .givens import (
    ANY_OTHER,
    Given,
    Miscopy,
    givens_of,
    is_believable,
    lookalikes,
    miscopied_arguments,
    other_values,
    term_of,
)
from .key import UNWORKABLE, Key, expected_step
from .replay import Replay
from .typed_step import TypedStep

Suspect = tuple[Miscopy, float]  # with its share among the miscopies of that given

MOST_RUNS = 250  # for one exercise of one student
MOST_RUNS_FOR_A_NAME = 40  # for one step, where no other step's mark can depend on it
OPERATIONS_TRIED = 200_000  # far more than any exercise for the hand needs
USUAL_CELLS = 100  # a longer exercise gets fewer runs, since each takes longer
MOST_VALUES = 3  # of one given
SLACK = 2  # of the tolerance: this is a sieve, and a replay decides
FEW = 3  # so few values are simply tried
SECANT_ROUNDS = 4
IN_ANY_FORMULA = (0, 1, -1, 2, 0.5)


class _Reached(BaseException):
    """Ends a run early, past any `except Exception` in the exercise."""


class MiscopySearch:
    def __init__(self, key: Key) -> None:
        self.key = key
        self.runs_left = MOST_RUNS * min(1, USUAL_CELLS / key.work.cell_count)
        self.operations_left = OPERATIONS_TRIED

    @cached_property
    def givens(self) -> list[Given]:
        return givens_of(self.key)

    @cached_property
    def _worked_on(self) -> set[int]:
        """The leaves of the key's whole working."""
        return _leaves([cell for step in self.key.steps for cell in step.cells if type(cell) is Term])

    @cached_property
    def _only_compared(self) -> set[int]:
        """The leaves that the key does nothing with but compare, such as random draws."""
        pairs = [pair for pair in self.key.work.comparisons if all(side.op != "constant" for side in pair)]
        return _leaves([side for pair in pairs for side in pair]) - self._worked_on

    def suspects(self, replay: Replay, position: int, typed: TypedStep, is_thorough: bool) -> list[Suspect]:
        """The miscopies that may give the step, likeliest first.

        A thorough search also tries the givens that may act through a decision.
        """
        working = _Working(replay, position, typed)
        runs = _Runs(self, replay, position, typed, MOST_RUNS if is_thorough else MOST_RUNS_FOR_A_NAME)
        found: list[Suspect] = []
        for given in self.givens:
            leaf = term_of(replay.arguments, given)
            values = []
            if leaf is not None and working.holds(leaf) and self.operations_left > 0:
                values, operations = working.solutions(leaf, self._values(given))
                self.operations_left -= operations
            may_decide = is_thorough or (typed.kind.is_decision and not given.path)
            if not values and may_decide and leaf is not None and id(leaf) in working.compared:
                values = runs.among(given, working.turning(leaf, _likeliest_first(self.key, given)))
            if not values and self._is_worth_runs(given, leaf, working, is_thorough):
                values = runs.solutions(given)
            if values:
                shares = lookalikes(self.key, given)
                suspects = [(Miscopy(given, value), shares.get(value, ANY_OTHER)) for value in values]
                found += sorted(suspects, key=lambda each: -each[1])[:MOST_VALUES]
        return sorted(found, key=lambda each: -each[1])

    def hidden_suspects(self, replay: Replay, position: int, typed: TypedStep) -> list[Suspect]:
        """A miscopy may change a choice that no working records, such as which pair is farthest apart."""
        runs = _Runs(self, replay, position, typed, MOST_RUNS)
        suspects = [
            (Miscopy(given, value), share)
            for given in self.givens
            for value, share in lookalikes(self.key, given).items()
        ]
        suspects.sort(key=lambda each: -each[1])
        return list(islice((each for each in suspects if runs.gives_step(each[0])), 1))

    def plain_suspects(self, replay: Replay, position: int, typed: TypedStep) -> list[Suspect]:
        """The few likeliest miscopies that the working shows. Each value looks like its given."""
        working, found = _Working(replay, position, typed), []
        runs = _Runs(self, replay, position, typed, MOST_RUNS_FOR_A_NAME)
        for given in self.givens:
            leaf, values = term_of(replay.arguments, given), []
            if leaf is not None and working.holds(leaf) and self.operations_left > 0:
                values, operations = working.solutions(leaf, np.array(list(lookalikes(self.key, given))))
                self.operations_left -= operations
            elif leaf is not None and typed.kind.is_decision and not given.path:  # such as a threshold
                values = runs.among(given, working.turning(leaf, _likeliest_first(self.key, given)))
            shares = lookalikes(self.key, given) if values else {}
            found += [(Miscopy(given, value), shares[value]) for value in values]
        return sorted(found, key=lambda each: -each[1])[:FEW]

    def off_by_as_much(
        self, replay: Replay, position: int, typed: TypedStep, miscopy: Miscopy
    ) -> list[Miscopy]:
        """Believable miscopies of other givens that are off by the same amount, and may give the step."""
        given, used = miscopy
        if isinstance(used, str) or isinstance(given.value, str):
            return []
        working, gap, found = _Working(replay, position, typed), used - given.value, []
        for other in self.givens:
            leaf = term_of(replay.arguments, other)
            if other != given and not other.is_sign and leaf is not None and working.holds(leaf):
                values = np.round(float(other.value) + np.array([gap, -gap]), TYPED_DIGITS) + 0.0
                found += [Miscopy(other, value) for value in working.solutions(leaf, values)[0]]
        return [each for each in found if is_believable(self.key, each)]

    def _is_worth_runs(self, given: Given, leaf: Term | None, working: "_Working", is_thorough: bool) -> bool:
        """Whether the given may reach the step by a way that its working does not show."""
        if leaf is not None and working.holds(leaf):
            return False
        if id(leaf) in self._worked_on:
            return is_thorough and (working.hides_givens or given.is_sign)
        if id(leaf) in self._only_compared:
            return False
        if working.typed.kind.is_decision:
            return is_thorough or not given.path
        return is_thorough or working.hides_givens

    def _values(self, given: Given) -> np.ndarray:
        return np.concatenate([list(lookalikes(self.key, given)), other_values(given.value, False)])


def _likeliest_first(key: Key, given: Given) -> list[Any]:
    shares = lookalikes(key, given)
    return sorted(shares, key=lambda value: -shares[value])


def _leaves(terms: list[Term]) -> set[int]:
    return {id(leaf) for leaf in Term(0, "+", tuple(terms)).leaves()}


def _terms_in(argument: Any) -> list[Any]:
    if type(argument) is list:
        return [term for each in argument for term in _terms_in(each)]
    return argument.ravel().tolist() if isinstance(argument, np.ndarray) else [argument]


class _Working:
    """A step's terms, with the earlier cells that the student left unwritten opened up."""

    def __init__(self, replay: Replay, position: int, typed: TypedStep) -> None:
        self.typed, self.replay, self.position = typed, replay, position
        self.unwritten = {
            step.first_cell + at: cell
            for earlier, step in enumerate(replay.work.steps[:position])
            for at, cell in enumerate(step.cells)
            if type(cell) is Term and not replay.is_written(earlier, at)
        }
        self._reach: dict[int, set[int]] = {}
        for index, cell in self.unwritten.items():
            self._reach[index] = self._leaves_under(cell)
        wrong = [typed.expected.cells[at] for at in typed.wrong]
        self.in_every_wrong = (
            set.intersection(*map(self._leaves_under, wrong)) if typed.is_numeric else set[int]()
        )

    def _leaves_under(self, term: Term) -> set[int]:
        found: set[int] = set()
        for leaf in term.leaves():
            found |= self._reach.get(leaf.source, set()) if leaf.op == "cell" else {id(leaf)}
        return found

    def holds(self, leaf: Term) -> bool:
        return id(leaf) in self.in_every_wrong

    @cached_property
    def hides_givens(self) -> bool:
        """Whether the working starts from numbers that were themselves worked out of sight."""
        typed, steps = self.typed, self.replay.work.steps[: self.position]
        if not typed.is_numeric:
            return not typed.kind.is_decision
        if any(not step.kind.is_numeric and at not in self.replay.typed for at, step in enumerate(steps)):
            return True
        shown = {id(cell) for value in self.replay.arguments.values() for cell in _terms_in(value)}
        terms = [*(typed.expected.cells[at] for at in typed.wrong), *self.unwritten.values()]
        return any(
            leaf.op == "given"
            or (leaf.op == "constant" and (leaf is term or leaf.value not in IN_ANY_FORMULA))
            for term in terms
            for leaf in term.leaves()
            if id(leaf) not in shown
        )

    @cached_property
    def _comparisons(self) -> list[tuple[Term, Term]]:
        """The comparisons that lead to this step, or to an earlier one that the student left unwritten."""
        replay = self.replay
        return [
            pair
            for at in range(self.position + 1)
            if at == self.position or at not in replay.typed
            for pair in replay.work.comparisons[replay.compared_by[at] : replay.compared_by[at + 1]]
        ]

    @cached_property
    def compared(self) -> set[int]:
        return self._leaves_under(Term(0, "+", tuple(side for pair in self._comparisons for side in pair)))

    def turning(self, leaf: Term, values: list[float]) -> list[list[float]]:
        """The values of the leaf that turn some comparison round, grouped by how they all then fall."""
        groups: dict[bytes, list[float]] = {}
        with np.errstate(all="ignore"):
            column = self._columns(leaf, np.array([float(leaf), *values]))
            gaps = [column.or_value(left) - column.or_value(right) for left, right in self._comparisons]
            falls = np.sign(np.round([each for each in gaps if np.ndim(each)], 12)).T + 0.0
        for value, fall in zip(values, falls[1:]):
            if (fall != falls[0]).any():
                groups.setdefault(fall.tobytes(), []).append(value)
        return list(groups.values())

    def solutions(self, leaf: Term, values: np.ndarray) -> tuple[list[float], int]:
        """The values of the leaf that give the typed cells, and how many operations it took to find them."""
        typed, fits = self.typed, np.ones(len(values), bool)
        with np.errstate(all="ignore"):
            column = self._columns(leaf, values)
            for at in typed.wrong_first:
                if (results := column(typed.expected.cells[at])) is not None:
                    fits &= np.abs(results - typed.cells[at]) <= SLACK * typed.reach(at)
                    if not fits.any():
                        break
        return list(dict.fromkeys(values[fits].tolist())), len(column.done)

    def _columns(self, leaf: Term, values: np.ndarray) -> "_Columns":
        column = _Columns(leaf, values)
        for index, cell in self.unwritten.items():
            column.opened[index] = column(cell) if id(leaf) in self._reach[index] else None
        return column


class _Columns:
    """Terms worked for many values of one leaf at once."""

    def __init__(self, leaf: Term, values: np.ndarray) -> None:
        self.done: dict[int, np.ndarray | None] = {id(leaf): values}
        self.opened: dict[int, np.ndarray | None] = {}  # by the number of an earlier cell

    def __call__(self, term: Term) -> np.ndarray | None:
        """None if the term does not depend on the leaf."""
        if id(term) in self.done:
            return self.done[id(term)]
        if not term.args:
            return self.opened.get(term.source) if term.op == "cell" else None
        columns, result = [self(arg) for arg in term.args], None
        if columns[0] is not None or columns[-1] is not None:
            args = [float(arg) if each is None else each for arg, each in zip(term.args, columns)]
            result = _ON_COLUMNS[term.op](*args)
        self.done[id(term)] = result
        return result

    def or_value(self, term: Term) -> Any:
        column = self(term)
        return float(term) if column is None else column


_ON_COLUMNS = OPERATIONS | {"floor": np.floor, "ceil": np.ceil}


class _Runs:
    """A step as the exercise computes it from a miscopied given and the student's written values."""

    def __init__(
        self, search: MiscopySearch, replay: Replay, position: int, typed: TypedStep, most: int
    ) -> None:
        self.search, self.key = search, search.key
        self.stops_at = max(search.runs_left - most, 0)
        self._done: dict[Miscopy, Step | None] = {}
        self.replay, self.position, self.typed = replay, position, typed

    def among(self, given: Given, groups: list[list[float]]) -> list[float]:
        """The values that fit. Once two of a group give the same step, so do the others."""
        found = []
        for values in groups:
            last, is_settled = None, False
            for value in values:
                step = last if is_settled else self._step(given, value)
                if step and self.typed.agrees_with(step, SLACK):
                    found.append(value)
                last, is_settled = step, bool(step and last and step.cells == last.cells)
        return found

    def solutions(self, given: Given) -> list[Any]:
        if self.search.runs_left <= self.stops_at:
            return []
        values = _likeliest_first(self.key, given)
        if len(values) > FEW:
            if not isinstance(given.value, str) and self.typed.floats is not None:
                values = self._by_secant(given, values)
            elif not self._has_effect(given, values):
                return []
        fitting = (value for value in values if self.gives_step(Miscopy(given, value)))
        if isinstance(given.value, str) and len(self.replay.typed) > 1:
            return self._best_borne_out(given, list(fitting))
        return list(dict.fromkeys(islice(fitting, MOST_VALUES)))

    def _best_borne_out(self, given: Given, values: list[Any]) -> list[Any]:
        """A count of bits fits a change to nearly any one of them, so the other steps must choose."""
        if len(values) <= MOST_VALUES:
            return values
        habits = self.replay.habits

        def steps_explained(value: str) -> int:
            miscopies = (*habits.miscopies, Miscopy(given, value))
            replay = Replay(self.key, self.replay.typed, replace(habits, miscopies=miscopies))
            return sum(map(replay.explains, replay.typed))

        self.search.runs_left -= len(values)
        return sorted(values, key=steps_explained, reverse=True)[:MOST_VALUES]

    def gives_step(self, miscopy: Miscopy) -> bool:
        step = self._step(*miscopy)
        return bool(step and self.typed.agrees_with(step, SLACK))

    def _has_effect(self, given: Given, values: list[Any]) -> bool:
        if isinstance(given.value, str):
            trials = [given.value.translate(str.maketrans("01", "10")), "0" * len(given.value)]
        else:
            trials = [values[0], min(values), max(values)]
        steps = [self._step(given, value) for value in dict.fromkeys(trials) if value != given.value]
        return not any(steps) or any(step and self.typed.moves_wrong_cells(step) for step in steps)

    def _by_secant(self, given: Given, values: list[float]) -> Iterator[float]:
        """The values that are worth a run. Where the step is linear in the given, that is one at most."""
        typed = self.typed
        assert typed.floats is not None and not isinstance(given.value, str)
        near = sorted(values, key=lambda value: abs(value - given.value))  # pyright: ignore[reportOperatorIssue]
        probe = next(((each, step) for each in near[:FEW] if (step := self._step(given, each))), None)
        if probe is None:
            yield from values
            return
        start = typed.floats_of(typed.expected)
        slope = (typed.floats_of(probe[1]) - start) / (probe[0] - given.value)
        is_whole = not (given.span or self.key.exercise.declared[given.param].is_traced)
        if is_whole and not given.path and slope.any():  # it may pick a row, and then no slope leads to it
            yield from near[: FEW + 1]
        if not typed.moves_wrong_cells(probe[1]) or not slope.any():
            return
        others = np.concatenate([values, other_values(given.value, is_whole)])
        point, at_point, tried = given.value, start, {probe[0]}
        yield probe[0]
        for _round in range(SECANT_ROUNDS):
            with np.errstate(all="ignore"):
                aim = point + slope @ (typed.floats - at_point) / (slope @ slope)
            nearest = float(others[np.argmin(np.abs(others - aim))])
            if nearest in tried:
                break
            tried.add(nearest)
            if not (step := self._step(given, nearest)):
                break
            yield nearest
            reached = typed.floats_of(step)
            if np.allclose(reached, at_point + slope * (nearest - point), rtol=1e-9, atol=0):
                return
            slope, point, at_point = (reached - at_point) / (nearest - point), nearest, reached
            if not slope.any():
                break
        yield from (value for value in values if value not in tried)

    def _step(self, given: Given, value: Any) -> Step | None:
        miscopy = Miscopy(given, value)
        if miscopy not in self._done:
            self._done[miscopy] = self._run(miscopy) if self.search.runs_left > self.stops_at else None
        return self._done[miscopy]

    def _in_formula(self, miscopy: Miscopy) -> Step | None:
        """The step's formula with the miscopy put in, for a value that the exercise refuses to run on."""
        leaf, step = term_of(self.replay.arguments, miscopy.given), self.typed.expected
        if leaf is None or not self.typed.kind.has_many_forms:
            return None
        try:
            return replace(step, cells=[with_leaves(step.cells[0], {id(leaf): constant(miscopy.used)})])
        except UNWORKABLE:
            return None

    def _run(self, miscopy: Miscopy) -> Step | None:
        replay = self.replay

        def hand_back(step: Step) -> list[Any]:
            position = len(work.steps) - 1
            expected_step(self.key, position, step)
            if position == self.position:
                raise _Reached
            return replay.going_on[position] if position in replay.typed else step.cells

        work = Work(replay.habits.mistakes, hand_back)
        try:
            self.key.exercise.run(miscopied_arguments(self.key, (*replay.habits.miscopies, miscopy)), work)
        except _Reached:
            step = work.steps[-1]
            return step if self.typed.can_compare(step) else None
        except Exception:  # the exercise owes nothing to numbers that no sheet has
            return None if work.steps else self._in_formula(miscopy)
        finally:
            self.search.runs_left -= 1 if work.steps else 0.1  # one that is refused at once costs little
        return None
