"""The group method of data handling: layers of quadratic neurons, each on two signals of the layer before.

Signals have a row per pattern. Coefficients are ordered as in
f(p, q) = a₀ + a₁p + a₂q + a₁₁p² + a₂₂q² + a₁₂pq.
"""

from collections.abc import Sequence
from itertools import combinations, pairwise

import numpy as np

from .arithmetic import Array, Value, argmin, exactly


def pairs(signals: int) -> list[tuple[int, int]]:
    return list(combinations(range(signals), 2))


@exactly
def pair_count(signals: Value) -> Value:
    return signals * (signals - 1) / 2


@exactly
def quadratic_terms(p: Array, q: Array) -> Array:
    return np.column_stack([np.ones(len(p), dtype=p.dtype), p, q, p**2, q**2, p * q])


@exactly
def neuron_outputs(coefficients: Array, p: Array, q: Array) -> Array:
    used = [at for at, coefficient in enumerate(coefficients) if coefficient] or [0]  # shortens the working
    return (coefficients[used] * quadratic_terms(p, q)[:, used]).sum(axis=1)


def survivors(errors: Array, keep: int) -> list[int]:
    """The positions of the least errors, best first; the earlier on a tie."""
    left = list(range(len(errors)))
    return [left.pop(argmin([errors[at] for at in left])) for _ in range(min(keep, len(errors)))]


def output_layer(best_errors: Sequence[Value], goal: Value) -> int:
    """The first layer, from 0, that reaches the goal or that the next does not improve on; else the last."""
    for layer, (error, following) in enumerate(pairwise(best_errors)):
        if error <= goal or following >= error:
            return layer
    return len(best_errors) - 1
