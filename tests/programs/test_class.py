"""A release that sets a program, from its sheets to its marks."""

import json
import shutil
import socket
import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from classroom import feedback, grade, put, regrade, scores, table, zipped
from served_course import ASSISTANT, ServedCourse, text_of, write_course

from stepmark import api
from stepmark.course.releases import sheets
from stepmark.course.releases.record import class_record
from stepmark.course.submissions.sightings import note_seen
from stepmark.integrations.gradescope.upload import grade_upload
from stepmark.support.errors import InputError
from stepmark.support.sandbox import calls

pytestmark = pytest.mark.usefixtures("sandbox")

WEEK = """title = "Week 3"

[[exercise]]
id = "vectors"
points = 2

[[exercise]]
id = "vectors"
name = "my-vectors"
answer = "code"
points = 4
"""
ROSTER = "student_id,name,email\n" + "".join(f"0041{n},Synthetic {n},s{n}@example.org\n" for n in (7, 8, 9))
RIGHT = '''import math


def solve(x, y):
    """student = 00419"""
    inner = 0
    for a, b in zip(x, y):
        product = a * b
        inner += product
    cosine = inner / math.hypot(*x) / math.hypot(*y)
    outer = [[a * b for b in y] for a in x]
    return {"inner": inner, "outer": outer, "distance": math.dist(x, y), "cosine": cosine}
'''
SWAPPED = RIGHT.replace("for b in y] for a in x", "for b in x] for a in y")
NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": ["%time\n", RIGHT]}]})


def generate(week=WEEK, roster=ROSTER):
    put(".", {"week.toml": week, "roster.csv": roster, "secret": "a secret for tests"})
    return api.generate("week.toml", "roster.csv", "release", secret_file="secret", jobs=1)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def by_hand(student):
    steps = api.key("release", student)[0]["steps"]
    return f"student = {student}\n[vectors]\n" + "".join(
        f"{each['name']} = {each['answer']}\n" for each in steps
    )


def test_files_are_joined_and_one_students_crash_stops_nobody():
    generate()
    shutil.copytree("release/students/00418", "in/00418", ignore=shutil.ignore_patterns("*.html"))
    files = {"00417.txt": by_hand("00417"), "00417.py": SWAPPED, "00418/work.ipynb": NOTEBOOK}
    results = grade(put("in", files | {"00419.py": "def solve(x, y):\n    return x[99]  # <b>"}))
    assert scores(results) == [5, 4, 0]
    assert {each.status for each in results.files} == {"graded"}
    assert (
        "IndexError" in feedback("00419")
        and "line 2" in feedback("00419")
        and "# &lt;b&gt;" in feedback("00419")
    )
    page = feedback("00417")
    assert not grade().moves and not regrade().moves and feedback("00417") == page


def test_each_runaway_program_is_told_why_and_the_next_student_is_marked(monkeypatch):
    """Each is bounded by itself, so that a broken sandbox fails the test and harms nothing."""
    monkeypatch.setattr(calls, "LIMITS", replace(calls.LIMITS, call_seconds=0.05))
    key, outside = Path("release/private/keys/s0.json").resolve(), Path("written").resolve()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        told = {
            f"open({str(key)!r}).read()": "FileNotFoundError",
            f"open({str(outside)!r}, 'w')": "FileNotFoundError",
            f"socket.create_connection({listener.getsockname()!r}, 1)": "PermissionError",
            "for n in range(99): os.wait() if os.fork() else os._exit(0)": "PermissionError",
            "bytes(10**9)": "MB of memory",
            "for n in range(10**4): print('x' * 10**4)": "too much",
            "for n in range(10**7): pass": "of computing",
        }
        programs = [*(f"import os, socket\ndef solve():\n    {each}" for each in told), RIGHT]
        generate(roster="student_id\n" + "".join(f"s{n}\n" for n in range(len(programs))))
        results = grade(put("in", {f"s{n}.py": each for n, each in enumerate(programs)}))
    assert scores(results) == [0] * len(told) + [4] and key.exists() and not outside.exists()
    for n, cause in enumerate(told.values()):
        assert cause in feedback(f"s{n}") and "at line 3" in feedback(f"s{n}")


def test_a_notebook_with_large_pictures_is_marked():
    generate()
    notebook = NOTEBOOK.replace('"source"', f'"outputs": [{{"image/png": "{"A" * 3_000_000}"}}], "source"')
    assert scores(grade(put("in", {"00417.ipynb": notebook})))[0] == 4
    assert scores(grade(zipped("in.zip", {"00418.ipynb": notebook})))[1] == 4


def test_a_later_file_replaces_only_its_own_part():
    generate()
    misindented = RIGHT.replace("        inner += product", "    inner += product")
    assert scores(grade(put("first", {"00417.txt": by_hand("00417")})))[0] == 2
    assert scores(grade(put("second", {"00417.py": misindented})))[0] < 6
    assert scores(grade(put("third", {"00417.py": RIGHT})))[0] == 6
    for again in ("first", "second"):
        assert scores(grade(again))[0] == 6
    assert (
        scores(grade(put("fourth", {"00417.txt": by_hand("00417").replace("inner = ", "inner = 99")})))[0] < 6
    )
    assert "product = a * b" in feedback("00417")


def test_an_untouched_starter_is_no_rival_whoever_it_was_made_for():
    generate()
    [starter] = (each for each in Path().glob("*/students/00418/*.py") if not each.name.startswith("test_"))
    untouched = starter.read_text("utf-8").replace("# student = 00418\n", "")
    files = {"00417.txt": by_hand("00417"), "00417/mine.py": RIGHT, f"00417/{starter.name}": untouched}
    assert scores(grade(put("in", files)))[0] == 6


def test_a_late_program_never_lowers_the_mark_and_two_rivals_are_reported():
    generate(
        WEEK.replace("\n", '\ndue = "2020-03-01 12:00"\ntimezone = "UTC"\nlate = { penalty = 0.5 }\n', 1)
    )
    files = {"00417.txt": by_hand("00417"), "00417/old.py": SWAPPED, "00417/new.py": RIGHT}
    times = ["00417.txt,2020-03-01 10:00", "00417/old.py,2020-03-01 11:00", "00417/new.py,2020-03-01 13:00"]
    put("in", files | {"00418/a.py": RIGHT, "00418/b.py": SWAPPED})
    assert scores(grade(times=table("file,submitted_at", *times)))[:2] == [5, "error"]


def test_an_lms_download_holds_programs_and_a_classmates_file_is_refused():
    generate()
    folder = "Synthetic {}_1{}_assignsubmission_file/"
    copied = Path("release/students/00417/my_vectors.py").read_text() + RIGHT
    files = {
        folder.format(7, 7) + "answers.txt": by_hand("00417"),
        folder.format(7, 7) + "my_vectors.py": copied,
    }
    files |= {folder.format(8, 8) + "my_vectors.py": copied, folder.format(9, 9) + "code.txt": RIGHT}
    assert scores(grade(zipped("moodle.zip", files))) == [6, "error", 4]


def test_without_a_sandbox_a_program_waits_and_issued_marks_stand(monkeypatch):
    generate()
    grade(put("in", {"00417.py": RIGHT}))
    with monkeypatch.context() as elsewhere:
        elsewhere.setenv("PATH", "")
        results = grade(
            put(
                "in",
                {
                    "00418.py": f"open({str(Path('ran').resolve())!r}, 'w')\n{RIGHT}",
                    "00419.txt": by_hand("00419"),
                },
            )
        )
        assert scores(results) == scores(regrade()) == [4, "pending", 2]
        assert "Linux with bubblewrap" in results.students[1].cause
    assert not Path("ran").exists()
    assert scores(grade()) == scores(api.current_results("release")) == [4, 4, 2]


def test_the_handed_out_test_needs_only_pytest_and_numpy():
    generate()
    own = Path("release/students/00417")
    test = (own / "test_my_vectors.py").read_text()
    assert "stepmark" not in test.lower()
    put("notebook", {"test_my_vectors.py": test, "my_vectors.ipynb": NOTEBOOK})
    put("swapped", {"test_my_vectors.py": test, "my_vectors.py": SWAPPED})
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "--import-mode=importlib",
        "--tb=no",
        "notebook",
        "swapped",
        str(own),
    ]
    said = subprocess.run(
        command, capture_output=True, text=True, env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    ).stdout
    assert "5 failed, 7 passed" in said and "swapped/test_my_vectors.py::test_example[outer]" in said


def test_the_class_has_one_example_and_nobody_has_it_by_hand(monkeypatch):
    draw, drawn = sheets._drawn_key, []

    def first_like_the_example(release, item, seed):
        drawn.append(seed)
        return draw(release, item, drawn[-2] if len(drawn) % 3 == 2 else seed)

    monkeypatch.setattr(sheets, "_drawn_key", first_like_the_example)
    generate()
    keys = [api.key("release", each) for each in ("00417", "00418", "00419")]
    assert len(drawn) == 9 and len({str(key[1]["params"]) for key in keys}) == 1
    assert all(hand["params"] != code["params"] for hand, code in keys)
    assert not any(
        keys[0][1]["program_seed"] in path.read_text("utf-8")
        for path in Path("release/students").rglob("*.*")
    )


def test_a_lost_starter_is_written_again_and_the_key_stays():
    generate()
    key = Path("release/private/keys/00417.json").read_text()
    Path("release/students/00417/my_vectors.py").unlink()
    generate()
    assert Path("release/students/00417/my_vectors.py").exists()
    assert Path("release/private/keys/00417.json").read_text() == key


@pytest.mark.parametrize(
    ("item", "cause"),
    [
        ('id = "concept-quiz"', "no calculation by hand"),
        ('id = "vectors"\nmultiple_choice = ["inner"]', "multiple choice"),
        ('id = "vectors"\nparams = { x = [1, 2, 4], y = [3, -1, 2] }', "too few different variants"),
        ('id = "som-clustering"\nparams = { alpha = 0.5, factor = 0.8 }', "'alpha_next' has one value"),
    ],
)
def test_what_cannot_be_a_program_is_refused_on_its_line(item, cause):
    with pytest.raises(InputError, match=f"line 2.*{cause}"):
        generate(f'[[exercise]]\nanswer = "code"\n{item}\n')


def test_an_lms_export_says_that_it_leaves_the_program_out():
    put(".", {"week.toml": WEEK})
    exported = api.export("week.toml", to="moodle", out="bank.xml", variants=1)
    assert any("my-vectors" in note and "cannot run a program" in note for note in exported.notes)
    assert "my-vectors" not in Path("bank.xml").read_text()


def test_an_exam_is_refused_before_it_is_printed():
    put(".", {"week.toml": WEEK})
    with pytest.raises(InputError, match="'my-vectors' as a program"):
        api.exam("week.toml", "exam")
    assert not Path("exam").exists()


def test_whoever_has_seen_the_feedback_gets_no_fresh_sheet_with_the_same_program(run):
    generate(WEEK.replace("\n", '\ndue = "2020-03-01 12:00Z"\n', 1))
    with class_record("release") as (record, people):
        note_seen(record, people.students[:1], datetime(2020, 3, 2, tzinfo=UTC))
    assert "same program in my-vectors" in run("extend", "release", "00417", "--until", "2090-01-01 12:00Z")


def test_gradescope_marks_a_program_beside_the_answers(monkeypatch):
    generate()
    api.export_gradescope("release", "grader.zip")
    shutil.unpack_archive("grader.zip", "root/source")
    put("root/submission", {"answers.txt": by_hand("00417"), "mine.py": SWAPPED, "helpers.py": "x = 1"})
    put("root", {"submission_metadata.json": json.dumps({"users": [{"email": "s7@example.org"}]})})
    grade_upload(Path("root"))
    results = json.loads(Path("root/results/results.json").read_text())
    assert results["score"] == 5
    assert "should be" not in str(
        [results["output"], *(each for each in results["tests"] if each["visibility"] == "visible")]
    )
    monkeypatch.setenv("PATH", "")
    grade_upload(Path("root"))
    assert "NOT MARKED" in Path("root/results/results.json").read_text()


def test_a_program_is_handed_in_on_the_server_and_staff_read_it_beside_its_marks():
    written = '[[exercise.written]]\nname = "why"\npoints = 1\nprompt = "Why?"\n'
    written += 'rubric = [{ points = 1, text = "Says why" }]\n'
    write_course(week=WEEK.replace("points = 4", "points = 5") + written)
    with ServedCourse() as served:
        student = served.client("00417")
        sheet = BeautifulSoup(student.get(f"{served.root}/").text, "html.parser")
        assert [each["data-field"] for each in sheet.select(".entry")][4:] == [
            "my-vectors/program",
            "my-vectors/why",
        ]
        assert [each["download"] for each in sheet.select("a[download]")] == [
            "my_vectors.py",
            "test_my_vectors.py",
        ]
        work = {"sheet": 1, "answers": {"my-vectors/program": {"text": SWAPPED, "at": 1}}}
        receipt = student.post(f"{served.root}/submissions", json=work).json
        assert "        inner += product" in student.get(receipt["page"]).text
        page = text_of(served.client(ASSISTANT).get(f"{served.root}/instructor/student?student=00417"))
        assert "The program import math" in page and "For example, solve(x=" in page
    assert scores(api.current_results("week1"))[0] == 3
