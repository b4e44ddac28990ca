"""An exercise's parameters, declared as the defaults of its function's arguments.

A size is a number, or a name that must mean the same size wherever it appears, or None for any size.
"""

import json
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np

from ...engine.arithmetic import Fraction, decimal_places, exact, given, is_whole, plain
from ...engine.arithmetic.exact import MOST_REMEMBERED
from ...engine.arithmetic.grammar import MAX_LENGTH, SyntaxProblem, parse
from ...engine.arithmetic.spellings import normalise
from ...support.errors import InputError, unknown

Size: TypeAlias = int | str | None
Sizes: TypeAlias = dict[str, tuple[int, str]]  # a size's name: its value and the parameter that set it

MAX_SIZE = 64
MAX_MAGNITUDE = 10**9
MAX_BITS = 256
REQUIRED: Any = object()


@dataclass(frozen=True)
class Param:
    shape: tuple[Size, ...]
    read_cell: Callable[[Any], Any]
    cell_name: str
    default: Any = REQUIRED
    is_traced: bool = False
    is_ragged: bool = False
    choices: tuple[Any, ...] = ()  # of an option

    def read(self, name: str, value: Any, sizes: Sizes) -> Any:
        """Checks a value and returns it as nested lists of exact numbers or text."""
        if value is None and self.default is None:
            return None
        try:
            if self.is_ragged:
                members = _checked_list(value, self.shape[0], name, sizes)
                return [self._read(each, self.shape[1:], name, {}) for each in members]
            return self._read(value, self.shape, name, sizes)
        except _WrongShape:
            nesting = "a list of " + "lists of " * (len(self.shape) - 1)
            wanted = f"{nesting}{self.cell_name}s" if self.shape else f"one {self.cell_name}"
            raise InputError(f"must be {wanted}", place=f"parameter '{name}'") from None
        except ValueError as problem:
            raise InputError(str(problem), place=f"parameter '{name}'") from None

    def _read(self, value: Any, shape: tuple[Size, ...], name: str, sizes: Sizes) -> Any:
        if not shape:
            if isinstance(value, (list, tuple, dict, np.ndarray)):
                raise _WrongShape
            return self.read_cell(value)
        members = _checked_list(value, shape[0], name, sizes)
        rows = [self._read(each, shape[1:], name, sizes) for each in members]
        if len(shape) > 1 and any(len(row) != len(rows[0]) for row in rows):
            raise ValueError("its rows differ in length")
        return rows

    def argument(self, value: Any) -> Any:
        """The value as the exercise's function receives it."""
        if not self.is_traced or value is None:
            return value
        return [_frozen(each) for each in value] if self.is_ragged else _frozen(value)


class _WrongShape(Exception):
    pass


def _frozen(value: Any) -> Any:
    traced = given(value)
    if isinstance(traced, np.ndarray):
        traced.flags.writeable = False  # every run of a variant shares it
    return traced


def _checked_list(value: Any, size: Size, name: str, sizes: Sizes) -> Any:
    if not isinstance(value, (list, tuple, np.ndarray)):
        raise _WrongShape
    length = len(value)
    if not 1 <= length <= MAX_SIZE:
        raise ValueError(f"has a list of {length} values; 1 to {MAX_SIZE} are allowed")
    if isinstance(size, int) and length != size:
        raise ValueError(f"has a list of {length} values where {size} are needed")
    if isinstance(size, str):
        needed, source = sizes.setdefault(size, (length, name))
        if length != needed:
            other = "its other rows" if source == name else f"'{source}'"
            raise ValueError(f"has a list of {length} values where {needed} are needed to fit {other}")
    return value


def _number_reader(low: Any, high: Any, whole: bool) -> Callable[[Any], Any]:
    def read(value: Any) -> Any:
        value = plain(value)
        if type(value) is Fraction:
            return read_ratio(*value.as_integer_ratio())
        return read_known(value) if type(value) in (int, float) else check(value)

    def check(value: Any) -> Any:
        if isinstance(value, str) and re.fullmatch(r"-?\d{1,15}/[1-9]\d{0,14}", value):
            value = Fraction(value)
        if isinstance(value, (str, bool)) or not hasattr(value, "__float__"):
            raise ValueError(f"{value!r:.40} is not a number")
        if not abs(value) <= MAX_MAGNITUDE:
            raise ValueError(f"numbers must be finite and at most {MAX_MAGNITUDE:,} in size")
        number = Fraction(repr(float(value))) if isinstance(value, float) else exact(value)
        if whole and not is_whole(number):
            raise ValueError(f"{float(number):g} is not a whole number")
        if not low <= number <= high:
            bound = f"at least {float(low):g}" if number < low else f"at most {float(high):g}"
            raise ValueError(f"{float(number):g} must be {bound}")
        return int(float(number)) if is_whole(number) else number

    # A class draws the same few givens over and over.
    read_known = lru_cache(MOST_REMEMBERED, typed=True)(check)
    read_ratio = lru_cache(MOST_REMEMBERED)(lambda top, bottom: check(Fraction(top, bottom)))
    return read


def numbers(*shape: Size, low: Any = -math.inf, high: Any = math.inf, default: Any = REQUIRED) -> Any:
    """A number, or an array of that shape. Arithmetic on it shows in the worked solution."""
    return Param(shape, _number_reader(exact(low), exact(high), False), "number", default, is_traced=True)


def wholes(*shape: Size, low: int = 0, high: int = 10**6, default: Any = REQUIRED) -> Any:
    """A plain integer, or nested lists of them: for sizes, counts and positions."""
    return Param(shape, _number_reader(low, high, True), "whole number", default)


def bitstring(*shape: Size, alphabet: str = "01", default: Any = REQUIRED) -> Any:
    def read(value: Any) -> str:
        if not isinstance(value, str) or not 0 < len(value) <= MAX_BITS or set(value) - set(alphabet):
            raise ValueError(f"must be text in quotes, of 1 to {MAX_BITS} characters from '{alphabet}'")
        return value

    return Param(shape, read, "string", default)


def expression(*shape: Size, default: Any = REQUIRED) -> Any:
    """Short text, such as a variable's name or a formula for `Work.read_formula`."""

    def read(value: Any) -> str:
        if not isinstance(value, str) or not 0 < len(value) <= MAX_LENGTH:
            raise ValueError(f"must be text of 1 to {MAX_LENGTH} characters")
        return value

    return Param(shape, read, "text", default)


def option(*choices: Any) -> Any:
    """One of a few settings, such as a convention. The first is the default."""

    def read(value: Any) -> Any:
        if any(value == choice and type(value) is type(choice) for choice in choices):
            return value
        raise ValueError(f"must be one of {', '.join(map(as_toml, choices))}")

    return Param((), read, "value", choices[0], choices=choices)


def as_toml(choice: Any) -> str:
    """An option's value as an instructor writes it."""
    return json.dumps(choice, ensure_ascii=False, default=str)


def several(count: Size, each: Any, default: Any = REQUIRED) -> Any:
    """A list whose members may differ in size, such as the weight matrices of a deep network."""
    return replace(each, shape=(count, *each.shape), default=default, is_ragged=True)


def read_params(
    declared: Mapping[str, Param], values: Mapping[str, Any], partial: bool = False
) -> tuple[dict[str, Any], dict[str, int]]:
    """The checked parameters, with defaults filled in unless `partial`, and the named sizes that they set."""
    for name in values:
        if name not in declared:
            raise InputError(unknown("parameter", str(name), declared))
    params, sizes = {}, {}
    for name, param in declared.items():
        if name in values or not partial:
            value = values.get(name, param.default)
            if value is REQUIRED:
                raise InputError(f"the parameter '{name}' is missing")
            params[name] = param.read(name, value, sizes)
    return params, {name: size for name, (size, _) in sizes.items()}


def params_json(value: Any) -> Any:
    """Parameters as JSON that reads back to the very same values."""
    if isinstance(value, dict):
        return {name: params_json(each) for name, each in value.items()}
    if isinstance(value, list):
        return [params_json(each) for each in value]
    if type(value) is Fraction:
        is_short = decimal_places(value, 6) is not None
        return float(value) if is_short or Fraction(repr(float(value))) == value else str(value)
    return value


def values_in(value: Any) -> list[Any]:
    """The cells of nested parameters, with numbers as floats."""
    if isinstance(value, list):
        return [cell for each in value for cell in values_in(each)]
    return [value if value is None or isinstance(value, (str, bool)) else float(value)]


def read_expression(text: str, variables: list[str]) -> Any:
    try:
        return parse(normalise(text), variables, by_precedence=True)
    except SyntaxProblem as problem:
        raise InputError(f"cannot read '{text}' as a formula in {', '.join(variables)}: {problem}") from None
