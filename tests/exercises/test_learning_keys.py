"""The keys of the exercises on learning, against other people's implementations."""

import numpy as np
import pytest
from common import solved
from minisom import MiniSom
from scipy.cluster.vq import vq
from sklearn.linear_model import Perceptron, SGDRegressor

from stepmark import api

seeds = pytest.mark.parametrize("seed", range(5))
IN_ORDER = {"fit_intercept": False, "shuffle": False, "tol": None, "penalty": None}


def arrays(params, *names):
    return (np.array(params[name], dtype=float) for name in names)


@seeds
def test_a_perceptron_agrees_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    inputs, start, targets = rng.normal(size=(8, 3)), rng.normal(size=3), [1, -1] * 4
    params = {
        "inputs": inputs.tolist(),
        "targets": targets,
        "weights": start.tolist(),
        "eta": 0.1,
        "epochs": 2,
    }
    # Its perceptron adds ηdx, which is half of η(d − y)x.
    other = Perceptron(eta0=0.2, max_iter=2, **IN_ORDER).fit(inputs, targets, coef_init=start)
    assert solved("perceptron-training", params=params)[1]["w_epoch_2"] == pytest.approx(other.coef_[0])


@seeds
def test_an_adaline_agrees_with_scikit_learn(seed):
    params, values = solved("lms-step", seed=seed)
    inputs, targets, weights = arrays(params, "inputs", "targets", "weights")
    other = SGDRegressor(learning_rate="constant", eta0=params["eta"], max_iter=1, **IN_ORDER)
    other.fit(np.column_stack([inputs, -np.ones(3)]), targets, np.append(weights, params["b"]))
    assert [*values["w_3"], values["b_3"]] == pytest.approx(other.coef_)


@pytest.mark.filterwarnings("ignore::UserWarning")
@seeds
def test_an_epoch_agrees_with_minisom(seed):
    params, values = solved("som-epoch", seed=seed)
    weights, inputs = arrays(params, "weights", "inputs")
    count, n = weights.shape
    other = MiniSom(count, 1, n, sigma=1, learning_rate=params["alpha"], neighborhood_function="bubble")
    other.get_weights()[:, 0] = weights
    for x in inputs:
        other.update(x, other.winner(x), 0, 1)
    assert values["weights_final"] == pytest.approx(other.get_weights()[:, 0])


@seeds
def test_counterpropagation_recalls_what_scipy_finds_nearest(seed):
    params, values = solved("counterpropagation", seed=seed)
    v, w, x, y, x_query, y_query = arrays(params, "kohonen", "outstar", "x", "y", "x_query", "y_query")
    moves = np.eye(len(v))[vq(x[None], v)[0]].T
    v, w = v + params["alpha"] * moves * (x - v), w + params["eta"] * moves * (y - w)
    assert values["recall_forward"] == pytest.approx(w[vq(x_query[None], v)[0][0]])
    assert values["recall_backward"] == pytest.approx(v[vq(y_query[None], w)[0][0]])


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


def test_a_fit_is_marked_by_its_error_and_a_flipped_bias_is_named():
    params = {"function": "2*tanh(x - 3) - 1", "hidden": 1}
    marks = [
        api.check("function-fit", {"weights": answer}, params=params).steps[0]
        for answer in ("[1, 3, 2, 1]", "[1, 3, 2, 1.09]", "[1, 3, 2, 1.11]", "[1, -3, 2, -1]")
    ]
    assert [mark.verdict for mark in marks] == ["correct", "correct", "wrong", "wrong"]
    assert marks[-1].mistake == "bias-sign"
