"""Whether a typed cell equals a computed one."""

import math


def is_within(typed: float, value: float, decimals: int, units: float) -> bool:
    """Whether `typed` is at most so many units of the last decimal from `value`.

    The limits are computed in integers and divided once, so a decimal typed on the edge is inside.
    """
    scale = 10 ** (decimals + 2)
    scaled = value * scale
    if not math.isfinite(scaled + units):
        return False
    centre, reach = round(scaled), round(units * 100 + 2 * math.ulp(scaled))
    if scale < 1:
        step = 10 ** -(decimals + 2)
        return (centre - reach) * step <= typed <= (centre + reach) * step
    return (centre - reach) / scale <= typed <= (centre + reach) / scale


def each_within(typed: list[float], values: list[float], decimals: int, units: float) -> list[bool]:
    surely = (units - 0.01) / 10**decimals  # only a value near the edge needs the exact test
    return [abs(a - b) < surely or is_within(a, b, decimals, units) for a, b in zip(typed, values)]
