"""Selection, variation and fitness, against NumPy, SciPy and the operators' defining properties."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from stepmark.engine import fitness, selection, variation
from stepmark.engine.arithmetic import Fraction

seeded = settings(derandomize=True, max_examples=40, deadline=None)
populations = st.lists(st.integers(1, 50), min_size=2, max_size=8)


@seeded
@given(populations)
def test_the_roulette_deals_evenly_spaced_draws_out_in_proportion_to_fitness(scores):
    # Some of these draws lie exactly on each edge, which belongs to the sector before it.
    draws = [Fraction(k + 1, sum(scores)) for k in range(sum(scores))]
    edges = selection.cumulative_probabilities(selection.selection_probabilities(scores))
    assert np.bincount(selection.roulette(edges, draws)).tolist() == scores


def test_the_roulette_on_floats_matches_a_binary_search():
    random = np.random.default_rng(1)
    edges, draws = np.cumsum(random.dirichlet(np.ones(9))), random.random(200)
    assert selection.roulette(edges, draws) == np.searchsorted(edges, draws).tolist()
    assert selection.roulette(np.array([0.5, 0.999]), np.array([1.0])) == [1]


@seeded
@given(populations, st.integers(10, 20))
def test_ranks_match_scipy_and_their_probabilities_are_linear(scores, tenths):
    places, pressure = selection.ranks(scores), Fraction(tenths, 10)
    assert places == (stats.rankdata(scores, "ordinal") - 1).tolist()
    probabilities = selection.rank_probabilities(places, pressure)
    copies = np.linspace(2 - tenths / 10, tenths / 10, len(scores))[places]
    assert sum(probabilities) == 1
    assert probabilities.astype(float) * len(scores) == pytest.approx(copies)


def test_the_first_of_the_fittest_entrants_wins():
    assert selection.tournament_winner([9, 5, 7, 7], [1, 3, 2]) == 3


@seeded
@given(st.integers(0, 4095), st.integers(0, 4095), st.sets(st.integers(1, 11)))
def test_crossover_is_one_swap_of_tails_after_another(one, other, cuts):
    parents = a, b = f"{one:012b}", f"{other:012b}"
    for cut in cuts:
        a, b = a[:cut] + b[cut:], b[:cut] + a[cut:]
    assert variation.crossover(*parents, sorted(cuts)) == [a, b]


def test_mates_pair_in_order_and_the_odd_one_stays():
    mates = variation.drawn_below([0.1, 0.5, 0.4, 0.2], 0.5)
    assert mates == [0, 2, 3]
    crossed = variation.crossed_population(["000", "010", "111", "101"], mates, [1])
    assert crossed == ["011", "010", "100", "101"]


@seeded
@given(st.integers(0, 255), st.sets(st.integers(0, 7)))
def test_mutation_is_an_exclusive_or_with_a_mask(value, positions):
    mask = sum(128 >> position for position in positions)
    assert variation.flipped(f"{value:08b}", positions) == f"{value ^ mask:08b}"


@seeded
@given(st.lists(st.integers(-50, 50), min_size=2, max_size=8))
def test_fitness_is_positive_and_keeps_or_turns_the_order(y):
    for scores, sign, extreme in (
        (fitness.fitness_for_maximum(y, 2), 1, min),
        (fitness.fitness_for_minimum(y, 2), -1, min),
        (2 * fitness.reciprocal_fitness(y, min(y)), -1, max),
    ):
        floats = scores.astype(float)
        assert min(scores) > 0 and extreme(scores) == 2
        assert stats.rankdata(floats).tolist() == stats.rankdata(sign * np.array(y)).tolist()
        assert float(fitness.selection_pressure(scores)) == pytest.approx(floats.max() / floats.mean())


@seeded
@given(st.lists(st.integers(-9, 9), max_size=4), st.lists(st.integers(-9, 9), max_size=3))
def test_a_penalty_counts_only_what_is_broken_and_never_helps(g, h):
    penalty = fitness.penalty(g, h)
    assert penalty == np.square(np.clip(g, 0, None)).sum() + np.square(h).sum()
    assert fitness.penalised(5, penalty, 2, minimising=True) == 5 + 2 * penalty
    assert fitness.penalised(5, penalty, 2, minimising=False) == 5 - 2 * penalty
