"""Growing a whole GMDH network, on NumPy floats. Signals have a row per pattern."""

from typing import NamedTuple

import numpy as np

from .arithmetic import Array
from .gmdh import neuron_outputs, output_layer, pairs, quadratic_terms, survivors
from .learning import mean_squared_error


class Neuron(NamedTuple):
    sources: tuple[int, int]  # positions among the signals of the layer before
    coefficients: Array

    def outputs(self, signals: Array) -> Array:
        return neuron_outputs(self.coefficients, *signals.T[list(self.sources)])


class Network(NamedTuple):
    layers: list[list[Neuron]]  # the last holds the one output neuron
    errors: list[float]  # the least checking error that each layer had

    def predict(self, inputs: Array) -> Array:
        signals = np.asarray(inputs, dtype=float)
        for layer in self.layers:
            signals = _layer_outputs(layer, signals)
        return signals[:, 0]


def fit_neuron(signals: Array, sources: tuple[int, int], targets: Array) -> Neuron:
    # Good neurons give nearly equal signals, so deep layers are often singular: take the least-norm fit.
    terms = quadratic_terms(*signals.T[list(sources)])
    return Neuron(sources, np.linalg.lstsq(terms, targets, rcond=None)[0])


def grow(
    training: tuple[Array, Array],
    checking: tuple[Array, Array],
    keep: int,
    goal: float = 0.0,
    most_layers: int = 10,
) -> Network:
    """Fits on one set of (inputs, targets) and selects on the other, until `output_layer` stops it."""
    signals, targets, check_signals, check_targets = (
        np.asarray(each, dtype=float) for each in (*training, *checking)
    )
    if signals.shape[1] < 2 or keep < 1 or most_layers < 1:
        raise ValueError("a GMDH network needs at least two inputs, one survivor and one layer")
    layers: list[list[Neuron]] = []
    best_errors: list[float] = []
    while len(layers) < most_layers and signals.shape[1] >= 2:
        candidates = [fit_neuron(signals, pair, targets) for pair in pairs(signals.shape[1])]
        errors = [mean_squared_error(check_targets, neuron.outputs(check_signals)) for neuron in candidates]
        if output_layer([*best_errors, min(errors)], goal) < len(layers):
            break
        layers.append([candidates[at] for at in survivors(errors, keep)])
        best_errors.append(float(min(errors)))
        signals, check_signals = (_layer_outputs(layers[-1], each) for each in (signals, check_signals))
    return Network(_pruned(layers), best_errors)


def _layer_outputs(layer: list[Neuron], signals: Array) -> Array:
    return np.column_stack([neuron.outputs(signals) for neuron in layer])


def _pruned(layers: list[list[Neuron]]) -> list[list[Neuron]]:
    """Only the best neuron of the last layer and those that lead to it."""
    kept = [layers[-1][:1]]
    for layer in reversed(layers[:-1]):
        needed = sorted({source for neuron in kept[0] for source in neuron.sources})
        renumbered = [
            Neuron((needed.index(first), needed.index(second)), coefficients)
            for (first, second), coefficients in kept[0]
        ]
        kept[:1] = [[layer[at] for at in needed], renumbered]
    return kept
