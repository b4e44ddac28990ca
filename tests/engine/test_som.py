import math
from itertools import count

import numpy as np
import pytest
from minisom import MiniSom
from scipy.spatial.distance import cdist

from stepmark.engine import schedules, som
from stepmark.engine.arithmetic import Fraction


@pytest.mark.parametrize(("diagonals", "metric"), [(False, "cityblock"), (True, "chebyshev")])
@pytest.mark.parametrize("radius", [0, 1, 2])
def test_neighbours_agree_with_scipy(diagonals, metric, radius):
    places = list(np.ndindex(3, 4))
    for centre, row in enumerate(cdist(places, places, metric)):
        expected = [j for j, distance in enumerate(row) if 0 < distance <= radius]
        assert som.neighbours(centre, 12, 4, radius, diagonals) == expected


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("seed", range(3))
def test_a_whole_map_agrees_with_minisom(seed):
    rng = np.random.default_rng(seed)
    weights, inputs = rng.random((12, 3)), rng.random((10, 3))
    expected = weights.reshape(3, 4, 3)
    for rate, reach in [(0.8, 2), (0.6, 1), (0.4, 1), (0.2, 0)]:
        other = MiniSom(3, 4, 3, sigma=reach + 1, learning_rate=rate, neighborhood_function="bubble")
        other.get_weights()[:] = expected
        for x in inputs:
            other.update(x, other.winner(x), 0, 1)
        expected = other.get_weights()
    trained = som.train(weights, inputs, columns=4, epochs=4, alpha=0.8, radius=2, diagonals=True)
    assert trained == pytest.approx(expected.reshape(12, 3))


@pytest.mark.parametrize(
    ("law", "constant", "rate_at"),
    [
        ("linear", 200, lambda t: Fraction(9, 10) * Fraction(200 - t, 200)),
        ("exponential", 200, lambda t: 0.9 / math.e ** (t / 200)),
        ("subtractive", 0.007, lambda t: Fraction(900 - 7 * t, 1000)),
        ("geometric", 0.9, lambda t: Fraction(9, 10) ** (t + 1)),
    ],
)
@pytest.mark.parametrize("target", ["0.03", "0.2", "0.81", "0.729", "0.6561", "0.59049"])
def test_the_time_to_a_target_agrees_with_counting_cycles(law, constant, rate_at, target):
    cycles = next(t for t in count() if rate_at(t) <= Fraction(target))
    assert math.ceil(getattr(schedules, f"{law}_time")(0.9, constant, float(target))) == cycles
    assert float(getattr(schedules, law)(0.9, constant, cycles)) == pytest.approx(float(rate_at(cycles)))
