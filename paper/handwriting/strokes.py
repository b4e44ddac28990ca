"""The second reader: a small network that tells one character by the directions of its strokes.

It learnt from public digits and our own made-up hands (tools/train_strokes.py), and from what those look like
when they are crossed out, written over or run together. So it errs elsewhere than the recogniser, and knows a
spoilt digit.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from .ink import Mask

WEIGHTS = Path(__file__).with_name("strokes.npz")
CHARACTERS = "0123456789+"
SPOILT, OTHER = len(CHARACTERS), len(CHARACTERS) + 1  # further columns: OTHER is letters, and touching digits
SIDE = 32
ZONES = 7  # along each side

Table = NDArray[np.floating]  # a row for each character


def features(masks: Sequence[Mask]) -> Table:
    """How much outline runs in each direction in each zone; then the character's proportions."""
    pictures = np.stack([_centred(each) for each in masks])
    down, across = np.gradient(pictures, axis=(1, 2))
    # Each gradient is shared between the nearest upright or level direction and the nearest diagonal.
    level = np.abs(across) - np.abs(down)
    diagonal = np.float32(1.41) * np.minimum(np.abs(across), np.abs(down))
    right, low = across > 0, down > 0
    wide, steep = np.maximum(level, 0), np.maximum(-level, 0)
    planes = [wide * right, wide * ~right, steep * low, steep * ~low]
    planes += [diagonal * (a & b) for a in (right, ~right) for b in (low, ~low)]
    pooled = np.sqrt(_zones() @ np.stack(planes, axis=1) @ _zones().T).reshape(len(masks), -1)
    proportions = [np.log(each.shape[1] / each.shape[0]) for each in masks]
    return np.column_stack([pooled, proportions]).astype(np.float32)


def classify(table: Table) -> Table:
    """The chance of each character, of SPOILT and of OTHER."""
    *hidden, (weights, biases) = _layers()
    for each, bias in hidden:
        table = np.maximum(table @ each + bias, 0)
    scores = table @ weights + biases
    chances = np.exp(scores - scores.max(axis=1, keepdims=True))
    return chances / chances.sum(axis=1, keepdims=True)


def _centred(mask: Mask) -> Table:
    """Centres a character on a square. It is sized by most of its ink, so a long tail changes little."""
    # The border also keeps OpenCV from taking a picture of two columns for a list of points.
    picture = cv2.copyMakeBorder(mask.astype(np.float32), 4, 4, 4, 4, cv2.BORDER_CONSTANT)
    moments = cv2.moments(picture)
    centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
    spread = 4 * np.sqrt(np.array([moments["mu20"], moments["mu02"]]) / moments["m00"] + 0.25)
    scale = (SIDE - 2) / spread * (spread / spread.max()) ** 0.5
    blur = 0.7 / scale
    smooth = cv2.GaussianBlur(picture, (7, 7), sigmaX=max(blur[0], 0.6), sigmaY=max(blur[1], 0.6))
    placing = np.column_stack([np.diag(scale), (SIDE - 1) / 2 - centre * scale])
    return np.asarray(cv2.warpAffine(smooth, placing, (SIDE, SIDE)), np.float32)


@cache
def _zones() -> Table:
    centres = (np.arange(ZONES) + 0.5) * SIDE / ZONES - 0.5
    return (np.exp(-np.square((np.arange(SIDE) - centres[:, None]) / 2.8)) / 2).astype(np.float32)


@cache
def _layers() -> list[tuple[Table, Table]]:
    with np.load(WEIGHTS) as stored:
        arrays = [stored[name].astype(np.float32) for name in stored.files]
    return list(zip(arrays[0::2], arrays[1::2]))
