import numpy as np
import pytest
import scipy.linalg
import sympy

from stepmark.engine.arithmetic import Fraction, Term, exact_array, given, plain
from stepmark.engine.arithmetic.terms import comparisons
from stepmark.engine.linear import inverse, least_squares, solve


def as_fractions(matrix):
    return [[Fraction(int(cell.p), int(cell.q)) for cell in row] for row in matrix.tolist()]


@pytest.mark.parametrize("seed", range(40))
def test_exact_results_and_singular_matrices_agree_with_sympy(seed):
    rng = np.random.default_rng(seed)
    size = 1 + seed % 4
    matrix, right = rng.integers(-1, 3, (size, size)).tolist(), rng.integers(-5, 6, (size, 2)).tolist()
    if sympy.Matrix(matrix).det() == 0:
        for form in (matrix, given(matrix), np.array(matrix, dtype=float)):
            with pytest.raises(ZeroDivisionError):
                inverse(form)
        return
    expected = sympy.Matrix(matrix).inv()
    assert inverse(matrix).tolist() == as_fractions(expected)
    assert plain(solve(given(matrix), given(right))).tolist() == as_fractions(expected * sympy.Matrix(right))
    assert inverse(np.array(matrix, dtype=float)) == pytest.approx(np.array(expected, dtype=float))


def test_least_squares_agrees_with_scipy_on_floats_and_exact_numbers():
    rng = np.random.default_rng(1)
    design, targets = rng.integers(-4, 5, (6, 3)), rng.integers(-4, 5, 6)
    expected = pytest.approx(scipy.linalg.lstsq(design, targets)[0])
    assert least_squares(design, targets).astype(float) == expected
    assert least_squares(design.astype(float), targets.astype(float)) == expected
    with pytest.raises(ZeroDivisionError):
        least_squares(np.ones((4, 2)), np.ones(4))


def test_a_pivot_left_by_rounding_counts_as_zero():
    rows = np.array([[np.pi, np.e], [np.pi / 7 * 3, np.e / 7 * 3]])
    with pytest.raises(ZeroDivisionError):
        solve(exact_array(rows.tolist()), [1, 2])


def test_terms_keep_their_sensitivities_and_note_no_comparison():
    values = np.array([[0, 2, 1], [3, 3, -1], [-3, 1, 4]])
    cells = np.array([Term(int(value), "cell", (), at) for at, value in enumerate(values.flat)]).reshape(3, 3)
    noted = []
    token = comparisons.set(noted)
    solution = solve(cells, given([1, 2, 3]))
    comparisons.reset(token)
    assert noted == []
    inverted = np.linalg.inv(values)
    for row, cell in enumerate(solution):  # ∂x/∂A_ij = −A⁻¹ e_i x_j
        expected = -np.outer(inverted[row], inverted @ [1, 2, 3])
        assert [cell.slopes()[at] for at in range(9)] == pytest.approx(expected.ravel())
