"""Polynomials built so that they print as a person would write them."""

from collections.abc import Iterable

from ...engine.arithmetic import plain
from ...engine.arithmetic.terms import constant
from .. import Value


def polynomial(parts: Iterable[tuple[Value, Value | None]]) -> Value:
    """Σ coefficient × monomial, where None stands for 1. It shows no 0·w, 1·w or + (−2)."""
    total = None
    for coefficient, monomial in parts:
        if coefficient == 0:
            continue
        is_negative, size = plain(coefficient) < 0, constant(abs(plain(coefficient)))
        if total is None and is_negative and size != 1:
            is_negative, size = False, constant(plain(coefficient))
        part = size if monomial is None else monomial if size == 1 else size * monomial
        if total is None:
            total = -part if is_negative else part
        else:
            total = total - part if is_negative else total + part
    return constant(0) if total is None else total
