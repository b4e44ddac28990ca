"""What one picture is: a page of this release, straightened and with its boxes cut out, or why not."""

from pathlib import Path

import cv2
import numpy as np

from ...course.releases.layouts import stored_layout
from ...generator.documents.layout import CODE_SIDE, Layout, PageCode, code_corners
from ...support.errors import InputError
from .alignment import Placement, page_size, place_page
from .boxes import cut_boxes
from .codes import codes_in, codes_with_effort
from .pages import LEAST_DPI, PIXELS_PER_MM, Cause, FoundPage, Picture, SetAside, Source
from .pictures import INK, PREVIEW_SIDE, as_picture, blot_area, encoded, evenly_lit, shrunk

_ENOUGH_FOR_CODES = 1600  # pixels along the picture
_MOST_UNFRAMED = 0.5  # of a page's boxes


def identify(picture: Picture, source: Source, release_folder: Path, release_id: str) -> FoundPage | SetAside:
    def set_aside(cause: Cause, release: str = "") -> SetAside:
        return SetAside(source, cause, encoded(shrunk(picture, PREVIEW_SIDE)), release)

    if min(picture.shape) < 100:
        return set_aside(Cause.TOO_COARSE)
    factor = max(1, max(picture.shape) // _ENOUGH_FOR_CODES)
    small = _reduced(picture, factor)
    codes = codes_in(small)
    if not codes:
        if _is_blank(small):
            return SetAside(source, Cause.BLANK)
        codes = [each._replace(outline=each.outline / factor) for each in codes_with_effort(picture)]
    if not codes:
        return set_aside(Cause.NO_CODE)
    code = codes[0].code
    if any(each.code != code for each in codes) or len({each.corner for each in codes}) < len(codes):
        return set_aside(Cause.SEVERAL_PAGES)
    if code.release != release_id:
        return set_aside(Cause.OTHER_RELEASE, code.release)
    try:
        layout = stored_layout(release_folder, code.layout)
    except InputError:
        layout = None
    if not layout:
        return set_aside(Cause.UNKNOWN_LAYOUT)

    placement = place_page(small, codes, layout)
    if not placement:
        return set_aside(Cause.NOT_ALIGNED)
    placement = placement.scaled(factor)
    if placement.pixels_per_mm(page_size(layout) / 2) * 25.4 < 0.95 * LEAST_DPI:
        return set_aside(Cause.TOO_COARSE)
    if len(codes) == 1 and _other_code(picture, placement, layout, 1 - codes[0].corner) not in (code, None):
        return set_aside(Cause.SEVERAL_PAGES)
    page = evenly_lit(placement.view(picture, np.zeros(2), page_size(layout), PIXELS_PER_MM), PIXELS_PER_MM)
    boxes = cut_boxes(page, layout.boxes_on(code.page))
    if sum(not box.is_framed for box in boxes) > _MOST_UNFRAMED * len(boxes):
        return set_aside(Cause.NOT_ALIGNED)
    return FoundPage(source, code, layout, page, boxes)


def _reduced(picture: Picture, factor: int) -> Picture:
    if factor == 1:
        return picture
    height, width = (side // factor for side in picture.shape)
    whole = picture[: height * factor, : width * factor]  # a whole factor is several times quicker
    return as_picture(cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA))


def _is_blank(picture: Picture) -> bool:
    """Specks do not count, and nor do holes, staples and shadows along the edges."""
    pixels_per_mm, edge = max(picture.shape) / 297, max(picture.shape) // 17
    ink = evenly_lit(picture, pixels_per_mm)[edge:-edge, edge:-edge] < INK
    is_lit = picture[::8, ::8].max() > 80
    return is_lit and blot_area(ink, 0.8 * pixels_per_mm**2) < 3 * pixels_per_mm**2


def _other_code(picture: Picture, placement: Placement, layout: Layout, corner: int) -> PageCode | None:
    """Under a torn or folded corner, the one code that was read may be that of the sheet beneath."""
    at = np.array(code_corners(*page_size(layout))[corner])
    view = placement.view(picture, at - 6, np.full(2, CODE_SIDE + 12), 8)
    return next((each.code for each in codes_in(view)), None)
