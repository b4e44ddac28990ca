import re
from xml.etree import ElementTree

import pytest
from common import ENGLISH

from stepmark import api
from stepmark.exercises.catalogue import exercise_ids
from stepmark.generator.documents import pages
from stepmark.grader.marking import Rules, mark
from stepmark.templates.notations.plain import plain_text


@pytest.mark.parametrize("id", exercise_ids())
def test_every_page_is_typeset_and_self_contained(id):
    heading = pages.Heading("Week 3", ENGLISH, "00417")
    for seed in range(4):
        key = api.solve(id, seed=seed)
        items = [pages.SheetItem(id, key, Rules())]
        marked = mark(key, api.solve(id, seed=seed + 1).answers(ENGLISH))
        for page in (
            pages.sheet_page(heading, items),
            pages.solution_page(heading, items),
            pages.feedback_page(heading, items, [marked], []),
        ):
            body = ElementTree.fromstring(page[page.index("<main>") : page.index("</body>")])
            assert not re.search(r"[\\$@\ue000-\ue0ff]|\bnan\b|Term\(|Fraction\(", "".join(body.itertext()))
            assert not re.search(r"src=|href=\"[^#]|url\((?!#|data:)|@import", page)
        assert not re.search(r"[\\$@\ue000-\ue0ff]", pages.solution_text(key, ENGLISH))


def test_a_matrix_written_in_latex_can_be_transposed():
    assert plain_text(ENGLISH).text(r"$\begin{bmatrix} 1 & 2 \end{bmatrix}^\top$") == "[1 2]ᵀ"


@pytest.mark.parametrize(
    ("latex", "shown"),
    [
        (r"\frac{1}{2} (d - y)^2", "(1/2)(d − y)²"),
        (r"\frac{1}{2} x", "(1/2)x"),
        (r"\frac{1}{2} + x", "1/2 + x"),
    ],
)
def test_a_fraction_in_plain_text_cannot_swallow_the_next_factor(latex, shown):
    assert plain_text(ENGLISH).text(f"${latex}$") == shown
