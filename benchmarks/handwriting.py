"""Reading alone: single boxes in real writers' hands, also in ways that `paper.py` leaves out.

python benchmarks/handwriting.py HANDS [tuning], or with STEPMARK_HANDS set. `writers.py` describes that file.
"""

import os
import random
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import writers

from stepmark.paper.handwriting.hands import Hand, Sample
from stepmark.paper.handwriting.pen import Pen, write
from stepmark.paper.handwriting.reader import read_boxes, reread_boxes
from stepmark.paper.handwriting.readings import Content, Cutout, Doubt, Reading

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from written_boxes import DEVICES, SCALE, empty_box, in_pencil, over_the_edge, scanned, spoil

DIGITS = "0123456789"
SPOILT = ["crossed out", "corrected", "written over", "two lines"]
ROLES = ["right"] * 45 + ["slip"] * 15 + ["blank"] * 4 + SPOILT
WAYS = ["in ink", "never twice alike", "in pencil", "over the frame", "with touching digits"]


class Box(NamedTuple):
    role: str
    key: str
    written: str
    cutout: Cutout


def answer(rng: random.Random) -> tuple[str, Content, int]:
    """With the width of its box, in millimetres."""
    kind, sign = rng.random(), rng.choice(["", "", "-"])
    if kind < 0.55:
        places = rng.choice([1, 2, 2, 3, 3, 4])
        return f"{sign}{rng.uniform(0.1, rng.choice([1, 1, 10, 100])):.{places}f}", Content.NUMBER, 32
    if kind < 0.75:
        return f"{sign}{rng.randint(1, rng.choice([9, 99, 999]))}", Content.NUMBER, 24
    if kind < 0.80:
        return f"{sign}{rng.randint(1, 19)}/{rng.randint(2, 25)}", Content.NUMBER, 32
    if kind < 0.90:
        return rng.choice(["0", "1", "-1"]), Content.NUMBER, 12
    bits = "".join(rng.choices("01", k=rng.randint(4, 10)))
    return bits, Content.BITS, 10 + 5 * len(bits)


def one_digit_off(key: str, content: Content, rng: random.Random) -> str:
    place = rng.choice([place for place, each in enumerate(key) if each.isdigit()])
    others = ("01" if content is Content.BITS else DIGITS).replace(key[place], "")
    return key[:place] + rng.choice(others) + key[place + 1 :]


def slip(key: str, content: Content, rng: random.Random) -> str:
    slips = [one_digit_off(key, content, rng)]
    if content is Content.NUMBER:
        slips += [key[1:] if key[0] == "-" else f"-{key}", key.replace(".", ""), answer(rng)[0]]
    return rng.choice([each for each in slips if each not in (key, "-0")])


def warped(hand: Hand, rng: random.Random) -> Hand:
    """The file has only a few samples of each digit, which flatters a reader that learns them."""
    noise = np.random.default_rng(rng.getrandbits(32))
    waves, phases = noise.normal(0, 0.03, (2, 6)), noise.uniform(0, 2 * np.pi, 6)

    def anew(sample: Sample) -> Sample:
        strokes = [each + 4 * np.sin(each @ waves + phases).reshape(-1, 2, 3).sum(axis=2) for each in sample]
        return [each - np.vstack(strokes).min(axis=0) for each in strokes]

    return {**hand, **{digit: [anew(rng.choice(hand[digit]))] for digit in DIGITS}}


def paper(own: Hand, rng: random.Random, way: str) -> Iterator[Box]:
    pen, device, point = Pen.drawn(rng), rng.choice(DEVICES), rng.choice(".,")
    pen = replace(pen, gap=0) if way == "with touching digits" else pen
    for role in ROLES:
        key, content, width = answer(rng)
        written = "" if role == "blank" else key
        if role == "slip":  # the writer's value is the common one, so that a misreading has every chance
            written = slip(key, content, rng)
            key, written = rng.sample([key, written], 2)
        picture, rect = empty_box(width)
        hand, empty = warped(own, rng) if way == "never twice alike" else own, picture.copy()
        if role not in SPOILT:
            rect = over_the_edge(rect, rng, pen) if way == "over the frame" else rect
            write(picture, rect, written.replace(".", point), hand, rng, SCALE, pen)
        else:
            spoil(picture, rect, role, key.replace(".", point), hand, rng, pen)
        if way == "in pencil" and role != "blank":
            in_pencil(picture, empty, rng)
        yield Box(
            role, key, written, scanned(picture, rng, device, content, specks=rng.choice([0, 0, 0, 1, 2]))
        )


def is_accepted(box: Box, reading: Reading) -> bool:
    return bool(reading.text) and not reading.doubt and reading.text == box.key


def both_passes(boxes: list[Box]) -> list[Reading]:
    first = read_boxes([each.cutout for each in boxes])
    known = [
        (box.cutout, reading.text)
        for box, reading in zip(boxes, first)
        if reading.text == box.key and reading.doubt in (None, Doubt.TENTATIVE)
    ]
    waiting = [box.cutout for box, reading in zip(boxes, first) if not is_accepted(box, reading)]
    again = dict(zip(waiting, reread_boxes(waiting, known)))
    return [again.get(box.cutout, reading) for box, reading in zip(boxes, first)]


def report(hands: list[Hand], way: str) -> None:
    boxes, accepted, blank = Counter[str](), Counter[str](), Counter[str]()
    for seed, hand in enumerate(hands):
        written = list(paper(hand, random.Random(seed), way))
        for box, reading in zip(written, both_passes(written)):
            boxes[box.role] += 1
            accepted[box.role] += is_accepted(box, reading)
            blank[box.role] += reading.is_blank
    print(f"Written {way}: {accepted['right'] / boxes['right']:.1%} of {boxes['right']} right boxes accepted")
    for role in ("slip", *SPOILT):
        print(f"  Accepted though {role}: {accepted[role]} of {boxes[role]}")
    print(f"  Called blank: {blank['blank']} of {boxes['blank']} empty boxes,", end=" ")
    print(f"{blank.total() - blank['blank']} of {boxes.total() - boxes['blank']} written ones", flush=True)


if __name__ == "__main__":
    cv2.setNumThreads(0)
    groups = writers.load(Path(sys.argv[1] if sys.argv[1:] else os.environ["STEPMARK_HANDS"]))
    for way in WAYS:
        report(groups.tuning if "tuning" in sys.argv[2:] else groups.held_out, way)
