"""A sheet opened as a file, with the network off."""

import re

import pytest
from browsing import DESKTOP, assert_accessible, fill_in, paste
from common import ENGLISH
from narrow import FILL_ALL

from stepmark import api
from stepmark.exercises.catalogue import exercise_ids
from stepmark.generator.documents.pages import Heading, SheetItem, sheet_page
from stepmark.grader.marking import Rules

VARIED = ["vectors", "concept-quiz", "schema", "activation-derivative"]


def generate(course, ids, settings="", more=""):
    items = "".join(f'[[exercise]]\nid = "{id}"\n' for id in ids)
    (course / "week.toml").write_text(f'title = "Week 3"\n{settings}\n{items}{more}')
    (course / "roster.csv").write_text("student_id\n00417\n00418\n")
    api.generate("week.toml", "roster.csv", "release", secret_file="secret.txt", jobs=1)
    key = api.key("release", "00417")
    return {f"{item['item']}/{step['name']}": step["answer"] for item in key for step in item["steps"]}


@pytest.fixture
def sheet(browser, course):
    context, problems = browser.new_context(offline=True, viewport=DESKTOP), []
    context.on("weberror", lambda error: problems.append(str(error.error)))
    context.on("request", lambda sent: sent.url.startswith(("file:", "blob:")) or problems.append(sent.url))

    def sheet(student="00417"):
        page = context.new_page()
        page.goto((course / "release/students" / student / "sheet.html").as_uri())
        return page

    yield sheet
    context.close()
    assert not problems


def saved_and_graded(page):
    with page.expect_download() as download:
        page.click("#save")
    assert download.value.suggested_filename == "answers.txt"
    download.value.save_as("in/answers.txt")
    return api.grade("release", "in", "results", jobs=1).students[0]


def test_typed_work_survives_a_reload_and_earns_full_marks(course, sheet):
    key = generate(course, VARIED)
    page = sheet()
    fill_in(page, key)
    page.reload()
    assert page.inner_text("#answered") == f"Steps answered: {len(key)} of {len(key)}"
    assert sheet("00418").inner_text("#answered").startswith("Steps answered: 0 of")
    result = saved_and_graded(page)
    assert (result.id, result.score, result.problems) == ("00417", len(VARIED), [])
    assert_accessible(page)


def test_every_exercise_with_decimal_commas(course, sheet):
    menu = '[[exercise]]\nid = "vectors"\nname = "menu"\nmultiple_choice = ["inner"]\nsteps = ["inner"]\n'
    key = generate(course, exercise_ids(), 'language = "el"', menu)
    page = sheet()
    page.evaluate(FILL_ALL, key)
    assert saved_and_graded(page).score == len(exercise_ids()) + 1


def test_a_gap_is_pointed_out_and_costs_one_cell_only(course, sheet):
    key = generate(course, ["vectors"])
    page = sheet()
    fill_in(page, key)
    box = page.locator('[data-field="vectors/outer"] .cells input').nth(1)
    box.fill("")
    steps, cells = len(key), page.locator('[data-field="vectors/outer"] .cells input').count()
    assert float(saved_and_graded(page).score) == pytest.approx(1 - 1 / steps / cells, abs=0.005)
    assert "empty box" in page.inner_text("#saved")
    assert box.evaluate("(box) => box === document.activeElement && box.ariaInvalid")
    checks = api.proofread("in/answers.txt", "release/students/00417/sheet.html").checks
    assert [(check.state, check.message) for check in checks if check.state != "passed"] == [
        ("skipped", "No value was given at row 1, column 2.")
    ]


def test_what_is_pasted_or_worked_out_in_a_box_is_marked_as_meant(course, sheet):
    vectors = '[[exercise]]\nid = "vectors"\nparams = { x = [12, 1, 2], y = [6, 3, 1] }\n'
    key = generate(course, [], more=vectors)
    page = sheet()
    fill_in(page, {field: text for field, text in key.items() if field != "vectors/outer"})
    boxes = page.locator('[data-field="vectors/outer"] .cells input')
    for at, text in ((0, "(72, 36, 12)"), (3, "[6 3 1]"), (6, "12\t6\t2")):
        paste(boxes.nth(at), text)
    boxes.first.fill("12*6 = 72")
    assert saved_and_graded(page).score == 1


def test_it_prints_the_same_boxes_with_or_without_its_script(course, sheet, browser):
    generate(course, ["vectors", "backprop-step", "schema"])
    boxes = "(all) => all.map((box) => [box.offsetWidth, box.offsetHeight, box.textContent])"
    with browser.new_context(java_script_enabled=False, viewport=DESKTOP) as plain:
        page, without = sheet(), plain.new_page()
        without.goto(page.url)
        for each in (page, without):
            each.emulate_media(media="print")
        printed = page.eval_on_selector_all(".boxes span", boxes)
        assert printed == without.eval_on_selector_all(".boxes span", boxes)
    assert all(width > 20 and height > 20 and not text for width, height, text in printed)
    assert page.locator("input:visible, button:visible, select:visible").count() == 0
    page.emulate_media(media="screen")
    fill_in(page, {"vectors/inner": "-17"})
    page.emulate_media(media="print")
    assert page.inner_text('[data-field="vectors/inner"] .boxes') == "-17"


def test_two_tabs_agree_and_erasing_asks_first(course, sheet):
    generate(course, ["vectors"])
    first, second = sheet(), sheet()
    fill_in(first, {"vectors/inner": "5"})
    second.wait_for_function("document.querySelector('[data-field=\"vectors/inner\"] input').value === '5'")
    second.once("dialog", lambda dialog: dialog.dismiss())
    second.click("#erase")
    assert second.inner_text("#answered").startswith("Steps answered: 1 of")
    second.once("dialog", lambda dialog: dialog.accept())
    second.click("#erase")
    assert sheet().inner_text("#answered").startswith("Steps answered: 0 of")


def test_an_instructors_own_template_can_be_filled_in(course, sheet):
    (course / "own.jinja").write_text(
        '{% extends "sheet.html.jinja" %}{% block style %}h1 { color: red }{% endblock %}'
        "{% block instructions %}<p>Ours.</p>{% endblock %}"
    )
    key = generate(course, ["vectors"], 'template = "own.jinja"')
    page = sheet()
    fill_in(page, key)
    assert saved_and_graded(page).score == 1


def test_what_makes_a_sheet_fillable_is_the_same_for_every_variant():
    def head(id, seed):
        page = sheet_page(Heading("", ENGLISH, ""), [SheetItem(id, api.solve(id, seed=seed), Rules())])
        assert len(re.findall("<script", page)) == 1
        return re.sub("<style>@font-face.*?</style>", "", page.partition("</head>")[0])

    assert "<script" in head("vectors", 1)
    assert head("vectors", 1) == head("vectors", 2) == head("concept-quiz", 3)
