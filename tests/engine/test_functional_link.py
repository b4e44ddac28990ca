import numpy as np
import pytest
from sklearn.preprocessing import PolynomialFeatures

from stepmark.engine.functional_link import expanded


@pytest.mark.parametrize("n", range(1, 5))
def test_the_expansion_matches_scikit_learn_and_eulers_formula(n):
    x = np.random.default_rng(n).uniform(-1, 1, n)
    [products] = PolynomialFeatures(2, interaction_only=True, include_bias=False).fit_transform([x])
    waves = [part for turn in np.exp(1j * np.pi * x) for part in (turn.imag, turn.real)]
    assert expanded(x) == pytest.approx([*products, *waves])
    assert expanded(x, waves=False) == pytest.approx(products)
    assert expanded(x.tolist(), products=False).astype(float) == pytest.approx([*x, *waves])
