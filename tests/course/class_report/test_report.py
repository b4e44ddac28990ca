import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from browsing import PHONE, chromium
from common import ENGLISH, key_as_answers

from stepmark import api
from stepmark.course.reports.class_report.plots import BAR, NARROW, WIDE, histogram
from stepmark.templates.notations.notation import NO_SCOPE


def report():
    page = Path("results/report.html").read_text(encoding="utf-8")
    return ElementTree.fromstring(page[page.index("<main>") : page.index("</body>")])


def test_a_report_with_nobody_graded(release):
    api.grade(release, "in", "results")
    assert "0 graded, 3 missing" in "".join(report().itertext())


def test_a_late_run_reports_on_the_whole_class_and_names_stay_text(course):
    Path("roster.csv").write_text("student_id,name\n<i>,<b>{{ 7*7 }}\n00418,Synthetic\n")
    api.generate("week.toml", "roster.csv", "release")
    for folder, student in (("first", "<i>"), ("second", "00418")):
        Path(folder).mkdir()
        Path(folder, "answers.txt").write_text(key_as_answers("release", student))
        api.grade("release", folder, "results")
    page = report()
    assert [row[1].text for row in page.findall(".//tr[@class='item']")] == ["2", "2"]
    assert "<b>{{ 7*7 }}" in "".join(page.itertext()) and page.find(".//b") is page.find(".//i") is None


@pytest.mark.parametrize("width", [WIDE, NARROW])
def test_the_histograms_bars_are_as_tall_as_their_counts(width):
    figure = histogram([0.5, 3.5, 3.6, 10, 10, 9.5, 9.1], 10, width)
    bars = re.findall(rf'points="([^"]*)" fill="{BAR}"', figure.svg(ENGLISH, NO_SCOPE))
    heights = np.array([np.ptp([float(point.split(",")[1]) for point in bar.split()]) for bar in bars])
    assert heights / heights[0] == pytest.approx([1, 2, 4], rel=0.01)
    assert not figure.painted(ENGLISH, NO_SCOPE).collisions()


def test_on_a_phone_nothing_scrolls_sideways_and_plots_can_be_read(course):
    api.demo("demo")
    with chromium() as browser:
        page = browser.new_page(viewport=PHONE)
        page.goto(Path("demo/results/report.html").absolute().as_uri())
        assert page.locator(".listed .prose").first.is_visible()
        overflows = page.locator("html, .scroll, th").evaluate_all(
            "all => all.map(each => each.scrollWidth - each.clientWidth)"
        )
        assert max(overflows) == 0
        labels = page.locator("svg:visible text").evaluate_all(
            "all => all.map(each => parseFloat(getComputedStyle(each).fontSize) * each.getScreenCTM().a)"
        )
        assert min(labels) >= 11


@pytest.mark.parametrize("width", [WIDE, NARROW])
@pytest.mark.parametrize("top", [0.3, 1, 7.5, 14, 17, 100, 10_000])
def test_the_histograms_ticks_lie_on_bin_edges_with_the_title_beneath(top, width):
    figure = histogram(np.linspace(0, top, 50), top, width)
    bars = re.findall(rf'points="([^"]*)" fill="{BAR}"', figure.svg(ENGLISH, NO_SCOPE))
    edges = np.array([float(point.split(",")[0]) for bar in bars for point in bar.split()])
    canvas = figure.painted(ENGLISH, NO_SCOPE)
    *ticks, title = [label for label in canvas.labels if label.anchor == "middle"]
    assert len(ticks) >= 3 and not canvas.collisions()
    assert all(min(abs(edges - (each.box.left + each.box.right) / 2)) < 0.2 for each in ticks)
    assert title.text.startswith("Score out of") and title.box.top > ticks[0].box.bottom


def test_mistakes_are_typeset(course):
    Path("week.toml").write_text('[[exercise]]\nid = "ga-decode"\nparams = { bits = [3], ranges = [[1, 9]] }')
    api.generate("week.toml", "roster.csv", "release")
    Path("in").mkdir()
    Path("in/00417.txt").write_text(
        re.sub("resolution = .*", "resolution = 1", key_as_answers("release", "00417"))
    )
    api.grade("release", "in", "results")
    described = report().find(".//td[@class='prose']")
    assert "".join(described.find(".//msup").itertext()) == "2l" and "^" not in "".join(described.itertext())


@pytest.mark.parametrize("code", ["el", "pl"])
def test_the_report_is_in_the_assignments_language(course, code):
    (course / "roster.csv").write_text("student_id\n" + "\n".join(map(str, range(100, 120))))
    (course / "week.toml").write_text(f'language = "{code}"\n' + (course / "week.toml").read_text())
    api.generate("week.toml", "roster.csv", "release", secret_file="secret.txt", jobs=1)
    api.simulate("release", "in")
    api.override("release", "100", "1,5", "?")
    api.grade("release", "in", "results", jobs=1)
    page = (course / "results/report.html").read_text(encoding="utf-8")
    assert f'<html lang="{code}">' in page and page.count('<td class="prose">') > 2
    body = re.sub(
        r'(?s)<(\w+)[^>]* lang="en">.*?</\1>|<code.*?</code>|<[^>]*>', " ", page.partition("<body>")[2]
    )
    assert not re.findall(r"(?i)\b(?:the|of|and|is|you|mark|students?|mean|graded)\b|\d\.\d", body)
