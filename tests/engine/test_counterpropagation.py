import numpy as np
import pytest
from scipy.cluster.vq import vq

from stepmark import api
from stepmark.engine.counterpropagation import learn, recall
from support import ENGLISH


@pytest.mark.parametrize("seed", range(5))
def test_only_the_nearest_neuron_learns(seed):
    random = np.random.default_rng(seed)
    kohonen, outstar, x, y = (random.normal(size=shape) for shape in ((4, 3), (4, 2), 3, 2))
    moves = np.eye(4)[vq(x[None], kohonen)[0]].T
    new_kohonen, new_outstar = learn(kohonen, outstar, x, y, 0.3, 0.6)
    assert new_kohonen == pytest.approx((1 - 0.3 * moves) * kohonen + 0.3 * moves * x)
    assert new_outstar == pytest.approx((1 - 0.6 * moves) * outstar + 0.6 * moves * y)


@pytest.mark.parametrize("seed", range(5))
def test_the_exercise_recalls_what_the_whole_algorithm_does(seed):
    key = api.solve("counterpropagation", seed=seed).as_json(ENGLISH)
    params, values = key["params"], {step["name"]: step["value"] for step in key["steps"]}
    v, w = learn(*(params[name] for name in ("kohonen", "outstar", "x", "y", "alpha", "eta")))
    assert recall(v, w, params["x_query"]).astype(float) == pytest.approx(values["recall_forward"])
    assert recall(w, v, params["y_query"]).astype(float) == pytest.approx(values["recall_backward"])
