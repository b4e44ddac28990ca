"""Kohonen's self-organising map. A weight matrix has a row per neuron, and positions count from 0."""

from .arithmetic import Array, Value, argmin, exactly
from .vectors import squared_distance


def winner(weights: Array, x: Array) -> int:
    return argmin(squared_distance(x, weights))


@exactly
def moved_towards(w: Array, x: Array, alpha: Value) -> Array:
    return w + alpha * (x - w)


@exactly
def epoch(weights: Array, inputs: Array, alpha: Value) -> Array:
    """The weights after every input has moved its winner, in order."""
    weights = weights.copy()
    for x in inputs:
        best = winner(weights, x)
        weights[best] = moved_towards(weights[best], x, alpha)
    return weights
