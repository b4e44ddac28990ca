"""The genetic algorithm on NumPy, against the operators on strings and against SciPy's optimiser."""

import math

import numpy as np
import pytest
from scipy import optimize

from stepmark.engine import selection, variation
from stepmark.engine.arithmetic import Fraction
from stepmark.engine.encoding import decode
from stepmark.engine.evolution import decoded_population, evolve, next_generation
from stepmark.engine.objectives import fuel_cost, schaffer_sum


def strings(population):
    return ["".join(str(int(bit)) for bit in row) for row in population]


@pytest.mark.parametrize("seed", range(10))
def test_a_generation_is_the_one_worked_by_hand_from_the_same_draws(seed):
    random, draws = np.random.default_rng(seed), []

    def uniform(*shape):
        draws.append(random.random(shape))
        return draws[-1]

    population, fitness = random.random((7, 9)) < 0.5, random.random(7)
    ours = next_generation(population, fitness, 0.6, 0.1, uniform)
    spins, mating, cutting, mutating = draws
    parents = [strings(population)[i] for i in selection.roulette(np.cumsum(fitness) / fitness.sum(), spins)]
    cuts = [1 + int(8 * draw) for draw in cutting.ravel()]
    crossed = variation.crossed_population(parents, variation.drawn_below(mating, 0.6), cuts)
    flips = [variation.drawn_below(row, 0.1) for row in mutating]
    assert strings(ours) == list(map(variation.flipped, crossed, flips))


def test_a_population_decodes_as_its_chromosomes_do():
    population, ranges, bits = np.random.default_rng(0).random((6, 9)) < 0.5, [[-2, 5], [1, 4]], [4, 5]
    singly = np.array([decode(each, ranges, bits) for each in strings(population)], dtype=float)
    assert decoded_population(population, ranges, bits) == pytest.approx(singly)


def test_a_run_repeats_never_falls_back_and_comes_close_to_scipy():
    centres, ranges = np.array([[1.5, -2.0], [-4.0, 3.3]]), [[-10, 10]] * 2

    def search(seed):
        return evolve(lambda points: 1 / (1 + schaffer_sum(points, centres)), ranges, [15, 15], seed)

    run = search(3)
    assert run == search(3) != search(4)
    assert run.best_fitness == sorted(run.best_fitness)
    least = optimize.brute(lambda point: schaffer_sum(point[None], centres)[0], ranges, Ns=60)
    ours, theirs = schaffer_sum(np.array([decode(run.best, ranges, [15, 15]), least], dtype=float), centres)
    assert ours == pytest.approx(1 / run.best_fitness[-1] - 1)
    assert ours <= theirs + 0.005


def test_schaffer_has_its_published_minimum_and_first_ring():
    points = np.array([[0, 0], [0.6 * math.pi, 0.8 * math.pi]])
    assert schaffer_sum(points, np.zeros((1, 2))) == pytest.approx([0, 0.0097], abs=5e-5)


def test_fuel_cost_is_exact():
    assert fuel_cost(10, 4, 2.5, 0.1, 0.3) == Fraction(117, 10)
