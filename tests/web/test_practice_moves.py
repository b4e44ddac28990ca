"""Practice does what the student meant."""

import pytest
from browsing import fill_in, key_behind
from common import ENGLISH
from playwright.sync_api import expect

from stepmark.grader.mistake_runs import first_change
from stepmark.templates.text import as_text
from stepmark.web.app import create_app


@pytest.fixture(scope="module")
def app():
    return create_app()


def step(page, name):
    return page.locator(f'form[data-step="{name}"]')


def press(page, name, move):
    with page.expect_response("**/practice/*"):
        step(page, name).locator(f"[value={move}]").click()
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def test_work_goes_on_from_a_step_that_was_shown(visit, app):
    page = visit(app, "/practice/mlp-forward")
    key = key_behind(app, page.url)
    first, mistake = key.steps[0].name, "hidden-activation-skipped"
    for box in step(page, first).locator(".cells input").all():
        box.fill("7")
    press(page, first, "check")
    press(page, first, "show")
    _position, changed = first_change(key, mistake)
    fill_in(page, {changed.name: changed.kind.typed(changed.cells, changed.shape, 6, ENGLISH)})
    press(page, changed.name, "check")
    expect(step(page, changed.name)).to_contain_text("What you seem to have computed")
    expect(step(page, changed.name)).to_contain_text(
        as_text(key.work.mistakes[mistake].description).message[:12]
    )
    expect(step(page, first).locator(".marked.wrong")).to_be_visible()


def test_a_step_follows_from_a_shown_value_and_the_students_own(visit, app):
    page = visit(app, "/practice/delta-rule-sigmoid")
    right = {each.name: float(each.cells[0]) for each in key_behind(app, page.url).steps}
    fill_in(page, {"y": "7"})
    press(page, "y", "check")
    press(page, "y", "show")
    fill_in(page, {name: f"{-right[name]:.6f}" for name in ("error", "delta")})
    press(page, "delta", "check")
    expect(step(page, "delta").locator(".marked")).to_have_class("marked carried")


def test_one_click_too_many_on_hint_does_not_show_the_step(visit, app):
    page = visit(app, "/practice/vectors")
    hint = step(page, "inner").locator("[value=hint]")
    hint.scroll_into_view_if_needed()
    box = hint.bounding_box()
    for _click in range(6):
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        page.evaluate("fetch(location.href).then(() => {})")
    expect(step(page, "inner").locator(".hint").first).to_be_visible()
    expect(hint).to_be_disabled()
    assert not page.locator(".shown").count()


def test_a_half_typed_step_is_not_marked_with_a_later_one(visit, app):
    page = visit(app, "/practice/vectors")
    answers = key_behind(app, page.url).answers(ENGLISH)
    first, *_between, last = answers
    fill_in(page, answers)
    step(page, first).locator(".cells input").first.fill("9876")
    press(page, last, "check")
    expect(step(page, last).locator(".marked.correct")).to_be_visible()
    assert not step(page, first).locator(".verdict").count()
    fill_in(page, {first: answers[first]})
    press(page, first, "check")
    expect(page.locator("#ending")).to_contain_text("right first time.")


def test_a_link_with_a_mailers_tag_opens(visit, app):
    expect(step(visit(app, "/practice/vectors?utm_source=mail"), "inner")).to_be_visible()


def test_only_the_box_that_cannot_be_read_is_pointed_out(visit, app):
    page = visit(app, "/practice/vectors")
    fill_in(page, {"outer": key_behind(app, page.url).answers(ENGLISH)["outer"]})
    boxes = step(page, "outer").locator(".cells input")
    boxes.nth(1).fill("3 +")
    press(page, "outer", "check")
    assert [at for at, box in enumerate(boxes.all()) if box.get_attribute("aria-invalid")] == [1]
    expect(step(page, "outer").locator(".outcome")).to_contain_text("row 1, column 2")


def test_a_server_that_hangs(visit, app):
    page = visit(app, "/practice/vectors")
    page.clock.install()
    held = []
    page.route("**/practice/*", lambda route: held.append(route), times=1)
    step(page, "inner").locator("[value=hint]").click()
    expect(step(page, "inner").get_by_text("Waiting for the server")).to_be_visible()
    page.clock.fast_forward(20_000)
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    press(page, "inner", "hint")
    expect(page.locator(".hint")).to_have_count(1)


def test_the_option_that_a_hint_rules_out_does_not_tell_the_right_one(visit, app):
    """Were the first wrong option always named, "It is not B" would mean A."""
    page, ruled_out = visit(app, "/practice/concept-quiz"), set()
    for _quiz in range(30):
        for name, answer in key_behind(app, page.url).answers(ENGLISH).items():
            if answer in ("C", "D") and step(page, name).locator("[type=radio]").count():
                while step(page, name).locator("[value=hint]:enabled:visible").count():
                    press(page, name, "hint")
                ruled_out.add(step(page, name).locator(".hint").last.inner_text().strip())
                if "It is not B." in ruled_out:
                    return
        page.goto("/practice/concept-quiz")
    pytest.fail(f"B is ruled out only where A is right. Elsewhere: {ruled_out}")
