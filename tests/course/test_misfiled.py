"""00417's work, saved under the name of 00418."""

import re
import shlex
from pathlib import Path

import pytest
from classroom import feedback, full, grade, partial, put, regrade, scores, table

from stepmark import api

CLEARED, KEPT = [6, "missing", "missing"], [6, "error", "missing"]


@pytest.fixture
def misfiled(release):
    assert scores(grade(put("in", {"00418.txt": full("00417")}))) == ["missing", "error", "missing"]
    return Path("in/00418.txt")


@pytest.mark.parametrize("given", ["in", "in/00417.txt"])
def test_renaming_clears_it(misfiled, given):
    misfiled.rename("in/00417.txt")
    assert scores(grade(given, dry_run=True)) == CLEARED and scores(regrade())[1] == "error"
    results = grade(given)
    assert scores(results) == scores(regrade()) == CLEARED and "could not be used" not in feedback("00418")
    assert "passed from 00418 to 00417" in results.notes[0]
    assert any("passed from" in each.text for each in api.history("release", "00418").events)


@pytest.mark.parametrize("name", ["in/00418.txt", "in/00417.txt"])
def test_accepting_it_for_its_owner_clears_it_for_good(misfiled, name):
    misfiled.rename(name)
    for _again in range(2):
        api.accept("release", "00417", name)
        assert scores(regrade()) == scores(grade()) == CLEARED
    assert scores(grade(put("other", {"00418.txt": full("00417")}))) == KEPT


def test_her_own_work_is_untouched(misfiled):
    grade(put("other", {"00418.txt": partial("00418")}))
    misfiled.rename("in/00417.txt")
    assert scores(grade()) == [6, 2, "missing"]


@pytest.mark.parametrize("folder", ["in", "other"])
def test_a_copy_that_she_may_have_sent_stays(misfiled, folder):
    assert scores(grade(put(folder, {"00417.txt": full("00417")}))) == KEPT
    misfiled.unlink()
    assert scores(grade(folder)) == KEPT
    api.accept("release", "00417", f"{folder}/00417.txt")
    assert scores(regrade()) == KEPT


def test_other_work_of_his_clears_nothing(misfiled):
    misfiled.unlink()
    assert scores(grade(put("in", {"00417.txt": partial("00417")}))) == [2, "error", "missing"]


@pytest.mark.parametrize("name", ["00418.txt", "Synthetic Two_6_assignsubmission_file/a.txt"])
def test_a_time_or_an_lms_keeps_it_until_the_printed_command_is_run(release, run, name):
    times = table("student_id,time", "00418,2027-03-01 12:00+00:00") if name == "00418.txt" else None
    grade(put("in", {name: full("00417")}), times=times)
    Path("in", name).rename("in/00417.txt")
    summary = run("grade", "release", "in", "--out", "results", "--jobs", 1)
    assert scores(regrade()) == KEPT
    run(*shlex.split(re.search("did not send it: stepmark (.*)", summary)[1]))
    assert scores(regrade()) == CLEARED
