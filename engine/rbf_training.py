"""Training a whole RBF network with one output, on NumPy floats. Inputs have a row per pattern."""

from typing import NamedTuple

import numpy as np

from . import rbf
from .arithmetic import Array
from .kmeans import kmeans
from .learning import descent_step, with_bias_column
from .linear import least_squares


class Network(NamedTuple):
    """y = bias + Σ w R."""

    centres: Array
    sigma: float
    weights: Array
    bias: float = 0.0
    factor: int = 1

    def activations(self, inputs: Array) -> Array:
        return rbf.design_matrix(_floats(inputs), _floats(self.centres), float(self.sigma), self.factor)

    def predict(self, inputs: Array) -> Array:
        return self.bias + self.activations(inputs) @ _floats(self.weights)


def fit(inputs: Array, targets: Array, start: Array, sigma: float | None = None, factor: int = 1) -> Network:
    """Centres by k-means from `start`, the width D/√(2P) unless one is given, then least squares.

    Raises ZeroDivisionError where the patterns do not determine the weights.
    """
    inputs = _floats(inputs)
    centres = kmeans(inputs, _floats(start))
    if sigma is None:
        largest = rbf.largest_distance(centres) if len(centres) > 1 else 0
        sigma = float(rbf.shared_width(largest, len(inputs)))
    if sigma <= 0:
        raise ValueError("the width must be positive: give one, or two different centres")
    design = with_bias_column(rbf.design_matrix(inputs, centres, sigma, factor))
    weights = least_squares(design, _floats(targets))
    return Network(centres, sigma, weights[1:], weights[0], factor)


def gradient_step(network: Network, x: Array, target: float, eta: float) -> Network:
    """The network after every parameter has learnt from one pattern."""
    x, weights, centres = _floats(x), _floats(network.weights), _floats(network.centres)
    [activations] = network.activations([x])
    error = target - network.bias - activations @ weights
    slopes = rbf.gradients(x, error, activations, weights, centres, network.sigma, network.factor)
    return network._replace(
        centres=descent_step(centres, eta, slopes.centres),
        sigma=descent_step(network.sigma, eta, slopes.sigma),
        weights=descent_step(weights, eta, slopes.weights),
        bias=network.bias + eta * error,
    )


def train(network: Network, inputs: Array, targets: Array, eta: float, epochs: int) -> Network:
    """Gradient descent, pattern by pattern in the order given."""
    for _epoch in range(epochs):
        for x, target in zip(_floats(inputs), _floats(targets), strict=True):
            network = gradient_step(network, x, target, eta)
    return network


def _floats(values: Array) -> Array:
    return np.asarray(values, dtype=float)
