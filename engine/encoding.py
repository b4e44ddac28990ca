"""Real variables as the bits of a chromosome."""

from collections.abc import Sequence
from itertools import accumulate
from operator import xor

from .arithmetic import Value, exact_array


def split_genes(chromosome: str, lengths: Sequence[int]) -> list[str]:
    return [chromosome[end - length : end] for length, end in zip(lengths, accumulate(lengths))]


def binary_to_gray(bits: str) -> str:
    return "".join(str(int(before) ^ int(bit)) for before, bit in zip("0" + bits, bits))


def gray_to_binary(bits: str) -> str:
    return "".join(map(str, accumulate(map(int, bits), xor)))


def resolution(low: Value, high: Value, bits: Value) -> Value:
    return (exact_array(high) - exact_array(low)) / (2**bits - 1)


def decoded_value(low: Value, integer: Value, step: Value) -> Value:
    return exact_array(low) + integer * exact_array(step)


def decode(
    chromosome: str, ranges: Sequence[Sequence[Value]], bits: Sequence[int], gray: bool = False
) -> list[Value]:
    genes = split_genes(chromosome, bits)
    integers = [int(gray_to_binary(gene) if gray else gene, 2) for gene in genes]
    return [
        decoded_value(low, integer, resolution(low, high, length))
        for (low, high), integer, length in zip(ranges, integers, bits, strict=True)
    ]
