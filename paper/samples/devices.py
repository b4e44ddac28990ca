"""What a copier makes of a page."""

import random
from collections.abc import Iterable
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import pypdfium2
from PIL import Image

from ..stack.pages import Picture
from ..stack.pictures import as_picture

PAGE_DPI = 200  # of the pages that are written on


class Scan(NamedTuple):
    image: Image.Image
    dpi: int
    quality: int = 75  # as a JPEG

    def jpeg(self) -> bytes:
        written = BytesIO()
        self.image.convert("L").save(written, "JPEG", quality=self.quality)
        return written.getvalue()


def copied(page: Picture, rng: random.Random, dpi: int = 200, *, is_one_bit: bool = False) -> Scan:
    """Through a feeder: a little askew and shrunk, and either way up."""
    height, width = page.shape
    angle = rng.uniform(-2.5, 2.5) + rng.choice([0, 0, 180])
    scale = dpi / PAGE_DPI
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), angle, rng.uniform(0.94, 1.0)) * scale
    matrix[:, 2] += [rng.uniform(-0.08, 0.08) * dpi for _ in "xy"]
    scan = cv2.warpAffine(page, matrix, (round(width * scale), round(height * scale)), borderValue=255)
    scan = cv2.GaussianBlur(scan, (0, 0), rng.uniform(0.4, 0.8) * scale)
    scan = grainy(cv2.convertScaleAbs(scan, alpha=rng.uniform(0.8, 0.92), beta=18), rng.uniform(1, 5), rng)
    if is_one_bit:
        return Scan(Image.fromarray(scan > rng.randint(160, 185)), dpi)
    return Scan(Image.fromarray(scan), dpi, rng.randint(50, 85))


def grainy(picture: np.ndarray, amount: float, rng: random.Random) -> Picture:
    tile = np.random.default_rng(rng.getrandbits(32)).normal(0, amount, (509, 509)).astype(np.int16)
    height, width = picture.shape
    grain = np.tile(tile, (height // len(tile) + 1, width // len(tile) + 1))[:height, :width]
    return as_picture(np.clip(picture + grain, 0, 255))


def save_pdf(scans: Iterable[Scan], path: Path) -> None:
    """A JPEG to a page, as a copier writes it."""
    with pypdfium2.PdfDocument.new() as pdf:
        for scan in scans:
            size = [side * 72 / scan.dpi for side in scan.image.size]
            page, image = pdf.new_page(*size), pypdfium2.PdfImage.new(pdf)
            image.load_jpeg(BytesIO(scan.jpeg()), inline=True)
            image.set_matrix(pypdfium2.PdfMatrix().scale(*size))
            page.insert_obj(image)
            page.gen_content()
        pdf.save(path)
