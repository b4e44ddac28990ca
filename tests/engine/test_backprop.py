from itertools import pairwise

import numpy as np
import pytest
import sympy
from common import solved

from stepmark.engine.backprop import Layer, backprop_step


def random_layers(sizes, rng):
    return [Layer(rng.uniform(-1, 1, (m, n)), rng.uniform(-1, 1, m)) for n, m in pairwise(sizes)]


def cost(layers, x, targets, bias_input):
    for weights, biases in layers:
        x = 1 / (1 + np.exp(-(weights @ x + bias_input * biases)))
    return 0.5 * np.sum((targets - x) ** 2)


@pytest.mark.parametrize("bias_input", [-1, 1])
@pytest.mark.parametrize("sizes", [(2, 2, 1), (3, 4, 2), (1, 5, 1), (2, 3, 4, 2)])
def test_an_update_descends_the_gradient_by_finite_differences(sizes, bias_input):
    rng = np.random.default_rng(sum(sizes))
    layers, x, targets = random_layers(sizes, rng), rng.uniform(-1, 1, sizes[0]), rng.uniform(0, 1, sizes[-1])
    updated = backprop_step(layers, x, targets, 0.3, bias_input)
    for old, new in zip(
        (part for layer in layers for part in layer), (part for layer in updated for part in layer)
    ):
        for at in np.ndindex(old.shape):
            start, costs = old[at], []
            for nudge in (1e-6, -1e-6):
                old[at] = start + nudge
                costs.append(cost(layers, x, targets, bias_input))
            old[at] = start
            assert new[at] == pytest.approx(start - 0.3 * (costs[0] - costs[1]) / 2e-6, abs=1e-9)


@pytest.mark.parametrize("bias", ["subtracted", "added"])
def test_the_exercise_agrees_with_sympys_derivatives_on_unequal_layers(bias):
    params = {
        "x": [0.3, -0.8],
        "targets": [0.9, 0.1],
        "eta": 0.5,
        "w_hidden": [[0.1, -0.4], [0.7, 0.2], [-0.6, 0.5]],
        "b_hidden": [0.2, -0.3, 0.1],
        "w_output": [[0.3, -0.9, 0.4], [-0.2, 0.6, 0.8]],
        "b_output": [-0.1, 0.4],
    }
    names = ["w_hidden", "b_hidden", "w_output", "b_output"]
    symbols = {name: sympy.symarray(name, np.shape(params[name])) for name in names}
    point = {
        symbol: value for name in names for symbol, value in zip(symbols[name].flat, np.ravel(params[name]))
    }
    f, sign = np.vectorize(lambda u: 1 / (1 + sympy.exp(-u))), 1 if bias == "added" else -1
    hidden = f(symbols["w_hidden"] @ params["x"] + sign * symbols["b_hidden"])
    output = f(symbols["w_output"] @ hidden + sign * symbols["b_output"])
    total = sum((params["targets"] - output) ** 2) / 2

    _params, values = solved("backprop-step", params=params | {"bias": bias})
    for name in names:
        expected = [float((each - 0.5 * total.diff(each)).xreplace(point)) for each in symbols[name].flat]
        assert np.ravel(values[f"{name}_new"]) == pytest.approx(expected, rel=1e-12)
