"""Keeping statements and worked solutions readable."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ...engine.arithmetic import Term, Value, plain
from ...engine.arithmetic.terms import constant


def numbered(*columns: Iterable[Any]) -> list[tuple[Any, ...]]:
    """The rows of a table with these columns, each led by its number from 1."""
    return [(number, *row) for number, row in enumerate(zip(*columns, strict=True), start=1)]


def results_only(values: Value) -> Value:
    """Keeps each value's dependence on earlier steps, but hides a working too long to read."""
    return np.frompyfunc(lambda cell: Term(plain(cell), "aside", (constant(cell),)), 1, 1)(values)
