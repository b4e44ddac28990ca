import math

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from stepmark.engine import gmdh, gmdh_training


def sets(seed):
    inputs = np.random.default_rng(seed).uniform(-1, 1, (160, 4))
    targets = inputs[:, 0] * inputs[:, 1] + inputs[:, 2] ** 2 + inputs[:, 3]
    return (inputs[:100], targets[:100]), (inputs[100:], targets[100:])


def test_pairs_are_unordered():
    assert all(gmdh.pair_count(n) == len(gmdh.pairs(n)) == math.comb(n, 2) for n in range(2, 12))


def test_coefficients_are_in_the_order_of_the_formula():
    assert gmdh.neuron_outputs([1, 10, 100, 1000, 10000, 100000], [2], [3]).tolist() == [694321]


@pytest.mark.parametrize("seed", range(4))
def test_the_first_layer_matches_scikit_learn(seed):
    (inputs, targets), (check, check_targets) = sets(seed)
    model = make_pipeline(PolynomialFeatures(2), LinearRegression())
    errors = [
        mean_squared_error(check_targets, model.fit(inputs[:, pair], targets).predict(check[:, pair]))
        for pair in gmdh.pairs(4)
    ]
    assert gmdh_training.grow(*sets(seed), keep=3, most_layers=1).errors == pytest.approx([min(errors)])


@pytest.mark.parametrize("seed", range(4))
def test_a_grown_network_improves_and_survives_pruning(seed):
    training, (check, targets) = sets(seed)
    network = gmdh_training.grow(training, (check, targets), keep=6)
    assert network.errors == sorted(network.errors, reverse=True)
    assert network.errors[-1] < network.errors[0] / 4
    assert mean_squared_error(targets, network.predict(check)) == pytest.approx(network.errors[-1])
    assert [len(layer) for layer in network.layers[-2:]] == [2, 1]


def test_growth_stops_at_the_goal():
    assert len(gmdh_training.grow(*sets(0), keep=6, goal=10).layers) == 1


@pytest.mark.parametrize(("goal", "layer"), [(0, 2), (5, 1), (9, 0)])
def test_the_output_layer_reaches_the_goal_or_comes_before_a_rise(goal, layer):
    assert gmdh.output_layer([8, 5, 3, 4, 1], goal) == layer
