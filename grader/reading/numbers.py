"""Reading one number, and chains of equal values such as `4√3 = 6.928`."""

import re
from collections.abc import Callable
from typing import Any

from ...engine.arithmetic import Fraction, decimal_places, exact, is_whole
from ...engine.arithmetic.grammar import SyntaxProblem, parse
from ...templates.text import _
from .base import Ambiguous, Conventions, Reading, Unreadable, unreadable_syntax

MAX_MAGNITUDE = 1e40
MAX_EQUALITIES = 8

# By whether a whole number is expected.
PLAIN_NUMBER = {False: re.compile(r"-?[0-9]{1,30}(?:\.[0-9]{0,30})?"), True: re.compile(r"-?[0-9]{1,30}")}
_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}([ ,.'_])[0-9]{3}(?:\1[0-9]{3}){0,8}")
_EVALUATED = re.compile(r"[-+( ]*[\d.,]+ ?(?:/ ?\d+|[eE][-+]?\d+|\* ?10\^[({]?[-+]?\d+\}?|%)?[) ]*")
_TIMES_TEN = re.compile(r"(?<=\d) ?[xX] ?(?=10\^)")
_GREEK_EXPONENT = re.compile(r"(?<=\d)Ε(?=[-+]?\d)")
# 0,1(6) recurs, as Polish schools write it. With a point, 0.5(3) may be a product, but 2.(6) cannot.
_RECURRING = re.compile(r"([-+]?)(\d{1,15})(?:,(\d{0,15})|\.)\((\d{1,15})\)")
_WITH_WORKING = re.compile(r"([-+]?[\d.,]+) +(\(.*\))")
_FULL_STOP = re.compile(r"([.,]\d+|\))\.$")


def read_number(text: str, whole: bool, conventions: Conventions) -> Any:
    """An int where a whole number is expected and typed, else a float."""
    text = text.strip()
    if PLAIN_NUMBER[whole].fullmatch(text):
        return int(text) if whole else float(text)
    if whole and (grouped := _GROUPED.fullmatch(text)):
        return _grouped_whole(text, grouped[1], conventions)
    text = _FULL_STOP.sub(r"\1", _GREEK_EXPONENT.sub("e", _TIMES_TEN.sub("*", text)))
    try:
        value = _value(text)
        if not abs(value) <= MAX_MAGNITUDE:
            raise SyntaxProblem("too-large")
    except SyntaxProblem as problem:
        raise unreadable_syntax(problem) from None
    if conventions.evaluated and not _EVALUATED.fullmatch(text):
        raise Unreadable(_("It is a calculation, and its result was asked for."))
    return int(value) if whole and is_whole(exact(value)) else float(value)


def _value(text: str) -> Any:
    if recurring := _RECURRING.fullmatch(text):
        sign, units, fixed, period = recurring.groups("")
        size = (int(units + fixed) + Fraction(int(period), 10 ** len(period) - 1)) / 10 ** len(fixed)
        return -size if sign == "-" else size
    if explained := _WITH_WORKING.fullmatch(text):  # in `41 (20+21)` the bracket says why, and is no factor
        result, working = (parse(part).value for part in explained.groups())
        if abs(float(result) - float(working)) <= min(_last_place(result), 0.01) / 2:
            return result
    return parse(text).value


def _grouped_whole(text: str, mark: str, conventions: Conventions) -> int:
    """1,650 can only be a thousand and more, but 38.000 may be thirty-eight."""
    thousands = int(text.replace(mark, ""))
    if mark in ",." and text.count(mark) == 1 and text.endswith("000"):
        if mark == conventions.language.decimal_mark:
            return thousands // 1000
        if mark == ".":
            raise Ambiguous([thousands // 1000], [thousands])
    return thousands


def read_equalities(
    text: str, read_side: Callable[[str], Reading], whole: bool, conventions: Conventions
) -> Reading:
    """The last side is the answer. Sides before it must agree with it, unless they are symbols."""
    if "=" not in text:
        return read_side(text)
    sides = [side for side in text.split("=") if side.strip()]
    if not 0 < len(sides) <= MAX_EQUALITIES:
        raise Unreadable(_("It stops before it is complete.") if not sides else _("It is too long."))
    answer = read_side(sides[-1])
    if conventions.evaluated:
        return answer
    for side in reversed(sides[:-1]):
        try:
            earlier = read_side(side)
        except Unreadable:
            if any(character.isalpha() for character in side):
                continue
            raise
        if not all(_agree(*pair, whole) for pair in zip(earlier.cells, answer.cells) if None not in pair):
            raise Ambiguous(earlier.cells, answer.cells)
        if not (whole or answer.gaps or earlier.gaps) and all(
            map(_is_coarse_form, answer.cells, earlier.cells)
        ):
            answer = earlier
    return answer


def _last_place(value: float) -> float:
    return 10.0 ** -(decimal_places(exact(value)) or 0)


def _agree(working: float, result: float, whole: bool) -> bool:
    """Working is often written with rounded values, and a whole result is rounded up or down."""
    gap = abs(working - result)
    return gap < 1 if whole else gap <= max(_last_place(result) / 2, 0.002, abs(result) / 30)


def _is_coarse_form(result: float, working: float) -> bool:
    """In `4√3 = 6.93` the exact form is the better answer."""
    return abs(working - result) <= _last_place(result) / 2
