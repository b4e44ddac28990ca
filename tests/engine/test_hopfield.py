import numpy as np
import pytest

from stepmark.engine import hopfield


def signs(seed, *shape):
    return np.random.default_rng(seed).choice([-1, 1], shape)


@pytest.mark.parametrize("seed", range(8))
def test_the_projection_matches_the_pseudoinverse_and_keeps_each_pattern_exactly(seed):
    patterns = signs(seed, 3, 12)
    weights = hopfield.projection_weights(patterns)
    assert weights.astype(float) == pytest.approx(np.linalg.pinv(patterns) @ patterns)
    assert (weights @ patterns.T == patterns.T).all()


def test_dependent_patterns_have_no_projection():
    with pytest.raises(ZeroDivisionError):
        hopfield.projection_weights([[1, -1, 1], [-1, 1, -1]])


def recall(weights, probe, order=None):
    states = [[int(value) for value in probe]]
    while states[-1] not in states[:-1]:
        nets = hopfield.contributions(weights, states[-1], order).sum(axis=1)
        states.append(hopfield.next_states(nets, states[-1]))
    return states


@pytest.mark.parametrize("seed", range(20))
def test_asynchronous_recall_descends_to_a_local_minimum_of_the_energy(seed):
    *patterns, probe = signs(seed, 4, 9)
    matrix = sum(np.outer(x, x) for x in patterns) - 3 * np.eye(9)
    weights = hopfield.without_diagonal(hopfield.hebb_weights(patterns))
    states = recall(weights, probe, tuple(np.random.default_rng(seed).permutation(9)))
    energies = [hopfield.energy(weights, state) for state in states]
    assert energies == [-np.array(state) @ matrix @ state / 2 for state in states]
    assert energies == sorted(energies, reverse=True)
    assert [hopfield.is_stable(weights, state) for state in states] == [
        state == states[-1] for state in states
    ]
    assert all(-state @ matrix @ state / 2 >= energies[-1] for state in (1 - 2 * np.eye(9)) * states[-1])


def test_synchronous_recall_can_cycle_where_asynchronous_settles():
    assert recall([[0, 1], [1, 0]], [1, -1]) == [[1, -1], [-1, 1], [1, -1]]
    assert recall([[0, 1], [1, 0]], [1, -1], order=(1, 0))[-1] == [1, 1]


@pytest.mark.parametrize(("at_zero", "states"), [(None, [1, -1]), (1, [1, 1]), (-1, [-1, -1])])
def test_a_net_input_of_zero(at_zero, states):
    assert hopfield.next_states([0, 0], [1, -1], at_zero) == states
