import numpy as np
import pytest
from scipy.interpolate import RBFInterpolator
from scipy.optimize import approx_fprime
from scipy.spatial.distance import cdist, pdist
from sklearn.cluster import KMeans
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor

from stepmark.engine import rbf, rbf_training
from stepmark.engine.arithmetic import Fraction
from stepmark.engine.kmeans import cluster_means, kmeans
from stepmark.engine.linear import solve

seeds = pytest.mark.parametrize("seed", range(5))
factors = pytest.mark.parametrize("factor", [1, 2])


@seeds
@factors
def test_interpolation_matches_scipy(seed, factor):
    random = np.random.default_rng(seed)
    centres, queries, targets = random.normal(size=(6, 2)), random.normal(size=(4, 2)), random.normal(size=6)
    weights = solve(rbf.design_matrix(centres, centres, 0.8, factor), targets)
    theirs = RBFInterpolator(centres, targets, kernel="gaussian", epsilon=1 / 0.8 / factor**0.5, degree=-1)
    assert rbf.design_matrix(queries, centres, 0.8, factor) @ weights == pytest.approx(theirs(queries))


@seeds
def test_kernel_regression_matches_scikit_learn(seed):
    random = np.random.default_rng(seed)
    inputs, queries, targets = random.normal(size=(7, 2)), random.normal(size=(4, 2)), random.normal(size=7)
    theirs = KNeighborsRegressor(7, weights=lambda d: np.exp(-((d / 1.3) ** 2))).fit(inputs, targets)
    assert rbf.kernel_regression(queries, inputs, targets, 1.3) == pytest.approx(theirs.predict(queries))


def test_kernel_regression_far_away_gives_the_nearest_target():
    assert rbf.kernel_regression(np.array([[1e3]]), [[0], [1]], [5, 7], 0.1) == pytest.approx([7])


@seeds
@factors
def test_a_gradient_step_follows_finite_differences(seed, factor):
    random = np.random.default_rng(seed)
    x, packed = random.normal(size=2), np.append(random.normal(size=10), 1.4)

    def cost(p):
        distances = cdist([x], p[:6].reshape(3, 2))[0]
        return (0.7 - p[9] - p[6:9] @ np.exp(-((distances / p[10]) ** 2) / factor)) ** 2 / 2

    network = rbf_training.Network(packed[:6].reshape(3, 2), packed[10], packed[6:9], packed[9], factor)
    new = rbf_training.gradient_step(network, x, 0.7, 0.1)
    expected = packed - 0.1 * approx_fprime(packed, cost)
    assert [*new.centres.flat, *new.weights, new.bias, new.sigma] == pytest.approx(expected, abs=1e-6)


@seeds
def test_the_three_stages_match_scikit_learn(seed):
    inputs = np.random.default_rng(seed).normal(size=(40, 2))
    targets = np.sin(inputs).sum(axis=1)
    centres = KMeans(4, init=inputs[:4], n_init=1, tol=0).fit(inputs).cluster_centers_
    design = np.exp(-cdist(inputs, centres, "sqeuclidean") * 80 / pdist(centres).max() ** 2)
    network = rbf_training.fit(inputs, targets, inputs[:4])
    assert network.centres == pytest.approx(centres)
    assert network.predict(inputs) == pytest.approx(LinearRegression().fit(design, targets).predict(design))


def test_kmeans_is_exact_and_an_empty_cluster_stays():
    assert kmeans([[0], [1], [1], [9]], [[0], [5]]).tolist() == [[Fraction(2, 3)], [9]]
    assert cluster_means([[0], [1]], (0, 0), [[0], [5]]).tolist() == [[Fraction(1, 2)], [5]]


def test_one_centre_needs_a_width():
    with pytest.raises(ValueError, match="width"):
        rbf_training.fit([[0], [1], [3]], [1, 2, 3], [[0]])


def test_gradient_training_learns_a_sine():
    inputs = np.linspace(0, 2 * np.pi, 11)[:, None]
    start = rbf_training.Network([[1], [3], [5]], 1, [0, 0, 0])
    trained = rbf_training.train(start, inputs, np.sin(inputs[:, 0]), eta=0.1, epochs=100)
    assert np.mean((trained.predict(inputs) - np.sin(inputs[:, 0])) ** 2) < 0.01
