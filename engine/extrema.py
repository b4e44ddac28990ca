"""Polynomials and their stationary points. Coefficients run from the highest power down."""

from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np

from .arithmetic import Fraction, Term, Value, exact_array, given, sqrt

# Zeros found on floats cannot be told from a repeated zero when they are closer than this.
LEAST_SEPARATION = 1e-3


def polynomial(coefficients: Sequence[Value], x: Value) -> Value:
    """Leaves out zero terms and factors of one, so that its working reads as it would be written."""
    total = 0
    for power, coefficient in zip(reversed(range(len(coefficients))), coefficients):
        if coefficient != 0:
            is_leading, is_negative = type(total) is int and total == 0, float(coefficient) < 0
            factor = _size(coefficient)
            raised = x if power == 1 else x**power
            term = factor if not power else raised if factor == 1 else factor * raised
            if is_leading:
                total = -term if is_negative else term
            else:
                total = total - term if is_negative else total + term
    return total


def _size(coefficient: Value) -> Value:
    return given(abs(coefficient.value)) if type(coefficient) is Term else abs(coefficient)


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
