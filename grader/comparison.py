"""Whether a typed cell equals a computed one."""

import math
import random
from functools import lru_cache
from typing import Any

import numpy as np

from ..engine.arithmetic.formulas import Formula
from ..exercises.authoring import kinds

SAMPLE_POINTS = 24
FORMULA_AGREEMENT = 1e-7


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


@lru_cache(maxsize=256)
def _sample_points(domains: tuple[tuple[str, tuple[float, float]], ...]) -> dict[str, np.ndarray]:
    draw = random.Random(0).random
    # One point in each slice of every range, so that no part of a range goes unchecked.
    return {
        name: np.array(
            [
                low + (high - low) * (part + draw()) / SAMPLE_POINTS
                for part in sorted(range(SAMPLE_POINTS), key=lambda _: draw())
            ]
        )
        for name, (low, high) in domains
    }


def sampled(formula: Formula, kind: kinds.Symbolic) -> np.ndarray:
    return formula(**_sample_points(tuple(kind.domains.items()))) + np.zeros(SAMPLE_POINTS)


def samples_agree(typed: np.ndarray, expected: np.ndarray) -> bool:
    defined = np.isfinite(expected)
    if not defined.any():
        return False
    typed, expected = typed[defined], expected[defined]
    size = np.abs(expected)
    with np.errstate(all="ignore"):
        return bool((np.abs(typed - expected) <= FORMULA_AGREEMENT * (size + size.min()) + 1e-12).all())


def is_same(kind: kinds.Kind, typed: Any, cell: Any) -> bool:
    """For the kinds that have no tolerance."""
    if type(kind) is kinds.Symbolic:
        return samples_agree(sampled(typed, kind), sampled(cell, kind))
    return bool(cell == typed or (type(typed) is float and typed == float(cell)))
