"""How synthetic students miscopy a given. It shares no list of miscopies with the grader."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

from ...exercises.authoring.draws import Draw
from ...exercises.authoring.params import numbers, values_in
from ...grader.givens import Given, Miscopy, givens_of, member, miscopied_arguments
from ...grader.key import Key
from .slips import another_digit, with_neighbours_swapped

WAYS = ("sign", "digit", "next value", "swap", "decimal point", "neighbour")
TRIES = 20


class Misreading(NamedTuple):
    miscopy: Miscopy
    way: str
    position: int | None = None  # the one step in which it is made; by default, every step


def draw_misreading(key: Key, draw: Draw) -> Misreading | None:
    """Each given is as likely as any other."""
    givens = givens_of(key)
    for _try in range(TRIES if givens else 0):
        given, way = draw.choice(givens), draw.choice(WAYS)
        used = _misread(key, given, way, draw)
        if used is not None and used != given.value:
            return Misreading(Miscopy(given, used), way)
    return None


def misread_arguments(key: Key, miscopy: Miscopy, is_heedless: bool) -> dict[str, Any]:
    """Raises ValueError for a value that the parameter does not allow, unless the student heeds no range."""
    name = miscopy.given.param
    declared = key.exercise.declared
    if is_heedless and declared[name].is_traced:
        key = replace(key, exercise=replace(key.exercise, declared=declared | {name: numbers()}))
    return miscopied_arguments(key, (miscopy,))


def _misread(key: Key, given: Given, way: str, draw: Draw) -> float | str | None:
    value, values = given.value, key.params[given.param]
    if isinstance(value, str):
        alphabet = "".join(sorted(set("01").union(*values_in(values))))
        return (
            another_digit(value, alphabet, draw)
            if way == "digit"
            else with_neighbours_swapped(value, draw)
            if way == "swap"
            else None
        )
    is_traced = key.exercise.declared[given.param].is_traced
    if way == "sign":
        return -value if is_traced or given.span else None
    if given.is_sign:  # nobody reads 7 among ±1
        return None
    if way == "neighbour":
        if not given.path or given.span:
            return None
        row = member(values, given.path[:-1])
        return float(row[min(max(given.path[-1] + draw.choice([1, -1]), 0), len(row) - 1)])
    whole, _point, decimals = f"{abs(value):.6f}".rstrip("0").partition(".")
    units, places = whole + decimals, len(decimals)
    if way == "next value":
        return round(value + draw.choice([1, -1]) / 10**places, places)
    if way == "decimal point":
        return round(value * 10.0 ** draw.choice([1, -1]), places + 1) if is_traced and places else None
    units = (
        another_digit(units, "0123456789", draw) if way == "digit" else with_neighbours_swapped(units, draw)
    )
    return math.copysign(int(units) / 10**places, value) + 0.0
