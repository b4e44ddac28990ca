"""The correlation matrix memory."""

from .arithmetic import Array, exactly


@exactly
def memory_matrix(keys: Array, patterns: Array) -> Array:
    """M = Σ y_k x_kᵀ, with a key x_k and its pattern y_k in row k of each."""
    return patterns.T @ keys


@exactly
def recall(memory: Array, key: Array) -> Array:
    return memory @ key


@exactly
def crosstalk(overlaps: Array, patterns: Array) -> Array:
    """What the other pairs add to a recall: Σ (x_k·x) y_k, from each x_k·x and the rows y_k."""
    return overlaps @ patterns
