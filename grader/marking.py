"""Marking one variant: typed text in; a verdict, a score and feedback per step out."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import zip_longest
from typing import Any, Literal, TypeAlias

from ..engine.arithmetic import Fraction
from ..engine.arithmetic.spellings import visible
from ..exercises.authoring import kinds
from ..exercises.authoring.adaptation import for_step
from ..exercises.authoring.kinds.written import LONGEST_WRITTEN, tidy_prose
from ..exercises.authoring.steps import Step
from ..templates.language import Language, language_for
from ..templates.notations.plain import plain_text
from ..templates.text import Text, _
from . import feedback
from .claims import Claims
from .diagnosis import Diagnosis, diagnose
from .explanations import Explanation
from .follow_through import FollowThrough, Rule
from .givens import Miscopy
from .key import Key, MenuOption
from .reading import Conventions, Reading, Unreadable, gap_notes, read

Verdict: TypeAlias = Literal["correct", "carried", "partial", "wrong", "unreadable", "blank", "pending"]
# A step's text, or the reason why the answer file gives it no single text.
Answers: TypeAlias = Mapping[str, str | Unreadable]

NOTHING, EVERYTHING, HALF = Fraction(0), Fraction(1), Fraction(1, 2)
VERDICTS = {
    "correct": _("correct"),
    "carried": _("carried"),
    "partial": _("partly right"),
    "wrong": _("wrong"),
    "unreadable": _("unreadable"),
    "blank": _("blank"),
    "pending": _("pending"),
}
MOST_TEXT_KEPT = 2000
WAITS = _("This waits for a person to look at it.")


@dataclass(frozen=True)
class Rules:
    points: Fraction = EVERYTHING
    carried: Fraction = EVERYTHING  # the share of its marks that a carried step earns
    evaluated: bool = False
    language: Language = field(default_factory=language_for)
    weights: Mapping[str, Fraction] = field(default_factory=dict, hash=False)  # by step name or pattern
    is_program: bool = False  # the key is then only the example

    def step_points(self, key: Key, among: list[int] | None = None) -> dict[int, Fraction]:
        """Each step's points by position, shared `among` those steps or else among all that are asked."""
        among = key.asked if among is None else among
        if key.computed:
            written = self._written_points(key)
            computed = [at for at in among if at not in written]
            return self.without_written(key).step_points(key.computed, computed) | written
        steps = [key.steps[at] for at in among]
        halved = tuple([step.kind.is_decision for step in steps])
        own = tuple([for_step(self.weights, step.name) for step in steps]) if self.weights else ()
        return dict(zip(among, _shared_out(self.points, halved, own)))

    def without_written(self, key: Key) -> "Rules":
        """The rules for the key's computed steps, with the points that its written steps leave."""
        return replace(self, points=self.points - sum(self._written_points(key).values()))

    def _written_points(self, key: Key) -> dict[int, Fraction]:
        kinds_asked = ((at, key.steps[at].kind) for at in key.asked)
        return {at: self.points * kind.share for at, kind in kinds_asked if isinstance(kind, kinds.Written)}


@lru_cache(maxsize=1024)
def _shared_out(
    points: Fraction, halved: tuple[bool, ...], own: tuple[Fraction | None, ...]
) -> list[Fraction]:
    weights = [
        weight or (HALF if is_halved else EVERYTHING) for is_halved, weight in zip_longest(halved, own)
    ]
    return [points * weight / sum(weights) for weight in weights]


def verdict_by_score(score: Fraction, max_score: Fraction = EVERYTHING) -> Verdict:
    """The verdict of a step that a person has marked."""
    return "correct" if score == max_score else "partial" if score else "wrong"


@dataclass(slots=True)
class StepMark:
    position: int
    name: str
    max_score: Fraction
    verdict: Verdict = "blank"
    score: Fraction = NOTHING
    typed: str = ""
    read_as: str | None = None
    mistake: str | None = None
    notes: list[Text | str] = field(default_factory=list)
    followed: Step | None = None  # worked with the student's earlier values, where that differs from the key
    mistaken: Step | None = None  # worked as the named mistake has it
    miscopies: tuple[Miscopy, ...] = ()  # those that the feedback names, or asks the student to check
    withheld: Rule | None = None  # the rule by which what the step carries is not paid
    follows: bool = False  # every cell follows from earlier values, whether or not that is paid
    lacks_only_cells: bool = False  # some are empty or unreadable, and none of the others is wrong
    paid_cells: frozenset[int] = frozenset()  # those that lose nothing, as correct or carried
    rubric: list[dict[str, Any]] = field(default_factory=list)  # of a written answer that is marked
    comments: list[str] = field(default_factory=list)

    @property
    def reading(self) -> str | None:
        """How the text was read, where that is worth showing."""
        return feedback.useful_reading(self.typed, self.read_as)

    @property
    def earned_verdict(self) -> Verdict:
        """The verdict that the score alone gives, for a step whose mark the instructor has set."""
        return verdict_by_score(self.score, self.max_score)

    @property
    def verdict_name(self) -> Text:
        return VERDICTS[self.verdict]


@dataclass(frozen=True)
class Marked:
    key: Key
    steps: list[StepMark]
    language: Language
    problems: list[str] = field(default_factory=list)  # answers that belong to no step
    program: str = ""  # the source, where that is what was marked

    @property
    def score(self) -> Fraction:
        return sum((step.score for step in self.steps), NOTHING)

    @property
    def max_score(self) -> Fraction:
        return sum((step.max_score for step in self.steps), NOTHING)

    def as_json(self) -> dict[str, Any]:
        write = plain_text(self.language)
        steps = [
            {
                "name": step.name,
                "verdict": step.verdict,
                "score": float(step.score),
                "max_score": float(step.max_score),
                "mistake": step.mistake,
                "typed": step.typed,
                "read_as": step.read_as,
                "feedback": " ".join(write.text(note, self.key.scope) for note in step.notes),
            }
            for step in self.steps
        ]
        totals = {"score": float(self.score), "max_score": float(self.max_score)}
        return totals | {"steps": steps} | ({"problems": self.problems} if self.problems else {})


def mark(key: Key, answers: Answers, rules: Rules | None = None) -> Marked:
    """Raises ExerciseFault, and gives no mark, if the exercise's own code fails."""
    rules = rules or Rules()
    if key.computed:
        return _mark_with_written(key, key.computed, answers, rules)
    conventions = Conventions(rules.language, rules.evaluated)
    marks = {at: StepMark(at, key.steps[at].name, points) for at, points in rules.step_points(key).items()}
    readings = {
        position: reading
        for position, step_mark in marks.items()
        if (reading := _read(step_mark, key, answers.get(step_mark.name, ""), conventions))
    }
    diagnoses = diagnose(key, readings, {position: marks[position].typed for position in readings})
    for position, menu in key.menus.items():
        if position in diagnoses and diagnoses[position].is_error:
            _charge_choice(diagnoses[position], menu)
    unreadable = [at for at, each in marks.items() if each.verdict == "unreadable"]
    shares = replace(rules, points=EVERYTHING).step_points(key)
    follow_through = FollowThrough(key, diagnoses, unreadable, shares)
    claims = Claims(follow_through)
    for position, diagnosis in diagnoses.items():
        step_mark, reading = marks[position], readings[position]
        if diagnosis.is_correct:
            step_mark.verdict, step_mark.score, step_mark.notes = (
                "correct",
                step_mark.max_score,
                [_("Correct.")],
            )
        else:
            withheld = follow_through.withheld.get(position)
            paid = follow_through.paid_part(position)
            _score(step_mark, key.steps[position], diagnosis, reading, rules.carried * paid)
            if step_mark.verdict == "carried" and step_mark.score < step_mark.max_score:
                _pay_cells_of_key(step_mark, key.steps[position], diagnosis, reading)
                step_mark.verdict = "partial" if step_mark.score and not paid else "carried"
            told = claims.told(diagnosis)
            is_partial = step_mark.verdict == "partial"
            step_mark.notes = feedback.notes(key, told, reading, withheld, is_partial, is_reduced=bool(paid))
            step_mark.mistake = told.mistake
            step_mark.followed = feedback.followed_step(key, told)
            step_mark.mistaken, step_mark.miscopies = told.mistaken, told.miscopies
            step_mark.withheld = withheld
            step_mark.follows = not (diagnosis.is_error or reading.gaps)
        step_mark.paid_cells = _paid_cells(diagnosis, reading, rules.carried == 1 and not step_mark.withheld)
        if position in key.menus and step_mark.score < step_mark.max_score:  # one choice stands for them all
            step_mark.paid_cells = frozenset()
        if reading.gaps:
            _charge_gaps(step_mark, key.steps[position], diagnosis, reading)
    return Marked(key, list(marks.values()), rules.language)


def _mark_with_written(key: Key, computed: Key, answers: Answers, rules: Rules) -> Marked:
    steps = mark(computed, answers, rules.without_written(key)).steps if computed.asked else []
    for position, points in list(rules.step_points(key).items())[len(steps) :]:
        name = key.steps[position].name
        text = tidy_prose(str(answers.get(name, "")))
        step = StepMark(position, name, points, notes=[_("No answer was given.")])
        if text:
            step.verdict, step.notes = "pending", [WAITS]
            step.typed = text if len(text) <= LONGEST_WRITTEN else f"{text[:LONGEST_WRITTEN]} […]"
        steps.append(step)
    return Marked(key, steps, rules.language)


def _read(
    step_mark: StepMark, key: Key, answer: str | Unreadable, conventions: Conventions
) -> Reading | None:
    step = key.as_asked(step_mark.position)
    try:
        if isinstance(answer, Unreadable):
            raise answer
        text = visible(answer).strip()
        if not text:
            step_mark.notes = [_("No answer was given.")]
            return None
        step_mark.typed = text[:MOST_TEXT_KEPT]
        reading = read(text, step.kind, step.shape, conventions)
    except Unreadable as unreadable:
        step_mark.verdict = "unreadable"
        expected = _("Expected @what.", what=step.kind.expectation(step.shape))
        step_mark.notes = [_("This could not be read."), unreadable.reason, expected]
        return None
    step_mark.read_as = feedback.read_as(step, reading, conventions.language)
    if menu := key.menus.get(step_mark.position):  # the option's value is then marked as if it were typed
        return Reading([float(cell) for cell in menu[reading.cells[0]].cells])
    return reading


def _paid_cells(diagnosis: Diagnosis, reading: Reading, pays_carried: bool) -> frozenset[int]:
    cells = enumerate(zip(diagnosis.matches_key, diagnosis.fits))
    return frozenset(
        at
        for at, (right, fits) in cells
        if at not in reading.gaps and (diagnosis.is_correct or (fits and (right or pays_carried)))
    )


def _charge_choice(diagnosis: Diagnosis, menu: list[MenuOption]) -> None:
    """A wrong option earns nothing for the cells that it shares with the right one."""
    diagnosis.matches_key = diagnosis.fits = [False] * len(diagnosis.fits)
    option = next(each for each in menu if list(map(float, each.cells)) == diagnosis.typed)
    diagnosis.suggested = []
    if diagnosis.mistake != option.mistake or not option.mistake:
        diagnosis.causes = [Explanation(option.mistake, 1)] if option.mistake else []


def _charge_gaps(step_mark: StepMark, step: Step, diagnosis: Diagnosis, reading: Reading) -> None:
    """An empty or unreadable cell costs only that cell."""
    notes = gap_notes(reading, step.shape)
    if diagnosis.is_correct:
        step_mark.verdict, step_mark.notes = "partial", [*notes, _("The other values are right.")]
        step_mark.score *= 1 - Fraction(len(reading.gaps), len(reading.cells))
    else:
        step_mark.notes = [*step_mark.notes, *notes]
    step_mark.lacks_only_cells = not diagnosis.is_error


def _score(
    step_mark: StepMark, step: Step, diagnosis: Diagnosis, reading: Reading, carried: Fraction
) -> None:
    if not diagnosis.is_error and not reading.gaps:
        step_mark.verdict, step_mark.score = "carried", step_mark.max_score * carried
        return
    cells = zip(reading.cells, diagnosis.matches_key, diagnosis.fits)
    earned = sum(EVERYTHING if right else carried for cell, right, fits in cells if fits and cell is not None)
    share = max(NOTHING, _partial_share(step, diagnosis, reading.cells, Fraction(earned)))
    step_mark.verdict, step_mark.score = "partial" if share else "wrong", step_mark.max_score * share


def _pay_cells_of_key(step_mark: StepMark, step: Step, diagnosis: Diagnosis, reading: Reading) -> None:
    """A carried step never earns less than it would if its carried cells were wrong."""
    if step.kind.is_numeric and not diagnosis.is_convenient:
        as_wrong = replace(diagnosis, fits=diagnosis.matches_key)
        share = _partial_share(step, as_wrong, reading.cells, Fraction(sum(as_wrong.fits)))
        step_mark.score = max(step_mark.score, step_mark.max_score * share)


def _partial_share(step: Step, diagnosis: Diagnosis, cells: list[Any], earned: Fraction) -> Fraction:
    expected = diagnosis.compared.expected if diagnosis.compared else step
    return step.kind.partial_share(
        kinds.PartlyRight(cells, diagnosis.fits, earned, step.cells, expected.cells, expected.old)
    )
