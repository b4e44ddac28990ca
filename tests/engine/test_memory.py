import numpy as np
import pytest
from scipy.spatial import distance

from stepmark.engine import memory, vectors


@pytest.mark.parametrize("seed", range(5))
def test_crosstalk_is_what_the_matrix_adds_to_the_stored_pattern(seed):
    rng = np.random.default_rng(seed)
    keys, patterns = rng.normal(size=(3, 4)), rng.normal(size=(3, 2))
    keys /= np.linalg.norm(keys, axis=1, keepdims=True)
    response = sum(np.outer(y, x) for x, y in zip(keys, patterns)) @ keys[0]
    assert memory.crosstalk(keys[1:] @ keys[0], patterns[1:]) == pytest.approx(response - patterns[0])
    assert vectors.squared_distance_of_units(keys[0] @ keys[1]) == pytest.approx(
        distance.sqeuclidean(keys[0], keys[1])
    )
