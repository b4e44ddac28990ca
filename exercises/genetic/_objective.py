"""Objectives that come as text in a parameter."""

from collections.abc import Sequence

from .. import Array, Formula, Value


def evaluated(formula: Formula, names: Sequence[str], points: Array) -> list[Value]:
    """The formula at each row of `points`."""
    try:
        return [formula(**dict(zip(names, point))) for point in points]
    except (ValueError, ZeroDivisionError):
        raise ArithmeticError("a formula is undefined at one of the points") from None
