"""Homework and a quiz in Chromium."""

import math
import random
from datetime import timedelta

import pytest
from browsing import PHONE, assert_accessible, fill_in, paste, work
from common import ENGLISH
from narrow import faults_on
from playwright.sync_api import expect

from stepmark import api
from stepmark.course.store.entries import now
from stepmark.exercises.authoring import kinds
from stepmark.grader.answer_file import read_answers
from stepmark.grader.reading import Conventions, Unreadable, read

expect.set_options(timeout=20_000)

VECTORS = '[[exercise]]\nid = "vectors"\nsizes = { n = 3 }\n'
OF_EVERY_KIND = "vectors ga-generation schema activation-derivative logic-gate-design concept-quiz"
EVERY_KIND = "".join(f'[[exercise]]\nid = "{each}"\n' for each in OF_EVERY_KIND.split())
OUTER = '[data-field="vectors/outer"]'


def inner(page):
    return page.locator('[data-field="vectors/inner"] .cells input')


def hand_in(page):
    page.locator("#hand-in").click()
    if page.locator("dialog[open]").count():
        page.locator("dialog [value=yes]").click()


def test_homework_from_link_to_solutions(classroom, visit):
    room = classroom('attempts = 2\nlanguage = "el"', EVERY_KIND)
    page = visit(room.app, room.link("00417"), viewport=PHONE)
    assert "#" not in page.url and page.locator("html").get_attribute("lang") == "el"
    assert all(page.locator(each).count() for each in ("[type=radio]", "[type=checkbox]", ".bracketed"))
    fill_in(page, room.key("00417"))
    inner(page).fill("3 +")
    hand_in(page)
    expect(inner(page)).to_be_focused()
    expect(inner(page)).to_have_attribute("aria-invalid", "true")
    assert not room.record.submissions()
    assert_accessible(page)

    inner(page).fill(room.key("00417")["vectors/inner"])
    expect(page.locator(".entry:not([data-state=read])")).to_have_count(0)
    elsewhere = visit(room.app, room.link("00417"))
    hand_in(elsewhere)
    elsewhere.wait_for_url("**/submissions/*")
    assert room.record.submissions()[0].receipt in elsewhere.content()
    assert_accessible(elsewhere)

    api.publish(room.folder)
    elsewhere.reload()
    for address in ("results", "solutions"):
        elsewhere.locator(".onward").click()
        elsewhere.wait_for_url(f"**/{address}")
        expect(elsewhere.locator(".total")).to_have_text("6 / 6")
        assert_accessible(elsewhere)


def test_a_result_in_feedback_comes_after_the_whole_of_its_sum(classroom, visit):
    params = "params = { x = [2, -1, -3, 6, -4, 5, -7], y = [3, 4, -2, -3, 1, -1, -2] }"
    room = classroom("", f'[[exercise]]\nid = "vectors"\nsteps = ["inner"]\n{params}')
    room.client("00417").post(f"{room.root}/submissions", json=work({"vectors/inner": "19"}))
    api.publish(room.folder)
    page = visit(room.app, room.link("00417"), viewport=PHONE)
    page.goto(f"{room.root}/solutions")
    expect(page.locator(".wrong .line .sum").first).to_be_visible()
    assert faults_on(page) == []


def test_a_forgotten_tab_cannot_hand_in_older_answers(classroom, visit):
    room = classroom("", VECTORS)
    forgotten, phone = (visit(room.app, room.link("00417")) for _ in range(2))
    for page, text in ((forgotten, "1234"), (phone, "4321")):
        inner(page).fill(text)
        expect(page.locator("#saving")).to_have_text("Saved, but not handed in")
    hand_in(forgotten)
    expect(inner(forgotten)).to_have_value("4321")
    assert not room.record.submissions()
    hand_in(forgotten)
    forgotten.wait_for_url("**/submissions/*")
    assert ["inner = 4321" in each.text for each in room.record.submissions()] == [True]


def test_a_grid_by_keyboard_and_paste(classroom, visit):
    room = classroom("", VECTORS)
    page = visit(room.app, room.link("00417"))
    boxes, reading = page.locator(f"{OUTER} .cells input"), page.locator(f"{OUTER} .reading")
    boxes.first.focus()
    for key in [
        "1",
        "ArrowRight",
        "2",
        "Enter",
        "3",
        "ArrowDown",
        "4",
        "ArrowLeft",
        "ArrowLeft",
        "5",
        "ArrowUp",
        "6",
    ]:
        page.keyboard.press(key)
    assert [box.input_value() for box in boxes.all()] == ["1", "6", "3", "", "5", "4", "", "", ""]
    expect(reading).to_contain_text("No value was given at row 2, column 1; row 3, column 1;")
    boxes.nth(1).fill("1;2")
    expect(reading).to_contain_text("Could not be read at row 1, column 2. The sign “;” is out of place.")
    assert [at for at, box in enumerate(boxes.all()) if box.get_attribute("aria-invalid")] == [1]
    pasted = [
        "1\t2\t0,5\r\n4\t5\t6\r\n7\t8\t-9\r\n",
        "[1 2 0.5; 4 5 6; 7 8 -9]",
        "array([[1, 2, 0.5],\n       [4, 5, 6],\n       [7, 8, -9]])",
        "[[1,2,0.5],[4,5,6],[7,8,-9]]",
        "((1, 2, 0.5), (4, 5, 6), (7, 8, -9))",
        "[1 4 7; 2 5 8; 0.5 6 -9]'",
    ]
    for text in pasted:
        page.evaluate("Stepmark.entries().forEach((entry) => entry.fill([]))")
        paste(boxes.first, text)
        assert " ".join(box.input_value().replace(",", ".") for box in boxes.all()) == "1 2 0.5 4 5 6 7 8 -9"
    for text in ("1 + 2", "1 2 3 4", "0,5", "4 sqrt(3)", "2 (1+2)"):
        paste(boxes.first, text)
    expect(reading).to_have_text("Read as [1 2 0.5; 4 5 6; 7 8 -9].")
    paste(boxes.first, "3\n\n2\n")
    assert [box.input_value() for box in boxes.all()[::3]] == ["3", "", "2"]
    for _box in range(3):
        page.keyboard.press("ControlOrMeta+z")
    assert [box.input_value() for box in boxes.all()[::3]] == ["1", "4", "7"]
    assert not room.record.submissions()


def test_no_box_spills_into_another(classroom, visit):
    """A grid reads as its boxes would one by one."""
    room, stream = classroom("", VECTORS), random.Random(1)
    page = visit(room.app, room.link("00417"))
    good = ["1", "-2", "0,5", "-1,25", "1.5", "1/3", "2 + 3", "4√3", "1e-3", "(1+2)/4", " 7 "]
    odd = ["", "1 2", "1;2", "1, 2", "1,", ",", ",5", "-", "1&2", "[1", "2]", "(", ")", "1,2,3", "x", "1] [2"]
    odd += ['1", "2', "12*6 = 72", "2 #x", "?", "1]", "x = 3"]
    shapes = [stream.choice([(2,), (3,), (2, 2), (2, 3), (3, 1)]) for _ in range(3000)]
    grids = [
        [shape[-1], stream.choices(good + odd * stream.randrange(2), k=shape[0] * (*shape, 1)[1])]
        for shape in shapes
    ]
    texts = page.evaluate("(grids) => grids.map((grid) => Stepmark.cellsToText('array', ...grid))", grids)

    def cells_of(text, shape):
        try:
            answer = read_answers(f"a = {text}", {"": ["a"]}).answers[""]["a"] if shape else text
            return read(answer, kinds.Real(), shape, Conventions(ENGLISH)).cells
        except Unreadable:
            return [None] * math.prod(shape)

    for shape, (_columns, cells), text in zip(shapes, grids, texts):
        alone = [cells_of(cell.strip(), ())[0] for cell in cells]
        assert None not in alone or not set(cells) <= set(good), text
        assert cells_of(text, shape) == alone, text


def test_a_quiz_survives_a_lost_connection_and_ends_by_itself(classroom, visit):
    room = classroom("minutes = 10", VECTORS)
    page = visit(room.app, room.link("00417"))
    assert not page.locator("math").count()
    assert_accessible(page)
    page.clock.set_system_time(now() + timedelta(days=3))  # the browser's own clock does not matter
    page.get_by_role("button", name="Start the quiz").click()
    expect(page.get_by_role("timer")).to_contain_text("09:")

    page.route("**/draft*", lambda route: route.abort())
    fill_in(page, room.key("00417"))
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    assert_accessible(page)
    page.on("dialog", lambda leaving: leaving.accept())
    page.reload()
    expect(inner(page)).to_have_value(room.key("00417")["vectors/inner"])
    page.unroute("**/draft*")
    expect(page.locator("#saving")).to_have_text("Saved")
    assert page.evaluate("localStorage.length") == 0

    api.extend(room.folder, "00417", extra_minutes=5)
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(page.get_by_role("timer")).to_contain_text("14:")
    [started] = [each for each in room.record.events("00417") if each.kind == "quiz_started"]
    end = started.time + timedelta(minutes=15)
    room.set_time(end + timedelta(seconds=1))
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(inner(page)).to_be_disabled()
    room.set_time(end + timedelta(minutes=1))
    expect(page.get_by_role("link", name="Receipt")).to_be_visible()
    assert api.current_results(room.folder).students[0].score == 1


@pytest.mark.parametrize("path", ["/", "{root}/enter", "{root}/"])
def test_a_visitors_pages(classroom, visit, path):
    room = classroom()
    assert_accessible(visit(room.app, path.format(root=room.root)))
