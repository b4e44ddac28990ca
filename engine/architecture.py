"""Counting the connections of a layered network."""

from collections.abc import Sequence

from .arithmetic import Value

PATTERNS_PER_WEIGHT = 2


def synapses_per_layer(layers: Sequence[Value], fan_in: Sequence[Value] | None = None) -> list[Value]:
    """Synapses into each layer after the first. Without `fan_in`, a neuron sees the whole layer before."""
    inputs = layers[:-1] if fan_in is None else fan_in
    return [neurons * each for neurons, each in zip(layers[1:], inputs, strict=True)]


def capacity(synapses: Value) -> Value:
    """The rule of thumb for how many patterns a network can store."""
    return PATTERNS_PER_WEIGHT * synapses
