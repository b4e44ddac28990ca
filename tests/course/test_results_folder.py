"""A folder of results that is updated holds just what one written afresh would."""

import json
import os
from pathlib import Path

import pytest
from classroom import full, grade, partial, put
from common import snapshot

from stepmark import api
from stepmark.course.reports import grading_run


def afresh():
    api.regrade("release", "fresh")
    return snapshot("fresh")


def page(student):
    return Path(f"results/feedback/{student}.html")


@pytest.mark.parametrize("jobs", [1, 2])
def test_one_more_file_rewrites_only_its_page(release, monkeypatch, jobs):
    monkeypatch.setattr(grading_run, "LARGE_CLASS", 1)
    grade(put("in", {"a.txt": partial("00417"), "b.txt": full("00418")}))
    os.link(page("00417"), "kept.html")
    grade(put("more", {"c.txt": partial("00419")}), jobs=jobs)
    assert page("00417").samefile("kept.html")
    assert snapshot("results") == afresh()


@pytest.mark.parametrize(
    "change",
    [
        lambda: api.override("release", "00417", "50%", "Agreed", item="vectors", step="inner"),
        lambda: api.reweight("release", "vectors", 3),
        lambda: api.unenrol("release", "00417"),
        lambda: page("00417").unlink(),
        lambda: page("00417").write_text("edited"),
        lambda: Path("results/results.json").write_text(
            json.dumps(json.loads(Path("results/results.json").read_text()))
        ),
        lambda: Path("results/feedback/.stamps").write_text("[]"),
    ],
)
def test_what_changed_meanwhile_is_renewed_too(release, change):
    grade(put("in", {"a.txt": partial("00417"), "b.txt": full("00418")}))
    change()
    grade(put("more", {"c.txt": partial("00419")}))
    assert snapshot("results") == afresh()
