"""Products, lengths and distances of vectors."""

import numpy as np

from .arithmetic import Array, Value, exactly, sqrt


@exactly
def inner(x: Array, y: Array) -> Value:
    return x @ y


@exactly
def outer(x: Array, y: Array) -> Array:
    """x yᵀ: a row for each element of x."""
    return np.outer(x, y)


@exactly
def squared_norm(x: Array) -> Value:
    return (x**2).sum(axis=-1)


def norm(x: Array) -> Value:
    return sqrt(squared_norm(x))


@exactly
def squared_distance(x: Array, y: Array) -> Value:
    """‖x − y‖². Where either is a matrix, one value for each of its rows."""
    return squared_norm(x - y)


def distance(x: Array, y: Array) -> Value:
    return sqrt(squared_distance(x, y))


@exactly
def squared_distance_of_units(product: Value) -> Value:
    """‖x − y‖² for unit vectors, from their inner product."""
    return 2 - 2 * product
