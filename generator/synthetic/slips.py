"""Slips that synthetic students make in a step. Each returns the changed cells, or None if it cannot."""

from collections.abc import Callable
from typing import Any

from ...engine.arithmetic import Fraction
from ...engine.arithmetic.formulas import Formula
from ...engine.arithmetic.terms import constant
from ...exercises.authoring import kinds
from ...exercises.authoring.draws import Draw
from ...exercises.authoring.steps import transposed
from ...grader.altered_terms import alterations_of, altered, like, working_of

Cells = list[Any]
Slip = Callable[[Cells, kinds.Shape, kinds.Kind, int, Draw], Cells | None]


def _in_one_cell(change: Callable[[Any, kinds.Kind, int, Draw], Any]) -> Slip:
    def slip(cells: Cells, shape: kinds.Shape, kind: kinds.Kind, decimals: int, draw: Draw) -> Cells | None:
        at = draw.integers(0, len(cells) - 1)
        changed = change(cells[at], kind, decimals, draw)
        return None if changed is None or changed == cells[at] else [*cells[:at], changed, *cells[at + 1 :]]

    return slip


def _with_digits(cell: Any, decimals: int, change: Callable[[str], str]) -> Any:
    units = int(change(str(abs(int(cell.value * Fraction(10) ** decimals)))))
    return constant((-units if cell.value < 0 else units) / Fraction(10) ** decimals)


def another_digit(digits: str, alphabet: str, draw: Draw) -> str:
    at = draw.integers(0, len(digits) - 1)
    return digits[:at] + draw.choice(alphabet.replace(digits[at], "")) + digits[at + 1 :]


def with_neighbours_swapped(digits: str, draw: Draw) -> str:
    at = draw.integers(0, max(len(digits) - 2, 0))
    return digits[:at] + digits[at : at + 2][::-1] + digits[at + 2 :]


def _digit(cell: Any, kind: kinds.Kind, decimals: int, draw: Draw) -> Any:
    """One digit, bit, decision or member is another."""
    match kind:
        case kinds.Real() | kinds.Whole():
            return _with_digits(cell, decimals, lambda digits: another_digit(digits, "0123456789", draw))
        case kinds.Digits():
            changed = another_digit(cell, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[: kind.base], draw)
            return changed if kind.length or changed[0] != "0" else None
        case kinds.Index() | kinds.Choice() | kinds.State() if len(kind.allowed) > 1:
            other = draw.choice([each for each in kind.allowed if each != cell])
            return constant(other) if type(kind) is kinds.State else other
        case kinds.Members():
            return cell ^ {draw.integers(1, kind.count)}
        case kinds.Symbolic():
            return Formula(2 * cell.term)
    return None


def _sign(cell: Any, kind: kinds.Kind, decimals: int, draw: Draw) -> Any:
    if type(kind) is kinds.Symbolic:
        return Formula(-cell.term)
    return constant(-cell.value) if kind.is_numeric else None


def _swapped_digits(cell: Any, kind: kinds.Kind, decimals: int, draw: Draw) -> Any:
    return (
        _with_digits(cell, decimals, lambda digits: with_neighbours_swapped(digits, draw))
        if kind.is_numeric
        else None
    )


def _arithmetic(cell: Any, kind: kinds.Kind, decimals: int, draw: Draw) -> Any:
    """A result that is off by a tenth to a half, with no pattern to it."""

    def scaled(digits: str) -> str:
        return str(round(int(digits) * (1 + draw.choice([1, -1]) * (0.1 + 0.4 * draw.random()))))

    return _with_digits(cell, decimals, scaled) if kind.is_numeric else None


def _transposed(
    cells: Cells, shape: kinds.Shape, kind: kinds.Kind, decimals: int, draw: Draw
) -> Cells | None:
    if len(shape) != 2 or shape[0] != shape[1] or not kind.is_numeric:
        return None
    turned = transposed(cells, shape)
    return turned if turned != cells else None


def _reordered(cells: Cells, shape: kinds.Shape, kind: kinds.Kind, decimals: int, draw: Draw) -> Cells | None:
    """Backwards, or with two neighbours exchanged."""
    if len(cells) < 2 or kind.is_decision:
        return None
    at = draw.integers(0, len(cells) - 2)
    moved = cells[::-1] if draw.chance(0.5) else [*cells[:at], cells[at + 1], cells[at], *cells[at + 2 :]]
    return moved if moved != cells else None


def with_slip_in_working(cell: Any, slip: str, draw: Draw) -> Any:
    """The cell with one term of its working dropped or flipped, or None if it has no such term."""
    working = working_of(cell)
    alterations = (
        [each for each in alterations_of(working) if each.change.value == slip] if working is not None else []
    )
    return (
        like(cell, altered(working, draw.choice(alterations)))
        if working is not None and alterations
        else None
    )


SLIPS_IN_WORKING = ("term-dropped", "term-sign")
SLIPS: dict[str, Slip] = {
    "digit": _in_one_cell(_digit),
    "sign": _in_one_cell(_sign),
    "swapped-digits": _in_one_cell(_swapped_digits),
    "arithmetic": _in_one_cell(_arithmetic),
    "transposed": _transposed,
    "another-order": _reordered,
}
