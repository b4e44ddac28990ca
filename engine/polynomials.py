"""Polynomials that print as a person would write them, and their zeros.

Coefficients run from the highest power down.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations

import numpy as np

from .arithmetic import Fraction, Value, exact_array, plain, sqrt
from .arithmetic.terms import constant

# Zeros found on floats cannot be told from a repeated zero when they are closer than this.
LEAST_SEPARATION = 1e-3


def linear_combination(parts: Iterable[tuple[Value, Value | None]]) -> Value:
    """Σ coefficient × monomial, where None stands for 1. It shows no 0·w, 1·w or + (−2)."""
    total = None
    for coefficient, monomial in parts:
        if coefficient == 0:
            continue
        is_negative, size = plain(coefficient) < 0, constant(abs(plain(coefficient)))
        part = size if monomial is None else monomial if size == 1 else size * monomial
        if total is None and monomial is None:
            total = constant(plain(coefficient))
        elif total is None:
            total = -part if is_negative else part
        else:
            total = total - part if is_negative else total + part
    return constant(0) if total is None else total


def polynomial(coefficients: Sequence[Value], x: Value) -> Value:
    powers = [None, x, *(x**power for power in range(2, len(coefficients)))]
    return linear_combination(zip(coefficients, reversed(powers[: len(coefficients)])))


def derivative(coefficients: Sequence[Value]) -> list[Value]:
    return [power * each for power, each in zip(range(len(coefficients) - 1, 0, -1), coefficients)]


def coefficients_of(function: Callable[[int], Value], degree: int) -> list[Value]:
    """The polynomial through a function's values at 0, 1, …, degree, by Newton's divided differences."""
    differences = [Fraction(1) * function(x) for x in range(degree + 1)]
    for order in range(1, degree + 1):
        for at in range(degree, order - 1, -1):
            differences[at] = (differences[at] - differences[at - 1]) / order
    coefficients = [differences[degree]]
    for node in reversed(range(degree)):
        shifted = zip([*coefficients, differences[node]], [0, *coefficients])
        coefficients = [higher - node * lower for higher, lower in shifted]
    return coefficients


def real_zeros(coefficients: Sequence[Value]) -> list[Value]:
    """Each once, in increasing order. Exact where at most a quadratic is left after taking out x."""
    first, *rest = exact_array(coefficients)
    if not rest:
        return []
    if first == 0:
        return real_zeros(rest)
    if rest[-1] == 0:
        return sorted({0, *real_zeros(coefficients[:-1])}, key=float)
    if len(rest) == 1:
        return [-rest[0] / first]
    if len(rest) == 2:
        return _quadratic_zeros(first, *rest)
    zeros = np.roots([float(each) for each in coefficients])
    if any(abs(one - other) < LEAST_SEPARATION for one, other in combinations(zeros, 2)):
        raise ArithmeticError("two zeros are too close to tell apart")
    return sorted(float(zero.real) for zero in zeros if zero.imag == 0)


def _quadratic_zeros(a: Value, b: Value, c: Value) -> list[Value]:
    discriminant = b**2 - 4 * a * c
    if float(discriminant) < 0:
        return []
    root = sqrt(discriminant)
    return sorted({(-b - root) / (2 * a), (-b + root) / (2 * a)}, key=float)


def first_equal(values: Sequence[Value], position: int) -> int:
    """The first position that holds this one's value. At irrational zeros, equal values differ by a hair."""
    scale = max(abs(float(value)) for value in values)
    return next(
        at for at, value in enumerate(values) if abs(float(value - values[position])) <= 1e-11 * scale
    )
