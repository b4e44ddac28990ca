"""What a student is told about a step that is not simply correct."""

import re
from string import ascii_uppercase
from typing import Any

from ..exercises.authoring import kinds
from ..exercises.authoring.steps import Step, transposed
from ..templates.language import Language
from ..templates.text import Code, Text, _, as_text
from .diagnosis import Finding
from .key import Key
from .reading import Reading
from .slips import GENERIC_MISTAKES

MOST_CELLS_NAMED = 12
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


def followed_step(key: Key, finding: Finding) -> Step | None:
    """The step worked with the student's earlier values, unless that is just the key."""
    if not finding.attempt:
        return None
    theirs, ours = finding.attempt.expected, key.steps[finding.position]
    if type(ours.kind) is kinds.Symbolic:
        return theirs if not finding.is_error else None
    return theirs if theirs.cells != ours.cells else None


def describe(key: Key, mistake: str) -> Text | str:
    named = key.work.mistakes.get(mistake)
    return named.description if named else GENERIC_MISTAKES[mistake]


def notes(key: Key, finding: Finding, reading: Reading, withheld: Text | None) -> list[Text | str]:
    step = key.steps[finding.position]
    said: list[Text | str] = []
    if finding.objection:
        return [finding.objection]
    if reading.transposed:
        rows, columns = step.shape
        said.append(
            _("Your matrix is @columns×@rows, and it should be @rows×@columns.", rows=rows, columns=columns)
        )
    elif finding.is_error:
        if any(finding.fits) or not finding.mistakes:
            said.append(_where_wrong(step, finding))
    elif not finding.is_repeat:
        said.append(_("This is right, given your earlier values."))
    if len(finding.mistakes) > 1:
        said.append(_("It fits more than one common mistake, so one of these applies."))
    said += [describe(key, mistake) for mistake in finding.mistakes]
    if finding.is_repeat:
        said.append(_("That was charged at an earlier step and is not charged again."))
    if withheld:
        if finding.is_error:
            said.append(_("Some of it follows from your earlier values."))
        said.append(withheld)
    return said + _about_options(step, finding)


def _where_wrong(step: Step, finding: Finding) -> Text:
    wrong = [at for at, fits in enumerate(finding.fits) if not fits]
    if len(wrong) == len(finding.fits):
        return _("This is not right.")
    if len(wrong) > MOST_CELLS_NAMED:
        return _("Of its @count values, @wrong are not right.", count=len(finding.fits), wrong=len(wrong))
    columns = step.shape[-1]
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


def _about_options(step: Step, finding: Finding) -> list[Any]:
    """The explanations of the options that were picked or missed wrongly."""
    kind = step.kind
    if isinstance(kind, kinds.Members) and kind.options:
        positions = [member - 1 for member in sorted(finding.typed[0] ^ step.cells[0])]
    elif isinstance(kind, kinds.Choice):
        positions = [typed for typed, fits in zip(finding.typed, finding.fits) if not fits]
    else:
        return []
    return [
        _("@letter: @why", letter=Code(ascii_uppercase[position]), why=as_text(why))
        for position in dict.fromkeys(positions)
        if (why := kind.options[position].why)
    ]
