"""What `paper.py` scans: an anonymous exam, sat in real writers' hands, through copiers and phones."""

import random
import re
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from writers import Writers

from stepmark import api
from stepmark.course.demo.synthetic_answers import typical_answers
from stepmark.course.people.roster import Student
from stepmark.course.releases.release import Release, open_release
from stepmark.course.releases.variants import anonymous_variants
from stepmark.engine.arithmetic import Fraction
from stepmark.generator.documents.layout import BoxKind
from stepmark.grader.marking import mark
from stepmark.paper.handwriting.pen import Pen
from stepmark.paper.print_runs import Copy, print_run
from stepmark.paper.review.boxes import reviewed_name
from stepmark.paper.samples.devices import PAGE_DPI, Scan, copied, save_pdf
from stepmark.paper.samples.papers import box_texts, fill_in, printed_pages
from stepmark.paper.stack.pages import Picture
from stepmark.support.workers import each_result

sys.path.append(str(Path(__file__).parent.parent / "tests"))

from photographs import photographed, with_show_through

EXAM = Path(__file__).with_name("paper.toml")
MISWRITTEN = 0.04  # of the numbers, besides the slips of the synthetic students
CORRECTED = 0.015
COMMAS = 0.5  # of the students
FED_TWICE, FOREIGN, TORN, BLANK_BACK = 0.02, 0.01, 0.05, 0.05  # of the pages
DEVICES = {
    "copier, 200 dpi": partial(copied, dpi=200),
    "copier, 300 dpi": partial(copied, dpi=300),
    "copier, 150 dpi": partial(copied, dpi=150),
    "copier, 1 bit": partial(copied, dpi=300, is_one_bit=True),
    "phone": photographed,
}


@dataclass
class Sat:
    """The truth about one paper."""

    student: str
    variant: str
    is_held_out: bool
    device: str
    texts: dict[str, str]  # by reviewed box
    right: set[str]  # the boxes that lose nothing when the same answers are typed
    corrected: set[str]
    scores: dict[str, Fraction]  # by item, of those typed answers
    pages: dict[tuple[str, int], int | str]  # by file and place: its number, or "blank" or "foreign"


def compose(folder: Path, writers: Writers, papers: int) -> list[Sat]:
    """Writes `release/` and `scans/`. Student numbers run in sequence, so a misread one is a classmate's."""
    ids = [str(1084200 + n) for n in range(papers)]
    (folder / "roster.csv").write_text("student_id\n" + "\n".join(ids) + "\n")
    (folder / "secret").write_text("a secret for the benchmark only\n")
    options = {"roster": folder / "roster.csv", "anonymous": True, "secret_file": folder / "secret"}
    api.exam(EXAM, folder / "release", copies=papers, **options)
    release, students = open_release(folder / "release")
    variants = anonymous_variants(release, students)
    copies = list(print_run(release, variants, "a4", False, None, 1, None))
    random.Random(0).shuffle(ids)
    (folder / "scans").mkdir()
    job = partial(_sit, release, writers, folder / "scans")
    return list(each_result(job, list(enumerate(zip(ids, variants, copies))), None, None))


def _sit(release: Release, writers: Writers, out: Path, task: tuple[int, tuple[str, Student, Copy]]) -> Sat:
    cv2.setNumThreads(0)
    at, (student, variant, copy) = task
    rng, items, device = random.Random(at), release.items(variant), list(DEVICES)[at % len(DEVICES)]
    hands = writers.held_out if at % 2 else writers.tuning
    hand, pen, point = hands[at // 2 % len(hands)], Pen.drawn(rng), ",."[rng.random() > COMMAS]
    answers = {
        item: {
            step: re.sub(r"-?\d+(\.\d+)?", partial(_miswritten, rng), text) for step, text in steps.items()
        }
        for item, steps in typical_answers(release, variant, items, at).items()
    }
    marks = {item.name: mark(item.key, answers.get(item.name, {}), item.rules) for item in items}
    paid = {(item, step.name): step.paid_cells for item, marked in marks.items() for step in marked.steps}
    scores = {item: marked.score for item, marked in marks.items()}
    sat = Sat(student, variant.id, bool(at % 2), device, {}, set(), set(), scores, {})
    pages = list(printed_pages(copy.pdf()))
    for box, text in box_texts(copy.layout, items, answers, student).items():
        name, is_tick, text = reviewed_name(box), box.kind is BoxKind.TICK, text.replace(".", point)
        is_corrected = box.kind is BoxKind.NUMBER and text and rng.random() < CORRECTED
        fill_in(pages[box.page - 1], box, text, hand, pen, rng, _changed(rng, text) if is_corrected else "")
        if box.item:
            sat.texts[name] = answers.get(box.item, {}).get(box.step, "") if is_tick else text
            sat.right |= {name} if (0 if is_tick else box.cell - 1) in paid[box.item, box.step] else set()
            sat.corrected |= {name} if is_corrected else set()
    fed = _fed(pages, rng)
    places = _save([DEVICES[device](page, rng) for _what, page in fed], out / f"{at:03}", device)
    sat.pages = {place: what for place, (what, _page) in zip(places, fed)}
    return sat


def _miswritten(rng: random.Random, number: re.Match[str]) -> str:
    return _changed(rng, number[0]) if rng.random() < MISWRITTEN else number[0]


def _changed(rng: random.Random, text: str) -> str:
    """By its sign or by one digit, which is the slip that is nearest to being read as right."""
    is_bits = len(text) > 4 and not text.strip("01")
    if not is_bits and rng.random() < 0.25:
        return text[1:] if text.startswith("-") else f"-{text}"
    at = rng.choice([at for at, each in enumerate(text) if each.isdigit()])
    return text[:at] + rng.choice(("01" if is_bits else "0123456789").replace(text[at], "")) + text[at + 1 :]


def _fed(pages: list[Picture], rng: random.Random) -> list[tuple[int | str, Picture]]:
    fed: list[tuple[int | str, Picture]] = []
    white = np.full_like(pages[0], 255)
    for number, page in enumerate(pages, start=1):
        if rng.random() < TORN:
            corner = page[:: rng.choice([1, -1]), :: rng.choice([1, -1])]
            side = round(rng.uniform(1, 2) * PAGE_DPI)
            corner[:side, :side][np.add.outer(range(side), range(side)) < side] = 255
        page = with_show_through(page, pages[number % len(pages)], rng.uniform(0, 0.15))
        fed += [(number, page)] * (2 if rng.random() < FED_TWICE else 1)
        if rng.random() < BLANK_BACK:
            fed.append(("blank", with_show_through(white, page, rng.uniform(0, 0.15))))
        if rng.random() < FOREIGN:
            fed.append(("foreign", np.vstack([white[:300], page[300:-300], white[:300]])))
    rng.shuffle(fed)
    return fed


def _save(scans: list[Scan], stem: Path, device: str) -> list[tuple[str, int]]:
    if device == "phone":
        for place, scan in enumerate(scans):
            Path(f"{stem}-{place}.jpg").write_bytes(scan.jpeg())
        return [(f"{stem.name}-{place}.jpg", 1) for place in range(len(scans))]
    first, *others = (each.image for each in scans)
    if first.mode == "1":
        first.save(
            path := stem.with_suffix(".tif"), save_all=True, append_images=others, compression="group4"
        )
    else:
        save_pdf(scans, path := stem.with_suffix(".pdf"))
    return [(path.name, place) for place in range(1, len(scans) + 1)]
