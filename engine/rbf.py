"""Networks of Gaussian units R = exp(−‖x − c‖² / (factor·σ²)).

Inputs and centres have a row each. `factor` is 1 in the lectures and 2 in many textbooks. A width σ is one
number for all units, or one for each.
"""

from itertools import combinations
from typing import NamedTuple

from .arithmetic import Array, Value, exactly, exp, plain, sqrt
from .vectors import distance, squared_distance


@exactly
def gaussian(squared: Array, sigma: Value, factor: int = 1) -> Array:
    """R, from the squared distance to the centre."""
    return exp(-(squared / (factor * sigma**2)))


@exactly
def squared_distances(inputs: Array, centres: Array) -> Array:
    """A row per input and a column per centre."""
    return squared_distance(inputs[:, None], centres)


@exactly
def design_matrix(inputs: Array, centres: Array, sigma: Value, factor: int = 1) -> Array:
    return gaussian(squared_distances(inputs, centres), sigma, factor)


@exactly
def largest_distance(centres: Array) -> Value:
    # Plain values choose the pair, since a near tie between pairs does not affect the result.
    one, other = max(combinations(centres, 2), key=lambda pair: plain(squared_distance(*pair)))
    return abs(other[0] - one[0]) if len(one) == 1 else distance(other, one)


@exactly
def shared_width(largest: Value, count: Value) -> Value:
    """σ = D/√(2P), from the largest distance between centres and the number of patterns."""
    return largest / sqrt(2 * count)


@exactly
def kernel_regression(inputs: Array, centres: Array, weights: Array, sigma: Value, factor: int = 1) -> Array:
    """Σ w R / Σ R at each input, for one shared width. With targets as weights, it is a GRNN."""
    squared = squared_distances(inputs, centres)
    # A common factor cancels. Taking out the nearest unit's keeps far inputs from giving 0/0.
    kernels = gaussian(squared - squared.min(axis=1, keepdims=True), sigma, factor)
    return kernels @ weights / kernels.sum(axis=1)


class Gradients(NamedTuple):
    """The derivatives of J = ½e², with e = d − y and y = Σ w R, where the units share one width."""

    weights: Array
    centres: Array
    sigma: Value


@exactly
def gradients(
    x: Array, error: Value, activations: Array, weights: Array, centres: Array, sigma: Value, factor: int = 1
) -> Gradients:
    by_weights = -error * activations
    shares = by_weights * weights * {1: 2, 2: 1}[factor]  # a square's derivative brings a 2, over the factor
    return Gradients(
        by_weights,
        shares[:, None] * (x - centres) / sigma**2,
        shares @ squared_distance(x, centres) / sigma**3,
    )
