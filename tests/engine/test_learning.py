import numpy as np
import pytest
from sklearn.linear_model import Perceptron, SGDRegressor
from sklearn.neural_network import MLPRegressor

from stepmark import api
from stepmark.engine import backprop, fitting, learning
from support import ENGLISH


def solved(id, **options):
    key = api.solve(id, **options).as_json(ENGLISH)
    return key["params"], {step["name"]: step["value"] for step in key["steps"]}


@pytest.mark.parametrize("seed", range(5))
def test_epochs_agree_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    inputs, start, targets = rng.normal(size=(8, 3)), rng.normal(size=3), np.array([1.0, -1.0] * 4)
    once = {"fit_intercept": False, "shuffle": False, "max_iter": 1, "tol": None, "penalty": None}
    # Its perceptron adds ηdx, which is half of η(d − y)x.
    other = Perceptron(eta0=0.2, **once).fit(inputs, targets, coef_init=start.copy())
    assert learning.perceptron_epoch(start, inputs, targets, 0.1) == pytest.approx(other.coef_[0])
    other = SGDRegressor(learning_rate="constant", eta0=0.1, **once).fit(inputs, targets, start.copy())
    assert learning.lms_epoch(start, inputs, targets, 0.1) == pytest.approx(other.coef_)


@pytest.mark.parametrize("id", ["least-squares", "normal-equations"])
@pytest.mark.parametrize(("bias", "constant"), [("added", 1), ("subtracted", -1)])
def test_the_best_weights_agree_with_numpy(id, bias, constant):
    inputs, targets = [[1, 2, 0], [0, -1, 3], [2, 2, 1], [-1, 0, 1], [3, 1, -2]], [1, -2, 4, 0, 3]
    _params, values = solved(id, params={"inputs": inputs, "targets": targets, "bias": bias})
    design = np.column_stack([np.full(5, constant), inputs])
    assert values["weights"] == pytest.approx(np.linalg.lstsq(design, targets, rcond=None)[0])


@pytest.mark.parametrize("seed", range(4))
def test_descent_follows_finite_differences(seed):
    params, values = solved("gradient-descent", seed=seed)

    def cost(w):
        return w**2 @ params["squares"] + params["cross"] * w[0] * w[1] + w @ params["linear"]

    w = np.array(params["start"], dtype=float)
    for _step in range(params["steps"]):
        w = w - params["eta"] * np.array([(cost(w + h) - cost(w - h)) / 0.02 for h in 0.01 * np.eye(2)])
    assert values["cost"] == pytest.approx(cost(w))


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


def test_a_fit_is_marked_by_its_error_and_a_flipped_bias_is_named():
    params = {"function": "2*tanh(x - 3) - 1", "hidden": 1}
    marks = [
        api.check("function-fit", {"weights": answer}, params=params).steps[0]
        for answer in ("[1, 3, 2, 1]", "[1, 3, 2, 1.09]", "[1, 3, 2, 1.11]", "[1, -3, 2, -1]")
    ]
    assert [mark.verdict for mark in marks] == ["correct", "correct", "wrong", "wrong"]
    assert marks[-1].mistake == "bias-sign"
