"""Counterpropagation. Row j of both matrices belongs to Kohonen neuron j: its input and outstar weights."""

from .arithmetic import Array, Value, exactly
from .som import moved_towards, winner


@exactly
def learn(
    kohonen: Array, outstar: Array, x: Array, y: Array, alpha: Value, eta: Value
) -> tuple[Array, Array]:
    """Both matrices after the winner for x has learnt the pair (x, y)."""
    best = winner(kohonen, x)
    kohonen, outstar = kohonen.copy(), outstar.copy()
    kohonen[best] = moved_towards(kohonen[best], x, alpha)
    outstar[best] = moved_towards(outstar[best], y, eta)
    return kohonen, outstar


@exactly
def recall(matched: Array, returned: Array, query: Array) -> Array:
    """Forwards with (kohonen, outstar, x), and backwards with (outstar, kohonen, y)."""
    return returned[winner(matched, query)]
