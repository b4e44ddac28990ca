"""Choosing parents: by roulette, by rank and by tournament. Positions count from 0."""

from collections.abc import Sequence

import numpy as np

from .arithmetic import Array, Value, argmax, exactly


@exactly
def selection_probabilities(fitness: Array, total: Value = None) -> Array:
    return fitness / (fitness.sum() if total is None else total)


@exactly
def cumulative_probabilities(probabilities: Array) -> Array:
    return np.cumsum(probabilities)


@exactly
def roulette(cumulative: Array, draws: Array) -> list[int]:
    """For each draw r, the first i with r ≤ q(i). The last sector takes the rest, whatever rounding did."""
    if cumulative.dtype.kind == "f":
        return (draws[:, None] <= np.append(cumulative[:-1], np.inf)).argmax(axis=1).tolist()
    last = len(cumulative) - 1
    return [next((i for i in range(last) if draw <= cumulative[i]), last) for draw in draws]


def worst_to_best(fitness: Array) -> list[int]:
    """Of two equals, the earlier counts as the worse."""
    return sorted(range(len(fitness)), key=lambda i: fitness[i])


def ranks(fitness: Array) -> list[int]:
    """Each individual's place, from 0 for the least fit."""
    order = worst_to_best(fitness)
    return [order.index(i) for i in range(len(order))]


@exactly
def rank_probabilities(places: Array, pressure: Value) -> Array:
    """Linear ranking: the best expects `pressure` copies, and the worst 2 − `pressure`."""
    count = len(places)
    return (2 - pressure) / count + 2 * (pressure - 1) * places / (count * (count - 1))


def tournament_winner(fitness: Array, entrants: Sequence[int]) -> int:
    """The fittest entrant; the first listed on a tie."""
    return entrants[argmax([fitness[i] for i in entrants])]
