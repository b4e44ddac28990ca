"""The boxes of a straightened page. Paper is never quite flat, so each is cut out by its own frame."""

from collections.abc import Sequence
from math import dist
from typing import NamedTuple

import cv2
import numpy as np

from ...generator.documents.layout import MM, BoxKind, PrintedBox
from ..handwriting.readings import MARGIN_MM
from .pages import PIXELS_PER_MM, CutBox, Picture
from .pictures import INK, blot_area


def _pixels(millimetres: float) -> int:
    return round(millimetres * PIXELS_PER_MM)


_REACH = _pixels(3.5)  # how far from its place a frame is looked for: under half the way to the next box
_FRAME = _pixels(0.7)  # to either side of its line, with blur and bends
_MARGIN = _pixels(MARGIN_MM)
_CLEAR = _pixels(2.8)  # around a box, where nothing is printed
_LARGEST_STEP = _pixels(1.5)  # between the shifts of neighbouring boxes
_STRETCH = 0.006  # of a box, at each end
_SPECK = 0.3 * PIXELS_PER_MM**2
_FAINT = 215
_LEAST_FRAME = 0.7  # the share of each side that must show


class Frame(NamedTuple):
    """In pixels."""

    left: int
    top: int
    right: int
    bottom: int

    def grown(self, by: int) -> "Frame":
        return Frame(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def moved(self, across: int, down: int) -> "Frame":
        return Frame(self.left + across, self.top + down, self.right + across, self.bottom + down)

    def of(self, picture: np.ndarray) -> np.ndarray:
        return picture[max(self.top, 0) : max(self.bottom, 0), max(self.left, 0) : max(self.right, 0)]


def cut_boxes(picture: Picture, boxes: Sequence[PrintedBox]) -> list[CutBox]:
    """`boxes` are all those of the page, so that one's frame is not taken for ink beside another."""
    printed = [_printed_frame(box) for box in boxes]
    shifts = [_shift(picture, frame) for frame in printed]
    frames = [frame.moved(*shift) for frame, shift in zip(printed, shifts)]
    # In a row of like boxes, one that is not where it should be could be taken for its neighbour.
    steps = [(box.item, box.step) for box in boxes]
    doubted = {step for step, frame in zip(steps, frames) if not _shows(picture, frame)}
    for at, step in enumerate(steps):
        earlier = [each for each in range(at) if steps[each] == step]
        neighbour = min(earlier, key=lambda each: dist(printed[each], printed[at]), default=at)
        if abs(np.subtract(shifts[at], shifts[neighbour])).max() > _LARGEST_STEP:
            doubted.add(step)
    boxed = np.zeros(picture.shape, bool)
    for frame in frames:
        frame.grown(_FRAME).of(boxed)[:] = True
    return [
        CutBox(
            box,
            frame.grown(_MARGIN).of(picture).copy(),
            step in doubted or _has_ink_beside(picture, boxed, frame, box.kind),
            step not in doubted,
        )
        for box, frame, step in zip(boxes, frames, steps)
    ]


def _printed_frame(box: PrintedBox) -> Frame:
    x, y, width, height = (_pixels(side / MM) for side in box.rect)
    return Frame(x, y, x + width, y + height)


def _shift(picture: Picture, frame: Frame) -> tuple[int, int]:
    """Finds the shift at which the four sides are darkest against the paper just outside them."""
    outside, span = 4, 2 * _REACH + 1
    dark = cv2.blur(255 - frame.grown(_REACH + outside + 1).of(picture), (2, 2)).astype(np.float32)
    width, height = frame.right - frame.left, frame.bottom - frame.top
    across, down = cv2.blur(dark, (width, 1), anchor=(0, 0)), cv2.blur(dark, (1, height), anchor=(0, 0))

    def side(lines: np.ndarray, x: int, y: int, out_x: int, out_y: int) -> np.ndarray:
        on, off = (
            lines[outside + 1 + y + out_y * by :, outside + 1 + x + out_x * by :] for by in (0, outside)
        )
        contrast = np.sqrt(np.maximum(on[:span, :span] - off[:span, :span], 0))  # four sides beat a bold one
        # On paper that curls, a box is a little longer or shorter than it was printed.
        slack = 3 + 2 * round(_STRETCH * (width if out_x else height))
        window = (slack, 1) if out_x else (1, slack)
        return cv2.GaussianBlur(cv2.dilate(contrast, np.ones(window[::-1], np.uint8)), window, slack / 3)

    score = side(across, 0, 0, 0, -1) + side(across, 0, height, 0, 1)
    score += side(down, 0, 0, -1, 0) + side(down, width, 0, 1, 0)
    y, x = divmod(int(score.argmax()), span)
    return x - _REACH, y - _REACH


def _shows(picture: Picture, frame: Frame) -> bool:
    lines, band = frame.grown(_FRAME).of(picture) < _FAINT, 2 * _FRAME
    level = (each[:, _FRAME:-_FRAME].any(axis=0) for each in (lines[:band], lines[-band:]))
    upright = (each[_FRAME:-_FRAME].any(axis=1) for each in (lines[:, :band], lines[:, -band:]))
    return all(side.mean() > _LEAST_FRAME for side in (*level, *upright))


def _has_ink_beside(picture: Picture, boxed: np.ndarray, frame: Frame, kind: BoxKind) -> bool:
    """A stroke that only runs over the frame does not count, as long as the reader sees all of it."""
    ink, is_boxed = frame.grown(_CLEAR).of(picture) < INK, frame.grown(_CLEAR).of(boxed)
    stray = ink & ~is_boxed
    if not blot_area(stray, _SPECK):
        return False
    inside = Frame(0, 0, *ink.shape[::-1]).grown(-_CLEAR - _FRAME)
    if not blot_area(inside.of(ink), _SPECK):
        return True
    pieces = cv2.connectedComponents((ink | is_boxed).astype(np.uint8))[1]
    seen_by_reader = np.full(ink.shape, kind is BoxKind.TICK)  # the tail of a tick changes nothing
    inside.grown(_FRAME + _MARGIN).of(seen_by_reader)[:] = True
    is_attached = pieces == pieces[_CLEAR, _CLEAR]
    return bool(blot_area(stray & ~is_attached, _SPECK) or blot_area(stray & ~seen_by_reader, _SPECK / 2))
