import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special

from stepmark.engine import neurons
from stepmark.engine.arithmetic import Fraction

REFERENCES = {
    "linear": np.positive,
    "step_01": lambda u: np.heaviside(u, 0),
    "step_pm": lambda u: 2 * np.heaviside(u, 0) - 1,
    "ramp_01": lambda u: np.clip(u, 0, 1),
    "ramp_pm": lambda u: np.clip(u, -1, 1),
    "logistic": special.expit,
    "tanh": np.tanh,
}
U = sympy.Symbol("u", real=True)
SIGMOIDS = {
    "logistic": "1 / (1 + exp(-u))",
    "tanh": "(exp(u) - exp(-u)) / (exp(u) + exp(-u))",
    "bipolar": "(1 - exp(-u)) / (1 + exp(-u))",
    "softsign": "u / (1 + Abs(u))",
}
TENTHS = [Fraction(tenths, 10) for tenths in range(-25, 26)]


@pytest.mark.parametrize("name", neurons.ACTIVATIONS)
def test_activations_agree_with_numpy_on_floats_lists_and_single_numbers(name):
    function, floats = neurons.ACTIVATIONS[name], np.array(TENTHS, dtype=float)
    expected = pytest.approx(REFERENCES[name](floats))
    assert function(floats).dtype == float
    assert function(floats) == expected
    assert function(TENTHS).astype(float) == expected
    assert [float(function(u)) for u in TENTHS] == expected


@pytest.mark.parametrize("name", neurons.SIGMOIDS)
def test_both_forms_of_a_derivative_agree_with_sympy(name):
    sigmoid, formula = neurons.SIGMOIDS[name], sympy.sympify(SIGMOIDS[name], {"u": U})
    derivative = formula.diff(U)
    for u in TENTHS[::5]:
        slope = pytest.approx(float(derivative.subs(U, float(u))))
        assert float(sigmoid.value(u)) == pytest.approx(float(formula.subs(U, float(u))))
        assert float(sigmoid.slope_from_input(u)) == slope
        assert float(sigmoid.slope_from_output(sigmoid.value(u))) == slope


@given(st.integers(-5, 5).filter(bool), st.integers(-9, 9))
def test_the_bell_peaks_and_falls_where_it_is_said_to(w, b):
    peak, width = neurons.gaussian_peak(w, b), neurons.gaussian_width(w)
    assert float(peak) == pytest.approx(optimize.brentq(lambda x: w * x + b, -10, 10), abs=1e-9)
    assert width > 0
    heights = [float(neurons.gaussian(w * (peak + side * width) + b)) for side in (-1, 0, 1)]
    assert heights == pytest.approx([1 / np.e, 1, 1 / np.e])


@given(st.lists(st.lists(st.integers(-9, 9), min_size=2, max_size=2), min_size=1, max_size=6))
def test_a_dynamic_neuron_accumulates_its_inputs(inputs):
    state = 3
    for x in inputs:
        state = neurons.next_state(state, [2, -5], x)
    assert state == 3 + np.sum(inputs, axis=0) @ [2, -5]
