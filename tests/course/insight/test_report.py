import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from browsing import PHONE, chromium

from stepmark import api
from stepmark.course.insight.plots import BAR, NARROW, WIDE, histogram
from stepmark.templates.notations.notation import NO_SCOPE
from support import ENGLISH, key_as_answers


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
