"""Going through a student's steps in order, deciding what follows from earlier work and what went wrong."""

from dataclasses import dataclass, field, replace
from typing import Any

from ..engine.arithmetic import exact
from ..exercises.authoring import kinds
from ..exercises.authoring.steps import Step, as_array
from ..templates.text import Text, _
from .comparing import is_same, is_within
from .key import UNWORKABLE, Key
from .reading import Reading
from .replay import CAREFUL, Habits, Replay, Replays
from .slips import ROUNDED_TOO_EARLY, ROUNDED_TOO_FAR, TRANSPOSED, Attempt


@dataclass(slots=True)
class Finding:
    position: int
    typed: list[Any]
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
    if precision:
        decimals, units = precision.decimals, precision.tolerance
        return [
            is_within(theirs, float(cell.value), decimals, units) for theirs, cell in zip(typed, step.cells)
        ]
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

    def examine(self, position: int) -> Finding:
        reading, kind = self.readings[position], self.key.steps[position].kind
        if isinstance(kind, kinds.Open):
            return self._open_answer(position, kind)
        right = matches_key(self.key, position, reading.cells)
        finding = Finding(position, reading.cells, right, right)
        if not all(right) or reading.transposed:
            self._follow_through(finding)
        if reading.transposed:
            self._charge_transposition(finding)
        elif finding.is_error:
            self._name_mistake(finding)
        self.charged.update(finding.mistakes)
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
        return Finding(position, typed, [objection is None], [objection is None], objection=objection)

    def _follow_through(self, finding: Finding) -> None:
        position, kind = finding.position, self.key.steps[finding.position].kind
        candidates = [CAREFUL, *reversed(self.habits)]
        if kind.is_decision or type(kind) is kinds.Whole:  # after a slip, rounding may settle a near tie
            candidates += [replace(habits, is_literal=True) for habits in candidates]
        best = self.replays.under(CAREFUL)
        for habits in candidates:
            replay = self.replays.under(habits)
            if sum(replay.fits.get(position, [])) > sum(best.fits[position]):
                best = replay
            if best.explains(position):
                break
        finding.fits = list(map(bool.__or__, finding.matches_key, best.fits[position]))
        finding.attempt = self._attempt(finding, best)
        if best.habits.mistakes or best.habits.rounds_to is not None:
            finding.is_repeat = not finding.is_error
            finding.mistakes = self._repeated(best.habits, position) if finding.is_repeat else []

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
        rounds_coarsely = bool(self.charged & {ROUNDED_TOO_FAR, ROUNDED_TOO_EARLY})
        if rounds_coarsely and finding.attempt.is_coarse():
            finding.mistakes = [ROUNDED_TOO_FAR]
        elif not self._try_named_mistakes(finding):
            generic = finding.attempt.generic_mistake() or self._try_early_rounding(finding)
            finding.mistakes = [generic] if generic else []
        is_rounding = finding.mistakes in ([ROUNDED_TOO_FAR], [ROUNDED_TOO_EARLY])
        if (is_rounding and rounds_coarsely) or (
            finding.mistakes == [TRANSPOSED] and TRANSPOSED in self.charged
        ):
            finding.is_repeat, finding.fits = True, [True] * len(finding.fits)

    def _try_named_mistakes(self, finding: Finding) -> bool:
        position = finding.position
        known = frozenset().union(*(habits.mistakes for habits in self.habits))
        is_decision = self.key.steps[position].kind.is_decision
        candidates: dict[str, Replay] = {}
        for mistake in self.key.work.mistakes.values():
            if mistake.first_step <= position and mistake.id not in known:
                for others in dict.fromkeys([known, frozenset()]):
                    replay = self.replays.under(Habits(others | {mistake.id}))
                    # A lucky guess fits some mistake at a decision, so there the rest must fit it too.
                    if replay.explains(position) and not (is_decision and self._is_contradicted(replay)):
                        candidates[mistake.id] = replay
                        break
        if not candidates:
            return False
        support = {id: sum(map(replay.explains, self.readings)) for id, replay in candidates.items()}
        finding.mistakes = [id for id in candidates if support[id] == max(support.values())]
        finding.mistaken = candidates[finding.mistakes[0]].work.steps[position]
        for id in finding.mistakes:
            self.habits += dict.fromkeys([Habits(frozenset([id])), candidates[id].habits])
        return True

    def _is_contradicted(self, replay: Replay) -> bool:
        careful = self.replays.under(CAREFUL)
        return any(careful.explains(position) and not replay.explains(position) for position in self.readings)

    def _try_early_rounding(self, finding: Finding) -> str | None:
        attempt, position = finding.attempt, finding.position
        if not attempt or not attempt.precision:
            return None
        cells, decimals = attempt.expected.cells, attempt.precision.decimals
        for places in (2, 1, 3):
            # Rounding the inputs can only move a cell so far; beyond that, the run is not worth making.
            if all(
                abs(finding.typed[at] - float(cells[at]))
                <= 2 * 10**-places * sum(map(abs, cells[at].slopes().values()))
                for at in attempt.wrong
            ):
                replay = self.replays.under(Habits(rounds_to=places))
                rounded = replay.work.steps[position].cells if replay.explains(position) else None
                if rounded and all(
                    is_within(a, float(b), decimals, 0.6) for a, b in zip(finding.typed, rounded)
                ):
                    self.habits.append(replay.habits)
                    finding.mistaken = replay.work.steps[position]
                    return ROUNDED_TOO_EARLY
        return None
