"""Numerals, codes and encoding, against Python, NumPy, SymPy and exhaustive search."""

from fractions import Fraction
from itertools import count

import numpy as np
import pytest
from common import ENGLISH
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy.combinatorics.graycode import GrayCode

from stepmark import api
from stepmark.engine.encoding import binary_to_gray, fewest_bits, gray_to_binary, hamming_distance, to_bits
from stepmark.engine.numerals import from_base, to_base

quick = settings(max_examples=60, derandomize=True, deadline=None)


@quick
@given(st.integers(0, 10**9), st.integers(2, 16))
def test_bases_agree_with_numpy(number, base):
    assert to_base(number, base) == np.base_repr(number, base)
    assert from_base(np.base_repr(number, base), base) == number


@pytest.mark.parametrize(
    "call", [lambda: to_base(-1, 2), lambda: to_base(5, 1), lambda: to_bits(8, 3), lambda: fewest_bits(0)]
)
def test_what_cannot_be_written_is_refused(call):
    with pytest.raises(ValueError):
        call()


def test_gray_code_agrees_with_sympy():
    for integer, code in enumerate(GrayCode(6).generate_gray()):
        assert binary_to_gray(to_bits(integer, 6)) == code
        assert int(gray_to_binary(code), 2) == integer


@quick
@given(st.integers(0, 1023), st.integers(0, 1023))
def test_hamming_distance_counts_the_ones_of_the_xor(a, b):
    assert hamming_distance(to_bits(a, 10), to_bits(b, 10)) == (a ^ b).bit_count()


@pytest.mark.parametrize("intervals", [0.5, 1, 2, 31, 31.5, 32, 30_000, 2**50 - 1, 2**50])
def test_the_fewest_bits_are_those_found_by_counting(intervals):
    assert fewest_bits(intervals) == next(length for length in count(1) if 2**length - 1 >= intervals)


@pytest.mark.parametrize("seed", range(15))
def test_no_gene_decodes_nearer_than_the_one_in_the_key(seed):
    solved = api.solve("ga-encode", seed=seed).as_json(ENGLISH)
    params, genes = solved["params"], []
    for value, (low, high), bits in zip(params["values"], params["ranges"], params["bits"]):
        grid = [low + Fraction(high - low) * m / (2**bits - 1) for m in range(2**bits)]
        best = min(range(2**bits), key=lambda m: (abs(grid[m] - Fraction(str(value))), -m))
        genes.append(f"{best ^ best >> 1 if params['coding'] == 'gray' else best:0{bits}b}")
    assert {step["name"]: step["value"] for step in solved["steps"]}["chromosome"] == "".join(genes)
