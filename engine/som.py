"""Kohonen's self-organising map. A weight matrix has a row per neuron, and positions count from 0.

On a grid the neurons are numbered row by row.
"""

from collections.abc import Callable, Iterable

import numpy as np

from . import schedules
from .arithmetic import Array, Value, argmin, exactly
from .vectors import squared_distance


def winner(weights: Array, x: Array) -> int:
    return argmin(squared_distance(x, weights))


@exactly
def moved_towards(w: Array, x: Array, alpha: Value) -> Array:
    return w + alpha * (x - w)


def neighbours(centre: int, count: int, columns: int, radius: float, diagonals: bool = False) -> list[int]:
    """The other neurons within `radius` moves on the grid. A move is to a side, or also to a corner."""
    rows_apart, columns_apart = abs(np.array(divmod(np.arange(count), columns)).T - divmod(centre, columns)).T
    moves = np.maximum(rows_apart, columns_apart) if diagonals else rows_apart + columns_apart
    return np.flatnonzero((moves > 0) & (moves <= radius)).tolist()


def with_moved(weights: Array, neurons: Iterable[int], x: Array, alpha: Value) -> Array:
    """All the weights, after those neurons have moved towards the input."""
    weights = weights.copy()
    for neuron in neurons:
        weights[neuron] = moved_towards(weights[neuron], x, alpha)
    return weights


def train(
    weights: Array,
    inputs: Array,
    columns: int,
    epochs: int,
    alpha: float,
    radius: float,
    neighbour_share: float = 1,
    diagonals: bool = False,
    decay: Callable[[Value, Value, Value], Value] = schedules.linear,
) -> Array:
    """A whole map trained on floats, with the rate and the radius decaying from epoch to epoch.

    Neighbours learn at `neighbour_share` of the winner's rate.
    """
    weights, inputs = np.array(weights, dtype=float), np.asarray(inputs, dtype=float)
    for t in range(epochs):
        rate, reach = float(decay(alpha, epochs, t)), float(decay(radius, epochs, t))
        for x in inputs:
            best = int(np.argmin(squared_distance(x, weights)))
            near = neighbours(best, len(weights), columns, reach, diagonals)
            weights[best] = moved_towards(weights[best], x, rate)
            weights[near] = moved_towards(weights[near], x, rate * neighbour_share)
    return weights
