"""Going through a student's steps in order, deciding what follows from earlier work and what went wrong."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ..engine.arithmetic import exact
from ..exercises.authoring import kinds
from ..exercises.authoring.steps import Step, as_array
from ..templates.text import Text, _
from .causes import Causes
from .explanations import (
    DECIMAL_POINT,
    POSSIBLE,
    ROUNDED_TOO_EARLY,
    ROUNDED_TOO_FAR,
    TRANSPOSED,
    Explanation,
    conclude,
)
from .given_names import Wording, miscopy_note
from .givens import Miscopy
from .key import UNWORKABLE, Key
from .reading import Reading
from .replay import CAREFUL, Habits, Replay, Replays, filled, matches_key
from .slips import is_scaled_as_habit
from .typed_step import TypedStep

ROUNDING_MISTAKES = (ROUNDED_TOO_FAR, ROUNDED_TOO_EARLY)
MOST_FOLLOWED = 4  # of the explanations of one step


class Odds(NamedTuple):
    """How many times better something explains a wrong step than chance does."""

    slip: float = 0  # any known change but a miscopy
    miscopy: float = 0
    any_change: float = 0  # supposing that the student did not just make the values up

    @property
    def is_explained(self) -> bool:
        """Whether the known changes together are likelier than chance and invention."""
        return self.slip + self.miscopy >= 1


@dataclass(slots=True)
class Diagnosis:
    """What was found in one step: which cells fit, and the cause of those that do not."""

    position: int
    typed: list[Any]  # an empty or unreadable cell holds the computed value, and counts as fitting
    matches_key: list[bool]
    fits: list[bool]  # per cell: matches the key, or follows from the student's earlier work
    compared: TypedStep | None = None  # None where the key is matched
    replay: Replay | None = None  # the run that the step is compared with
    followed: Step | None = None  # worked rightly from the student's earlier values
    causes: list[Explanation] = field(default_factory=list)  # several if the work cannot tell them apart
    suggested: list[Explanation] = field(default_factory=list)  # likely, but not sure enough to be named
    is_repeat: bool = False  # of an error that is already charged
    odds: Odds = field(default_factory=Odds)
    objection: Text | str | None = None  # to an open answer

    @property
    def is_correct(self) -> bool:
        return all(self.matches_key)

    @property
    def is_error(self) -> bool:
        return not all(self.fits)

    @property
    def is_convenient(self) -> bool:
        return bool(self.compared and self.compared.is_convenient)

    @property
    def mistake(self) -> str | None:
        named = {cause.mistake for cause in self.causes}
        return named.pop() if len(named) == 1 else None

    @property
    def miscopies(self) -> tuple[Miscopy, ...]:
        return tuple(each.miscopy for each in (*self.causes, *self.suggested) if each.miscopy)

    @property
    def mistaken(self) -> Step | None:
        """The step as its cause computes it."""
        step = self.causes[0].step if self.causes else None
        if not (step and self.is_repeat):
            return step
        # The cause holds the step where it first showed.
        replay = self.replay
        is_shown = replay and replay.habits.alters_arithmetic and replay.explains(self.position)
        return self.compared.expected if is_shown and self.compared else None


def diagnose(key: Key, readings: dict[int, Reading], texts: Mapping[int, str]) -> dict[int, Diagnosis]:
    """`readings` and the `texts` that they were read from are by the step's position."""
    causes = Causes(key, Replays(key, {position: each.cells for position, each in readings.items()}), texts)
    examination, diagnoses = _Examination(key, readings, causes), {}
    for position in sorted(readings):
        diagnoses[position] = examination.examine(position)
        if causes.hindsight:  # this step has shown the cause of an earlier one, so begin again
            examination = _Examination(key, readings, causes)
            return {position: examination.examine(position) for position in sorted(readings)}
    return diagnoses


class _Examination:
    def __init__(self, key: Key, readings: dict[int, Reading], causes: Causes) -> None:
        self.key, self.readings = key, readings
        self.causes, self.replays = causes, causes.replays
        # The ways of working shown so far, each of them charged, with what was said of it.
        self.shown: dict[Habits, list[Explanation]] = {CAREFUL: []}
        self.likeliest = CAREFUL
        self.charged: set[str | None] = set()
        self.has_erred = False

    def examine(self, position: int) -> Diagnosis:
        reading, step = self.readings[position], self.key.steps[position]
        if isinstance(step.kind, kinds.Open):
            return self._open_answer(position, step.kind)
        right = matches_key(self.key, position, reading.cells)
        diagnosis = Diagnosis(position, filled(reading.cells, step), right, right)
        if not all(right) or reading.transposed:
            self._follow_through(diagnosis)
        if reading.transposed:
            self._charge_transposition(diagnosis)
        elif diagnosis.is_error:
            self._explain(diagnosis)
        if diagnosis.mistake == TRANSPOSED:
            self.charged.add(TRANSPOSED)
        self.has_erred |= diagnosis.is_error
        return diagnosis

    def _open_answer(self, position: int, kind: kinds.Open) -> Diagnosis:
        typed = self.readings[position].cells
        cells = [exact(cell) for cell in typed] if kind.inner.is_numeric else typed
        try:
            objection = kind.objection(as_array(cells, self.key.steps[position].shape))
        except UNWORKABLE:
            objection = _("It cannot be worked on.")
        except Exception as error:
            raise self.key.exercise.fault(error) from error
        mistakes = self.key.work.mistakes.values()
        named = [Explanation(each.id, 1) for each in mistakes if each.description == objection]
        works = [objection is None]
        return Diagnosis(position, typed, works, works, causes=named[:1], objection=objection)

    def _follow_through(self, diagnosis: Diagnosis) -> None:
        position, kind = diagnosis.position, self.key.steps[diagnosis.position].kind
        best = self._best_replay(position, kind)
        diagnosis.fits = list(map(bool.__or__, diagnosis.matches_key, best.fits[position]))
        if diagnosis.is_error and self._is_left_to_rounding(position):
            diagnosis.fits = [True] * len(diagnosis.fits)
        diagnosis.replay, diagnosis.typed = best, best.as_meant[position]
        diagnosis.compared = self.causes.typed_step(best, position, diagnosis.fits)
        if not best.habits.alters_arithmetic:
            diagnosis.followed = diagnosis.compared.expected
        elif diagnosis.is_error:
            diagnosis.followed = self.replays.under(CAREFUL).work.steps[position]
        habits = replace(best.habits, is_literal=False)
        if habits != CAREFUL and not diagnosis.is_error:
            diagnosis.is_repeat, diagnosis.causes = True, self.shown[habits]

    def _best_replay(self, position: int, kind: kinds.Kind) -> Replay:
        """The simplest replay that explains the step, or else the one that fits most of its cells."""
        # After a slip, rounding may settle a near tie, or matter more than its slopes foretell.
        may_turn = self.has_erred or kind.is_decision or (kind.is_numeric and not kind.is_rounded)
        literal = [replace(each, is_literal=True) for each in self.shown if may_turn]
        reached = []
        for habits in [*self.shown, *literal]:
            replay = self.replays.under(habits)
            if replay.explains(position):
                return replay
            if replay.reaches(position):
                reached.append(replay)
        return max(reached, key=lambda each: (sum(each.fits[position]), each.habits == self.likeliest))

    def _is_left_to_rounding(self, position: int) -> bool:
        replays = [replay for replay in map(self.replays.under, self.shown) if replay.reaches(position)]
        if self.key.steps[position].kind.is_decision:
            # The student's own values leave every differing decision too close to call.
            return any(each.fits[position].count(False) <= each.close_calls(position) for each in replays)
        return self.has_erred and self.replays.under(CAREFUL).is_swamped(position)

    def _charge_transposition(self, diagnosis: Diagnosis) -> None:
        diagnosis.matches_key = [False] * len(diagnosis.typed)
        if not diagnosis.is_error:
            diagnosis.causes = [Explanation(TRANSPOSED, 1)]
            diagnosis.is_repeat = TRANSPOSED in self.charged
        if not diagnosis.is_repeat:
            diagnosis.fits = diagnosis.matches_key

    def _explain(self, diagnosis: Diagnosis) -> None:
        assert diagnosis.compared
        rounds_coarsely = not self.charged.isdisjoint(ROUNDING_MISTAKES)
        against_key = replace(diagnosis.compared, expected=self.key.steps[diagnosis.position])
        if rounds_coarsely and any(
            each.is_coarse() for each in [*self._on_each_course(diagnosis), against_key]
        ):
            diagnosis.causes, diagnosis.is_repeat = [Explanation(ROUNDED_TOO_FAR, 1)], True
        elif DECIMAL_POINT in self.charged and is_scaled_as_habit(against_key):  # per cent throughout
            diagnosis.causes, diagnosis.is_repeat = [Explanation(DECIMAL_POINT, 1)], True
        else:
            self._weigh(diagnosis, rounds_coarsely)
        if diagnosis.is_repeat:
            diagnosis.fits = [True] * len(diagnosis.fits)

    def _on_each_course(self, diagnosis: Diagnosis) -> list[TypedStep]:
        """The step beside each way in which this student may have come to it."""
        position, replays = diagnosis.position, map(self.replays.under, self.shown)
        return [
            self.causes.typed_step(each, position, diagnosis.fits)
            for each in replays
            if each.reaches(position)
        ]

    def _weigh(self, diagnosis: Diagnosis, rounds_coarsely: bool) -> None:
        typed, position = diagnosis.compared, diagnosis.position
        assert typed and diagnosis.replay
        base = self.replays.under(replace(diagnosis.replay.habits, is_literal=False))
        if not base.reaches(position):
            base = diagnosis.replay
        typed = self.causes.typed_step(base, position, diagnosis.fits)
        found = self.causes.explanations(base, position, typed, rounds_coarsely)
        found.sort(key=lambda each: -each.weight)
        if self.has_erred and not self.causes.hindsight:
            self.causes.hindsight = self.causes.with_hindsight(base, position, found)
        unexplained = self.causes.unexplained(typed)
        named, suggested, knows_value = conclude(found, unexplained)
        is_extreme = typed.kind.is_decision and typed.is_convenient  # any value far enough out gives it
        wording = Wording.SURE if knows_value and not is_extreme else Wording.VALUE_UNKNOWN
        diagnosis.causes = self._worded(named, Wording.CHECK if len(named) > 1 else wording)
        diagnosis.suggested = self._worded(list(suggested), Wording.CHECK)
        for each in (*diagnosis.causes, *diagnosis.suggested):
            if each.miscopy:
                each.twins = self.causes.twins(base, position, typed, each)
        slips = sum(each.weight for each in found if each.is_slip and not each.miscopy)
        miscopies = sum(each.weight for each in found if each.is_slip and each.miscopy)
        no_pattern = self.causes.no_pattern(typed)
        diagnosis.odds = Odds(slips / unexplained, miscopies / unexplained, (slips + miscopies) / no_pattern)

        # Whatever may be the cause is followed, since a doubt goes to the student.
        total = unexplained + sum(each.weight for each in found)
        possible = [each for each in found if each.weight >= POSSIBLE * total]
        for each in [each for each in possible if each.habits][:MOST_FOLLOWED]:
            assert each.habits
            said = diagnosis.causes if each in named else []
            alone = [Habits(frozenset([each.mistake]))] if each.mistake in self.key.work.mistakes else []
            for habits in [*alone, replace(each.habits, is_literal=False)]:
                self.shown.setdefault(habits, said)
        if found and found[0].habits and found[0].is_borne_out:
            self.likeliest = found[0].habits
        habitual = {each.mistake for each in possible} & {*ROUNDING_MISTAKES, DECIMAL_POINT}
        if not is_scaled_as_habit(typed):
            habitual.discard(DECIMAL_POINT)
        is_rounding = bool(found) and found[0].mistake in habitual.intersection(ROUNDING_MISTAKES)
        diagnosis.is_repeat = (rounds_coarsely and is_rounding) or (
            diagnosis.mistake == TRANSPOSED and TRANSPOSED in self.charged
        )
        self.charged |= habitual

    def _worded(self, causes: list[Explanation], wording: Wording) -> list[Explanation]:
        """Gives each miscopy its note. Returns no causes if one is a number that the sheet does not show."""
        for cause in causes:
            if cause.miscopy:
                cause.note = miscopy_note(self.key, cause.miscopy, wording)
                cause.step = cause.step if wording is Wording.SURE else None
        return [] if any(cause.miscopy and not cause.note for cause in causes) else causes
