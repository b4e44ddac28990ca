"""Logic with threshold neurons, which give 1 when w·x − b > 0 and 0 otherwise.

A truth table is a string of outputs, one for each input in counting order: AND is "0001".
"""

from collections.abc import Iterable
from functools import cache
from itertools import product

import numpy as np

from .arithmetic import Array, Fraction, Value, exactly
from .neurons import net_input, step_01

# Whole weights up to this size realise every threshold function of up to MOST_INPUTS inputs.
MOST_INPUTS = 3
LARGEST_WEIGHT = 2


def input_rows(inputs: int) -> Array:
    return np.array(list(product((0, 1), repeat=inputs)), dtype=object)


def as_table(outputs: Iterable[Value]) -> str:
    return "".join("1" if output else "0" for output in outputs)


@exactly
def net_inputs(rows: Array, weights: Array, threshold: Value) -> Array:
    """w·x − b for each row x."""
    return np.array([net_input(weights, row, threshold) for row in rows])


def truth_table(weights: Array, threshold: Value) -> str:
    return as_table(step_01(net_inputs(input_rows(len(weights)), weights, threshold)))


def with_hidden(rows: Array, hidden: Array) -> Array:
    """What an output neuron with direct links sees: the inputs, then the hidden neuron's output."""
    return np.column_stack([rows, hidden])


@cache
def gate_designs(inputs: int) -> dict[str, tuple[tuple[int, ...], Fraction]]:
    """For every truth table that one neuron can realise, the smallest whole weights and a threshold."""
    rows = input_rows(inputs).astype(int)
    candidates = product(range(-LARGEST_WEIGHT, LARGEST_WEIGHT + 1), repeat=inputs)
    designs = {}
    for weights in sorted(candidates, key=lambda weights: sum(map(abs, weights))):
        sums = (rows @ weights).tolist()
        for level in range(min(sums) - 1, max(sums) + 1):
            table = as_table(total > level for total in sums)
            designs.setdefault(table, (weights, Fraction(2 * level + 1, 2)))
    return designs


def proper_gates(inputs: int) -> list[str]:
    """The tables of `gate_designs` that depend on every input."""
    return sorted(table for table, (weights, _threshold) in gate_designs(inputs).items() if all(weights))
