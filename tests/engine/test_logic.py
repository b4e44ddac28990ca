from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog

from stepmark.engine import logic


def is_separable(table, inputs):
    signs = np.array([-1 if output == "1" else 1 for output in table])
    rows = np.array([(*row, -1) for row in product((0, 1), repeat=inputs)])
    return linprog(
        np.zeros(inputs + 1), signs[:, None] * rows, -np.ones(len(table)), bounds=(None, None)
    ).success


@pytest.mark.parametrize("inputs", range(1, logic.MOST_INPUTS + 1))
def test_the_designs_are_the_tables_that_a_linear_programme_can_separate(inputs):
    tables = map("".join, product("01", repeat=2**inputs))
    designs = logic.gate_designs(inputs)
    assert set(designs) == {table for table in tables if is_separable(table, inputs)}
    for table, (weights, threshold) in designs.items():
        assert logic.truth_table(list(weights), threshold) == table


@pytest.mark.parametrize("inputs", [2, 3])
def test_proper_gates_are_those_that_every_input_can_switch(inputs):
    def uses(table, bit):
        return any(table[row] != table[row ^ 1 << bit] for row in range(len(table)))

    expected = [
        table for table in logic.gate_designs(inputs) if all(uses(table, bit) for bit in range(inputs))
    ]
    assert logic.proper_gates(inputs) == sorted(expected)


def test_a_point_on_the_boundary_gives_zero_although_floats_would_miss_it():
    assert logic.truth_table([0.1, 0.2], 0.3) == "0000"
