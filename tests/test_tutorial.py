"""The tutorial's commands run as written, and do what it says."""

import re
import runpy
import shlex
import shutil
import zipfile
from pathlib import Path

import pytest

from spreadsheets import rows_of
from support import grades

ROOT = Path(__file__).parent.parent
TUTORIAL = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", TUTORIAL, re.DOTALL)


def test_a_whole_week(run, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples/tutorial", tmp_path / "week"))
    monkeypatch.setattr("secrets.token_hex", lambda size: "7" * 2 * size)  # the same numbers in every run
    Path("week3.toml").write_text(blocks("toml")[0])
    graded = []
    for program, *arguments in map(shlex.split, "".join(blocks("sh")).splitlines()):
        if program == "python":
            monkeypatch.setattr("sys.argv", arguments)
            runpy.run_path(arguments[0], run_name="__main__")
        else:
            run(*arguments)
            graded += [grades()] if arguments[0] in ("grade", "regrade") else []

    first, dry, last = graded
    assert first == dry and [first[id]["status"] for id in ("00420", "00421")] == ["missing", "error"]
    assert {id for id in first if first[id]["score"] != last[id]["score"]} == {"00417", "00421"}
    for student, kept in (("00407", 0.9), ("00417", 1)):
        earned = sum(float(last[student][item]) for item in ("vectors", "backprop-step", "ga-decode"))
        assert float(last[student]["score"]) == pytest.approx(kept * earned, abs=1e-3)

    uploaded = {row[0]: float(row[4]) for row in rows_of(Path("upload.csv").read_bytes())[1:]}
    expected = {f"Participant 90{id[3:]}": 10 * float(row["score"] or 0) for id, row in last.items()}
    assert uploaded == pytest.approx(expected, abs=1e-3) and uploaded["Participant 9021"] == 75

    for name, files in (("sheets.zip", 80), ("feedback.zip", 40)):
        with zipfile.ZipFile(name) as archive:
            assert len(archive.namelist()) == files
            for entry in archive.namelist():
                named = re.findall(r"(?i)student (?:= )?(004\d\d)", archive.read(entry).decode())
                assert set(named) == {"004" + entry.split("_")[1][2:]}

    report = Path("results/report.html").read_text(encoding="utf-8")
    assert re.findall(r'(?s)class="case".*?(004\d\d).*?(004\d\d)', report) == [("00430", "00431")]
