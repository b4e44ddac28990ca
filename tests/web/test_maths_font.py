"""Mathematics is drawn with the font that a page brings, on a machine that has none for it."""

import pytest
from common import ENGLISH

from stepmark import api
from stepmark.exercises.catalogue import exercise_ids
from stepmark.generator.documents import pages
from stepmark.grader.marking import Rules
from stepmark.templates.language import language_for
from stepmark.templates.maths_font import embedded_font
from stepmark.templates.notations.html import html_text

AN_AUTHORS = (
    r"$$\int_0^1 \mathbf{x} \in \mathbb{R} \Rightarrow \nabla \Omega \epsilon \vec{v} \prod \text{jeśli ή}$$"
)
TALL = r"$$\sqrt{2} \sqrt{\frac{\frac{1}{2}}{\frac{3}{4}}} \left(\frac{\frac{1}{2}}{\frac{3}{4}}\right)$$"


def system_fonts_in_maths(page):
    """By Chromium's own account of what it drew. One of each token is enough."""
    page.evaluate("""async () => {
      const tokens = [...document.querySelectorAll("mi, mn, mo, mtext")].filter((it) => it.checkVisibility());
      for (const token of new Map(tokens.map((each) => [each.outerHTML.replace(/\\d/g, ""), each])).values())
        token.classList.add("asked");
      await document.fonts.ready;
    }""")
    tools = page.context.new_cdp_session(page)
    root = tools.send("DOM.getDocument")["root"]["nodeId"]
    tools.send("CSS.enable")
    nodes = tools.send("DOM.querySelectorAll", {"nodeId": root, "selector": ".asked"})["nodeIds"]
    assert nodes
    return [
        text
        for node, text in zip(nodes, page.locator(".asked").all_text_contents(), strict=True)
        for font in tools.send("CSS.getPlatformFontsForNode", {"nodeId": node})["fonts"]
        if not font["isCustomFont"]
    ]


def solutions(ids, language=ENGLISH):
    items = [pages.SheetItem(id, api.solve(id, seed=1), Rules()) for id in ids]
    return pages.solution_page(pages.Heading("Week 3", language, "00417"), items)


def test_every_solution_brings_its_font(browser):
    page = browser.new_page()
    page.set_content(solutions(exercise_ids(), language_for("el")))
    assert system_fonts_in_maths(page) == []


@pytest.mark.parametrize("is_served", [False, True])
def test_an_authors_symbols_are_there_and_stretch(classroom, visit, is_served):
    room, maths = classroom(), html_text(ENGLISH).text(AN_AUTHORS + TALL)
    page = visit(room.app, room.link("00417"))
    if is_served:
        page.locator("main").evaluate("(main, maths) => main.innerHTML = maths", maths)
    else:
        page = page.context.new_page()
        page.set_content(
            f'{embedded_font(maths)}<style>math {{ font-family: "Stepmark Maths" }}</style>{maths}'
        )
    assert system_fonts_in_maths(page) == []
    tall = page.locator("math").last
    bracket, fraction = (tall.locator(tag).first.bounding_box()["height"] for tag in ("mo", "mfrac"))
    assert bracket > 0.9 * fraction
    # A root sign has no element to measure. One that stretches takes another width than a short one.
    signs = page.locator("msqrt").evaluate_all(
        "all => all.map((root) => root.firstChild.getBoundingClientRect().x - root.getBoundingClientRect().x)"
    )
    assert signs[1] > signs[0] + 1


def test_a_file_carries_little_font_and_only_for_mathematics():
    assert 0 < len(embedded_font(solutions(["backprop-step", "rbf-interpolation"]))) < 26_000
    assert "@font-face" not in pages.unmarked_page(pages.Heading("Week 3", ENGLISH, "00417"), "No file.")
