"""The functional link network: one layer, whose input is first extended by functions of itself."""

from itertools import combinations

import numpy as np

from .arithmetic import PI, Array, Value, cos, exactly, sin


@exactly
def expanded(x: Array, products: bool = True, waves: bool = True, half_turn: Value = PI) -> Array:
    """Each x_i; then each x_i x_j with i < j; then sin πx_i and cos πx_i for each i in turn."""
    terms = list(x)
    if products:
        terms += [one * other for one, other in combinations(x, 2)]
    if waves:
        terms += [wave(half_turn * value) for value in x for wave in (sin, cos)]
    return np.array(terms, dtype=x.dtype)
