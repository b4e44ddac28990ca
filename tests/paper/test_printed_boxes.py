"""What printing leaves for a scan: codes, layouts, and the list of boxes."""

import json
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
import zxingcpp
from common import snapshot
from manual import examples
from pdf_pages import page_texts

from stepmark import api
from stepmark.course.releases.layouts import stored_layout
from stepmark.generator.documents.layout import read_code
from stepmark.paper.review.pages import start_paper
from stepmark.paper.review.queue import reviewer

EXAM = """title = "T"
[[exercise]]
id = "vectors"
params = { x = [1, 2, 3], y = [5, 6, 7] }
multiple_choice = ["inner"]
[[exercise]]
id = "ga-crossover"
"""


@pytest.fixture
def exam(course):
    Path("exam.toml").write_text(EXAM)
    api.generate("exam.toml", "roster.csv", "release", secret_file="secret.txt")


def pictures(path):
    """Two pixels to a point."""
    with pypdfium2.PdfDocument(path) as pdf:
        return [np.array(page.render(2, grayscale=True).to_pil()) for page in pdf]


def codes(path):
    found = [[read_code(each.text) for each in zxingcpp.read_barcodes(page)] for page in pictures(path)]
    assert all(sorted(both) == [(both[0][0], 0), (both[0][0], 1)] for both in found)
    return [both[0][0] for both in found]


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_each_listed_box_is_an_empty_frame_on_its_page(exam, run, paper):
    run("print", "release", "--out", "f.pdf", "--boxes", "f.json", "--paper", paper)
    listed, pages, texts = json.loads(Path("f.json").read_text()), pictures("f.pdf"), page_texts("f.pdf")
    [shown] = [json.loads(each.text) for each in examples("formats.md") if '{"page"' in each.text]
    assert (list(listed), list(listed["boxes"][0])) == (list(shown), list(shown["boxes"][0]))
    for box in listed["boxes"]:
        assert f"Student {box['student']}" in texts[box["page"] - 1]
        x, y, width, height = (round(2 * each) for each in box["rect"])
        ink = pages[box["page"] - 1][y - 2 : y + height + 3, x - 2 : x + width + 3] < 200
        assert not ink[5:-5, 5:-5].any()
        assert all(side[:5, 5:-5].any(axis=0).all() for side in (ink, ink[::-1], ink.T, ink.T[::-1]))
    own = [box for box in listed["boxes"] if box["student"] == "00418"]
    outer = [box for box in own if box["step"] == "outer"]
    assert [box["cell"] for box in sorted(outer, key=lambda box: box["rect"][1::-1])] == [*range(1, 10)]
    assert [box["cell"] for box in own if box["step"] == "inner"] == [1, 2, 3, 4]
    assert b"box:" not in Path("f.pdf").read_bytes()


def test_every_way_of_printing_keeps_its_layout(exam, run):
    run("generate", "exam.toml", "--roster", "roster.csv", "--out", "release", "--format", "html,pdf")
    run("print", "release", "--student", "00417", "--paper", "letter", "--out", "letter.pdf")
    printed = [(codes("letter.pdf"), 1), (codes("release/students/00417/sheet.pdf"), 1)]
    run("redraw", "release", "00417")
    for pages, sheet in [*printed, (codes("release/students/00417/sheet.pdf"), 2)]:
        [layout] = {stored_layout(Path("release"), each.layout) for each in pages}
        assert (layout.student, layout.sheet) == ("00417", sheet)
        assert [(each.copy, each.page) for each in pages] == [(0, 1 + at) for at in range(layout.pages)]


def test_no_two_anonymous_copies_share_a_code(course, run):
    Path("short.toml").write_text('title = "T"\n[[exercise]]\nid = "vectors"\nsteps = ["inner"]\n')
    run("exam", "short.toml", "--out", "hall", "--variants", 2, "--copies", 3)
    run("print", "hall", "--copies", 1, "--out", "more.pdf", "--boxes", "more.json")
    printed = codes("hall/private/print/sheets.pdf") + codes("more.pdf")
    assert [(each.copy, each.page) for each in printed] == [
        (n, page) for n in (1, 2, 3, 4) for page in (1, 2)
    ]
    assert all("#4" in page for page in page_texts("more.pdf"))
    steps = [box["step"] for box in json.loads(Path("more.json").read_text())["boxes"]]
    assert steps == ["student_number"] * 13 + ["inner"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["keys", "--boxes", "f.json"], "only for the merged sheets"),
        (["--separate", "--boxes", "f.json"], "only for the merged sheets"),
        (["--boxes", "roster.csv"], "ends in .json"),
    ],
)
def test_a_refused_list_of_boxes_writes_nothing(exam, run, arguments, cause):
    before = snapshot(".")
    assert cause in run("print", "release", *arguments, status=2)
    assert snapshot(".") == before


def test_work_that_includes_a_program_is_never_taken_on_paper(course, run):
    pytest.importorskip("onnxruntime")
    Path("code.toml").write_text('title = "T"\n[[exercise]]\nid = "vectors"\nanswer = "code"\n')
    api.generate("code.toml", "roster.csv", "release", formats=["html", "pdf"], jobs=1)
    assert "cannot be scanned" in run("print", "release", "--student", "00417", "--out", "f.pdf")
    for file in ("f.pdf", "release/students/00417/sheet.pdf"):
        assert "Write this as a program" in (text := page_texts(file)[0]) and "in its boxes" not in text
        assert not any(map(zxingcpp.read_barcodes, pictures(file)))
    for command in ("print release --boxes f.json", "scan release", "sample-exam code.toml --out sample"):
        assert "no paper can hold" in run(*command.split(), status=2)
    with reviewer("release") as person, pytest.raises(api.InputError, match="no paper can hold"):
        start_paper(person.record, person.students, person.students[0])
