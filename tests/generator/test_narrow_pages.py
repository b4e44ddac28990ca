from pathlib import Path

import pytest
from browsing import PHONE, chromium
from common import ENGLISH
from narrow import answers_of, faults_of

from stepmark import api
from stepmark.exercises.catalogue import exercise_ids
from stepmark.exercises.library import Library
from stepmark.generator.documents import pages
from stepmark.generator.documents.catalogue_page import catalogue_page
from stepmark.grader.marking import Rules
from stepmark.templates.language import language_for
from stepmark.templates.notations.lms import mathml_xhtml, tex_html
from stepmark.templates.notations.mathml import spaced_parts

HEADING = pages.Heading("Week 3", ENGLISH, "00417")
TOO_WIDE = "all => all.filter(each => each.scrollWidth > each.clientWidth + 1).map(each => each.textContent)"


@pytest.fixture(scope="module")
def phone():
    with chromium() as browser:
        yield browser.new_page(viewport=PHONE)


def show(phone, page):
    phone.goto("about:blank")
    phone.set_content(page)
    phone.evaluate("document.fonts.ready")


def items(*ids):
    return [pages.SheetItem(id, api.solve(id, seed=1), Rules()) for id in ids]


@pytest.mark.parametrize(
    ("source", "parts"),
    [
        (r"a, \quad b \qquad c", ["a,", "b", "c"]),
        (r"\quad \{a \quad b\}", [r"\{a", r"b\}"]),
        (r"\frac{a \quad b}{2} \quad c", [r"\frac{a \quad b}{2}", "c"]),
        (r"\left( a \quad b \right) \rightarrow c", None),
        (r"\begin{cases} 1 \quad x \\ 0 \end{cases}", None),
    ],
)
def test_mathematics_parts_only_outside_groups(source, parts):
    assert [each.strip() for each in spaced_parts(source)] == (parts or [source])


def test_an_lms_gets_each_part_as_its_own_formula():
    assert tex_html(ENGLISH).text(r"$$a \quad b$$").count(r"\(") == 2
    assert mathml_xhtml(ENGLISH).text(r"$$a \quad b$$").count("<math ") == 2


def test_no_sheet_cuts_off_its_mathematics(phone):
    show(phone, pages.sheet_page(HEADING, items(*exercise_ids())))
    assert phone.locator("html, p, .display").evaluate_all(TOO_WIDE) == []


def test_a_long_vector_in_a_sentence_does_not_widen_the_page(phone):
    key = api.solve(
        "delta-rule-sigmoid", params={"x": [-0.25] * 9, "weights": [0.5] * 9, "b": 1, "target": 1, "eta": 1}
    )
    show(phone, pages.sheet_page(HEADING, [pages.SheetItem("long", key, Rules())]))
    assert phone.locator(".statement > p").evaluate_all(TOO_WIDE)
    assert phone.locator("html").evaluate_all(TOO_WIDE) == []


def test_every_box_digit_and_label_of_a_sheet_can_be_seen(phone):
    shown = items("ga-rank-tournament", "som-grid", "hopfield-projection", "ga-mutation", "backprop-step")
    assert faults_of(phone, pages.sheet_page(HEADING, shown), answers_of(shown, ENGLISH)) == []
    assert phone.locator("p.wide:visible").count() > 0


def test_a_result_comes_after_the_whole_of_its_sum(phone):
    key = api.solve("vectors", params={"x": [2, -1, -3, 6, -4, 5], "y": [3, 4, -2, -3, 1, -1]})
    shown = [pages.SheetItem("long", key, Rules()), *items("mlp-forward", "backprop-step")]
    assert faults_of(phone, pages.solution_page(HEADING, shown)) == []


def test_the_catalogue_fits_a_phone(phone):
    exercises = Library(Path()).everything()
    page = catalogue_page(
        [exercises[id] for id in ("ga-mutation", "rbf-interpolation", "vectors")], language_for("el")
    )
    assert faults_of(phone, page) == []


def test_long_sums_wrap_and_keep_their_terms_apart(phone):
    show(phone, pages.solution_page(HEADING, items("gmdh-layer", "ga-roulette", "mlp-forward")))
    assert phone.locator(".line").evaluate_all(TOO_WIDE) == []
    show(phone, pages.solution_page(HEADING, items("backprop-step")))
    assert phone.locator(".sum").evaluate_all(
        """sums => sums.every(sum => [...sum.children].every(
            term => term.getBoundingClientRect().left >= sum.getBoundingClientRect().left - 1))"""
    )


@pytest.mark.parametrize(("width", "is_shown"), [(100, False), (900, True)])
@pytest.mark.parametrize("box", ["display", "line", "scroll"])
def test_a_shadow_shows_when_there_is_more_to_the_side(phone, box, width, is_shown):
    content = f'<div class="{box}"><div style="flex: none; width: {width}px; height: 40px"></div></div>'
    show(phone, pages.sheet_page(HEADING, items("vectors")).replace("<main>", f"<main>{content}"))
    place = phone.locator(f".{box}").first.bounding_box()
    middle, edge = (
        phone.screenshot(clip={"x": place["x"] + x, "y": place["y"] + 15, "width": 8, "height": 8})
        for x in (150, place["width"] - 9)
    )
    assert (edge != middle) == is_shown
