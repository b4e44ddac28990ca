"""An LMS's downloads with no times: their order, and Canvas's word that a file is late."""

import os
import zipfile
from datetime import datetime
from pathlib import Path

import pytest
from classroom import full, grade, partial, put, scores, set_rules, table, zipped

MOODLE, CANVAS = "Synthetic One_5_assignsubmission_file/a.txt", "onesynthetic_71_900_a.txt"
LATE = "onesynthetic_LATE_71_901_a.txt"


def as_zip(path, name, text, day):
    return zipped(f"{path}.zip", {zipfile.ZipInfo(name, (2021, 3, day, 12, 0, 0)): text})


def as_folder(path, name, text, day):
    put(path, {name: text})
    os.utime(Path(path, name), (datetime(2021, 3, day, 12).timestamp(),) * 2)
    return path


@pytest.mark.parametrize("name", [MOODLE, CANVAS])
@pytest.mark.parametrize("pack", [as_zip, as_folder])
@pytest.mark.parametrize("older_at", ["download", "older"])
@pytest.mark.parametrize("was_graded", [False, True])
def test_an_older_download_never_replaces_a_newer(release, name, pack, older_at, was_graded):
    if was_graded:
        assert scores(grade(pack(older_at, name, partial("00417"), 1)))[0] == 2
    assert scores(grade(pack("download", name, full("00417"), 2)))[0] == 6
    results = grade(pack(older_at, name, partial("00417"), 1))
    assert scores(results)[0] == 6 and any("older than" in note for note in results.notes)
    # A copy may bear the date of the copying.
    assert scores(grade(pack(older_at, name, partial("00417"), 3)))[0] == 6


@pytest.mark.parametrize("again", ["in.zip", "again.zip"])
def test_a_late_file_has_no_mark_until_it_has_a_time(release, again):
    set_rules()
    results = grade(zipped("in.zip", {LATE: full("00417")}))
    assert scores(results)[0] == "error" and "--times" in results.students[0].cause
    zipped(again, {LATE: full("00417")})
    for times in (table("student_id,time", "00417,2027-03-02 12:00"), None):
        results = grade(again, times=times)
        assert (scores(results)[0], len(results.files)) == (4.5, 1)


def test_a_late_file_leaves_the_work_that_was_on_time(release):
    set_rules()
    grade(zipped("a.zip", {CANVAS: partial("00417")}))
    student = grade(zipped("b.zip", {LATE: full("00417")})).students[0]
    assert student.score == 2 and LATE in student.problems[0]


def test_late_means_nothing_until_there_is_a_deadline(release):
    assert scores(grade(zipped("in.zip", {LATE: full("00417")})))[0] == 6
    set_rules()
    assert scores(grade("in.zip"))[0] == "error"


def test_a_files_own_name_does_not_make_it_late(release):
    set_rules()
    assert scores(grade(put("in", {"onesynthetic_71_900_x_LATE_71_9_a.txt": full("00417")})))[0] == 6
