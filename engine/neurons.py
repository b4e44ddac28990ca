"""Activation functions, their derivatives, and single neurons.

Each function of a net input takes one number or an array of them. Both steps give their lower value at 0.
"""

from collections.abc import Callable
from functools import wraps
from typing import NamedTuple

import numpy as np

from .arithmetic import Array, Value, exact_array, exactly, exp, logistic, tanh

Activation = Callable[[Value], Value]


def _cell_by_cell(on_number: Activation) -> Activation:
    on_cells = np.frompyfunc(on_number, 1, 1)

    @wraps(on_number)
    def apply(u: Value) -> Value:
        u = exact_array(u)
        return on_cells(u).astype(u.dtype) if isinstance(u, np.ndarray) else on_number(u)

    return apply


@exactly
def with_bias(value: Value, bias: Value, bias_input: int = -1) -> Value:
    """The value plus the bias times its constant input, which is −1 or +1."""
    return value - bias if bias_input < 0 else value + bias


@exactly
def net_input(weights: Array, x: Array, biases: Value, bias_input: int = -1) -> Value:
    return with_bias(weights @ x, biases, bias_input)


@exactly
def linear(u: Value) -> Value:
    return u


@_cell_by_cell
def step_01(u: Value) -> Value:
    return 1 if u > 0 else 0


@_cell_by_cell
def step_pm(u: Value) -> Value:
    return 1 if u > 0 else -1


@_cell_by_cell
def ramp_01(u: Value) -> Value:
    return 0 if u <= 0 else 1 if u >= 1 else u


@_cell_by_cell
def ramp_pm(u: Value) -> Value:
    return -1 if u <= -1 else 1 if u >= 1 else u


@exactly
def bipolar_sigmoid(u: Value, slope: Value = 1) -> Value:
    """(1 − e^(−au))/(1 + e^(−au)), which is tanh(au/2)."""
    return tanh(exact_array(slope * u) / 2)


@exactly
def softsign(u: Value) -> Value:
    return exact_array(u) / (1 + abs(u))


@exactly
def gaussian(u: Value) -> Value:
    return exp(-(u**2))


ACTIVATIONS: dict[str, Activation] = {
    "linear": linear,
    "step_01": step_01,
    "step_pm": step_pm,
    "ramp_01": ramp_01,
    "ramp_pm": ramp_pm,
    "logistic": logistic,
    "tanh": tanh,
}


@exactly
def logistic_slope(y: Value) -> Value:
    """The logistic function's derivative, from its output y."""
    return y * (1 - y)


@exactly
def tanh_slope(y: Value) -> Value:
    """tanh′(u), from the output y = tanh u."""
    return 1 - y**2


@exactly
def softsign_slope(y: Value) -> Value:
    """The derivative of u/(1 + |u|), from its output y."""
    return (1 - abs(y)) ** 2


@exactly
def gaussian_peak(weight: Value, bias: Value) -> Value:
    """The input at which exp(−(wx + b)²) is 1."""
    return -exact_array(bias) / weight


@exactly
def gaussian_width(weight: Value) -> Value:
    """How far from its peak exp(−(wx + b)²) has fallen to 1/e."""
    return 1 / abs(exact_array(weight))


@exactly
def next_state(state: Value, weights: Array, x: Array) -> Value:
    """The dynamic neuron's u(k + 1) = u(k) + w·x(k)."""
    return state + weights @ x


class Sigmoid(NamedTuple):
    """An S-shaped g, with g′ from its input and from its output. The slope of g(au) is a·g′(au)."""

    value: Activation
    slope_from_input: Activation
    slope_from_output: Activation


SIGMOIDS = {
    "logistic": Sigmoid(logistic, lambda u: exp(-u) / (1 + exp(-u)) ** 2, logistic_slope),
    "tanh": Sigmoid(tanh, lambda u: 1 - tanh(u) ** 2, tanh_slope),
    "bipolar": Sigmoid(
        bipolar_sigmoid, lambda u: 2 * exp(-u) / (1 + exp(-u)) ** 2, lambda y: tanh_slope(y) / 2
    ),
    "softsign": Sigmoid(softsign, lambda u: 1 / (1 + abs(u)) ** 2, softsign_slope),
}
