"""What Windows and macOS do differently, played out on any system."""

import errno
import json
import os
import stat
import sys
from ntpath import relpath
from pathlib import Path

import pytest
from classroom import full, grade, partial, put
from common import snapshot

from stepmark import api
from stepmark.course.releases.record import open_record
from stepmark.course.releases.release import MANIFEST, open_release
from stepmark.support import disk, files, folders

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="looks at modes and inodes")


def test_a_release_on_another_drive_than_its_assignment(course, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(os.path, "relpath", lambda path, start: relpath("C:/path", "D:/start"))
        api.generate("week.toml", "roster.csv", "release", jobs=1)
    assert json.loads((course / "release" / MANIFEST).read_text())["course"] == course.as_posix()
    assert open_release(course / "release")[0].source_folder == course
    assert grade(put("in", {"a": full("00417")})).students[0].score == 6


def test_the_record_asks_macos_to_reach_the_disk_itself(release):
    with open_record(open_release(release)[0]) as record, record.transaction() as connection:
        assert connection.exec_driver_sql("PRAGMA fullfsync").scalar() == 1


def hold_open(monkeypatch, name):
    """As Excel does on Windows, where no folders change places either."""
    replace = os.replace

    def unless_open(source, target):
        if Path(target).name == name and Path(target).exists():
            raise PermissionError(errno.EACCES, "Access is denied", str(source), None, str(target))
        replace(source, target)

    monkeypatch.setattr(os, "replace", unless_open)
    monkeypatch.setattr(folders, "_exchanged", lambda staging, target: False)


@pytest.mark.parametrize("name", ["grades.csv", "00418.html"])
def test_a_result_that_is_open_elsewhere_changes_nothing(release, run, monkeypatch, name):
    grade(put("in", {"a": partial("00417")}))
    put("in", {"a": full("00417"), "b": full("00418")})
    before = snapshot("results"), run("history", "release")
    with monkeypatch.context() as patch:
        hold_open(patch, name)
        said = run("grade", "release", "in", "--out", "results", "--jobs", "1", status=2)
    assert f"{name}: is open in another program" in said and ".stepmark-" not in said
    assert (snapshot("results"), run("history", "release")) == before
    assert [each.score for each in grade("in").students[:2]] == [6, 6]


def test_any_other_file_that_is_open_elsewhere_is_named(release, run, monkeypatch):
    grade(put("in", {"a": full("00417")}))
    run("gradebook", "release", "--to", "xlsx", "--out", "marks.xlsx")
    hold_open(monkeypatch, "marks.xlsx")
    assert "marks.xlsx: is open in" in run(
        "gradebook", "release", "--to", "xlsx", "--out", "marks.xlsx", status=2
    )


@posix_only
def test_on_windows_only_private_files_are_made_under_a_private_folder(course, monkeypatch):
    """There a folder made with mode 700 is its maker's alone, and so is whatever is ever made in it."""
    closed, is_private, mkdir, opener = set(), {}, os.mkdir, Path.open

    def make(path, mode=0o777):
        mkdir(path, mode)
        (closed.add if mode == 0o700 else closed.discard)(Path(path).stat().st_ino)

    def open_file(path, mode="r", *others, **options):
        file = opener(path, mode, *others, **options)
        if "w" in mode:
            is_private[path.stat().st_ino] = any(
                each.stat().st_ino in closed for each in path.absolute().parents
            )
        return file

    monkeypatch.setattr(files, "IS_WINDOWS", True, raising=False)
    monkeypatch.setattr(os, "mkdir", make)
    monkeypatch.setattr(Path, "open", open_file)
    api.generate("week.toml", "roster.csv", "release", jobs=1)
    api.redraw("release", "00418")
    grade(put("in", {"a": full("00417")}))
    api.make_links("release", out="links.csv")
    shared = [*course.glob("release/students/*/*"), *course.glob("results/**/*.*")]
    private = [
        *course.glob("release/private/[ks]*/*"),
        course / "release/private/secret",
        course / "links.csv",
    ]
    assert {is_private[path.stat().st_ino] for path in shared} == {False}
    assert {is_private[path.stat().st_ino] for path in private} == {True}


@posix_only
def test_results_stay_in_the_group_that_their_folder_is_shared_with(release):
    group = next((each for each in os.getgroups() if each != os.getegid()), None if os.geteuid() else 100)
    if group is None:
        pytest.skip("this user is in one group only")
    Path("results").mkdir()
    os.chown("results", -1, group)
    Path("results").chmod(0o2750)
    grade(put("in", {"a": full("00417")}))
    assert {path.stat().st_gid for path in [Path("results"), *Path("results").rglob("*")]} == {group}
    assert stat.S_IMODE(Path("results").stat().st_mode) == 0o2750


class PowerCut:
    """It leaves each file and folder as it was when it was last synced."""

    def __init__(self, root, monkeypatch):
        self.root, self.kept = root, {}
        monkeypatch.setattr(os, "fsync", self.keep)

    def contents(self):
        for path in (self.root, *self.root.rglob("*")):
            if path.is_dir():
                yield path, {each.name: each.stat().st_ino for each in path.iterdir() if self.counts(each)}
            elif self.counts(path):
                yield path, path.read_bytes()

    def counts(self, path):
        return not path.name.startswith(("record.sqlite", "lock", ".stepmark-"))

    def keep(self, descriptor):
        inode = os.fstat(descriptor).st_ino
        for path, held in self.contents():
            if path.stat().st_ino == inode:
                self.kept[inode] = held

    def loses(self, command):
        self.kept = {path.stat().st_ino: held for path, held in self.contents()}
        command()
        return [str(path) for path, held in self.contents() if self.kept.get(path.stat().st_ino) != held]


@posix_only
def test_what_a_command_acknowledges_outlasts_a_power_cut(course, monkeypatch):
    def generate(**options):
        api.generate("week.toml", "roster.csv", "release", jobs=1, **options)

    power_cut, roster = PowerCut(course, monkeypatch), course / "roster.csv"
    everyone = roster.read_text("utf-8")
    roster.write_text("".join(everyone.splitlines(keepends=True)[:-1]), "utf-8")
    assert not power_cut.loses(generate)
    roster.write_text(everyone, "utf-8")
    assert not power_cut.loses(generate)
    assert not power_cut.loses(lambda: generate(replace=True))
    assert not power_cut.loses(lambda: api.redraw("release", "00418"))
    assert not power_cut.loses(lambda: api.reweight("release", "vectors", 3))
    assert not power_cut.loses(lambda: api.make_links("release", out="new/folder/links.csv"))
    put("in", {"a": full("00417")})
    assert not power_cut.loses(lambda: grade("in"))
    assert not power_cut.loses(lambda: grade("in"))
    monkeypatch.setattr(folders, "_exchanged", lambda staging, target: False)
    assert not power_cut.loses(lambda: grade("in"))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux syncs a whole file system")
def test_many_files_are_synced_at_once(tmp_path, monkeypatch):
    put(tmp_path / "new", {str(number): "" for number in range(300)})
    synced, sync_all = [], disk._sync_file_system
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append("folder"))
    monkeypatch.setattr(disk, "_sync_file_system", lambda path: synced.append(sync_all(path) or path))
    files.move({tmp_path / "new": tmp_path / "out"})
    assert synced == [tmp_path / "new", "folder"]
