"""What a run of an exercise records."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...templates.text import Text
from .kinds import Kind, Shape


@dataclass(frozen=True, slots=True)
class Aside:
    """A value that the worked solution shows on the way to a step, but that nobody is asked for."""

    formula: str
    shape: Shape
    cells: list[Any]


@dataclass(slots=True)
class Step:
    name: str
    label: Text | str
    formula: str  # LaTeX; the part before " = " is the symbol that the sheet shows
    kind: Kind
    shape: Shape
    cells: list[Any]
    first_cell: int  # cells are numbered through the whole run
    old: list[Any] | None  # the value that this step updates
    preamble: list[Text | str | Aside]

    @property
    def symbol(self) -> str:
        return self.formula.partition(" = ")[0]


@dataclass(frozen=True, slots=True)
class Mistake:
    id: str
    description: Text | str
    first_step: int  # no earlier step can be affected


def flattened(value: Any) -> tuple[Shape, list[Any]]:
    if not isinstance(value, (np.ndarray, list, tuple)):
        return (), [value]
    array = np.asarray(value, dtype=object)
    if array.ndim > 2 or not array.size:
        raise TypeError(f"a step holds one value, a vector or a matrix, not the shape {array.shape}")
    return array.shape, array.ravel().tolist()


def nested(cells: list[Any], shape: Shape) -> Any:
    if len(shape) < 2:
        return cells if shape else cells[0]
    return [cells[at : at + shape[1]] for at in range(0, len(cells), shape[1])]


def as_array(cells: list[Any], shape: Shape) -> Any:
    return np.array(cells, dtype=object).reshape(shape) if shape else cells[0]
