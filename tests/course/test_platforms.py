"""What Windows and macOS do differently, played out on any system."""

import json
import ntpath
import os

from classroom import full, grade, put

from stepmark import api
from stepmark.course.releases.record import open_record
from stepmark.course.releases.release import MANIFEST, open_release


def test_a_release_on_another_drive_than_its_assignment(course, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(os.path, "relpath", lambda path, start: ntpath.relpath(f"C:{path}", f"D:{start}"))
        api.generate("week.toml", "roster.csv", "release", jobs=1)
    assert json.loads((course / "release" / MANIFEST).read_text())["course"] == course.as_posix()
    assert open_release(course / "release")[0].course == course
    assert grade(put("in", {"a": full("00417")})).students[0].score == 6


def test_the_record_asks_macos_to_reach_the_disk_itself(release):
    with open_record(open_release(release)[0]) as record, record.transaction() as connection:
        assert connection.exec_driver_sql("PRAGMA fullfsync").scalar() == 1
