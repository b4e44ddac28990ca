import numpy as np
import pytest
from sklearn.neural_network import MLPRegressor

from stepmark.engine import backprop, fitting


def test_training_learns_xor_and_stops_by_either_rule():
    rng = np.random.default_rng(0)
    layers = [backprop.Layer(rng.uniform(-2, 2, (m, n)), rng.uniform(-1, 1, m)) for n, m in [(2, 4), (4, 1)]]
    inputs, targets = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([[0], [1], [1], [0]])
    trained, costs = backprop.train(layers, inputs, targets, 2.0, 3000, cost_limit=0.05)
    for weights, biases in trained:
        inputs = 1 / (1 + np.exp(biases - inputs @ weights.T))
    assert costs[-1] == pytest.approx(((targets - inputs) ** 2).sum() / 2)
    assert costs[-1] < 0.05 <= costs[-2]
    assert len(backprop.train(layers, np.eye(2), np.ones((2, 1)), 0.1, 50, change_limit=10)[1]) == 1


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_a_fitted_network_reaches_its_goal_in_scikit_learn():
    xs = np.linspace(0, 10, 21)
    targets = 2 * xs - 0.2 * xs**2
    network = fitting.fit(xs, targets, 5, 0.001, bias_input=1)
    other = MLPRegressor(hidden_layer_sizes=(5,), activation="tanh", max_iter=1).fit(xs[:, None], targets)
    other.coefs_ = [network[None, :5], network[10:15, None]]
    other.intercepts_ = [network[5:10], network[15:]]
    assert np.mean((other.predict(xs[:, None]) - targets) ** 2) <= 0.001
