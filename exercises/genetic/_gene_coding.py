"""What the exercises on encoding real variables share."""

from ...engine.encoding import resolution
from .. import Array, Text, Work, _, given


def variable_names(count: int) -> list[Text]:
    return [Text(f"$x_{{{i + 1}}}$", {}) for i in range(count)]


def require_ranges(work: Work, low: Array, high: Array) -> None:
    work.require(all(low < high), "each range must run from a lower to a higher number")


def state_coding(work: Work, coding: str) -> None:
    if coding == "gray":
        work.convention(_("Each gene is in reflected Gray code, with its most significant bit on the left."))
    else:
        work.convention(_("Each gene is a binary number, with its most significant bit on the left."))
    work.convention(
        _("A gene's integers are spread evenly over its range: the least gives $a$, the greatest $b$.")
    )
    work.convention(_("The resolution is the distance between two neighbouring values."))
    work.convention(_("List values in the order of the table."))


def resolution_step(work: Work, low: Array, high: Array, bits: list[int]) -> Array:
    steps = resolution(low, high, given(bits))
    if work.mistake("levels-for-intervals", _("You divided by $2^l$; there are $2^l - 1$ intervals.")):
        steps = (high - low) / 2 ** given(bits)
    return work.number("resolution", _("Resolution of each variable"), r"r = \frac{b - a}{2^l - 1}", steps)
