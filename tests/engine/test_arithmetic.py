import math

import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from stepmark.engine import arithmetic, vectors
from stepmark.engine.arithmetic import Fraction, Surd, Term, exact, round_half_away, sqrt
from stepmark.engine.arithmetic.formulas import Formula
from stepmark.engine.arithmetic.grammar import parse

small = st.integers(-30, 30).filter(bool)


def test_typed_decimals_are_exact():
    assert exact(0.1) * 3 == Fraction(3, 10)
    assert vectors.inner([0.1, 0.2, -0.3], [1, 1, 1]) == 0


@pytest.mark.parametrize(
    ("value", "decimals", "rounded"),
    [("0.125", 2, "0.13"), ("-0.125", 2, "-0.13"), ("2.5", 0, "3"), ("1.0049", 2, "1"), ("1/3", 3, "0.333")],
)
def test_halves_round_away_from_zero(value, decimals, rounded):
    assert round_half_away(Fraction(value), decimals) == Fraction(rounded)


def test_roots_stay_exact_where_the_result_is_rational():
    assert sqrt(48).simplified() == (4, 3)
    assert vectors.norm([1, 1]) * vectors.norm([2, 2]) == 4
    assert type(sqrt(2) * sqrt(8)) is Fraction
    assert sqrt(8) - 2 * sqrt(2) == 0


@given(small, small, st.integers(1, 60), st.integers(1, 60), st.integers(-3, 3))
def test_surds_agree_with_sympy(a, b, m, n, exponent):
    def combined(root):
        left, right = a * root(m), b * root(n)
        return [left + right, left - right, left * right, left / right, left**exponent, 1 - left]

    for ours, theirs in zip(combined(sqrt), combined(sympy.sqrt)):
        assert float(ours) == pytest.approx(float(theirs), rel=1e-12, abs=1e-12)
        assert type(ours) not in (float, Surd) or not theirs.is_rational


@pytest.mark.parametrize(
    "text", ["x*y - x/y", "sqrt(x^2 + y^2)", "exp(-x*y) + ln(y)", "tanh(x)*sin(y)", "y^x"]
)
def test_slopes_agree_with_sympy(text):
    point = {"x": 0.7, "y": 1.3}
    cells = {name: Term(exact(value), "cell", source=at) for at, (name, value) in enumerate(point.items())}
    slopes = Formula(parse(text, point))(**cells).slopes()
    for at, name in enumerate(point):
        assert slopes[at] == pytest.approx(float(sympy.sympify(text).diff(name).subs(point)))


def test_functions_treat_every_kind_of_number_alike():
    floats = np.array([-800.0, -0.5, 0.0, 2.0])
    expected = [0, 1 / (1 + math.exp(0.5)), 0.5, 1 / (1 + math.exp(-2))]
    for values in (floats, floats.tolist(), arithmetic.given(floats)):
        assert [float(each) for each in arithmetic.logistic(values)] == pytest.approx(expected)


def test_numpys_own_functions_keep_the_working():
    x = arithmetic.given([3, 4])
    assert (np.sqrt(x @ x).op, np.linalg.norm(x), np.log(x)[0].op) == ("sqrt", 5, "ln")
