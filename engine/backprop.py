"""Back-propagation in a network of logistic neurons, with the cost J = ½ Σ (d − y)².

A weight matrix has a row per neuron. `bias_input` is the constant that the bias multiplies: −1 gives
u = Wx − b, and +1 gives u = Wx + b.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .arithmetic import Array, Value, exact_array, exactly, logistic


class Layer(NamedTuple):
    weights: Array
    biases: Array


@exactly
def net_input(weights: Array, x: Array, biases: Array, bias_input: int = -1) -> Array:
    return weights @ x - biases if bias_input < 0 else weights @ x + biases


@exactly
def logistic_slope(y: Array) -> Array:
    """f′(u), from the output y = f(u)."""
    return y * (1 - y)


@exactly
def output_deltas(errors: Array, slopes: Array) -> Array:
    return errors * slopes


@exactly
def hidden_deltas(slopes: Array, next_weights: Array, next_deltas: Array) -> Array:
    return slopes * (next_deltas @ next_weights)


@exactly
def updated_weights(weights: Array, eta: Value, deltas: Array, x: Array) -> Array:
    return weights + np.outer(eta * deltas, x)


@exactly
def updated_biases(biases: Array, eta: Value, deltas: Array, bias_input: int = -1) -> Array:
    return biases - eta * deltas if bias_input < 0 else biases + eta * deltas


def forward(layers: Sequence[Layer], x: Array, bias_input: int = -1) -> list[Array]:
    """The input, then the output of each layer."""
    outputs = [exact_array(x)]
    for weights, biases in layers:
        outputs.append(logistic(net_input(weights, outputs[-1], biases, bias_input)))
    return outputs


def backprop_step(
    layers: Sequence[Layer], x: Array, targets: Array, eta: Value, bias_input: int = -1
) -> list[Layer]:
    """The layers after learning from one pattern."""
    outputs = forward(layers, x, bias_input)
    deltas = output_deltas(exact_array(targets) - outputs[-1], logistic_slope(outputs[-1]))
    updated = []
    for (weights, biases), inputs in zip(reversed(layers), reversed(outputs[:-1])):
        new_weights = updated_weights(weights, eta, deltas, inputs)
        updated.append(Layer(new_weights, updated_biases(biases, eta, deltas, bias_input)))
        deltas = hidden_deltas(logistic_slope(inputs), weights, deltas)
    return updated[::-1]
