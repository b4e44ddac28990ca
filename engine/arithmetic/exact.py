"""Exact numbers: integers, fractions and their square roots. Floats hold whatever is none of these."""

import math
import numbers
from fractions import Fraction
from functools import total_ordering
from typing import Any, TypeAlias

Number: TypeAlias = "int | Fraction | Surd | float"
RATIONAL = (int, Fraction)

# A float that prints in this many digits was typed by someone; a longer one was computed.
TYPED_DIGITS = 12
# Powers beyond this size go to floats, which overflow at once instead of filling the memory.
EXACT_POWER_BITS = 2048


@total_ordering
class Surd:
    """An irrational ±√r, kept apart from floats so that √2·√8 is exactly 4."""

    __slots__ = ("signed_square",)

    def __init__(self, signed_square: int | Fraction) -> None:
        self.signed_square = signed_square

    def simplified(self) -> tuple[Fraction, int]:
        """The pair (a, b) of the closed form a√b."""
        square = Fraction(abs(self.signed_square))
        factor, radicand = Fraction(1, square.denominator), square.numerator * square.denominator
        for divisor in range(2, min(math.isqrt(radicand), 1000) + 1):
            while radicand % divisor**2 == 0:
                factor, radicand = factor * divisor, radicand // divisor**2
        return (factor if self.signed_square > 0 else -factor), radicand

    def __float__(self) -> float:
        return math.copysign(math.sqrt(abs(self.signed_square)), self.signed_square)

    def __repr__(self) -> str:
        factor, radicand = self.simplified()
        return f"{factor}·√{radicand}"

    def __mul__(self, other: Any) -> Any:
        if type(other) is Surd:
            return _signed_root(self.signed_square * other.signed_square)
        if type(other) in RATIONAL:
            return _signed_root(self.signed_square * other * abs(other))
        return float(self) * other

    def __add__(self, other: Any) -> Any:
        if type(other) is Surd:
            ratio = other / self
            return self * (1 + ratio) if type(ratio) in RATIONAL else float(self) + float(other)
        return self if type(other) in RATIONAL and other == 0 else float(self) + other

    __rmul__ = __mul__
    __radd__ = __add__

    def __truediv__(self, other: Any) -> Any:
        return self * divide(1, other)

    def __rtruediv__(self, other: Any) -> Any:
        return Surd(1 / Fraction(self.signed_square)) * other

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __pow__(self, exponent: Any) -> Any:
        return power(self, exponent)

    def __neg__(self) -> "Surd":
        return Surd(-self.signed_square)

    def __abs__(self) -> "Surd":
        return Surd(abs(self.signed_square))

    def __eq__(self, other: object) -> bool:
        return self.signed_square == other.signed_square if type(other) is Surd else float(self) == other

    def __lt__(self, other: Any) -> bool:
        return float(self) < float(other)

    def __hash__(self) -> int:
        return hash(float(self))


def _signed_root(signed_square: int | Fraction) -> Number:
    top, bottom = abs(signed_square.numerator), signed_square.denominator
    root = Fraction(math.isqrt(top), math.isqrt(bottom))
    if root * root != abs(signed_square):
        return Surd(signed_square)
    return root if signed_square >= 0 else -root


def square_root(value: Any) -> Number:
    return _signed_root(value) if type(value) in RATIONAL and value >= 0 else math.sqrt(value)


def divide(top: Any, bottom: Any) -> Number:
    return Fraction(top, bottom) if type(top) is int and type(bottom) is int else top / bottom


def power(base: Any, exponent: Any) -> Number:
    if type(exponent) in RATIONAL and type(base) is not float:
        times, root = exponent.numerator, exponent.denominator
        rational = base.signed_square if type(base) is Surd else base
        size = rational.numerator.bit_length() + rational.denominator.bit_length()
        if size * abs(times) <= EXACT_POWER_BITS:
            if root == 1:
                raised = rational**times if times >= 0 else Fraction(rational) ** times
                return _signed_root(raised) if type(base) is Surd else raised
            if root == 2 and type(base) is not Surd:
                return power(square_root(base), times)
    return math.pow(base, exponent)


def exact(value: Any) -> Number:
    """The number that was meant: the float 0.1 is one tenth."""
    if type(value) in (int, Fraction, Surd):
        return value
    if type(value) is not float and isinstance(value, numbers.Integral):
        return int(value)
    value = float(value)
    short = f"{value:.{TYPED_DIGITS}g}"
    return Fraction(short) if math.isfinite(value) and float(short) == value else value


def is_whole(value: Any) -> bool:
    return type(value) in RATIONAL and value.denominator == 1


def decimal_places(value: Any, most: int = 12) -> int | None:
    """How many decimals write the value exactly, or None if `most` do not."""
    if type(value) not in RATIONAL or 10**most % value.denominator:
        return None
    places = 0
    while 10**places % value.denominator:
        places += 1
    return places


def rounded_units(value: Any, decimals: int) -> int:
    """The value in units of its last decimal, with halves rounded away from zero."""
    top, bottom = (value if type(value) in RATIONAL else float(value)).as_integer_ratio()
    units = (2 * abs(top) * 10**decimals + bottom) // (2 * bottom)
    return units if top >= 0 else -units


def round_half_away(value: Any, decimals: int = 0) -> Fraction:
    return Fraction(rounded_units(exact(value), decimals), 10**decimals)
