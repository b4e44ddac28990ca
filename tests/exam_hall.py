"""An exam, and a stack whose readings are known. Finding pages and reading ink have tests of their own."""

import json
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from stepmark import api
from stepmark.course.releases.layouts import LAYOUTS, stored_layout
from stepmark.generator.documents.layout import PageCode
from stepmark.paper.handwriting.readings import Doubt, Reading
from stepmark.paper.review.queue import reviewer
from stepmark.paper.stack.pages import Cause, CutBox, FoundPage, SetAside, Source
from stepmark.paper.stack.pictures import encoded

CHAIN = """
import numpy
from stepmark.exercises import exercise, numbers

def drawn(draw):
    return {"a": draw.decimals(2, 9), "b": draw.decimals(2, 9)}

@exercise("chain", "A chain", topic="networks", draw=drawn)
def chain(work, a=numbers(), b=numbers()):
    work.say("Take $a = @a$ and $b = @b$.")
    total = work.number("total", "The sum", "s", a + b)
    pair = work.number("pair", "The products", "p", numpy.array([total * a, total * b]))
    work.number("last", "Their sum", "t", pair[0] + pair[1] * 3)
"""
EXAM = """title = "Final"
due = "2001-03-01 12:00+00:00"
late = { penalty = 0.5 }
show = { marks = "published", feedback = "published", solutions = "published" }
[[exercise]]
id = "chain"
points = 3
[[exercise]]
id = "concept-quiz"
params = { count = 4 }
"""
ANN, BOB, CAT = "20417", "35582", "35583"
ROSTER = f"student_id,name,group\n{ANN},Synthetic One,a\n{BOB},Synthetic Two,b\n{CAT},Synthetic Three,b\n"
INSTRUCTOR, HELPER = "lecturer@example.edu", "helper@example.edu"
COURSE = f"""roster = "roster.csv"
missing = "zero"
[[release]]
path = "hall"
[[staff]]
email = "{INSTRUCTOR}"
role = "instructor"
[[staff]]
email = "{HELPER}"
groups = ["b"]
"""


def set_exam(**options):
    """In the current folder, as the release `hall`."""
    Path("exercises").mkdir()
    files = {"exercises/chain.py": CHAIN, "final.toml": EXAM, "roster.csv": ROSTER, "course.toml": COURSE}
    for name, text in (files | {"secret.txt": "a secret for tests only\n"}).items():
        Path(name).write_text(text)
    return api.exam("final.toml", "hall", secret_file="secret.txt", duplex=False, jobs=1, **options)


def layout_of(variant):
    layouts = (stored_layout(Path("hall"), each.stem) for each in sorted(("hall" / LAYOUTS).glob("*.json")))
    return next(each for each in layouts if each.student == variant)


def right_texts(variant, number=""):
    """By printed box, what a student who makes no slip writes."""
    from stepmark.course.people.roster import Student
    from stepmark.course.releases.release import open_release
    from stepmark.paper.samples.papers import box_texts

    release = replace(open_release(Path("hall"))[0], variants={})
    answers = {
        item["item"]: {step["name"]: step["answer"] for step in item["steps"]}
        for item in release.stored_key(Student(variant))
    }
    texts = box_texts(layout_of(variant), release.items(Student(variant)), answers, number)
    return {f"{box.item}/{box.step}/{box.cell}": text for box, text in texts.items()}


def slipped(variant, by=10):
    """A slip in the first step, and right work on it."""
    a, b = (Fraction(str(each)) for each in api.key("hall", variant)[0]["params"].values())
    total = a + b + by
    values = {"total": total, "pair1": total * a, "pair2": total * b, "last": total * (a + 3 * b)}
    return {name: f"{float(value):.4f}" for name, value in values.items()}


def pages(variant, copy=0, number="", ink=0, **changed):
    """A paper's pages. `changed` gives what is read in the chain's boxes, with any of DOUBTS after it."""
    layout, texts = layout_of(variant), right_texts(variant, number)
    texts |= {
        f"chain/{name.rstrip('12')}/{name[-1] if name[-1] in '12' else 1}": it for name, it in changed.items()
    }
    return [
        {"layout": layout.id, "copy": copy, "page": page, "ink": ink, "texts": texts}
        for page in range(1, layout.pages + 1)
    ]


def scan(*stack):
    """Each is a page, or a cause for which one is set aside."""
    file = Path(f"stack-{len(list(Path().glob('stack-*')))}.json")
    file.write_text(json.dumps([file.name, *stack]))
    return api.scan("hall", file, jobs=1)


DOUBTS = {"!": Doubt.UNSURE, "~": Doubt.TENTATIVE}


def use_known_readings(monkeypatch):
    pytest.importorskip("onnxruntime")
    readings = {}

    def each_page(release, files, then, jobs=None, progress=None):
        for file in files:
            for place, page in enumerate(json.loads(file.read_text())[1:], start=1):
                source, picture = Source(file, place), np.full((297, 210), 255, np.uint8)
                if isinstance(page, str):
                    cause, _, other = page.partition(" ")
                    yield SetAside(source, Cause(cause), encoded(picture) * (cause == "no_code"), other)
                    continue
                picture[:8, :8] = 40 * page["ink"]
                layout, cuts = stored_layout(release.folder, page["layout"]), []
                for box in layout.boxes_on(page["page"]):
                    cuts.append(CutBox(box, np.zeros(1), False))
                    text = page["texts"][f"{box.item}/{box.step}/{box.cell}"]
                    readings[id(cuts[-1].pixels)] = Reading(text.strip("!~"), DOUBTS.get(text[-1:]))
                code = PageCode(release.id, layout.id, page["copy"], page["page"])
                yield then(FoundPage(source, code, layout, picture, cuts))

    stand_ins = {
        "stack.finder.each_page": each_page,
        "stack.boxes.cut_boxes": lambda picture, boxes: [],
        "stack.repeats.is_same_sheet": lambda one, other, boxes: np.array_equal(one, other),
        "handwriting.reader.read_boxes": lambda cutouts: [readings[id(each.pixels)] for each in cutouts],
    }
    for name, stand_in in stand_ins.items():
        monkeypatch.setattr(f"stepmark.paper.{name}", stand_in)


def waiting():
    with reviewer("hall") as person:
        return [card.name for card in person.cards()]


def answer(name, text=None, variant=None):
    """Presses Enter on the next card of that name, after typing any text."""
    with reviewer("hall") as person:
        card = next(each for each in person.cards() if each.name == name and variant in (None, each.variant))
        return person.answer(card.paper, name, card.text if text is None else text, card.stamp)


def marks():
    students = api.current_results("hall", jobs=1).students
    return [each.status if each.score is None else each.score for each in students]
