"""Grey pictures of pages: evening out their light, and storing them."""

import cv2
import numpy as np

from .pages import Picture

INK = 175  # darker than this is ink, on evenly lit paper. What shows through from the back is lighter
PREVIEW_SIDE = 1800  # pixels, enough to type the answers from
_WIDEST_INK = 9  # millimetres. Anything dark and wider is a shadow, or the desk
_JPEG_QUALITY = 80


def evenly_lit(picture: Picture, pixels_per_mm: float) -> Picture:
    """Returns the picture with its paper white everywhere."""
    step = max(1, round(pixels_per_mm / 2))
    coarse = cv2.blur(picture[::step, ::step], (2, 2))
    side = int(_WIDEST_INK * pixels_per_mm / step) | 1
    paper = cv2.morphologyEx(coarse, cv2.MORPH_CLOSE, np.ones((side, side), np.uint8))
    light = cv2.resize(np.maximum(paper, 1), picture.shape[::-1], interpolation=cv2.INTER_LINEAR)
    # The scale is a little over 255, since `paper` follows the lightest grain.
    return as_picture(cv2.divide(picture, light, scale=260))


def shrunk(picture: Picture, longest: int) -> Picture:
    scale = longest / max(picture.shape)
    if scale >= 1:
        return picture
    size = [max(1, round(side * scale)) for side in picture.shape[::-1]]
    return as_picture(cv2.resize(picture, size, interpolation=cv2.INTER_AREA))


def blot_area(mask: np.ndarray, smallest: float) -> int:
    """Counts the pixels of a mask, leaving out the specks that have fewer than `smallest`."""
    if np.count_nonzero(mask) < smallest:
        return 0
    areas = cv2.connectedComponentsWithStats(mask.astype(np.uint8))[2][1:, cv2.CC_STAT_AREA]
    return int(areas[areas >= smallest].sum())


def encoded(picture: Picture) -> bytes:
    """As a JPEG."""
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])[1].tobytes()


def decoded(data: bytes) -> Picture:
    return as_picture(cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_GRAYSCALE))


def as_picture(result: object) -> Picture:
    """OpenCV's results have no exact type."""
    return np.asarray(result, np.uint8)
