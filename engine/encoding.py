"""Real variables as the bits of a chromosome."""

import math
from collections.abc import Sequence
from itertools import accumulate
from operator import xor

from .arithmetic import Fraction, Value, exact_array, exactly, floor, plain


def split_genes(chromosome: str, lengths: Sequence[int]) -> list[str]:
    return [chromosome[end - length : end] for length, end in zip(lengths, accumulate(lengths))]


def binary_to_gray(bits: str) -> str:
    return "".join(str(int(before) ^ int(bit)) for before, bit in zip("0" + bits, bits))


def gray_to_binary(bits: str) -> str:
    return "".join(map(str, accumulate(map(int, bits), xor)))


def hamming_distance(first: str, second: str) -> int:
    return sum(one != other for one, other in zip(first, second, strict=True))


def to_bits(integer: int, length: int) -> str:
    if not 0 <= integer < 2**length:
        raise ValueError(f"{integer} does not fit in {length} bits")
    return f"{integer:0{length}b}"


@exactly
def intervals_needed(low: Value, high: Value, decimals: Value) -> Value:
    return (high - low) * 10**decimals


def fewest_bits(intervals: Value) -> int:
    """The least l with 2^l − 1 ≥ intervals."""
    if plain(intervals) <= 0:
        raise ValueError("a range needs at least one interval")
    return math.ceil(plain(intervals)).bit_length()


def resolution(low: Value, high: Value, bits: Value) -> Value:
    return (exact_array(high) - exact_array(low)) / (2**bits - 1)


def decoded_value(low: Value, integer: Value, step: Value) -> Value:
    return exact_array(low) + integer * exact_array(step)


@exactly
def steps_above(low: Value, value: Value, step: Value) -> Value:
    """The inverse of `decoded_value`, before rounding."""
    return (value - low) / step


def nearest_integer(position: Value) -> Value:
    """Halves go up."""
    return floor(position + Fraction(1, 2))


def decode(chromosome: str, ranges: Sequence[Sequence[Value]], bits: Sequence[int]) -> list[Value]:
    integers = [int(gene, 2) for gene in split_genes(chromosome, bits)]
    return [
        decoded_value(low, integer, resolution(low, high, length))
        for (low, high), integer, length in zip(ranges, integers, bits, strict=True)
    ]
