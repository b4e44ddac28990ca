"""Going through a student's steps in order, deciding what follows from earlier work and what went wrong."""

from dataclasses import dataclass, field, replace
from typing import Any

from ..engine.arithmetic import exact
from ..exercises.authoring import kinds
from ..exercises.authoring.steps import Step, as_array
from ..templates.text import Text, _
from .comparison import each_within, is_same, is_within
from .key import UNWORKABLE, Key
from .precision import LEAST_DECIMALS
from .reading import Reading
from .replay import CAREFUL, Habits, Replay, Replays, filled, places_of
from .slips import DECIMAL_POINT, ROUNDED_TOO_EARLY, ROUNDED_TOO_FAR, TRANSPOSED, Attempt

ROUNDING = (ROUNDED_TOO_FAR, ROUNDED_TOO_EARLY)


@dataclass(slots=True)
class Finding:
    position: int
    typed: list[Any]  # an empty or unreadable cell holds the computed value, and counts as fitting
    matches_key: list[bool]
    fits: list[bool]  # per cell: matches the key, or follows from the student's earlier work
    attempt: Attempt | None = None  # None where the key is matched
    mistakes: list[str] = field(default_factory=list)  # several if the answers cannot tell them apart
    is_repeat: bool = False  # of a mistake that is already charged
    mistaken: Step | None = None  # the step as the mistake computes it
    objection: Text | str | None = None  # to an open answer

    @property
    def is_correct(self) -> bool:
        return all(self.matches_key)

    @property
    def is_error(self) -> bool:
        return not all(self.fits)


def matches_key(key: Key, position: int, typed: list[Any]) -> list[bool]:
    step, precision = key.steps[position], key.precisions[position]
    typed = filled(typed, step)
    if precision:
        return each_within(typed, step.floats, precision.decimals, precision.tolerance)
    return [is_same(step.kind, theirs, cell) for theirs, cell in zip(typed, step.cells)]


def diagnose(key: Key, readings: dict[int, Reading]) -> dict[int, Finding]:
    diagnosis = _Diagnosis(key, readings)
    return {position: diagnosis.examine(position) for position in sorted(readings)}


class _Diagnosis:
    def __init__(self, key: Key, readings: dict[int, Reading]) -> None:
        self.key = key
        self.readings = readings
        self.replays = Replays(key, {position: reading.cells for position, reading in readings.items()})
        self.habits: list[Habits] = []  # those shown so far, each of which has been charged
        self.charged: set[str] = set()
        self.has_erred = False

    def examine(self, position: int) -> Finding:
        reading, kind = self.readings[position], self.key.steps[position].kind
        if isinstance(kind, kinds.Open):
            return self._open_answer(position, kind)
        right = matches_key(self.key, position, reading.cells)
        finding = Finding(position, filled(reading.cells, self.key.steps[position]), right, right)
        if not all(right) or reading.transposed:
            self._follow_through(finding)
        if reading.transposed:
            self._charge_transposition(finding)
        elif finding.is_error:
            self._name_mistake(finding)
        self.charged.update(finding.mistakes)
        self.has_erred |= finding.is_error
        return finding

    def _open_answer(self, position: int, kind: kinds.Open) -> Finding:
        typed = self.readings[position].cells
        cells = typed if type(kind.inner) is kinds.Digits else [exact(cell) for cell in typed]
        try:
            objection = kind.objection(as_array(cells, self.key.steps[position].shape))
        except UNWORKABLE:
            objection = _("It cannot be worked on.")
        except Exception as error:
            raise self.key.exercise.fault(error) from error
        named = [id for id, mistake in self.key.work.mistakes.items() if mistake.description == objection]
        works = [objection is None]
        return Finding(position, typed, works, works, mistakes=named[:1], objection=objection)

    def _follow_through(self, finding: Finding) -> None:
        position, kind = finding.position, self.key.steps[finding.position].kind
        shown = [CAREFUL, *reversed(self.habits)]
        # After a slip, rounding may settle a near tie, or matter more than its slopes foretell.
        may_turn = self.has_erred or kind.is_decision or type(kind) is kinds.Whole
        best = self.replays.under(CAREFUL)
        for habits in [*shown, *(replace(each, is_literal=True) for each in shown if may_turn)]:
            replay = self.replays.under(habits)
            if replay.reaches(position) and sum(replay.fits[position]) > sum(best.fits[position]):
                best = replay
            if best.explains(position):
                break
        finding.fits = list(map(bool.__or__, finding.matches_key, best.fits[position]))
        if finding.is_error and self._is_left_to_rounding(position, shown):
            finding.fits = [True] * len(finding.fits)
        finding.typed = filled(self.readings[position].cells, best.work.steps[position])
        finding.attempt = self._attempt(finding, best)
        if best.habits.mistakes or best.habits.rounds_to is not None:
            finding.is_repeat = not finding.is_error
            finding.mistakes = self._repeated(best.habits, position) if finding.is_repeat else []

    def _is_left_to_rounding(self, position: int, shown: list[Habits]) -> bool:
        if self.key.steps[position].kind.is_decision:
            return any(self._is_too_close(position, habits) for habits in shown)
        return self.has_erred and self.replays.under(CAREFUL).is_swamped(position)

    def _is_too_close(self, position: int, habits: Habits) -> bool:
        """Whether the student's own values leave every differing decision too close to call."""
        replay = self.replays.under(habits)
        return replay.reaches(position) and replay.fits[position].count(False) <= replay.close_calls(position)

    def _repeated(self, habits: Habits, position: int) -> list[str]:
        """Which of the habits shows in this step."""
        needed = [
            mistake
            for mistake in sorted(habits.mistakes)
            if not self.replays.under(replace(habits, mistakes=habits.mistakes - {mistake})).explains(
                position
            )
        ]
        return needed[:1] or sorted(habits.mistakes)[:1] or [ROUNDED_TOO_EARLY]

    def _attempt(self, finding: Finding, replay: Replay) -> Attempt:
        position = finding.position
        return Attempt(
            finding.typed,
            replay.work.steps[position],
            self.key.steps[position].kind,
            self.key.precisions[position],
            replay.tolerances.get(position, []),
            [at for at, fits in enumerate(finding.fits) if not fits],
        )

    def _charge_transposition(self, finding: Finding) -> None:
        finding.matches_key = [False] * len(finding.typed)
        if not finding.is_error:
            finding.mistakes, finding.is_repeat = [TRANSPOSED], TRANSPOSED in self.charged
        if not finding.is_repeat:
            finding.fits = finding.matches_key

    def _name_mistake(self, finding: Finding) -> None:
        assert finding.attempt
        rounds_coarsely = not self.charged.isdisjoint(ROUNDING)
        if rounds_coarsely and any(each.is_coarse() for each in self._against_each_course(finding)):
            finding.mistakes = [ROUNDED_TOO_FAR]
        elif DECIMAL_POINT in self.charged and self._against_key(finding).has_point_moved():
            finding.mistakes, finding.is_repeat = [DECIMAL_POINT], True  # per cent throughout
        else:
            self._choose_explanation(finding, finding.attempt, rounds_coarsely)
        if len(finding.mistakes) == 1:
            [mistake] = finding.mistakes
            finding.is_repeat |= (
                rounds_coarsely if mistake in ROUNDING else mistake == TRANSPOSED and mistake in self.charged
            )
        if finding.is_repeat:
            finding.fits = [True] * len(finding.fits)

    def _against_key(self, finding: Finding) -> Attempt:
        assert finding.attempt
        return replace(finding.attempt, expected=self.key.steps[finding.position])

    def _against_each_course(self, finding: Finding) -> list[Attempt]:
        """The step beside each way in which this student may have come to it."""
        replays = [self.replays.under(habits) for habits in (CAREFUL, *self.habits)]
        reached = [self._attempt(finding, each) for each in replays if each.reaches(finding.position)]
        return [*reached, self._against_key(finding)]

    def _writes_few_decimals(self) -> bool:
        """Too few decimals in every value tell coarse rounding from a mistake that lands nearby."""
        real = [reading.cells for position, reading in self.readings.items() if self.key.precisions[position]]
        return all(places_of(cell) < LEAST_DECIMALS for cells in real for cell in cells if cell is not None)

    def _choose_explanation(self, finding: Finding, attempt: Attempt, rounds_coarsely: bool) -> None:
        """Of the habits that explain this step, those that fit most of the other steps too."""
        position, generic = finding.position, attempt.generic_mistake()
        candidates = self._named_explanations(position, attempt)
        if generic == ROUNDED_TOO_FAR and self._writes_few_decimals():
            candidates = {
                id: each for id, each in candidates.items() if self._support(each) == len(self.readings)
            }
        elif rounded := self._early_rounding(position, attempt):
            # Rounding has to fit more steps than any other explanation, unless this student rounds anyway.
            rivals = [self._support(each) for each in candidates.values()]
            if generic not in (None, ROUNDED_TOO_FAR):
                rivals.append(self._support(self.replays.under(CAREFUL)) + 1)
            if rounds_coarsely or self._support(rounded) > max(rivals, default=0):
                candidates = {ROUNDED_TOO_EARLY: rounded}
        if not candidates:
            finding.mistakes = [generic] if generic else []
            return
        most = max(map(self._support, candidates.values()))
        finding.mistakes = [id for id, replay in candidates.items() if self._support(replay) == most]
        finding.mistaken = candidates[finding.mistakes[0]].work.steps[position]
        for id in finding.mistakes:
            alone = [Habits(frozenset([id]))] if id in self.key.work.mistakes else []
            self.habits += dict.fromkeys([*alone, candidates[id].habits])

    def _support(self, replay: Replay) -> int:
        return sum(map(replay.explains, self.readings))

    def _named_explanations(self, position: int, attempt: Attempt) -> dict[str, Replay]:
        known = frozenset().union(*(habits.mistakes for habits in self.habits))
        candidates = {}
        for mistake in self.key.work.mistakes.values():
            if mistake.first_step <= position and mistake.id not in known:
                for others in dict.fromkeys([known, frozenset()]):
                    replay = self.replays.under(Habits(others | {mistake.id}))
                    if replay.explains(position) and self._is_telling(replay, position, attempt):
                        candidates[mistake.id] = replay
                        break
        return candidates

    def _is_telling(self, replay: Replay, position: int, attempt: Attempt) -> bool:
        if attempt.kind.is_decision:  # a lucky guess fits some mistake, so the other steps must fit it too
            careful = self.replays.under(CAREFUL)
            return all(replay.explains(each) for each in self.readings if careful.explains(each))
        # A mistake that changes nothing here can still fit, by widening the tolerance.
        cells = replay.work.steps[position].cells
        return not attempt.precision or not all(
            attempt.would_fit(at, float(cells[at])) for at in attempt.wrong
        )

    def _early_rounding(self, position: int, attempt: Attempt) -> Replay | None:
        if attempt.kind.is_decision:
            replay = self.replays.under(Habits(rounds_to=2)) if any(self.key.precisions[:position]) else None
            return replay if replay and self._support(replay) == len(self.readings) else None
        if not attempt.precision:
            return None
        cells, decimals = attempt.expected.cells, attempt.precision.decimals
        errors = [abs(attempt.typed[at] - float(cells[at])) for at in attempt.wrong]
        gains = [sum(map(abs, cells[at].slopes().values())) for at in attempt.wrong]
        for places in (2, 1, 3):
            # Rounding the inputs can only move a cell so far; beyond that, the run is not worth making.
            if all(error <= 2 * 10**-places * gain for error, gain in zip(errors, gains)):
                replay = self.replays.under(Habits(rounds_to=places))
                rounded = replay.work.steps[position].cells if replay.explains(position) else None
                if rounded and all(
                    is_within(a, float(b), decimals, 0.6) for a, b in zip(attempt.typed, rounded)
                ):
                    return replay
        return None
