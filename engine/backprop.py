"""Back-propagation in a network of logistic neurons, with the cost J = ½ Σ (d − y)².

A weight matrix has a row per neuron. `bias_input` is the constant that the bias multiplies: −1 gives
u = Wx − b, and +1 gives u = Wx + b.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .arithmetic import Array, Value, exact_array, exactly, logistic
from .learning import cost, updated_biases
from .neurons import logistic_slope, net_input


class Layer(NamedTuple):
    weights: Array
    biases: Array


@exactly
def output_deltas(errors: Array, slopes: Array) -> Array:
    return errors * slopes


@exactly
def hidden_deltas(slopes: Array, next_weights: Array, next_deltas: Array) -> Array:
    return slopes * (next_deltas @ next_weights)


@exactly
def updated_weights(weights: Array, eta: Value, deltas: Array, x: Array) -> Array:
    return weights + np.outer(eta * deltas, x)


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


@exactly
def summed_change(before: Array, after: Array) -> Value:
    """Σ |Δw|, which a stopping rule compares with its threshold."""
    return abs(after - before).sum()


def epoch_cost(layers: Sequence[Layer], inputs: Array, targets: Array, bias_input: int = -1) -> Value:
    """The cost summed over all patterns, with the weights held still."""
    outputs = np.array([forward(layers, x, bias_input)[-1] for x in inputs])
    return cost(exact_array(targets) - outputs).sum()


def train(
    layers: Sequence[Layer],
    inputs: Array,
    targets: Array,
    eta: float,
    most_epochs: int,
    cost_limit: float = 0,
    change_limit: float = 0,
    bias_input: int = -1,
) -> tuple[Sequence[Layer], list[float]]:
    """The trained layers and each epoch's cost. Stops once the cost or the change is below its limit."""
    layers = [Layer(*(np.asarray(part, dtype=float) for part in layer)) for layer in layers]
    inputs, targets = np.asarray(inputs, dtype=float), np.asarray(targets, dtype=float)
    costs = []
    for _epoch in range(most_epochs):
        before = layers
        for x, target in zip(inputs, targets):
            layers = backprop_step(layers, x, target, eta, bias_input)
        costs.append(epoch_cost(layers, inputs, targets, bias_input))
        change = sum(summed_change(*parts) for old, new in zip(before, layers) for parts in zip(old, new))
        if costs[-1] < cost_limit or change < change_limit:
            break
    return layers, costs
