"""The supervised and SOM exercises under the settings that a draw leaves at their defaults."""

import pytest
from common import ENGLISH

from stepmark import api
from stepmark.exercises.authoring.draws import Settings
from stepmark.exercises.catalogue import find_exercise
from stepmark.generator.synthetic.observations import FAR, HONEST
from stepmark.generator.synthetic.verification import try_seed


@pytest.mark.parametrize(
    ("id", "fixed"),
    [
        ("perceptron-training", {"bias": "added"}),
        ("lms-step", {"bias": "added"}),
        ("delta-rule-sigmoid", {"bias": "added", "activation": "tanh"}),
        ("least-squares", {"bias": "subtracted"}),
        ("normal-equations", {"bias": "subtracted"}),
        ("function-fit", {"bias": "added", "function": "2*x - 0.21*x^2"}),
        ("som-epoch", {"winner_by": "inner-product"}),
        ("som-clustering", {"winner_by": "inner-product"}),
        ("som-grid", {"winner_by": "inner-product", "neighbourhood": "square", "columns": 2}),
    ],
)
def test_honest_work_is_right_and_far_values_are_wrong(id, fixed):
    _key, seen = try_seed(find_exercise(id), 0, Settings(fixed=fixed))
    faults = [each.value for each in seen if each.rate in (HONEST, FAR)]
    assert faults
    assert not any(faults)


@pytest.mark.parametrize(("winner_by", "winner"), [("distance", 1), ("inner-product", 2)])
def test_the_convention_decides_the_winner(winner_by, winner):
    params = {"inputs": [[1, 1]], "weights": [[1, 0.8], [3, 3]], "alpha": 0.5, "winner_by": winner_by}
    assert api.solve("som-epoch", params=params).answers(ENGLISH)["winner_1"] == str(winner)
