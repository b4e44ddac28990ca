"""Whether two pages with one code are one sheet that was fed twice."""

from collections.abc import Sequence

import cv2
import numpy as np

from ...generator.documents.layout import PrintedBox
from .boxes import cut_boxes
from .pages import PIXELS_PER_MM, Picture
from .pictures import INK, blot_area

_FAINT = 220
_EDGE = 16 * PIXELS_PER_MM  # of the page, where staples and shadows differ


def is_same_sheet(first: Picture, second: Picture, boxes: Sequence[PrintedBox]) -> bool:
    """The boxes must agree stroke for stroke, and the working roughly. In doubt, the sheets differ."""
    for one, other in zip(cut_boxes(first, boxes), cut_boxes(second, boxes)):
        if _differ(one.pixels, other.pixels, within_mm=0.45, smallest_mm2=0.15):
            return False
    inner = np.s_[2 * _EDGE : -2 * _EDGE, _EDGE:-_EDGE]
    return not _differ(first[inner], second[inner], within_mm=3, smallest_mm2=2)


def _differ(first: Picture, second: Picture, within_mm: float, smallest_mm2: float) -> bool:
    """Whether either has ink with not even a trace of any near it in the other."""
    near = np.ones((2 * round(within_mm * PIXELS_PER_MM) + 1,) * 2, np.uint8)
    return any(
        blot_area((one < INK) & (cv2.erode(other, near) > _FAINT), smallest_mm2 * PIXELS_PER_MM**2)
        for one, other in ((first, second), (second, first))
    )
