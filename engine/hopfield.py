"""The Hopfield network on states of ±1. Stored patterns have a row each, so they are the lectures' Xᵀ."""

from collections.abc import Sequence

import numpy as np

from .arithmetic import Array, Value, exactly
from .linear import inverse
from .memory import memory_matrix


@exactly
def hebb_weights(patterns: Array) -> Array:
    """Σ x xᵀ, with its diagonal."""
    return memory_matrix(patterns, patterns)


@exactly
def projection_weights(patterns: Array) -> Array:
    """X (XᵀX)⁻¹ Xᵀ, with its diagonal. Raises ZeroDivisionError unless the patterns are independent."""
    return patterns.T @ inverse(patterns @ patterns.T) @ patterns


@exactly
def without_diagonal(weights: Array) -> Array:
    weights = weights.copy()
    np.fill_diagonal(weights, 0)
    return weights


def next_state(net: Value, state: Value, at_zero: int | None = None) -> Value:
    """One neuron's new state. A net input of 0 gives `at_zero`, or keeps the state if that is None."""
    return 1 if net > 0 else -1 if net < 0 else at_zero or state


@exactly
def contributions(
    weights: Array, state: Array, order: Sequence[int] | None = None, at_zero: int | None = None
) -> Array:
    """W_ij s_j in row i, as neuron i sees it in a round: all at once, or at its turn in `order`."""
    products, state = weights * state, state.copy()
    for neuron in () if order is None else map(int, order):
        products[neuron] = weights[neuron] * state
        state[neuron] = next_state(products[neuron].sum(), state[neuron], at_zero)
    return products


def next_states(nets: Array, state: Array, at_zero: int | None = None) -> list[int]:
    return [int(next_state(net, old, at_zero)) for net, old in zip(nets, state)]


def is_stable(weights: Array, state: Array, at_zero: int | None = None) -> bool:
    """Whether no neuron would change, which does not depend on the order of their turns."""
    return next_states(contributions(weights, state).sum(axis=1), state, at_zero) == list(state)


@exactly
def energy(weights: Array, state: Array) -> Value:
    return -(state @ (weights @ state)) / 2
