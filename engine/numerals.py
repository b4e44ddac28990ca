"""Whole numbers written in other bases."""

from .arithmetic import Value

DIGITS = "0123456789ABCDEF"


def divisions(number: int, base: int) -> list[tuple[int, int, int]]:
    """Repeated division by the base, as (dividend, quotient, remainder), until the quotient is 0."""
    if number < 0 or not 2 <= base <= len(DIGITS):
        raise ValueError(f"{number} cannot be written in base {base}")
    rows = [(number, *divmod(number, base))]
    while quotient := rows[-1][1]:
        rows.append((quotient, *divmod(quotient, base)))
    return rows


def to_base(number: int, base: int) -> str:
    """The remainders, from the last to the first."""
    return "".join(DIGITS[remainder] for _, _, remainder in reversed(divisions(number, base)))


def from_base(numeral: str, base: Value) -> Value:
    """Each digit times its place value."""
    places = range(len(numeral) - 1, -1, -1)
    return sum(DIGITS.index(digit) * base**place for digit, place in zip(numeral, places) if digit != "0")
