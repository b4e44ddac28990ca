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


def net_inputs(
    weights: Array, state: Array, order: Sequence[int] | None = None, at_zero: int | None = None
) -> Array:
    return contributions(weights, state, order, at_zero).sum(axis=1)


def next_states(nets: Array, state: Array, at_zero: int | None = None) -> list[int]:
    return [int(next_state(net, old, at_zero)) for net, old in zip(nets, state)]


def recall(
    weights: Array, probe: Array, order: Sequence[int] | None = None, at_zero: int | None = None
) -> list[list[int]]:
    """The states from the probe on, round by round, until one comes again: an attractor or a cycle."""
    states = [[int(value) for value in probe]]
    while states[-1] not in states[:-1]:
        states.append(next_states(net_inputs(weights, states[-1], order, at_zero), states[-1], at_zero))
    return states


@exactly
def energy(weights: Array, state: Array) -> Value:
    return -(state @ (weights @ state)) / 2
