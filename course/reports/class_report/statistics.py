"""Classical test statistics. NaN stands for no mark, and None for a figure that the marks cannot give."""

import math

import numpy as np

FEWEST = 5  # students, for a correlation to be worth showing
_NO_SPREAD = 1e-9


def correlation(one: np.ndarray, other: np.ndarray) -> float | None:
    both = ~np.isnan(one + other)
    one, other = one[both], other[both]
    if len(one) < FEWEST or min(one.std(), other.std()) < _NO_SPREAD:
        return None
    return float(np.corrcoef(one, other)[0, 1])


def cronbach_alpha(parts: np.ndarray) -> float | None:
    """`parts` has a row for each part of the test and a column for each student."""
    if len(parts) < 2 or parts.shape[1] < FEWEST or parts.sum(axis=0).std() < _NO_SPREAD:
        return None
    return float(len(parts) / (len(parts) - 1) * (1 - parts.var(axis=1).sum() / parts.sum(axis=0).var()))


def rank_sum_chance(scores: np.ndarray, in_group: np.ndarray) -> float:
    """The two-sided p-value of the Mann-Whitney test of a group against the rest, allowing for ties."""
    _values, places, ties = np.unique(scores.round(9), return_inverse=True, return_counts=True)
    ranks = (np.cumsum(ties) - (ties - 1) / 2)[places]
    count, size = len(scores), int(in_group.sum())
    variance = ranks.var() * size * (count - size) / (count - 1)
    excess = max(abs(ranks[in_group].sum() - size * (count + 1) / 2) - 0.5, 0)
    return math.erfc(excess / math.sqrt(2 * variance)) if variance else 1.0
