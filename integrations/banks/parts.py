"""A variant's steps as parts that an LMS can mark."""

from collections import defaultdict
from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any

from ...engine.arithmetic import Fraction
from ...exercises.authoring import kinds
from ...exercises.authoring.draws import Draw
from ...exercises.authoring.kinds import Export
from ...exercises.authoring.steps import Step
from ...generator.documents.pages import SheetItem, rounding_instruction
from ...grader.key import Key
from ...grader.mistake_runs import first_change, steps_under
from ...templates.language import Language, language_for
from ...templates.notations.substitution import latex_name
from ...templates.text import Text, _, as_text
from .gaps import Gap, Options, Part, Said, Select, Typed
from .numbers import EXTRA_PLACES, POINTS_ASKED, Point, Rival, formula_at_points, number_gaps

OPEN_LEFT_OUT = "left out, since an LMS cannot test whether an open answer works"
FORMULA_CONVERTED = (
    f"asked as the formula's values at {POINTS_ASKED} points, since an LMS compares no formulas"
)
SET_CONVERTED = "asked with tick boxes and an added 'None of these', since no ticks would mean no answer"
LONGEST_DROP_DOWN = 26
MOST_IN_ROW = 6


def parts_of(item: SheetItem, draw: Draw, stand_alone: bool) -> tuple[list[Part], list[Step]]:
    """The parts, which share all the item's points, and the open steps that were left out.

    A mistake is named at the first part that it changes, or at each one if they are to `stand_alone`.
    """
    key = item.key
    closed = [at for at in key.asked if key.steps[at].kind.export is not Export.NONE]
    typed = [at for at in closed if not key.steps[at].kind.is_decision]  # only these can name a mistake
    rivals: defaultdict[int, list[Rival]] = defaultdict(list)
    for mistake in key.work.mistakes.values():
        if typed and mistake.first_step <= typed[-1]:
            for position, step in _mistaken_steps(key, mistake.id, [] if stand_alone else typed):
                rivals[position].append((mistake.description, step.cells))
    parts = [_part(key, position, rivals[position], item.rules.language, draw) for position in closed]
    for part, share in zip(parts, item.rules.step_points(key, closed).values()):
        part.points = share
    return parts, [key.steps[at] for at in key.asked if at not in closed]


def _mistaken_steps(key: Key, mistake: str, enough: list[int]) -> list[tuple[int, Step]]:
    """The steps as the mistake computes them: just the first that it changes, if that is `enough`."""
    if enough:
        changed = first_change(key, mistake)
        if not changed or changed[0] in enough:
            return [changed] if changed else []
    return list(enumerate(steps_under(key, mistake)))


def _part(key: Key, position: int, rivals: list[Rival], language: Language, draw: Draw) -> Part:
    step, precision = key.as_asked(position), key.precisions[position]
    part, kind = Part(position, step, []), step.kind
    gaps: Sequence[Gap]
    if kind.export is Export.TICKS:
        gaps, part.conversion = [_tick_boxes(step, kind)], SET_CONVERTED
    elif kind.export is Export.OPTIONS and step.shape:
        gaps = [Select(list(ascii_uppercase[: len(kind.options)]), right) for right in step.cells]
        part.legend = [*_lettered(kind.options)]
        part.captions = list(kind.prompts)
    elif kind.export is Export.OPTIONS:
        gaps = [Options(_lettered(kind.options), step.cells, _whys(key, position, kind))]
    elif kind.export is Export.LEVELS and len(kind.allowed) <= LONGEST_DROP_DOWN:
        levels = [str(level).replace("-", "−") for level in kind.allowed]
        gaps = [Select(levels, kind.allowed.index(int(float(cell)))) for cell in step.cells]
    elif kind.export is Export.TEXT:
        gaps = [_typed(step, at, rivals) for at in range(len(step.cells))]
        part.hints = [_("Type @what, without spaces.", what=kind.expectation(()))]
    elif kind.export is Export.POINTS:
        points, gaps, precision = formula_at_points(key, step, rivals, draw)
        part.conversion = FORMULA_CONVERTED
        part.hints = [_("Do not type the formula. Work it out, then give its value where shown.")]
        part.captions = [_("At @point:", point=_located(point)) for point in points]
        for point, gap in zip(points, gaps):
            value = language.fixed(Fraction(gap.value, 10**gap.places), gap.places - EXTRA_PLACES)
            said = _("At @point its value is @value.", point=_located(point), value=value.replace("-", "−"))
            part.results.append(said)
    else:
        gaps = number_gaps(step, step.cells, precision, [] if kind.is_decision else rivals)
        part.hints = [] if precision else [_("The answer is exact, in whole numbers.")]
    if position in key.menus:
        part.results = [_("That is option @letter.", letter=ascii_uppercase[step.cells[0]])]
    elif precision:
        part.hints.append(rounding_instruction(precision, language))
    _lay_out(part, gaps)
    return part


def _lay_out(part: Part, gaps: Sequence[Gap]) -> None:
    """In the step's shape, except that a vector too wide for the page becomes a numbered column."""
    shape = part.step.shape
    if len(shape) == 1 and len(gaps) > (1 if type(gaps[0]) is Typed else MOST_IN_ROW):
        part.captions = part.captions or [f"{at + 1}:" for at in range(len(gaps))]
    per_row = shape[-1] if shape and not part.captions else 1
    part.rows = [list(gaps[at : at + per_row]) for at in range(0, len(gaps), per_row)]


def _lettered(options: Sequence[kinds.Option]) -> list[Text]:
    """With the sheet's letters, by which the worked solution names them."""
    return [
        Text("**@letter.** @text", {"letter": letter, "text": as_text(option.text)})
        for letter, option in zip(ascii_uppercase, options)
    ]


def _whys(key: Key, position: int, kind: kinds.Kind) -> list[Text | str | None]:
    if menu := key.menus.get(position):
        return [each.mistake and key.work.mistakes[each.mistake].description for each in menu]
    return [option.why for option in kind.options]


def _tick_boxes(step: Step, kind: kinds.Kind) -> Options:
    options = _lettered(kind.options) or [Text(str(each), {}) for each in kind.allowed]
    whys = [option.why for option in kind.options] or [None] * len(options)
    right = kind.picked(step.cells) or [len(options)]
    return Options([*options, _("None of these")], right, [*whys, None], is_multiple=True)


def _typed(step: Step, at: int, rivals: list[Rival]) -> Typed:
    accepted = step.kind.spellings(step.cells[at])
    wrong: dict[str, Said] = {}
    for description, cells in rivals:
        text = step.kind.typed_cell(cells[at], None, language_for("en"))
        # A longer one would widen Moodle's box, and so give the mistake away.
        if text not in accepted and 0 < len(text) <= len(accepted[-1]):
            wrong.setdefault(text, []).append(description)
    return Typed(accepted, wrong)


def _located(point: Point) -> Text:
    values: dict[str, Any] = {f"v{at}": value for at, value in enumerate(point.values())}
    return Text("; ".join(f"${latex_name(name)} = @v{at}$" for at, name in enumerate(point)), values)
