"""What a student is told about a step that is not simply correct."""

import re
from string import ascii_uppercase
from typing import Any

from ..exercises.authoring import kinds
from ..exercises.authoring.steps import Step, transposed
from ..templates.language import Language
from ..templates.text import Code, Text, _, as_text
from .diagnosis import Diagnosis
from .explanations import GENERIC_MISTAKES, MISCOPIED, Explanation
from .follow_through import Rule
from .key import Key
from .reading import Reading

MOST_CELLS_NAMED = 12
WITHHELD = {
    Rule.POSSIBLE_VALUES: _(
        "That earns nothing, because this quantity can never have such a value. It shows an earlier error."
    ),
    Rule.WORK_LEFT: _("That earns nothing, because those values leave little or nothing to work out here."),
    Rule.OWN_NUMBERS: _(
        "That earns nothing, because too little of the work around it comes from the numbers on your sheet."
    ),
}
REDUCED = {
    Rule.WORK_LEFT: _("It earns only part of its marks, because those values leave little to work out here."),
    Rule.POSSIBLE_VALUES: _(
        "It earns only part of its marks, because this quantity can never have such a value."
    ),
    Rule.OWN_NUMBERS: _(
        "It earns only part of its marks, because too little of the work before it is right."
    ),
}
_LONG_DECIMALS = re.compile(r"(?<=[.,]\d{6})\d+")
_TRAILING_ZEROS = re.compile(r"(?:(\.\d*[1-9]|,\d*[1-9])0+|\.0+)(?![\d…])")
_LAYOUT = re.compile(r",\s|[\s\[\]{}]")


def read_as(step: Step, reading: Reading, language: Language) -> str:
    """How the text was understood, in a form that reads back the same."""
    cells, shape = reading.cells, step.shape
    if reading.transposed:
        cells, shape = transposed(cells, shape), shape[::-1]
    return step.kind.typed(cells, shape, None, language)


def useful_reading(typed: str, reading: str | None) -> str | None:
    """The reading with long decimals cut short, unless it only repeats what was typed."""
    if reading is None or reading == typed or _values(reading) == _values(typed):
        return None
    return _LONG_DECIMALS.sub("…", reading)


def _values(text: str) -> list[str]:
    text = _LONG_DECIMALS.sub("…", _TRAILING_ZEROS.sub(r"\1", text.replace("−", "-").casefold()))
    return _LAYOUT.sub(" ", text.replace(";", " ; ")).split()


def followed_step(key: Key, diagnosis: Diagnosis) -> Step | None:
    """The step worked with the student's earlier values, unless that is just the key."""
    if not diagnosis.followed:
        return None
    theirs, ours = diagnosis.followed, key.steps[diagnosis.position]
    if ours.kind.has_many_forms:
        return theirs if not diagnosis.is_error else None
    return theirs if theirs.cells != ours.cells else None


def describe(key: Key, mistake: str) -> Text | str:
    named = key.work.mistakes.get(mistake)
    return named.description if named else GENERIC_MISTAKES[mistake]


def notes(
    key: Key,
    diagnosis: Diagnosis,
    reading: Reading,
    withheld: Rule | None,
    is_partial: bool,
    is_reduced: bool,
) -> list[Text | str]:
    step = key.steps[diagnosis.position]
    reasons = REDUCED if is_reduced else WITHHELD
    said: list[Text | str] = []
    if diagnosis.objection:
        return [diagnosis.objection]
    if reading.transposed:
        rows, columns = step.shape
        said.append(
            _("Your matrix is @columns×@rows, and it should be @rows×@columns.", rows=rows, columns=columns)
        )
    elif diagnosis.is_error:
        if any(diagnosis.fits):
            said.append(_where_wrong(step, diagnosis))
        elif not diagnosis.causes and (members := _wrong_members(step, diagnosis)):
            said += members
        elif not (diagnosis.causes or any(each.is_of_value for each in diagnosis.suggested)):
            is_followed = followed_step(key, diagnosis) is not None
            said.append(
                _("This is not right, even with your earlier values.")
                if is_followed
                else _("This is not right.")
            )
    elif withheld and not is_partial:
        return [_("This follows from your earlier values."), reasons[withheld]]
    elif not (diagnosis.is_repeat or withheld):
        said.append(_("This is right, given your earlier values."))
    if not diagnosis.is_repeat:
        said += _about_causes(key, diagnosis)
    elif not withheld:
        said += _about_repeat(key, diagnosis)
    if withheld and is_partial and not (diagnosis.is_error or is_reduced):
        said += [
            _("Some values are right. The rest only follows from your earlier values."),
            WITHHELD[withheld],
        ]
    elif withheld:
        said += [_("Some of it follows from your earlier values."), reasons[withheld]]
    return said + _about_options(step, diagnosis)


def _about_causes(key: Key, diagnosis: Diagnosis) -> list[Text | str]:
    if diagnosis.suggested:
        return _about_suggestions(key, diagnosis.suggested)
    said = [_worded(key, cause) for cause in diagnosis.causes]
    if len(said) < 2:
        return said
    if diagnosis.mistake == MISCOPIED:
        return [_("You seem to have miscopied a value."), *said]
    return [_("It fits more than one common mistake, so one of these applies."), *said]


def _about_suggestions(key: Key, suggested: list[Explanation]) -> list[Text | str]:
    facts = [_worded(key, each) for each in suggested if each.is_of_value]
    causes = [
        _worded(key, each)
        if each.miscopy
        else _("Another possible cause: @cause", cause=as_text(_worded(key, each)))
        for each in suggested
        if not each.is_of_value
    ]
    return [*facts, *([_("More than one slip would give this answer.")] if len(causes) > 1 else []), *causes]


def _about_repeat(key: Key, diagnosis: Diagnosis) -> list[Text | str]:
    if len(diagnosis.causes) != 1:
        return [_("This repeats an error from an earlier step. It counts only once.")]
    return [
        _worded(key, diagnosis.causes[0]),
        _("You did the same at an earlier step, and it counts only once."),
    ]


def _worded(key: Key, cause: Explanation) -> Text | str:
    assert cause.mistake
    return cause.note or describe(key, cause.mistake)


def _where_wrong(step: Step, diagnosis: Diagnosis) -> Text:
    wrong = [at for at, fits in enumerate(diagnosis.fits) if not fits]
    if len(wrong) > MOST_CELLS_NAMED:
        return _("Of its @count values, @wrong are not right.", count=len(diagnosis.fits), wrong=len(wrong))
    if len(step.shape) == 1 and len(wrong) > 1:
        return _("Not right at positions @numbers.", numbers=[str(at + 1) for at in wrong])
    columns = step.shape[-1]
    rows = sorted({at // columns + 1 for at in wrong})
    if len(step.shape) == 2 and columns > 1 and len(wrong) == columns * len(rows):
        if len(rows) > 1:
            return _("Not right in rows @numbers.", numbers=list(map(str, rows)))
        return _("Not right in row @row.", row=rows[0])
    if len(step.shape) == 2 and len(wrong) == step.shape[0] > 1 and len({at % columns for at in wrong}) == 1:
        return _("Not right in column @column.", column=wrong[0] % columns + 1)
    places = [
        _("row @row, column @column", row=at // columns + 1, column=at % columns + 1)
        if len(step.shape) == 2
        else _("position @n", n=at + 1)
        for at in wrong
    ]
    joined = places[0]
    for place in places[1:]:
        joined = _("@first; @second", first=joined, second=place)
    return _("Not right at @places.", places=joined)


def _wrong_members(step: Step, diagnosis: Diagnosis) -> list[Text]:
    """Says what is wrong in a set of numbers that is partly right, without naming the missing ones."""
    if step.kind.export is not kinds.Export.TICKS or step.kind.options or not diagnosis.compared:
        return []
    [theirs], [ours] = diagnosis.typed, diagnosis.compared.expected.cells
    if not theirs & ours:
        return []
    extra = [str(member) for member in sorted(theirs - ours)]
    said = [_("Your set should not hold @numbers.", numbers=extra)] if extra else []
    return said + ([_("Something is missing from your set.")] if ours - theirs else [])


def _about_options(step: Step, diagnosis: Diagnosis) -> list[Any]:
    """The explanations of the options that were picked or missed wrongly."""
    kind, typed = step.kind, diagnosis.typed
    if not kind.options:
        return []
    if kind.export is kinds.Export.TICKS:
        positions = sorted(kind.wrongly_picked(typed, step.cells) + kind.wrongly_picked(step.cells, typed))
    else:
        positions = [cell for cell, fits in zip(typed, diagnosis.fits) if not fits]
    return [
        _("@letter: @why", letter=Code(ascii_uppercase[position]), why=as_text(why))
        for position in dict.fromkeys(positions)
        if (why := kind.options[position].why)
    ]
