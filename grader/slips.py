"""Slips within one step, recognised in any exercise from the typed cells and the step's working."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ..engine.arithmetic import Term
from ..engine.arithmetic.terms import constant
from ..exercises.authoring import kinds
from ..exercises.authoring.kinds.symbolic import samples_agree
from ..exercises.authoring.steps import transposed
from ..templates.text import Text, _
from . import explanations as ids
from .altered_terms import (
    Alteration,
    Change,
    alterations_of,
    altered,
    like,
    part_at,
    parts_of,
    surrounding,
    with_part,
    working_of,
)
from .digits import digit_count, digits_of, from_digits, with_one_replaced, with_two_swapped, written_to
from .explanations import Effect, Explanation
from .key import UNWORKABLE
from .typed_step import OFF_CENTRE, TypedStep

# How the slips in a step divide among their kinds. These are judgements, and only their rough sizes matter.
SHARES = {
    ids.DIGIT: 0.25,
    ids.SIGN: 0.22,
    ids.SWAPPED_DIGITS: 0.08,
    ids.DECIMAL_POINT: 0.07,
    ids.UNIT_PREFIX: 0.2,
    ids.TERM_DROPPED: 0.08,
    ids.TERM_SIGN: 0.08,
    ids.FACTOR_DROPPED: 0.04,
    ids.COEFFICIENT: 0.2,
    ids.COMMON_FACTOR: 0.01,
    ids.COMMON_OFFSET: 0.005,
    ids.ORDER: 0.04,
    ids.TRANSPOSED: 0.1,
}
ROUND_AMOUNT = 0.05
NO_PATTERN = 0.2
SHIFTS = (-2, -1, 1, 2)  # of a decimal point
PREFIX_SHIFTS = (-9, -6, -3, 3, 6, 9)
LEAST_FACTOR = 0.05  # anything tiny enough is some multiple of the right values
DIGITS_OF_A_FLOAT = 12


def chance_of_no_pattern(typed: TypedStep) -> float:
    """The chance that an error in the step gives these cells by no change that we know."""
    share = 0.8 if typed.kind.is_decision else NO_PATTERN
    return share * typed.chance_of_cells() * typed.chance_of_values()


def slips_in(typed: TypedStep) -> list[Explanation]:
    """The slips that give the typed cells, each with the chance that an error in the step is this one."""
    if typed.kind.is_decision:
        return []
    if typed.floats is None:
        return list(_in_numerals(typed))
    found = _in_working(typed)
    if typed.floats.any():
        found += _in_values(typed)
        found += (
            (list(_in_one_number(typed)) or _round_amount(typed))
            if typed.is_numeric
            else _in_one_coefficient(typed)
        )
    return found


def _slip(mistake: str, chance: float, **details: Any) -> Explanation:
    return Explanation(mistake, SHARES[mistake] * chance, **details)


def _in_numerals(typed: TypedStep) -> Iterator[Explanation]:
    if not isinstance(typed.kind, kinds.Digits):
        return
    [at, *others] = typed.wrong
    theirs, ours = typed.cells[at], typed.expected.cells[at]
    if others or len(theirs) != len(ours) or len(ours) < 3:
        return
    chance = typed.chance_of_cells()
    if sum(map(str.__ne__, theirs, ours)) == 1:
        yield _slip(ids.DIGIT, 2 * chance / (len(ours) * (typed.kind.base - 1)))
    elif theirs in (swaps := with_two_swapped(ours)):
        yield _slip(ids.SWAPPED_DIGITS, chance / len(swaps))


def _in_one_number(typed: TypedStep) -> Iterator[Explanation]:
    [at, *others] = typed.wrong
    theirs, ours, place = typed.cells[at], float(typed.expected.cells[at]), typed.place(at)
    if others or not max(abs(theirs), abs(ours)) < 10.0 ** (place + DIGITS_OF_A_FLOAT):
        return
    length = max(len(written_to(each, place)) for each in (theirs, ours))
    digits, reach = written_to(theirs, place).zfill(length), typed.reach(at)
    changes: dict[str, Callable[[str], list[str]]] = {
        ids.DIGIT: with_one_replaced,
        ids.SWAPPED_DIGITS: with_two_swapped,
    }
    for mistake, change in changes.items():
        spellings = change(digits)
        gap = min(
            (abs(from_digits(each, place, theirs or ours) - ours) for each in spellings), default=math.inf
        )
        if gap <= reach:
            is_centred = not typed.precision or gap <= 0.55 * typed.precision.unit
            slip = _slip(mistake, typed.chance_of_cells() / len(spellings) * (is_centred or OFF_CENTRE))
            # To say of 7 for 9 that one digit is wrong says nothing.
            is_telling = min(digit_count(theirs), digit_count(round(ours, -place))) > 1 and is_centred
            is_telling &= len(written_to(theirs, place)) == len(written_to(ours, place))  # not 12.1 for 2.1
            # Of 1.0 for 0.1, a tutor says that the point has moved.
            is_said = is_telling if mistake == ids.DIGIT else not has_point_moved(typed)
            yield slip if is_said else replace(slip, mistake=None)


def _round_amount(typed: TypedStep) -> Iterator[Explanation]:
    """Off by 1 or by 20, as after a lost carry: the later digits are right."""
    [at, *others] = typed.wrong
    theirs, place = typed.cells[at], typed.place(at)
    digits, last = digits_of(round(theirs - float(typed.expected.cells[at]), -place))
    if not others and len(digits) == 1 and last > place:
        yield Explanation(None, ROUND_AMOUNT * typed.chance_of_cells() * (0.15 if digits == "1" else 0.015))


def is_scaled_as_habit(typed: TypedStep) -> bool:
    """A moved point is a habit where it moves in every cell, or gives per cent."""
    if len(typed.written) == 1:
        return has_point_moved(typed, (-2,))
    is_throughout = all(at in typed.wrong or not typed.cells[at] for at in typed.written)
    return is_throughout and any(has_point_moved(typed, (shift,)) for shift in SHIFTS)


def has_point_moved(typed: TypedStep, shifts: tuple[int, ...] = SHIFTS) -> bool:
    return typed.is_numeric and all(any(_is_shifted(typed, at, by) for by in shifts) for at in typed.wrong)


def _is_shifted(typed: TypedStep, at: int, shift: int) -> bool:
    """The point may have moved before the value was rounded, or after."""
    theirs, ours = typed.cells[at], float(typed.expected.cells[at])
    gap = abs(theirs * 10.0**shift - ours)
    if not typed.precision:
        return gap <= abs(ours) * 1e-12
    hidden = typed.precision.unit / 2 * max(10.0**shift, 1)
    return gap <= max(abs(ours) / 200, min(hidden, abs(ours) / 20))


def _in_values(typed: TypedStep) -> Iterator[Explanation]:
    """A sign, a decimal point, or one factor or offset throughout."""
    theirs, ours = typed.floats, typed.floats_of(typed.expected)
    assert theirs is not None
    if typed.is_numeric:
        is_negated = all(typed.would_fit(at, -typed.cells[at]) for at in typed.wrong)
    else:
        is_negated = samples_agree(-theirs, ours)
    if is_negated:
        yield _slip(ids.SIGN, typed.chance_of_cells(), effect=Effect.NEGATED)
    elif has_point_moved(typed):
        yield _slip(ids.DECIMAL_POINT, typed.chance_of_cells() / 4)
    elif typed.kind.unit and has_point_moved(typed, PREFIX_SHIFTS):
        yield _slip(ids.UNIT_PREFIX, 1 / len(PREFIX_SHIFTS))
    elif ours.any():
        yield from _throughout(typed, theirs, ours)


def _throughout(typed: TypedStep, theirs: np.ndarray, ours: np.ndarray) -> Iterator[Explanation]:
    top = int(np.argmax(np.abs(ours)))
    reach = max(map(typed.reach, typed.written))
    is_varied = len(set(theirs.tolist())) > 1
    one_value = typed.chance_of_value(typed.wrong[0])
    with np.errstate(all="ignore"):
        ratio, offset = theirs[top] / ours[top], theirs[top] - ours[top]
        for factor in (2, 0.5, *([ratio] if is_varied else [])):
            if (
                abs(factor) >= LEAST_FACTOR
                and (abs(theirs - ours * factor) <= reach * max(abs(factor), 1)).all()
            ):
                note = _FACTOR_NOTES.get(factor)
                yield _slip(ids.COMMON_FACTOR, 0.3 if note else one_value, note=note)
                break
        if typed.is_numeric and is_varied and (abs(theirs - ours - offset) <= reach).all():
            yield _slip(ids.COMMON_OFFSET, one_value)


_FACTOR_NOTES = {2: _("Your answer is twice the right one."), 0.5: _("Your answer is half of the right one.")}


def _in_one_coefficient(typed: TypedStep) -> Iterator[Explanation]:
    cell, ours, theirs = typed.expected.cells[0], typed.floats_of(typed.expected), typed.floats
    assert theirs is not None
    numbers = [
        (route, part) for route, part in parts_of(cell.term) if not part.args and part.op != "variable"
    ]
    for route, number in numbers:
        try:
            moved = like(cell, with_part(cell.term, route, constant(number.value + 1)))
        except UNWORKABLE:
            continue
        slope = typed.floats_of(replace(typed.expected, cells=[moved])) - ours
        with np.errstate(all="ignore"):
            mended = ours + slope * (slope @ (theirs - ours) / (slope @ slope))
        if len(numbers) > 1 and samples_agree(theirs, mended):
            yield _slip(ids.COEFFICIENT, 0.03 / len(numbers))
            return


def _in_working(typed: TypedStep) -> list[Explanation]:
    """A term or factor dropped or flipped: in the one wrong cell, or at the same place in every cell."""
    first = typed.wrong[0]
    working = working_of(typed.expected.cells[first])
    alterations = alterations_of(working) if working is not None else []
    changed = typed.wrong if len(typed.wrong) == 1 else typed.wrong_first
    found: dict[object, Explanation] = {}
    for alteration in alterations:
        cells = list(typed.expected.cells)
        if all(_alter(typed, cells, at, alteration) for at in changed):
            assert working is not None
            change = alteration.change
            alike = sum(each.change is change for each in alterations)
            chance = (typed.chance_of_cells() if len(changed) == 1 else 0.5) / alike * typed.closeness(cells)
            # In (a − b)², either sign gives (a + b)²: one slip, which is told of b.
            place = alteration.route[:-1] if change is Change.TERM_SIGN else alteration
            found[place] = _slip(
                change.value,
                chance * (2 if place in found else 1),
                note=_working_note(working, alteration, len(typed.wrong) > 1),
                step=replace(typed.expected, cells=cells),
                effect=Effect.NEGATED if change is Change.TERM_SIGN else Effect.DROPPED,
            )
    return list(found.values())


def _alter(typed: TypedStep, cells: list[Any], at: int, alteration: Alteration) -> bool:
    """Alters a cell, and says whether it is then as typed."""
    try:
        if (working := working_of(cells[at])) is not None:
            cells[at] = like(cells[at], altered(working, alteration))
    except UNWORKABLE:
        pass  # this cell has no such term, and must fit as it is
    try:
        return typed.is_as(at, cells[at])
    except UNWORKABLE:
        return False


def _working_note(working: Term, alteration: Alteration, is_throughout: bool) -> Text:
    change, part = alteration.change, part_at(working, alteration.route)
    if is_throughout:
        return {
            Change.TERM_DROPPED: _(
                "You left the same term out of each value. In the first wrong one it is $@part:working$.",
                part=part,
            ),
            Change.TERM_SIGN: _(
                "You gave the same term the wrong sign in each value."
                " In the first wrong one it is $@part:working$.",
                part=part,
            ),
            Change.FACTOR_DROPPED: _(
                "You left the same factor out of each value. In the first wrong one it is $@part:working$.",
                part=part,
            ),
        }[change]
    if not part.args or part.op == "aside":  # a bare number could be any on the page
        whole = surrounding(working, alteration.route)
        if change is Change.TERM_SIGN:
            return _("In $@whole:working$, you gave $@part:working$ the wrong sign.", whole=whole, part=part)
        return _("In $@whole:working$, you left out $@part:working$.", whole=whole, part=part)
    return {
        Change.TERM_DROPPED: _("You left out the term $@part:working$.", part=part),
        Change.TERM_SIGN: _("You gave the term $@part:working$ the wrong sign.", part=part),
        Change.FACTOR_DROPPED: _("You left out the factor $@part:working$.", part=part),
    }[change]


def another_order(typed: TypedStep) -> tuple[Explanation, tuple[int, ...]] | None:
    """If the cells are only misplaced: the slip, and for each place the typed cell that belongs there."""
    count, shape = len(typed.cells), typed.expected.shape
    if len(typed.wrong) < 2 or (typed.kind.is_decision and not isinstance(typed.kind, kinds.Index)):
        return None
    places = list(range(count))
    known = [(ids.ORDER, places[::-1])]
    if len(shape) == 2:
        by_column = transposed(places, shape)
        undone = [by_column.index(at) for at in places]
        known.insert(0, (ids.TRANSPOSED if shape[0] == shape[1] else ids.ORDER, undone))
    for mistake, order in known:
        if all(typed.would_fit(at, typed.cells[source]) for at, source in enumerate(order)):
            return _slip(mistake, 1 if mistake == ids.TRANSPOSED else 0.4), tuple(order)
    if typed.kind.is_decision:  # wrong ranks, say, are always the right ones in another order
        return None
    left = list(typed.wrong)
    for at in typed.wrong:
        source = next((each for each in left if typed.would_fit(at, typed.cells[each])), None)
        if source is None:
            return None
        places[at] = source
        left.remove(source)
    ways = math.comb(count, 2) if len(typed.wrong) == 2 else 50
    return _slip(ids.ORDER, 0.4 / ways), tuple(places)
