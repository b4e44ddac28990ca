"""Telling a student which cells of an answer are empty or could not be read."""

from ....templates.text import Text, _
from .base import Reading, Shape

MOST_CELLS_NAMED = 12


def gap_notes(reading: Reading, shape: Shape) -> list[Text]:
    by_reason: dict[str, list[int]] = {}
    for at, reason in reading.gaps.items():
        by_reason.setdefault(repr(reason), []).append(at)
    notes = []
    for cells in list(by_reason.values())[:MOST_CELLS_NAMED]:
        places, reason = _places(cells, shape), reading.gaps[cells[0]]
        if reason is None:
            notes.append(_("No value was given at @places.", places=places))
        else:
            notes += [_("Could not be read at @places.", places=places), reason]
    return notes


def _places(cells: list[int], shape: Shape) -> Text:
    if len(cells) > MOST_CELLS_NAMED:
        return _("@n of its places", n=len(cells))
    joined, *others = [
        _("row @row, column @column", row=at // shape[1] + 1, column=at % shape[1] + 1)
        if len(shape) == 2
        else _("position @n", n=at + 1)
        for at in cells
    ]
    for place in others:
        joined = _("@first; @second", first=joined, second=place)
    return joined
