import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from stepmark.course.reports.class_report.page import odds
from stepmark.course.reports.class_report.statistics import correlation, cronbach_alpha, rank_sum_chance

seeds = st.integers(0, 10**6)


def marks(seed, parts=4, students=40):
    """Marks in quarters, with many ties and an ability in common."""
    random = np.random.default_rng(seed)
    return np.clip((random.random(students) * 4 + random.normal(size=(parts, students))).round(), 0, 4) / 4


@given(seeds)
def test_correlation_is_scipys_on_those_who_have_both_marks(seed):
    one, other = marks(seed, 2)
    expected = stats.pearsonr(one[7:], other[7:]).statistic
    one[:7] = np.nan
    assert correlation(one, other) == pytest.approx(expected)


@given(seeds)
def test_alpha_is_hoyts_reliability_from_an_analysis_of_variance(seed):
    table = marks(seed)
    parts, students = table.shape
    residuals = table - table.mean(axis=0) - table.mean(axis=1, keepdims=True) + table.mean()
    error = (residuals**2).sum() / ((parts - 1) * (students - 1))
    assert cronbach_alpha(table) == pytest.approx(1 - error / (parts * table.mean(axis=0).var(ddof=1)))


@given(seeds, st.integers(8, 32))
def test_the_rank_sum_test_is_scipys(seed, size):
    [scores] = marks(seed, 1)
    expected = stats.mannwhitneyu(scores[:size], scores[size:], method="asymptotic").pvalue
    assert rank_sum_chance(scores, np.arange(40) < size) == pytest.approx(expected)


def test_marks_that_do_not_differ_give_no_figure():
    same = np.full((3, 20), 0.1)
    assert correlation(same[0], np.arange(20.0)) is None and cronbach_alpha(same) is None
    assert rank_sum_chance(same[0], np.arange(20) < 10) == 1


def test_odds_are_never_overstated():
    assert [odds(chance) for chance in (0.9, 1 / 2999, 0)] == [
        "1 in 1",
        "1 in 2,000",
        "under 1 in a million million",
    ]
