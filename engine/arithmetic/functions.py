"""Elementary functions for every kind of number, applied cell by cell to arrays."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .exact import RATIONAL, Fraction, exact, square_root
from .terms import PARTIALS, Term, note_comparison

FUNCTIONS: dict[str, Callable[[Any], Any]] = {}


def _function(
    name: str,
    on_number: Callable[[Any], Any],
    on_floats: Callable[[Any], Any],
    slope: Callable[[float, float], float],
    rational_at: "dict[int, int | Fraction] | None" = None,
) -> Callable[[Any], Any]:
    """Declares a function by its values, its slope from (result, argument) and where it is rational."""
    known = rational_at or {}

    def value_at(x: Any) -> Any:
        return known[x] if type(x) in RATIONAL and x in known else on_number(x)

    def apply(x: Any) -> Any:
        if type(x) is Term:
            return Term(value_at(x.value), name, (x,))
        if isinstance(x, (np.ndarray, list, tuple)):
            floats = isinstance(x, np.ndarray) and x.dtype.kind == "f"
            return on_floats(x) if floats else on_cells(x)
        return value_at(exact(x))

    on_cells = np.frompyfunc(apply, 1, 1)
    PARTIALS[name] = lambda result, x, _: (slope(result, x), 0.0)
    FUNCTIONS[name] = apply
    setattr(Term, on_floats.__name__ if isinstance(on_floats, np.ufunc) else name, apply)  # for np.sqrt(term)
    return apply


def _logistic(u: Any) -> float:
    # Written with e^-|u|, which cannot overflow.
    small = math.exp(-abs(u))
    return 1 / (1 + small) if u >= 0 else small / (1 + small)


def _circular(function: Callable[[float], float]) -> Callable[[Any], Any]:
    def value_at(angle: Any) -> Any:
        # π is a float here, so sin(π) and cos(π/3) come out a hair from their rational values.
        value = function(angle)
        halves = round(2 * value, 0)
        return Fraction(int(halves), 2) if abs(value - halves / 2) < 1e-14 else value

    return value_at


sqrt = _function("sqrt", square_root, np.sqrt, lambda y, x: 0.5 / y if y else 0.0)
exp = _function("exp", math.exp, np.exp, lambda y, x: y, {0: 1})
ln = _function("ln", math.log, np.log, lambda y, x: 1 / x, {1: 0})
sin = _function("sin", _circular(math.sin), np.sin, lambda y, x: math.cos(x))
cos = _function("cos", _circular(math.cos), np.cos, lambda y, x: -math.sin(x))
tan = _function("tan", _circular(math.tan), np.tan, lambda y, x: 1 + y * y)
tanh = _function("tanh", math.tanh, np.tanh, lambda y, x: 1 - y * y, {0: 0})
logistic = _function(
    "logistic", _logistic, lambda u: (1 + np.tanh(u / 2)) / 2, lambda y, x: y * (1 - y), {0: Fraction(1, 2)}
)


def _to_whole(name: str, to_whole: Callable[[Any], int]) -> Callable[[Any], Any]:
    rounded = _function(name, to_whole, getattr(np, name), lambda y, x: 0.0)

    def apply(x: Any) -> Any:
        for cell in np.ravel(x):  # going to a whole number is a comparison with the nearest one
            note_comparison(cell, round(float(cell)))
        return rounded(x)

    return apply


floor = _to_whole("floor", math.floor)
ceil = _to_whole("ceil", math.ceil)
