"""Reading single boxes, in made-up hands."""

import random

import numpy as np
import pytest
from written_boxes import DEVICES, SCALE, empty_box, in_pencil, over_the_edge, scanned, spoil

pytest.importorskip("onnxruntime")

from stepmark.paper.handwriting.hands import own_hand, parse_shape
from stepmark.paper.handwriting.ink import ink_of
from stepmark.paper.handwriting.pen import Crossing, Pen, cross_out, draw, write
from stepmark.paper.handwriting.reader import read_boxes, reread_boxes
from stepmark.paper.handwriting.readings import TICK, Content, Cutout, Doubt, Reading
from stepmark.paper.handwriting.strokes import classify, features

HAND = own_hand(1)


def is_clean(reading):
    """Only such a reading may be accepted unseen."""
    return bool(reading.text) and not reading.doubt


def box(text, content=Content.NUMBER, device="copier", hand=HAND, pen=Pen(), seed=0, width=36):
    rng = random.Random(seed)
    picture, rect = empty_box(width)
    write(picture, rect, text, hand, rng, SCALE, pen)
    return scanned(picture, rng, device, content)


def read(cutout):
    return reread_boxes([cutout], [])[0]


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("text", ["-0,4398", "156", "27.05", "-3/4", "+2"])
def test_numbers(text, device):
    assert read(box(text, device=device)) == Reading(text.replace(",", "."))


def test_bits():
    assert read(box("0110100", Content.BITS, width=50)) == Reading("0110100")
    assert not is_clean(read(box("0140", Content.BITS)))


def test_digits_that_touch_are_parted_or_doubted():
    written = [
        (text, box(text, pen=Pen(gap=0), seed=seed)) for text in ("6023", "458", "790") for seed in (0, 1)
    ]
    assert all(len(ink_of(cutout).patches) < len(text) for text, cutout in written[:3])
    clean = [(text, reading.text) for text, cutout in written if is_clean(reading := read(cutout))]
    assert len(clean) >= 3 and all(text == as_read for text, as_read in clean)


def test_a_zero_that_may_have_lost_its_point():
    assert not is_clean(read(box("025")))


def test_a_stroke_two_pixels_wide_is_a_one():
    assert classify(features([np.ones((30, 2), bool)])).argmax() == 1


@pytest.mark.parametrize("seed", range(6))
def test_writing_over_the_frame_keeps_its_point(seed):
    rng, (picture, rect) = random.Random(seed), empty_box()
    write(picture, over_the_edge(rect, rng, Pen()), "80.6", HAND, rng, SCALE)
    assert read(scanned(picture, rng)).text == "80.6"


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("text", ["1", "-", "0"])
def test_a_little_pencil_is_not_blank(text, device):
    rng, (picture, rect) = random.Random(0), empty_box()
    empty = picture.copy()
    write(picture, rect, text, HAND, rng, SCALE, Pen(0.3, height_mm=3.5))
    in_pencil(picture, empty, rng)
    assert not read(scanned(picture, rng, device)).is_blank


def test_a_ragged_frame_is_not_writing():
    cutouts = [box("", device=DEVICES[seed % 3], seed=seed, width=50) for seed in range(30)]
    assert all(each.is_blank for each in read_boxes(cutouts))


@pytest.mark.parametrize("crossing", Crossing)
def test_crossings_out_go_to_a_person_however_many(crossing):
    cutouts = []
    for seed, text in enumerate(["0.25", "0.25", "0.25", "38", "38", "38", "6", "6", "6"]):
        rng, (picture, rect) = random.Random(seed), empty_box()
        cross_out(picture, write(picture, rect, text, HAND, rng, SCALE), rng, SCALE, crossing=crossing)
        cutouts.append(scanned(picture, rng))
    assert all(each.doubt for each in reread_boxes(cutouts, []))


@pytest.mark.parametrize("how", ["corrected", "two lines"])
@pytest.mark.parametrize("text", ["4", "0.73"])
def test_corrections_go_to_a_person(how, text):
    rng, (picture, rect) = random.Random(0), empty_box()
    spoil(picture, rect, how, text, HAND, rng, Pen())
    assert read(scanned(picture, rng)).doubt


def test_formulas_go_to_a_person():
    assert read(box("2", Content.OTHER)).doubt
    assert read(box("2x")).doubt


@pytest.mark.parametrize("shape", ["0,0 40,40 80,80 | 80,0 40,40 0,80", "0,46 24,80 | 24,80 46,36 76,0"])
def test_a_tick_and_one_that_is_undone(shape):
    rng, (picture, rect) = random.Random(0), empty_box(6, 6)
    assert read(scanned(picture, rng, content=Content.TICK)).is_blank
    ink = write(picture, rect, TICK, {TICK: [parse_shape(shape)]}, rng, SCALE)
    assert read(scanned(picture, rng, content=Content.TICK)) == Reading(TICK)
    cross_out(picture, ink, rng, SCALE, crossing=Crossing.SCRIBBLE)
    assert read(scanned(picture, rng, content=Content.TICK)).doubt


def test_a_writers_habit_is_learnt_from_their_other_boxes():
    hand = {**HAND, "1": [parse_shape("4,8 26,4 48,0 | 48,0 42,50 36,100")]}
    odd, known = box("215", hand=hand), [(box(text, hand=hand, seed=1), text) for text in ("10", "7", "41")]
    assert read_boxes([odd]) == [Reading("275", Doubt.TENTATIVE)]
    assert reread_boxes([odd], known) == [Reading("215")]
    assert reread_boxes([odd], [(odd, "275"), *known]) == [Reading("215")]  # though 275 would earn the marks


@pytest.mark.parametrize("content", Content)
def test_blots_and_scrawls_are_not_blank(content):
    rng, (picture, _rect) = np.random.default_rng(0), empty_box()
    draw(picture, [rng.uniform(30, 160, (40, 2))], 4, 0)
    for pixels in (picture, np.zeros_like(picture), rng.integers(0, 256, picture.shape, np.uint8)):
        assert read(Cutout(pixels, SCALE, content)).doubt
