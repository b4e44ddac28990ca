"""Polynomials against SymPy."""

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from stepmark.engine.polynomials import coefficients_of, derivative, polynomial, real_zeros

X = sympy.Symbol("x")
seeded = settings(derandomize=True, max_examples=40, deadline=None)
polynomials = st.lists(st.integers(-9, 9), min_size=2, max_size=6).filter(lambda each: each[0])


@seeded
@given(polynomials, st.integers(-5, 5))
def test_values_derivatives_and_interpolation(coefficients, x):
    theirs = sympy.Poly(coefficients, X)
    assert polynomial(coefficients, x) == theirs.eval(x)
    assert derivative(coefficients) == theirs.diff().all_coeffs()
    assert coefficients_of(lambda at: int(theirs.eval(at)), len(coefficients) - 1) == coefficients


@seeded
@given(polynomials.filter(lambda each: len(each) < 4 or sympy.Poly(each, X).is_sqf))
def test_real_zeros(coefficients):
    theirs = sorted({float(zero) for zero in sympy.Poly(coefficients, X).real_roots()})
    assert [float(zero) for zero in real_zeros(coefficients)] == pytest.approx(theirs)


def test_a_repeated_zero_is_refused_where_floats_could_lose_it():
    with pytest.raises(ArithmeticError):
        real_zeros([1, -4, 5, -2])
