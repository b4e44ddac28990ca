"""Small pieces of messages and reports: numbers, lists of names, and other people's text made harmless."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

DECIMALS = 4
MOST_NAMED = 5


def number_text(number: int | float | Fraction, decimals: int = DECIMALS) -> str:
    """With halves rounded away from zero, and no trailing zeros."""
    exact = Fraction(str(number)) if isinstance(number, float) else number
    return _ratio_text(exact.numerator, exact.denominator, decimals)


@lru_cache(4096)  # a class has few different scores
def _ratio_text(numerator: int, denominator: int, decimals: int) -> str:
    units = (2 * abs(numerator) * 10**decimals + denominator) // (2 * denominator)
    whole, part = divmod(units, 10**decimals)
    return f"{'-' * (numerator < 0 and units > 0)}{whole}.{part:0{decimals}}".rstrip("0").rstrip(".")


def listed(names: Sequence[str], most: int = MOST_NAMED) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def printable(text: str, stand_in: str = " ") -> str:
    """Without line ends, or the control characters that XML forbids and terminals obey."""
    return text if text.isprintable() else "".join(each if each.isprintable() else stand_in for each in text)


def one_line(text: str) -> str:
    """Also with single spaces. An answer or a reason cannot then add lines to the file that holds it."""
    return printable(" ".join(text.split()), "").strip()
