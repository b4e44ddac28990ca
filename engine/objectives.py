"""Functions for a genetic algorithm to optimise."""

from .arithmetic import Array, Value, exactly, sin, sqrt


@exactly
def fuel_cost(output: Value, a: Value, b: Value, c: Value, price: Value) -> Value:
    """A generator's cost per hour."""
    return (c * output**2 + b * output + a) * price


def schaffer(squared_radius: Value) -> Value:
    """Schaffer's F6: 0 at the centre, inside rings of local minima."""
    return 0.5 + (sin(sqrt(squared_radius)) ** 2 - 0.5) / (1 + 0.001 * squared_radius) ** 2


def schaffer_sum(points: Array, centres: Array) -> Array:
    """For each row of `points`, the sum of a Schaffer function about each centre. On floats."""
    return schaffer(((points[:, None, :] - centres) ** 2).sum(axis=2)).sum(axis=1)
