"""The quick form of `stepmark verify`, on every exercise at every difficulty."""

import pytest

from stepmark import api
from stepmark.exercises.catalogue import exercise_ids


@pytest.mark.parametrize("id", exercise_ids())
def test_the_exercise_is_marked_fairly(id):
    [report] = api.verify([id], seeds=8, jobs=1)
    assert report.misses == []


@pytest.mark.parametrize("difficulty", ["easy", "hard"])
@pytest.mark.parametrize("id", exercise_ids())
def test_honest_work_is_right_at_other_difficulties(id, difficulty):
    [report] = api.verify([id], seeds=3, difficulty=difficulty, jobs=1)
    assert report.rates["honest students rejected"].total == 0
