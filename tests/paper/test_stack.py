"""From scan files to pages and boxes. Pillow damages the pages, apart from the product's own devices."""

import random
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from photographs import photographed, with_show_through
from PIL import Image, ImageDraw
from worker_jobs import source_and_page

from stepmark import api
from stepmark.course.releases.release import Release, open_release
from stepmark.generator.documents.layout import MM, Layout
from stepmark.paper.print_runs import print_run
from stepmark.paper.samples.devices import copied, save_pdf
from stepmark.paper.samples.papers import PRINTED_PER_MM, printed_pages
from stepmark.paper.stack import files
from stepmark.paper.stack.boxes import cut_boxes
from stepmark.paper.stack.finder import each_page
from stepmark.paper.stack.identification import identify
from stepmark.paper.stack.pages import PIXELS_PER_MM, Cause, Source
from stepmark.paper.stack.pictures import decoded, encoded
from stepmark.paper.stack.repeats import is_same_sheet

DOT = (3, 2)  # millimetres into each box


class Printed(NamedTuple):
    release: Release
    layout: Layout
    page: Image.Image  # the first student's first, with a dot in each box
    empty: Image.Image
    classmates: Image.Image

    def identify(self, image):
        return identify(
            np.asarray(image.convert("L")), Source(Path("f"), 1), self.release.folder, self.release.id
        )

    def scan(self, *paths, jobs=1):
        return list(each_page(self.release, list(map(Path, paths)), source_and_page, jobs))


def marked(page, box, *corners):
    """With a black rectangle, in millimetres from the box's top left."""
    page, (x, y) = page.copy(), (each / MM for each in box.rect[:2])
    ImageDraw.Draw(page).rectangle([(at + by) * PRINTED_PER_MM for at, by in zip((x, y, x, y), corners)], 0)
    return page


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("printed")
    (folder / "exam.toml").write_text(
        'title = "T"\n[[exercise]]\nid = "vectors"\nparams = { x = [1, 2, 3], y = [5, 6, 7] }\n'
        'steps = ["inner", "outer"]\nmultiple_choice = ["inner"]\n'
    )
    (folder / "roster.csv").write_text("student_id\n1\n2\n")
    (folder / "secret").write_text("a secret for tests only\n")
    api.generate(
        folder / "exam.toml", folder / "roster.csv", folder / "release", secret_file=folder / "secret"
    )
    release, students = open_release(folder / "release")
    copies = list(print_run(release, students, "a4", False, None, 1, None))
    empty, classmates = (Image.fromarray(next(printed_pages(each.pdf()))) for each in copies)
    page, (x, y) = empty, DOT
    for box in copies[0].layout.boxes:
        page = marked(page, box, x - 0.5, y - 0.5, x + 0.5, y + 0.5)
    return Printed(release, copies[0].layout, page, empty, classmates)


def turned(page, degrees):
    return page.rotate(degrees, Image.Resampling.BILINEAR, expand=True, fillcolor=90)


def at_dpi(page, dpi):
    return page.resize([side * dpi // 200 for side in page.size], Image.Resampling.BILINEAR)


def from_the_side(page):
    return page.transform(
        (1900, 2500),
        Image.Transform.PERSPECTIVE,
        (1.15, 0.12, -260, 0, 1.25, -90, 0, 1.2e-4),
        2,
        fillcolor=60,
    )


def torn(page, corner):
    page, (x, y) = page.copy(), np.multiply(corner, page.size)
    ImageDraw.Draw(page).polygon([(x, y), (abs(x - 520), y), (x, abs(y - 520))], 255)
    return page


def shaded(page):
    light = np.interp(
        np.add.outer(np.arange(page.height), 2 * np.arange(page.width)), (3580, 3620), (0.9, 0.45)
    )
    return Image.fromarray((np.asarray(page) * light).astype(np.uint8))


def pasted(page, source, region, to):
    page = page.copy()
    page.paste(source.crop(region), to)
    return page


DAMAGE = {
    "upside down": lambda page: turned(page, 183),
    "sideways and coarse": lambda page: at_dpi(turned(page, 88), 120),
    "one bit": lambda page: at_dpi(turned(page, -2), 150).point(lambda shade: 255 * (shade > 150)),
    "perspective": from_the_side,
    "a code torn off": lambda page: from_the_side(torn(page, (1, 0))),
    "a mark torn off": lambda page: turned(torn(page, (0, 0)), 1),
    "shadow": shaded,
    "600 dpi": lambda page: at_dpi(page, 600),
    "show-through": lambda page: Image.fromarray(with_show_through(np.asarray(page), np.asarray(page), 0.2)),
    "copier": lambda page: copied(np.asarray(page), random.Random(1), 300).image,
    "phone": lambda page: photographed(np.asarray(page), random.Random(1), 2000).image,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_each_box_is_cut_where_it_was_printed(printed, damage):
    found = printed.identify(DAMAGE[damage](printed.page))
    assert (found.layout, found.code.page, len(found.boxes)) == (printed.layout, 1, 13)
    for cut in found.boxes:
        inside = 3 * PIXELS_PER_MM  # past the margin of 2 mm and the frame
        dot = np.argwhere(cut.pixels[inside:-inside, inside:-inside] < 128).mean(axis=0)[::-1]
        assert (dot + 0.5) / PIXELS_PER_MM + 1 == pytest.approx(DOT, abs=0.4)
        assert not cut.has_ink_beside


def doubted(found):
    return [(each.box.step, each.box.cell) for each in found.boxes if each.has_ink_beside]


@pytest.mark.parametrize(
    ("is_written", "corners", "is_doubted"),
    [
        (False, (5, -2.6, 5.5, -1), True),  # the answer stands above its box
        (True, (-2.8, 6, -1, 6.4), True),  # a minus sign before it
        (True, (5, -1.5, 5.5, 4), False),  # a tall digit
        (True, (5, -3, 5.5, 4), True),  # one that leaves the reader's view
    ],
)
def test_ink_beside_a_box(printed, is_written, corners, is_doubted):
    box = next(each for each in printed.layout.boxes if each.step == "outer")
    found = printed.identify(marked(printed.page if is_written else printed.empty, box, *corners))
    assert doubted(found) == [("outer", 1)] * is_doubted


@pytest.mark.parametrize("millimetres", [4.5, 7.6, -7.6])
def test_a_tick_is_never_taken_for_its_neighbour(printed, millimetres):
    """As where the paper was creased, while the marks around it fit."""
    top = round(printed.layout.boxes[0].rect.y / MM * PRINTED_PER_MM)
    strip = (140, top - 80, 230, top + 300)
    page = printed.page.copy()
    page.paste(255, strip)
    moved = pasted(
        page,
        printed.page,
        (140, top - 5, 230, top + 230),
        (140, top - 5 + round(millimetres * PRINTED_PER_MM)),
    )
    assert doubted(printed.identify(moved)) == [("inner", cell) for cell in (1, 2, 3, 4)]


def test_a_matrix_whose_rows_sag_from_end_to_end(printed):
    """The last box of a row is then far more astray than the first of the next."""
    picture = printed.identify(printed.page).picture
    boxes = [each for each in printed.layout.boxes if each.step == "outer"]
    sagging = picture.copy()
    for column, box in enumerate(boxes[:3]):
        left, right = (round(x / MM * PIXELS_PER_MM) for x in (box.rect.x - 2, box.rect.x + box.rect[2] + 2))
        sagging[:, left:right] = np.roll(picture[:, left:right], column * PIXELS_PER_MM, axis=0)
    assert all(each.is_framed for each in cut_boxes(sagging, boxes))


def test_pages_that_are_set_aside(printed, tmp_path):
    page, white = printed.page, Image.new("L", printed.page.size, 255)
    back = Image.fromarray(with_show_through(np.asarray(white), np.asarray(page), 0.2))
    note = pasted(white, page, (300, 400, 500, 460), (700, 1000))
    cases = [
        (back, Cause.BLANK),
        (note, Cause.NO_CODE),
        (Image.new("L", (800, 1100), 0), Cause.NO_CODE),
        (pasted(page, printed.classmates, (1300, 0, 1654, 220), (1300, 0)), Cause.SEVERAL_PAGES),
        (pasted(page, white, (0, 0, 1654, 1200), (0, 1139)), Cause.NOT_ALIGNED),
        (pasted(page, white, (0, 0, 1380, 1700), (140, 300)), Cause.NOT_ALIGNED),
        (at_dpi(page, 88), Cause.TOO_COARSE),
    ]
    for image, cause in cases:
        found = printed.identify(image)
        assert (found.cause, bool(found.preview)) == (cause, cause is not Cause.BLANK)
    for changed, cause in (
        ({"id": "000000"}, Cause.OTHER_RELEASE),
        ({"folder": tmp_path}, Cause.UNKNOWN_LAYOUT),
    ):
        assert printed._replace(release=replace(printed.release, **changed)).identify(page).cause is cause


def test_a_page_fed_twice_and_another_sheet_with_its_code(printed):
    def is_same(page):
        pictures = [printed.identify(each).picture for each in (printed.page, at_dpi(turned(page, 181), 150))]
        return is_same_sheet(*(decoded(encoded(each)) for each in pictures), printed.layout.boxes)

    last = printed.layout.boxes[-1]
    assert is_same(printed.page)
    assert not is_same(marked(printed.page, last, 8, 6, 10, 6.3))  # a minus sign
    assert not is_same(marked(printed.page, last, -40, 40, -30, 40.4))  # some working


def test_every_kind_of_file(printed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page, other = at_dpi(printed.page, 130), at_dpi(printed.classmates, 130)
    one_bit = [each.convert("1", dither=Image.Dither.NONE) for each in (printed.page, printed.classmates)]
    one_bit[0].save("fax.tif", save_all=True, append_images=one_bit[1:], compression="group4")
    one_bit[1].save("drawn.pdf", resolution=200)
    save_pdf([copied(np.asarray(printed.page), random.Random(0), 150)], Path("copier.pdf"))
    Image.fromarray(np.asarray(page).astype(np.uint16) * 257).save("deep.tif")
    clear = Image.merge("LA", [Image.new("L", page.size), other.point(lambda shade: 255 - shade)])
    clear.save("clear.png", compress_level=1)
    exif = Image.Exif()
    exif[0x0112] = 2  # stored as in a mirror
    page.transpose(Image.Transpose.FLIP_LEFT_RIGHT).convert("RGB").save("Φωτογραφία.pdf", "JPEG", exif=exif)
    expected = [
        *[("fax.tif", 1, "1"), ("fax.tif", 2, "2"), ("drawn.pdf", 1, "2"), ("copier.pdf", 1, "1")],
        *[("deep.tif", 1, "1"), ("clear.png", 1, "2"), ("Φωτογραφία.pdf", 1, "1")],
    ]
    assert printed.scan(*dict.fromkeys(name for name, *_ in expected)) == expected


def test_bad_files_are_refused_and_the_rest_go_on(printed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(files, "MOST_PAGES_IN_A_SCAN", 3)
    printed.page.save("good.jpg")
    tiny = Image.new("1", (8, 8))
    tiny.save("long.tif", save_all=True, append_images=[tiny] * 3)
    Image.new("1", (9000, 8000)).save("huge.png")
    Path("empty.pdf").touch()
    Path("words.png").write_text("%PDF-1.7 and no more")
    Path("cut.jpg").write_bytes(Path("good.jpg").read_bytes()[:9000])
    *refused, good = printed.scan(
        "long.tif", "empty.pdf", "words.png", "gone.pdf", "huge.png", "cut.jpg", "good.jpg"
    )
    assert [(each.source.file.name, each.source.page, each.cause) for each in refused] == [
        ("long.tif", 0, Cause.TOO_LARGE),
        *((name, 0, Cause.UNREADABLE) for name in ("empty.pdf", "words.png", "gone.pdf")),
        ("huge.png", 1, Cause.TOO_LARGE),
        ("cut.jpg", 1, Cause.UNREADABLE),
    ]
    assert good == ("good.jpg", 1, "1")


def test_several_processes_keep_the_pages_in_order(printed, tmp_path):
    blank = Image.new("L", (200, 280), 255)
    pages = [{5: printed.page, 20: printed.classmates}.get(number, blank) for number in range(1, 27)]
    pages[0].save(tmp_path / "stack.pdf", save_all=True, append_images=pages[1:])
    found = printed.scan(tmp_path / "stack.pdf", jobs=2)
    assert (found.pop(19), found.pop(4)) == (("stack.pdf", 20, "2"), ("stack.pdf", 5, "1"))
    assert [each.source.page for each in found] == [n for n in range(1, 27) if n not in (5, 20)]
