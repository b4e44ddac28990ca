"""Backup and restore, through the commands and a running server."""

import io
import json
import lzma
import random
import shutil
import sys
import tarfile
import threading
from contextlib import chdir
from pathlib import Path
from zipfile import ZipFile

import pytest
from classroom import zipped
from common import snapshot
from databases import emptied, postgres_server
from term import (
    ANN,
    BOB,
    CAT,
    DAN,
    SUMS,
    Browser,
    answers,
    edit,
    exported,
    grade_file,
    links,
    write,
    write_assignment,
    write_course,
    write_roster,
)

from stepmark import api
from stepmark.course.store.events import Kind

ORAL = '[[outside]]\ntitle = "Oral"\ntable = "marks/oral.csv"\nout_of = 10\n'
RESTORE = ("restore", "../b.zip", "course.toml")


@pytest.fixture(scope="module")
def postgres():
    with postgres_server() as url:
        yield url


@pytest.fixture
def term(tmp_path, monkeypatch, clock):
    (tmp_path / "course").mkdir()
    monkeypatch.chdir(tmp_path / "course")
    write("exercises/sums.py", SUMS)
    write("marks/oral.csv", f"student_id,score\n{ANN},7\n")
    write_roster(ANN, BOB, CAT)
    write_assignment("one")
    write_course("one", more=ORAL)
    api.generate("course.toml")
    grade_file("one", ANN, answers("one", ANN, 3))


@pytest.fixture(params=["sqlite", "postgres"])
def database(request, term):
    url = emptied(request.getfixturevalue("postgres")) if request.param == "postgres" else "sqlite"
    api.move_record("course.toml", url)
    return url


def back_up():
    return api.backup("course.toml", "../b.zip")


def issued(folder="one"):
    ties = ("lock", "home.json", "record.sqlite", "database")
    return {path: data for path, data in snapshot(folder).items() if not path.name.startswith(ties)}


def lose_record():
    for each in Path("course.private").glob("record.sqlite*"):
        each.unlink()


def empty_the_folder():
    for each in Path().iterdir():
        shutil.rmtree(each) if each.is_dir() else each.unlink()


def test_a_new_folder_carries_on_alone(database, run, serve):
    made, sheets = links("course.toml"), issued()
    assert f"course.toml to {Path('../b.zip')}" in run("backup", "one", "--out", "../b.zip")
    run("restore", "../b.zip", "--out", "../copy")
    with chdir("../copy"):
        assert issued() == sheets and exported("one")[ANN] == 7.5
        assert Path("marks/oral.csv").exists() and Path("exercises/sums.py").exists()
        assert Browser(serve("course.toml"), made[BOB]).hands_in("one", answers("one", BOB))
        write_roster(ANN, BOB, CAT, DAN)
        run("generate", "course.toml")
        assert exported("one") == {ANN: 7.5, BOB: 10, CAT: None, DAN: None}
        assert Kind.RESTORED in [each.kind for each in api.history("course.toml").events]
    assert exported("one") == {ANN: 7.5, BOB: None, CAT: None}
    if sys.platform != "win32":
        closed = ("../b.zip", "../copy/course.private", "../copy/one/private")
        assert [Path(each).stat().st_mode & 0o077 for each in closed] == [0, 0, 0]


def test_in_place_decisions_go_back_and_what_students_did_stays(database, run, serve):
    made, app = links("course.toml"), serve("course.toml")
    api.override("one", CAT, 4, "On paper")
    back_up()
    bob = Browser(app, made[BOB])
    assert bob.hands_in("one", answers("one", BOB))
    api.override("one", ANN, 1, "A slip of the hand")
    api.remove_override("one", CAT)
    api.reweight("one", "sums", 20)
    api.revoke_links("course.toml", [ANN])
    renewed = links("course.toml", CAT)
    before = exported("one")

    told = run(*RESTORE)
    assert "Kept 1 submission" in told and "Took back 3 later changes" in told and "A slip" in told
    assert exported("one") == {ANN: 7.5, BOB: 10, CAT: 4}
    assert [Browser(app, each).is_in for each in (made[ANN], made[CAT], renewed[CAT])] == [False, False, True]
    assert bob.hands_in("one", answers("one", BOB, 2)) and exported("one")[BOB] == 5
    assert app.extensions["stepmark"].releases()[0].release.max_score == 10
    for asked in (["course.toml"], ["course.toml", ANN], ["one", ANN]):
        assert run("history", *asked).count("was restored from b.zip") == 1

    [kept] = Path("course.private/backups").glob("before-restore-*.sqlite")
    run("restore", kept, "course.toml")
    assert exported("one") == before | {BOB: 10}


def test_in_place_no_other_course_is_touched(term, postgres):
    with chdir(shutil.copytree(".", "../other", ignore=shutil.ignore_patterns("one", "*.private"))):
        api.generate("course.toml")
        api.move_record("course.toml", emptied(postgres))
    api.move_record("course.toml", postgres)
    back_up()
    with chdir("../other"):
        api.override("one", BOB, 3, "On paper")
    api.restore("../b.zip", "course.toml")
    with chdir("../other"):
        assert exported("one") == {ANN: None, BOB: 3, CAT: None}
        with pytest.raises(api.InputError, match="another course"):
            api.restore("../b.zip", "course.toml")


def test_no_hand_in_is_lost_to_a_backup_or_restore_at_the_same_time(database, serve):
    bob, texts = Browser(serve("course.toml"), links("course.toml")[BOB]), answers("one", BOB)
    taken, done = [], threading.Event()

    def hand_in():
        while not done.wait(0.01) and len(taken) < 50:
            taken.append(bob.hands_in("one", texts | {"sums/a": str(len(taken))}))

    (thread := threading.Thread(target=hand_in)).start()
    try:
        back_up()
        api.restore("../b.zip", "course.toml")
    finally:
        done.set()
        thread.join()
    assert all(taken) and len(api.history("one", BOB).submissions) == len(taken) > 1


def test_whoever_saw_results_since_hands_in_no_more(term, serve):
    ann = Browser(serve("course.toml"), links("course.toml")[ANN])
    back_up()
    api.publish("one")
    assert ann.mark("one") == 7.5
    api.publish("one", undo=True)
    api.restore("../b.zip", "course.toml")
    assert ann.mark("one") is None and not ann.hands_in("one", answers("one", ANN))


@pytest.mark.parametrize("is_lost", [False, True])
def test_sheets_drawn_since_stay_and_leavers_come_back(term, is_lost):
    back_up()
    sheet = snapshot(f"one/students/{CAT}")
    api.redraw("one", BOB)
    api.unenrol("course.toml", CAT)
    write_roster(ANN, BOB, DAN)
    write_assignment("two")
    write_course("one", "two")
    api.generate("course.toml")
    theirs = {each: answers("one", each) for each in (BOB, DAN)}
    if is_lost:
        lose_record()
    for _again in range(2):
        notes = api.restore("../b.zip", "course.toml").notes
    assert any("left as they are: roster.csv, course.toml" in each for each in notes)
    api.generate("course.toml")
    assert (
        snapshot(f"one/students/{CAT}") == sheet
        and "-2" in Path(f"one/students/{BOB}/answers.txt").read_text()
    )
    for student, texts in theirs.items():
        grade_file("one", student, texts)
    assert exported("one") == {ANN: 7.5, BOB: 10, CAT: None, DAN: 10}
    assert len(api.current_results("two").students) == 4


def garble():
    """As a failing disk would, while the server has the file open."""
    for path in (*Path("course.private").glob("record.sqlite*"), Path(f"one/private/keys/{BOB}.json")):
        if not path.name.endswith("-shm"):
            path.write_bytes(b"?" * path.stat().st_size)
    write("course.toml", "[[rel")


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be removed there")
@pytest.mark.parametrize("harm", [lose_record, garble, empty_the_folder])
def test_a_server_goes_on_after_what_was_lost_is_restored(term, run, serve, harm):
    bob, sheets = Browser(serve("course.toml"), links("course.toml")[BOB]), issued()
    texts, link = answers("one", BOB), links("course.toml", CAT)[CAT]
    back_up()
    harm()
    if harm is lose_record:
        assert bob.send("one", "/submissions", texts).status_code == 503
    assert "gone or damaged" in run(*RESTORE)
    cat = Browser(bob.client.application, link)
    assert issued() == sheets and cat.hands_in("one", answers("one", CAT))
    assert exported("one") == {ANN: 7.5, BOB: None, CAT: 10}
    kept = {each.name for each in Path("course.private/backups").rglob("*")}
    assert harm is not garble or kept >= {"record.sqlite", f"{BOB}.json", "course.toml"}


def test_the_copy_that_a_missing_record_names_can_be_restored(term, run):
    back_up()
    grade_file("one", BOB, answers("one", BOB))
    run(*RESTORE)
    lose_record()
    run("restore", run("history", "course.toml", status=2).split()[-1], "course.toml")
    assert exported("one") == {ANN: 7.5, BOB: 10, CAT: None}


def test_a_lost_folder_finds_its_postgres_only_when_told(term, run, postgres):
    api.move_record("course.toml", emptied(postgres))
    back_up()
    grade_file("one", BOB, answers("one", BOB))
    empty_the_folder()
    assert "may hold later work" in run(*RESTORE, status=2) and not snapshot(".")
    assert "Kept 1 submission" in run(*RESTORE, "--database", postgres)
    assert exported("one") == {ANN: 7.5, BOB: 10, CAT: None}
    emptied(postgres)
    assert "gone or damaged" in run(*RESTORE) and exported("one")[ANN] == 7.5


def test_a_newer_backup_brings_a_second_computer_up_to_date(term, serve):
    made = links("course.toml")
    back_up()
    api.restore("../b.zip", out="../second")
    api.redraw("one", BOB)
    api.revoke_links("course.toml", [CAT])
    grade_file("one", BOB, answers("one", BOB))
    back_up()
    sheets = issued()
    with chdir("../second"):
        api.restore("../b.zip", "course.toml")
        assert issued() == sheets and exported("one")[BOB] == 10
        assert [Browser(serve("course.toml"), made[each]).is_in for each in (BOB, CAT)] == [True, False]


@pytest.mark.parametrize("place", [["--out", "../far/away"], ["../far/away"], ["solo"]])
def test_a_release_on_its_own_takes_its_exercises_along(term, run, place):
    api.generate("one.toml", "roster.csv", "solo")
    grade_file("solo", BOB, answers("solo", BOB))
    edit("exercises/sums.py", "9 * c", "8 * c")
    run("backup", "solo", "--out", "../b.zip")
    empty_the_folder()
    run("restore", "../b.zip", *place)
    assert exported(place[-1])[BOB] == 10
    assert [each.score for each in api.regrade(place[-1], key="new", dry_run=True).moves] == [7.5]
    run("backup", place[-1], "--out", "../b.zip")
    run("restore", "../b.zip", place[-1])


def test_what_a_course_file_names_outside_its_folder_comes_along(term, run):
    shutil.move("roster.csv", "..")
    shutil.copytree("exercises", "../shared/exercises")
    write_assignment("../shared/two")
    edit("course.toml", '"roster.csv"', f"'{Path('../roster.csv').resolve()}'")
    edit(
        "course.toml",
        "[[outside]]",
        '[[release]]\nassignment = "../shared/two.toml"\npath = "../two"\n[[outside]]',
    )
    api.generate("course.toml")
    back_up()
    sheets = issued("../two")
    shutil.rmtree("../two")
    run(*RESTORE)
    assert issued("../two") == sheets and not Path("elsewhere").exists()
    run("restore", "../b.zip", "--out", "../far/away")
    assert run("generate", "../far/away/course.toml").count("nothing is missing") == 2
    assert [each.name for each in Path("../far").iterdir()] == ["away"]


def test_the_copy_from_before_joining_can_be_restored(term, run):
    api.generate("one.toml", "roster.csv", "solo")
    grade_file("solo", BOB, answers("solo", BOB))
    edit("course.toml", "[[outside]]", '[[release]]\npath = "solo"\n[[outside]]')
    api.generate("course.toml")
    copy = "solo/private/backups/before-joining.sqlite"
    assert "first copy its folder" in run("restore", copy, "solo", status=2)
    shutil.copytree("solo", "../solo")
    run("restore", copy, "../solo")
    assert exported("../solo")[BOB] == 10


def repacked(index=None, entry=None):
    with ZipFile("../b.zip") as archive:
        stored, contents = json.loads(archive.read("stepmark-backup.json")), archive.read("contents.tar.xz")
    packed = io.BytesIO(lzma.decompress(contents))
    if entry:
        with tarfile.open(fileobj=packed, mode="a") as tar:
            tar.addfile(tarfile.TarInfo(entry) if isinstance(entry, str) else entry)
    files = {"contents.tar.xz": lzma.compress(packed.getvalue(), preset=0)}
    zipped("../b.zip", files | {"stepmark-backup.json": json.dumps(stored | (index or {}))})


def symbolic_link():
    entry = tarfile.TarInfo("files/link")
    entry.type, entry.linkname = tarfile.SYMTYPE, ".."
    return entry


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda: write("../b.zip", "notes"), "not a Stepmark backup"),
        (lambda: zipped("../b.zip", {"00417.txt": "a = 1"}), "not a Stepmark backup"),
        (lambda: Path("../b.zip").write_bytes(Path("../b.zip").read_bytes()[:-100]), "cut short"),
        (lambda: repacked({"version": 2}), "newer Stepmark"),
        (lambda: repacked({"size": 10}), "is damaged"),
        (lambda: repacked({"size": 10**18}), "less room"),
        (lambda: repacked({"course_file": "../course.toml"}), "is damaged"),
        (lambda: repacked(entry="files/../../../escaped"), "not a file inside"),
        (lambda: repacked(entry=str(Path("escaped").absolute())), "not a file inside"),
        (lambda: repacked(entry="files/..\\..\\escaped"), "not a file inside"),
        (lambda: repacked(entry=symbolic_link()), "not a file inside"),
        (lambda: repacked(entry="files/course.private/database"), "is damaged"),
        (lambda: repacked(entry="files/one/private/database"), "is damaged"),
        (lambda: repacked(entry="files/roster.csv"), "twice"),
    ],
)
def test_a_bad_file_changes_nothing(term, run, spoil, cause):
    back_up()
    spoil()
    before = snapshot("..")
    assert cause in run(*RESTORE, status=2) and cause in run("restore", "../b.zip", "--out", "new", status=2)
    assert snapshot("..") == before and not Path("new").exists()


def test_a_changed_byte_is_refused_or_changes_nothing_in_the_copy(term):
    back_up()
    whole, sheets, draw = Path("../b.zip").read_bytes(), issued(), random.Random(1)
    places = [*draw.sample(range(len(whole)), 10), *draw.sample(range(len(whole) - 600, len(whole)), 30)]
    refused = 0
    for at in places:
        Path("../b.zip").write_bytes(whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :])
        try:
            api.restore("../b.zip", out=f"../{at}")
            assert issued(f"../{at}/one") == sheets
        except api.InputError:
            refused += not Path(f"../{at}").exists()
    assert refused > 25


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("backup course.toml --out one/students/b.zip", "students are given"),
        ("backup course.toml --out work.zip", "not a backup of this course"),
        ("backup course.toml --out b.tar", "must end in .zip"),
        ("restore ../b.zip", "name the course file"),
        ("restore ../b.zip --out marks", "is not empty"),
        ("restore ../b.zip one", "name its course file"),
        ("restore ../b.zip roster.csv", "neither a course file"),
        ("restore ../b.zip one.toml", "is an assignment"),
        ("restore ../b.zip other.toml", "name that file"),
        ("restore ../b.zip course.toml --database postgresql://user@/name", "still has its record"),
    ],
)
def test_a_wrong_place_changes_nothing(term, run, command, cause):
    back_up()
    zipped("work.zip", {"00417.txt": "a = 1"})
    shutil.copy("course.toml", "other.toml")
    before = snapshot("..")
    assert cause in run(*command.split(), status=2) and snapshot("..") == before


def test_a_backup_is_far_smaller_than_its_sheets(term):
    write_roster(*(f"{number:05}" for number in range(30)))
    api.generate("course.toml", jobs=1)
    assert back_up().file.stat().st_size < sum(map(len, issued().values())) / 10
