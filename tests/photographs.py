"""A page as a phone sees it, or with its back showing through. benchmarks/paper_stack.py uses it too."""

import random

import cv2
import numpy as np
from PIL import Image

from stepmark.paper.samples.devices import PAGE_DPI, Scan, grainy
from stepmark.paper.stack.pages import Picture
from stepmark.paper.stack.pictures import as_picture


def photographed(page: Picture, rng: random.Random, longest: int = 3000) -> Scan:
    """On a desk: in perspective, not quite flat, unevenly lit, and any way up."""
    height, width = page.shape
    frame = (longest * 3 // 4, longest)
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    seen = (corners - (width / 2, height / 2)) * longest * rng.uniform(0.74, 0.86) / height
    seen += np.array(frame) / 2 + [[rng.uniform(-0.04, 0.04) * side for side in frame] for _ in corners]
    matrix = cv2.getPerspectiveTransform(corners, seen.astype(np.float32))
    photo = cv2.warpPerspective(_curled(page, rng), matrix, frame, borderValue=rng.randint(40, 170))
    light = np.array([[rng.uniform(0.55, 0.95) for _ in range(3)] for _ in range(4)], np.float32)
    photo = cv2.GaussianBlur(photo, (0, 0), rng.uniform(0.6, 1.3) * longest / 3000)
    lit = cv2.convertScaleAbs(photo * cv2.resize(light, frame, interpolation=cv2.INTER_CUBIC), beta=10)
    turned = np.rot90(grainy(lit, rng.uniform(2, 6), rng), rng.randrange(4))
    return Scan(Image.fromarray(np.ascontiguousarray(turned)), 250, rng.randint(65, 90))


def with_show_through(page: Picture, back: Picture, strength: float) -> Picture:
    behind = cv2.convertScaleAbs(cv2.blur(back[:, ::-1], (3, 3)), alpha=strength, beta=255 * (1 - strength))
    return as_picture(cv2.multiply(page, behind, scale=1 / 255))


def _curled(page: Picture, rng: random.Random) -> Picture:
    """By up to a millimetre or so."""
    height, width = page.shape
    bends = np.array([rng.gauss(0, 0.018 * PAGE_DPI) for _ in range(24)], np.float32).reshape(4, 3, 2)
    places = cv2.resize(bends, (width, height), interpolation=cv2.INTER_CUBIC)
    places[..., 0] += np.arange(width)
    places[..., 1] += np.arange(height)[:, None]
    return as_picture(cv2.remap(page, places[..., 0], places[..., 1], cv2.INTER_LINEAR, borderValue=255))
