"""k-means clustering. Inputs and centres have a row each, and clusters count from 0."""

from collections.abc import Sequence

import numpy as np

from .arithmetic import Array, exactly
from .som import winner


def nearest_centres(inputs: Array, centres: Array) -> tuple[int, ...]:
    """Each input's cluster; the first on a tie."""
    return tuple(winner(centres, x) for x in inputs)


@exactly
def cluster_means(inputs: Array, clusters: Sequence[int], centres: Array) -> Array:
    """The new centres. That of an empty cluster stays where it is."""
    groups = [inputs[np.array(clusters) == cluster] for cluster in range(len(centres))]
    return np.array(
        [group.sum(axis=0) / len(group) if len(group) else old for group, old in zip(groups, centres)]
    )


@exactly
def kmeans(inputs: Array, centres: Array, most_rounds: int = 300) -> Array:
    """The centres once they have stopped moving."""
    for _round in range(most_rounds):
        moved = cluster_means(inputs, nearest_centres(inputs, centres), centres)
        if (moved == centres).all():
            break
        centres = moved
    return centres
