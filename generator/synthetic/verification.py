"""Rates of marking right and wrong over many seeds, and the limits that an exercise is held to."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import chain

from ...exercises.authoring.draws import Draw, Settings
from ...exercises.authoring.exercise import Exercise
from ...grader.comparison import is_same
from ...grader.key import UNWORKABLE, Key
from ...grader.marking import Marked, Rules, mark
from ...grader.reading import Conventions, read
from ...support.errors import StepmarkError
from ...templates.language import language_for
from ..documents import pages
from ..variants import draw_variant
from . import trials
from .students import Student, attempt
from .trials import BLIND_STRATEGIES, Trial

HONEST = "honest students rejected"
SLIP = "slips charged beyond their step"
REPEATED = "mistakes charged more than once"
FAR = "far values marked correct"
UNNAMED = "mistakes not named rightly"
MISNAMED = "mistakes named wrongly"
MALFORMED = "marks for malformed answers"
KEYS = "different keys"
LIMITS = {HONEST: 0, SLIP: 0.001, REPEATED: 0.001, FAR: 0, UNNAMED: 0.05, MISNAMED: 0.01, MALFORMED: 0}
BLIND_LIMIT = 0.1
DISTINCT_SHARE = 0.9
# From this many seeds on, rates are held to their limits exactly. Below it, chance is allowed for.
FULL_RUN = 1000
RENDER_EVERY = 10
BLIND_EVERY = 2  # work that is wrong throughout is the slowest to mark

Observation = tuple[str, float, str]  # a rate's name, this case's value, and what the case was


@dataclass
class Rate:
    total: float = 0
    count: int = 0
    worst: tuple[float, int, str] | None = None  # the value, seed and description of the worst case

    @property
    def mean(self) -> float:
        return self.total / self.count


@dataclass
class Report:
    exercise: Exercise
    seeds: int = 0
    rates: dict[str, Rate] = field(default_factory=lambda: defaultdict(Rate))
    keys: set[str] = field(default_factory=set)

    def add(self, seed: int, key: str, observations: list[Observation]) -> None:
        self.seeds += 1
        self.keys.add(key)
        for name, value, case in observations:
            rate = self.rates[name]
            rate.total, rate.count = rate.total + value, rate.count + 1
            if value > (rate.worst[0] if rate.worst else 0):
                rate.worst = (value, seed, case)

    @property
    def measured(self) -> dict[str, Rate]:
        return {name: self.rates[name] for name in (*LIMITS, *BLIND_STRATEGIES) if name in self.rates}

    def limit(self, name: str) -> float:
        return LIMITS.get(name, self.exercise.chance or BLIND_LIMIT)

    def is_missed(self, name: str) -> bool:
        limit, rate = self.limit(name), self.rates[name]
        chance = 0 if self.seeds >= FULL_RUN else 2.5 * math.sqrt(limit * (1 - limit) / rate.count)
        return rate.mean > limit + chance

    @property
    def keys_needed(self) -> int:
        declared = self.exercise.variants
        if declared is None:
            return math.floor(DISTINCT_SHARE * self.seeds)
        return declared if self.seeds >= FULL_RUN else math.floor(self._keys_expected(declared) / 2)

    @property
    def missed(self) -> dict[str, str]:
        """By the name of each limit that is missed, what was seen."""
        missed = {
            name: f"{self._over_limit(name)}; seed {rate.worst[1]}: {rate.worst[2]}"
            for name, rate in self.rates.items()
            if rate.worst and self.is_missed(name)
        }
        if len(self.keys) < self.keys_needed:
            missed[KEYS] = f"{len(self.keys)} in {self.seeds} seeds, and {self.keys_needed} are needed"
        return missed

    @property
    def misses(self) -> list[str]:
        return [f"{name}: {seen}" for name, seen in self.missed.items()]

    @property
    def excused(self) -> dict[str, str]:
        """As `missed`, for the limits that are met only by allowing for sampling error."""
        excused = {
            name: self._over_limit(name)
            for name, rate in self.measured.items()
            if rate.mean > self.limit(name) and not self.is_missed(name)
        }
        if self.exercise.variants and self.seeds < FULL_RUN:
            expected = self._keys_expected(self.exercise.variants)
            if self.keys_needed <= len(self.keys) < DISTINCT_SHARE * expected:
                excused[KEYS] = (
                    f"{len(self.keys)} in {self.seeds} seeds, and about {expected:.0f} are expected"
                )
        return excused

    def _over_limit(self, name: str) -> str:
        return f"{self.rates[name].mean:.2%}, over the limit of {self.limit(name):.1%}"

    def _keys_expected(self, variants: int) -> float:
        return -variants * math.expm1(-self.seeds / variants)


def try_seed(
    exercise: Exercise, seed: int, settings: Settings | None = None
) -> tuple[str, list[Observation]]:
    """Plays every kind of student against one variant. Returns its key as text, and what was seen."""
    try:
        key, draw = draw_variant(exercise, seed, settings), Draw(seed + 2**40)
        played = chain(
            trials.honest_trials(key, draw),
            trials.erring_trials(key, draw),
            trials.far_trials(key, draw),
        )
        if seed % BLIND_EVERY == 0:
            classmate = draw_variant(exercise, seed + 2**41, settings)
            played = chain(played, trials.blind_trials(key, classmate, draw))
        marked = [(trial, mark(key, trial.answers)) for trial in played]
        if seed % RENDER_EVERY == 0:
            _render(key, [result for trial, result in marked if trial.role in ("slip", "mistake")])
    except StepmarkError as error:
        raise type(error)(f"{error.cause} (seed {seed})", error.file, error.place) from error
    except Exception as error:
        raise exercise.fault(f"{type(error).__name__}: {error} (seed {seed})") from error
    observations = [each for trial, result in marked for each in observe(trial, result)]
    return repr(key.answers(language_for())), observations


def _render(key: Key, marks: list[Marked]) -> None:
    """Raises what an author's LaTeX or figure would raise later, in front of a class."""
    heading, item = pages.Heading("", language_for(), ""), pages.SheetItem("", key, Rules())
    for figure in key.work.figures:
        if collisions := figure.painted(language_for(), key.scope).collisions():
            raise key.exercise.fault(f"in a figure, {collisions[0]}")
    pages.sheet_page(heading, [item])
    pages.solution_page(heading, [item])
    pages.feedback_page(heading, [item] * len(marks), marks, [])


def observe(trial: Trial, marked: Marked) -> list[Observation]:
    written = [step for step in marked.steps if step.verdict != "blank"]
    charged = [step for step in written if step.score < step.max_score]
    outcome = ", ".join(f"{step.name} {step.verdict} ({step.typed})" for step in charged[:4])
    if trial.role == "honest":
        return [(HONEST, any(step.verdict != "correct" for step in written), outcome)]
    if trial.role == "far":
        step = marked.steps[trial.position or 0]
        return [(FAR, step.verdict == "correct", f"{step.name} = {step.typed}")]
    if trial.role in (*BLIND_STRATEGIES, "malformed"):
        paid = ", ".join(f"{step.name} {step.verdict}" for step in written if step.score)
        return [(MALFORMED if trial.role == "malformed" else trial.role, float(marked.score), paid)]

    if trial.role == "slip":
        case = f"a slip in {marked.steps[trial.position or 0].name} gave {outcome}"
        observed = [(SLIP, any(step.position != trial.position for step in charged), case)]
    else:
        observed = [(REPEATED, len(charged) > 1, f"{trial.planted} gave {outcome}")]
    if trial.planted and charged:
        first = charged[0]
        is_right = first.mistake == trial.planted or _gives_the_same(marked.key, first.mistake, trial)
        case = f"{trial.planted} at {first.name} ({first.typed}) was named {first.mistake}"
        observed += [(UNNAMED, not is_right, case), (MISNAMED, not is_right and bool(first.mistake), case)]
    return [(name, float(value), case) for name, value, case in observed]


def _gives_the_same(key: Key, named: str | None, trial: Trial) -> bool:
    """A planted sign slip may be the very thing that one of the exercise's mistakes describes."""
    if trial.position is None or named not in key.work.mistakes:
        return False
    step = key.steps[trial.position]
    try:
        scripts = [attempt(key, Student(each, mistake=named), Draw(0)) for each in ("rounded", "unrounded")]
    except UNWORKABLE:
        return False
    planted, *others = (
        read(each.answers[step.name], step.kind, step.shape, Conventions(language_for())).cells
        for each in (trial, *scripts)
    )
    return any(all(is_same(step.kind, *pair) for pair in zip(planted, cells)) for cells in others)
