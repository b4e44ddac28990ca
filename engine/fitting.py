"""Fitting a curve with a 1-H-1 network of tanh neurons and a linear output, on floats.

A network is one vector: the hidden weights w, the hidden biases b, the output weights v, the output bias c.
`bias_input` is as in `backprop`.
"""

from collections.abc import Callable

import numpy as np

from .arithmetic import Array
from .learning import mean_squared_error

MOST_STEPS = 150
# How steep the hidden neurons start, in the order tried. Nothing is random, so a fit can be repeated.
STEEPNESSES = (0.5, 1.0, 0.25)


def outputs(
    network: Array, xs: Array, bias_input: int = -1, activation: Callable[[Array], Array] = np.tanh
) -> Array:
    w, b, v = network[:-1].reshape(3, -1)
    return activation(np.outer(xs, w) + bias_input * b) @ v + bias_input * network[-1]


def jacobian(network: Array, xs: Array, bias_input: int = -1) -> Array:
    """∂y/∂(each number of the network), with a row per input."""
    w, b, v = network[:-1].reshape(3, -1)
    hidden = np.tanh(np.outer(xs, w) + bias_input * b)
    back = v * (1 - hidden**2)
    return np.column_stack([back * xs[:, None], bias_input * back, hidden, np.full(len(xs), bias_input)])


def fit(xs: Array, targets: Array, hidden: int, goal: float, bias_input: int = -1) -> Array:
    """The first network found whose mean squared error is at most the goal, or else the best one."""
    tried = []
    for steepness in STEEPNESSES:
        tried.append(
            _descend(_spread(xs, targets, hidden, steepness, bias_input), xs, targets, goal, bias_input)
        )
        if tried[-1][0] <= goal:
            break
    return min(tried, key=lambda result: result[0])[1]


def _spread(xs: Array, targets: Array, hidden: int, steepness: float, bias_input: int) -> Array:
    """A start in which each hidden neuron is active on its own stretch of the inputs."""
    stretch = np.ptp(xs) / hidden
    w = np.full(hidden, 2 * steepness / stretch)
    centres = xs.min() + stretch * (np.arange(hidden) + 0.5)
    return np.concatenate([w, -bias_input * w * centres, np.zeros(hidden), [bias_input * targets.mean()]])


def _descend(network: Array, xs: Array, targets: Array, goal: float, bias_input: int) -> tuple[float, Array]:
    """Levenberg–Marquardt: short gradient steps while the damping is large, Gauss–Newton once it is small."""
    damping, ys = 1.0, outputs(network, xs, bias_input)
    error = mean_squared_error(targets, ys)
    for _step in range(MOST_STEPS):
        if error <= goal:
            break
        slopes = jacobian(network, xs, bias_input)
        curvature = slopes.T @ slopes
        curvature += (damping + 1e-12 * curvature.trace()) * np.eye(len(network))  # never singular
        trial = network + np.linalg.solve(curvature, slopes.T @ (targets - ys))
        trial_ys = outputs(trial, xs, bias_input)
        if (trial_error := mean_squared_error(targets, trial_ys)) < error:
            network, ys, error, damping = trial, trial_ys, trial_error, damping / 3
        else:
            damping *= 4
    return error, network
