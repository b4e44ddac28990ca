import numpy as np
import pytest
from common import solved
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial import distance
from sympy.combinatorics.graycode import bin_to_gray, gray_to_bin

from stepmark.engine import architecture, encoding, memory, som, vectors
from stepmark.engine.arithmetic import Fraction

pairs = st.lists(
    st.tuples(st.integers(1, 20), st.integers(-20, -1) | st.integers(1, 20)), min_size=1, max_size=6
)


@settings(derandomize=True, deadline=None)
@given(pairs)
def test_distance_and_the_exercises_cosine_agree_with_scipy(cells):
    x, y = map(list, zip(*cells))
    assert float(vectors.distance(x, y)) == pytest.approx(distance.euclidean(x, y))
    assert solved("vectors", params={"x": x, "y": y})[1]["cosine"] == pytest.approx(
        1 - distance.cosine(x, y), abs=1e-12
    )


def test_a_memory_recalls_patterns_of_orthonormal_keys_exactly():
    keys, patterns = [[0.6, 0.8, 0], [-0.8, 0.6, 0]], [[1, 2], [-3, 5]]
    matrix = memory.memory_matrix(keys, patterns)
    assert matrix.shape == (2, 3)
    assert [memory.recall(matrix, key).tolist() for key in keys] == patterns


@given(st.lists(st.integers(1, 6), min_size=2, max_size=5))
def test_synapses_are_the_edges_between_neighbouring_layers(layers):
    neurons = [depth for depth, size in enumerate(layers) for _ in range(size)]
    assert sum(architecture.synapses_per_layer(layers)) == sum(a + 1 == b for a in neurons for b in neurons)


def test_a_tie_goes_to_the_first_neuron():
    assert som.winner([[0.1, 0.2], [0.5, 0.2]], [0.3, 0.2]) == 0


@given(st.text("01", min_size=1, max_size=24))
def test_gray_code_agrees_with_sympy(bits):
    assert encoding.binary_to_gray(bits) == bin_to_gray(bits)
    assert encoding.gray_to_binary(bits) == gray_to_bin(bits)


def test_genes_spread_evenly_over_their_range():
    decoded = [encoding.decode(f"{integer:04b}", [[-2, 5]], [4])[0] for integer in range(16)]
    assert [float(each) for each in decoded] == pytest.approx(np.linspace(-2, 5, 16))
    assert encoding.decode("010101", [[-2, 5]], [6]) == [Fraction(1, 3)]
