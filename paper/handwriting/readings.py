"""What the reader is given, and what it gives back. Nothing here needs the `scan` extra."""

from dataclasses import dataclass
from enum import StrEnum, auto

import numpy as np
from numpy.typing import NDArray

MARGIN_MM = 2.0  # of paper on each side of a cutout's printed frame
TICK = "x"  # the text of a ticked box

Grey = NDArray[np.uint8]


class Content(StrEnum):
    """What a box asks for."""

    NUMBER = auto()  # with a sign, a decimal point or comma, or a slash
    BITS = auto()
    DIGITS = auto()  # such as a student number
    TICK = auto()
    OTHER = auto()  # a formula or words, which only a person reads


class Doubt(StrEnum):
    """Why a person must look at a box, whatever its reading would earn."""

    UNSURE = auto()
    TENTATIVE = auto()  # until its digits have been compared with the writer's others
    CORRECTED = auto()  # crossed out or written over
    LINES = auto()  # two lines, or a stacked fraction
    UNREAD = auto()  # a formula, or marks that make no number


@dataclass(frozen=True, eq=False)
class Cutout:
    """A box and its margin, straightened but not cleaned."""

    pixels: Grey
    pixels_per_mm: float
    content: Content = Content.NUMBER


@dataclass(frozen=True)
class Reading:
    text: str = ""  # with a doubt, the best guess
    doubt: Doubt | None = None

    @property
    def is_blank(self) -> bool:
        return not self.text and self.doubt is None
