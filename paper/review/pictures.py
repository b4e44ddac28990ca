"""What people see of a scan: one box for review, and a student's pages with their marks."""

import io
from collections.abc import Iterable, Sequence

from PIL import Image, ImageDraw, ImageFont

from ...course.marks.assessment import Assessment
from ...course.releases.record import Record
from ...course.releases.release import Release
from ...course.store.papers import PageState, ScannedPage
from ...generator.documents.layout import MM, Layout, PrintedBox
from ...support.errors import InputError
from ...support.phrases import phrase
from ..stack.pages import Cause
from .boxes import reviewed_name
from .pages import layout_of, picture_file
from .papers import pages_of

# In millimetres.
AROUND_A_BOX = 7
BESIDE_A_BOX = 20  # to its right, where a long answer runs on
AROUND_TICKS = 70  # to their right, where the options' words stand
FRAME_GAP, FRAME_WIDTH, LETTERING = 1.2, 0.4, 3.6

FRAME, FULL, PART, NOTHING = "#1d4e89", "#17693a", "#8a5a00", "#b0261c"
QUALITY = 80

Sides = tuple[float, float, float, float]  # left, top, right and bottom, in pixels


def _opened(release: Release, page: ScannedPage) -> Image.Image:
    path = picture_file(release, page)
    try:
        with Image.open(path) as picture:
            return picture.convert("RGB")
    except OSError:
        raise InputError(phrase("is missing or damaged; restore it from a backup"), path) from None


def as_jpeg(picture: Image.Image) -> bytes:
    picture.save(file := io.BytesIO(), "JPEG", quality=QUALITY)
    return file.getvalue()


def _per_mm(picture: Image.Image, layout: Layout) -> float:
    return picture.width / layout.width * MM


def _around(boxes: Iterable[PrintedBox], per_mm: float, margin: float) -> Sides:
    lefts, tops, rights, bottoms = zip(*((x, y, x + w, y + h) for *_box, (x, y, w, h) in boxes))
    scale, gap = per_mm / MM, margin * per_mm
    return (
        min(lefts) * scale - gap,
        min(tops) * scale - gap,
        max(rights) * scale + gap,
        max(bottoms) * scale + gap,
    )


def box_picture(release: Release, page: ScannedPage, name: str | None, whole: bool) -> bytes:
    """Returns a JPEG with a frame round the box, or round the student number if there is no `name`."""
    picture, layout = _opened(release, page), layout_of(release, [page])
    printed = layout.boxes_on(page.page) if layout else []
    boxes = [each for each in printed if (reviewed_name(each) == name if name else not each.item)]
    if not (layout and boxes):
        return as_jpeg(picture)
    per_mm = _per_mm(picture, layout)
    frame = _around(boxes, per_mm, FRAME_GAP)
    ImageDraw.Draw(picture).rectangle(frame, outline=FRAME, width=round(FRAME_WIDTH * per_mm))
    if not whole:
        left, top, right, bottom = _around(boxes, per_mm, AROUND_A_BOX)
        right += (AROUND_TICKS if len(boxes) > 1 else BESIDE_A_BOX) * per_mm
        left, top, right = (max(left, 0), max(top, 0), right) if name else (0, 0, picture.width)
        picture = picture.crop((left, top, min(right, picture.width), min(bottom, picture.height)))
    return as_jpeg(picture)


def how_far_down(release: Release, pages: Sequence[ScannedPage], name: str) -> float:
    """Where a box is on its page, from 0 at the top to 1."""
    if not (layout := layout_of(release, pages)):
        return 0
    return next((each.rect[1] / layout.height for each in layout.boxes if reviewed_name(each) == name), 0)


def returned_pages(record: Record, assessment: Assessment) -> list[ScannedPage]:
    """The pages of the paper that counts. A picture of several pages may show another student's work."""
    work = assessment.submission
    pages = pages_of(record, work.receipt) if work and work.source == "paper" else []
    return [each for each in pages if each.state is PageState.USED and each.cause != Cause.SEVERAL_PAGES]


def marked_picture(assessment: Assessment, page: ScannedPage, with_points: bool = True) -> Image.Image:
    """Each step's mark stands on the corner of its boxes, and the total at the top of the first page."""
    release, result = assessment.release, assessment.result
    picture, layout = _opened(release, page), layout_of(release, [page])
    if not (layout and result.score is not None):
        return picture
    per_mm, draw, number = _per_mm(picture, layout), ImageDraw.Draw(picture), release.language.score
    printed = layout.boxes_on(page.page)
    # A step's own mark would not be the one that counts there.
    replaced = {each.item for each in result.overrides if not each.step}
    for item in () if "" in replaced else {each.item for each in printed} - replaced:
        for step in assessment.steps(item) if item else ():
            if boxes := [each for each in printed if (each.item, each.step) == (item, step["name"])]:
                points = f"{number(step['score'])} / {number(step['max_score'])}" * with_points
                colour = FULL if step["score"] == step["max_score"] else PART if step["score"] else NOTHING
                _draw_mark(draw, _around(boxes, per_mm, FRAME_GAP), colour, points, per_mm)
    if page.page == 1 and with_points:
        font = ImageFont.load_default(2 * LETTERING * per_mm)
        total = f"{number(result.score)} / {number(release.max_score)}"
        draw.text(
            (picture.width / 2, 2 * LETTERING * per_mm),
            total,
            FRAME,
            font,
            "mm",
            stroke_width=4,
            stroke_fill="white",
        )
    return picture


def _draw_mark(draw: ImageDraw.ImageDraw, sides: Sides, colour: str, points: str, per_mm: float) -> None:
    """A tick, a struck tick or a cross says what the colour does, for a page that is printed in greys."""
    size, width, (_left, top, right, _bottom) = LETTERING * per_mm, round(FRAME_WIDTH * per_mm), sides
    font = ImageFont.load_default(size)
    length = font.getlength(points) + 1.6 * size
    right = max(right, length)  # ticks stand near the page's left edge
    start = right - length
    draw.rectangle(sides, outline=colour, width=width)
    draw.rectangle((start, top - size, right, top + width), fill=colour)
    draw.text((right - size / 5, top - size / 2), points, "white", font, "rm")
    tick = [(0.25, 0.55), (0.5, 0.8), (0.95, 0.2)]
    strokes: dict[str, Sequence[Sequence[tuple[float, float]]]] = {
        FULL: [tick],
        PART: [tick, [(0.55, 0.3), (0.95, 0.65)]],
        NOTHING: [[(0.3, 0.25), (0.9, 0.85)], [(0.3, 0.85), (0.9, 0.25)]],
    }
    for stroke in strokes[colour]:
        draw.line([(start + x * size, top + (y - 1) * size) for x, y in stroke], "white", width)


def marked_pdf(is_padded: bool, paper: tuple[Assessment, list[ScannedPage]]) -> bytes:
    assessment, pages = paper
    pictures = [marked_picture(assessment, each) for each in pages]
    layout = layout_of(assessment.release, pages)
    first, inches = pictures[0], (layout.width if layout else 210 * MM) / 72
    pictures += [Image.new("RGB", first.size, "white")] * (is_padded and len(pictures) % 2)
    options = {"save_all": True, "append_images": pictures[1:], "resolution": first.width / inches}
    first.save(file := io.BytesIO(), "PDF", quality=QUALITY, **options)
    return file.getvalue()
