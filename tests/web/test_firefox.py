"""A student's homework, and a sheet in a file, in Firefox."""

import re
import shutil

import pytest
from browsing import listening

from stepmark import api

ITEMS = "".join(f'[[exercise]]\nid = "{each}"\n' for each in ("vectors", "concept-quiz", "som-grid"))


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def firefox(downloads, tmp_path_factory):
    """Playwright drives only its own build of Firefox, and Marionette drives any."""
    marionette = pytest.importorskip("marionette_driver.marionette")
    if not (found := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("Firefox is not on the PATH")
    folder = tmp_path_factory.mktemp("firefox")
    browser = marionette.Marionette(
        bin=found,
        port=0,
        headless=True,
        workspace=str(folder),
        gecko_log=str(folder / "gecko.log"),
        prefs={"browser.download.folderList": 2, "browser.download.dir": str(downloads)},
    )
    browser.start_session()
    browser.timeout.implicit = 30
    yield browser
    browser.quit(in_app=False)
    browser.cleanup()


def find(firefox, selector):
    return firefox.find_element("css selector", selector)


def wait_until(firefox, condition):
    from marionette_driver import Wait

    Wait(firefox, timeout=30).until(lambda _firefox: condition())


def type_in(firefox, texts):
    for field, text in texts.items():
        inputs = firefox.find_elements("css selector", f'[data-field="{field}"] :is(input, select)')
        cells = re.findall(r"[^\s;\[\]{}]+", text.replace(", ", " "))
        if inputs[0].get_property("type") in ("radio", "checkbox"):
            for cell in cells or ["none"]:
                find(firefox, f'[data-field="{field}"] [value="{cell}"]').send_keys(" ")
        else:
            for box, cell in zip(inputs, cells, strict=True):
                box.send_keys(cell)


def test_homework_from_link_to_solutions(classroom, firefox):
    room = classroom('attempts = 1\nlanguage = "pl"', ITEMS)
    with listening(room.app) as address:
        firefox.navigate(address + room.link("00417"))
        type_in(firefox, room.key("00417"))
        wait_until(firefox, lambda: firefox.execute_script("return localStorage.length", sandbox=None) == 0)
        firefox.refresh()
        find(firefox, "#hand-in").click()
        find(firefox, "dialog[open] [value=yes]").click()
        assert find(firefox, ".notice.good")
        api.publish(room.folder)
        firefox.navigate(f"{address}{room.root}/solutions")
        assert find(firefox, ".total").text == "3 / 3"


def test_a_sheet_saves_its_answer_file(classroom, firefox, downloads):
    room = classroom("", ITEMS)
    firefox.navigate((room.folder / "students/00417/sheet.html").as_uri())
    type_in(firefox, room.key("00417"))
    firefox.refresh()
    find(firefox, "#save").click()
    file = downloads / "answers.txt"
    wait_until(firefox, lambda: file.is_file() and file.stat().st_size)
    assert api.grade(room.folder, downloads, "results", jobs=1).students[0].score == 3
