"""A number as it stands on paper: its significant digits, and the place of the last one."""

import math
from functools import lru_cache

from ..engine.arithmetic.exact import MOST_REMEMBERED, TYPED_DIGITS


@lru_cache(MOST_REMEMBERED)
def digits_of(value: float) -> tuple[str, int]:
    """0.0250 gives ("25", -3), and 700 gives ("7", 2). Zero has no digits."""
    if not value or not math.isfinite(value):
        return "", 0
    mantissa, exponent = f"{abs(value):.{TYPED_DIGITS - 1}e}".split("e")
    digits = mantissa.replace(".", "").rstrip("0")
    return digits, int(exponent) - len(digits) + 1


def digit_count(value: float) -> int:
    return len(digits_of(value)[0])


def last_place(value: float) -> int:
    """The power of ten of the last digit that a person writes: 0 for any whole number."""
    return min(digits_of(value)[1], 0)


def written_to(value: float, place: int) -> str:
    """All digits down to that place, without the point, and with the zero before it."""
    units = str(round(abs(value) / 10.0**place))
    return units.zfill(1 - place) if abs(value) >= 1e-4 else units


def from_digits(digits: str, place: int, sign: float = 1) -> float:
    return math.copysign(float(f"{digits}e{place}"), sign) + 0.0


def with_one_replaced(digits: str, alphabet: str = "0123456789") -> list[str]:
    return [
        digits[:at] + other + digits[at + 1 :]
        for at, digit in enumerate(digits)
        for other in alphabet
        if other != digit
    ]


def with_two_swapped(digits: str) -> list[str]:
    return [
        digits[:at] + digits[at + 1] + digits[at] + digits[at + 2 :]
        for at in range(len(digits) - 1)
        if digits[at] != digits[at + 1]
    ]
