"""Keeping worked solutions readable."""

import numpy as np

from ...engine.arithmetic import Term, plain
from ...engine.arithmetic.terms import constant
from .. import Value


def results_only(values: Value) -> Value:
    """Keeps each value's dependence on earlier steps, but hides a working too long to read."""
    return np.frompyfunc(lambda cell: Term(plain(cell), "aside", (constant(cell),)), 1, 1)(values)
