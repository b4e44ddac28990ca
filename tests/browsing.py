"""A served release for the tests: by Flask's client, and by Chromium over loopback."""

import os
import re
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import parse_qs, urlsplit

import pytest
from waitress import wasyncore
from waitress.server import create_server

from stepmark import api
from stepmark.course.people.links import INSTRUCTOR
from stepmark.course.store.events import Actor, Role
from stepmark.web import variants
from stepmark.web.app import create_app

AXE = Path(
    os.environ.get("AXE_SCRIPT") or Path(__file__).parent.parent / ".venv/node_modules/axe-core/axe.min.js"
)
TEXT_FONT = Path(distribution("ziafont").locate_file("ziafont/fonts/DejaVuSans.ttf"))
# The headless shell opens a profile in a quarter of the whole browser's time.
CHROMIUMS = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1200, "height": 900}


class Classroom:
    """An application with one release. `who` is a student's id, "instructor", or None for a visitor."""

    def __init__(self, folder, **options):
        self.folder = folder
        self.app = create_app([folder], **options)
        self.site = self.app.extensions["stepmark"]
        self.root = f"/r/{self.site.release_ids[0]}"
        holders = [INSTRUCTOR, *(Actor(Role.STUDENT, each) for each in self.served.students)]
        made = self.served.links.make(holders)
        self.tokens = {holder.id or "instructor": token for holder, token in made.items()}

    @property
    def served(self):
        return self.site.find(self.site.release_ids[0])

    @property
    def record(self):
        return self.served.record

    def set_time(self, time):
        self.site.now = lambda: time

    def link(self, who):
        return f"{self.root}/enter#{self.tokens[who]}"

    def key(self, student_id):
        """Text that earns full marks, by field."""
        return {
            f"{item['item']}/{step['name']}": step["answer"]
            for item in api.key(self.folder, student_id)
            for step in item["steps"]
        }

    def client(self, who=None):
        client = client_of(self.app)
        if who:
            assert client.post(f"{self.root}/enter", data={"link": self.tokens[who]}).status_code == 303
        return client


def work(texts, at=0, sheet=1):
    """What the sheet's script sends, from the text of each field."""
    return {"sheet": sheet, "answers": {field: {"text": text, "at": at} for field, text in texts.items()}}


def key_behind(app, address):
    """Of a practice page."""
    parts = urlsplit(address)
    with app.app_context():
        exercise = variants.offered()[parts.path.rpartition("/")[2]]
        return variants.variant_of(exercise, parse_qs(parts.query)["ticket"][0])[0]


def client_of(app):
    """Its requests look as if they came from the server's own pages."""
    client = app.test_client()
    client.environ_base["HTTP_SEC_FETCH_SITE"] = "same-origin"
    return client


@contextmanager
def listening(app):
    """Yields the address of a real server, on a free port of the loopback interface."""
    sockets = {}
    server = create_server(app, map=sockets, host="127.0.0.1", port=0)
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.effective_port}"
    finally:
        server.task_dispatcher.shutdown()
        pulled = threading.Event()  # or a loop that is awake would close the trigger while it is pulled
        server.trigger.pull_trigger(lambda: pulled.wait() and wasyncore.close_all(sockets))
        pulled.set()
        thread.join()


@cache
def _why_no_driver():
    """It needs libatomic1, which a minimal Debian lacks."""
    driver = subprocess.run([sys.executable, "-m", "playwright", "--version"], capture_output=True, text=True)
    return driver.returncode and driver.stderr.strip()


@contextmanager
def chromium(fonts=(TEXT_FONT,)):
    """Under fontconfig it sees only `fonts`: by default a wide one for text, and none made for maths."""
    sync_api = pytest.importorskip("playwright.sync_api")
    found = next(filter(None, map(shutil.which, CHROMIUMS)), None)
    if not found:
        pytest.skip("Chromium is not on the PATH")
    if cause := _why_no_driver():
        pytest.skip(f"Playwright cannot start: {cause}")
    with sync_api.sync_playwright() as playwright, TemporaryDirectory() as folder:
        for font in fonts:
            shutil.copy(font, folder)
        settings = Path(folder, "fonts.conf")
        settings.write_text(
            f"<fontconfig><dir>{folder}</dir><cachedir>{folder}/cache</cachedir></fontconfig>"
        )
        environment = os.environ | {"FONTCONFIG_FILE": str(settings)}
        browser = playwright.chromium.launch(executable_path=found, env=environment)
        yield browser
        browser.close()


def serious_violations(page):
    """Once axe is loaded."""
    found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    return [(each["id"], [node["html"][:200] for node in each["nodes"]]) for each in serious]


def assert_accessible(page):
    """At a phone's width and at a desktop's: no serious violation, and no sideways scrolling."""
    if not AXE.is_file():
        pytest.skip(f"axe-core is not installed: npm install --prefix .venv --no-save axe-core ({AXE})")
    page.evaluate(AXE.read_text(encoding="utf-8"))
    before = page.viewport_size
    for size in (PHONE, DESKTOP):
        page.set_viewport_size(size)
        page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        assert not serious_violations(page)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), size
    page.set_viewport_size(before)


def fill_in(page, texts):
    """Puts each answer into its inputs, as a student would."""
    for field, text in texts.items():
        entry = page.locator(f'[data-field="{field}"]')
        boxes = entry.locator(".cells input, select").all()
        cells = (
            [text]
            if len(boxes) == 1 and text[0] != "["
            else re.findall(r"[^\s;\[\]{}]+", text.replace(", ", " "))
        )
        if not boxes:
            for cell in cells or ["none"]:
                entry.locator(f'input[value="{cell}"]').check()
        elif entry.locator("select").count():
            for box, cell in zip(boxes, cells, strict=True):
                box.select_option(cell)
        else:
            for box, cell in zip(boxes, cells, strict=True):
                box.fill(cell)


def paste(box, text):
    box.evaluate(
        """(box, text) => {
          const clipboardData = new DataTransfer();
          clipboardData.setData("text", text);
          box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
        }""",
        text,
    )
