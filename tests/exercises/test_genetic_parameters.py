"""An instructor's own numbers for the exercises on genetic operators: solved or refused, never a fault."""

import pytest
from common import solved

from stepmark import api
from stepmark.support.errors import InputError

GENERATION = {
    "fitness": "x + 1",
    "variables": ["x"],
    "bits": [4],
    "population": ["0110", "1101"],
    "selection_draws": [0.1, 0.9],
    "pc": 0.5,
    "crossover_draws": [0.2, 0.3],
    "cuts": [2],
}


@pytest.mark.parametrize(
    ("coding", "before", "after"),
    [("binary", [6, 13], [5, 14]), ("gray", [4, 9], [6, 11]), ("ones", [2, 3], [2, 3])],
)
def test_a_generation_in_each_coding(coding, before, after):
    _params, key = solved("ga-generation", params=GENERATION | {"coding": coding})
    assert (key["values"], key["after_mutation"], key["values_new"]) == (before, ["0101", "1110"], after)


def test_a_stationary_point_outside_the_interval_is_no_extremum():
    _params, key = solved("function-extrema", params={"coefficients": [1, -32, 256, 0], "interval": [1, 12]})
    assert key["stationary"] == pytest.approx([16 / 3, 16])
    assert key["minimum"] == [12, 192]


def test_an_optimum_is_judged_by_its_value_alone():
    params = {"centres": [[-10, 10]], "bits": 8, "target": 0.02}
    for chromosome, score in (("0" * 8 + "1" * 8, 1), ("0" * 7 + "1" * 9, 1), ("1" * 8 + "0" * 8, 0)):
        assert api.check("ga-optimise", {"chromosome": chromosome}, params=params).score == score


@pytest.mark.parametrize(
    ("id", "params", "cause"),
    [
        ("ga-generation", GENERATION | {"fitness": "x - 9"}, "negative"),
        ("ga-generation", GENERATION | {"fitness": "sqrt(x - 9)"}, "undefined"),
        ("ga-generation", GENERATION | {"mutations": [[3, 1]]}, "a mutation is"),
        ("ga-generation", GENERATION | {"variables": ["$x"]}, "names"),
        ("ga-crossover", {"parents": ["010", "11"], "cut": 1, "cuts": [1]}, "equally long"),
        ("ga-roulette", {"fitness": [0, 0], "draws": [0.5]}, "above 0"),
        ("function-extrema", {"coefficients": [1, 0, 1, 0], "interval": [0, 1]}, "zero somewhere"),
        ("ga-optimise", {"centres": [[0, 0], [1, 1]], "target": 0}, "missed"),
    ],
)
def test_numbers_that_do_not_fit_are_refused_with_the_cause(id, params, cause):
    with pytest.raises(InputError, match=cause):
        api.solve(id, params=params)
