import json
import os
import re
import sys
from pathlib import Path

import pytest
from common import grades, snapshot, symlink


@pytest.mark.long
def test_the_demo_runs_twice(run, course):
    assert "24 graded" in run("demo")
    first = snapshot("stepmark-demo")
    shown = re.findall(r"stepmark-demo\S+", run("demo"))
    assert len(shown) == 6 and all(Path(each).is_file() for each in shown)
    again = snapshot("stepmark-demo")
    assert again.keys() == first.keys()
    assert all(again[path] == first[path] for path in first if path.suffix != ".sqlite")
    run("gradebook", "stepmark-demo/course.toml", "--to", "csv", "--out", "grades.csv")
    final = Path("grades.csv").read_bytes()
    assert final == first[Path("final-grades.csv")] and b"00425" in final and b"00424" not in final


def test_from_init_to_grades(run, course):
    run("init", "new")
    run("generate", "new/assignment.toml", "--roster", "roster.csv", "--out", "release")
    run("simulate", "release", "--out", "in")
    Path("in/00417.txt").write_text(run("key", "release", "00417"))
    run("grade", "release", "in", "--out", "results")
    assert grades()["00417"]["score"] == "20"
    assert json.loads(run("key", "release", "00417", "--json"))[0]["item"] == "vectors"


def test_init_overwrites_nothing(run, course):
    before = snapshot(course)
    assert "roster.csv: already exists" in run("init", ".", status=2)
    assert snapshot(course) == before


def test_list_solve_and_check_as_json(run, course):
    assert {"id": "vectors", "topic": "memory", "title": "Products, distance and angle"} in json.loads(
        run("list", "--json")
    )
    solved = json.loads(run("solve", "som-epoch", "--seed", 4, "--json"))
    Path("params.json").write_text(json.dumps(solved["params"]))
    assert json.loads(run("solve", "som-epoch", "--params", "params.json", "--json")) == solved

    Path("a.json").write_text(json.dumps({step["name"]: step["answer"] for step in solved["steps"]}))
    Path("a.txt").write_text("".join(f"{step['name']} = {step['answer']}\n" for step in solved["steps"]))
    for answers in ("a.json", "a.txt"):
        checked = json.loads(run("check", "som-epoch", "--seed", 4, "--answers", answers, "--json"))
        assert checked["score"] == checked["max_score"] == 1
        assert {"name", "verdict", "score", "max_score", "mistake", "read_as", "feedback"} <= set(
            checked["steps"][0]
        )


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        (
            '[[exercise]]\nid = "backprop"',
            "week.toml, line 2, exercise 1: unknown exercise 'backprop'; did you mean 'backprop-step'?",
        ),
        (
            '[[exercise]]\nid = "vectors"\npionts = 2',
            "line 3, exercise 1: unknown key 'pionts'; did you mean 'points'?",
        ),
        ('titel = "x"\n[[exercise]]\nid = "vectors"', "line 1: unknown key 'titel'; did you mean 'title'?"),
        ('[[exercises]]\nid = "vectors"', "line 1: unknown key 'exercises'; did you mean 'exercise'?"),
        ('[[exercise]]\nid = "vectors"\npoints = -1', "line 3, exercise 1: points = -1"),
        (
            '[[exercise]]\nid = "vectors"\n[[exercise]]\nid = "vectors"',
            "line 3, exercise 2: 'vectors' appears twice",
        ),
        ("[[exercise]]\npoints = 1", "exercise 1: 'id' is missing"),
        ("[[exercise]]\nid = vectors", "line 2, column 6: not valid TOML"),
        ('title = "x"', "[[exercise]]"),
        ('late = 0.1\n[[exercise]]\nid = "vectors"', "late = 0.1: write it as late = { key = value }"),
        ('due = 23:59:00\n[[exercise]]\nid = "vectors"', "line 1: due = 23:59:00: write a time"),
    ],
)
def test_a_bad_assignment_exits_2_and_writes_nothing(run, course, assignment, message):
    Path("week.toml").write_text(assignment + "\n")
    before = sorted(course.rglob("*"))
    assert message in run("generate", "week.toml", "--roster", "roster.csv", "--out", "a/release", status=2)
    assert sorted(course.rglob("*")) == before


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (
            "generate week.toml --roster rooster.csv --out r",
            "rooster.csv: no such file; did you mean 'roster.csv'?",
        ),
        ("generate week.toml --roster roster.csv --out week.toml", "is a file"),
        ("solve vector --seed 1", "did you mean 'vectors'?"),
        ("solve vectors", "either --seed"),
        ("solve vectors --params week.toml", "week.toml, line 1, column 1: not valid JSON"),
        ("key release 417", "'00417' is a near match"),
        ("grade in in --out results", "is not a release"),
        ("grade release --out results", "run: stepmark regrade release --out results"),
        ("proofread .", "needs your sheet.html"),
        ("grade release nowhere --out results", "no such folder"),
    ],
)
def test_bad_arguments_exit_2(run, release, command, message):
    assert message in run(*command.split(), status=2)


def test_an_assignment_as_editors_save_it(run, release):
    text = Path("week.toml").read_text().replace('"vectors"', '"Vectors"').replace("= 4", '=\xa0"4"')
    Path("week.toml").write_bytes(text.replace("\n", "\r").encode("utf-16"))
    assert "0 new sheets, 3 kept" in run(
        "generate", "week.toml", "--roster", "roster.csv", "--out", "release"
    )


def test_a_link_that_leads_back_to_itself(run, release):
    symlink("loop", "loop")
    assert "loop" in run("grade", "release", "loop", "--out", "results", status=2)


@pytest.mark.skipif(sys.platform != "linux", reason="only there can a file's name be any bytes")
def test_a_file_whose_name_is_in_a_legacy_encoding(run, release):
    for student in ("00417", "00418"):
        name = os.fsdecode(f"λύση{student}.txt".encode("cp1253"))
        Path(name).write_text(run("key", "release", student))
    run("accept", "release", "00418", name)
    run("grade", "release", name.replace("00418", "00417"), "--out", "results")
    assert [row["score"] for row in grades().values()] == ["6", "6", ""]


def test_an_override_of_zero_on_a_tiny_step_is_zero_and_is_removed_as_it_was_typed(run, release):
    part = ("override", "release", "00417", "--item", "Vectors", "--step", "Inner")
    run("reweight", "release", "vectors", 0.01)
    assert "set to 0 of 0.00" in run(*part, "--score", 0, "--reason", "Copied")
    assert "removed" in run(*part, "--remove")


def test_check_reads_and_reports_in_its_language(run, course):
    Path("a.txt").write_bytes("βήμα = 1".encode("cp1253"))
    checked = run(
        "check", "vectors", "--seed", 1, "--answers", "a.txt", "--language", "el", "--fail-under", 1, status=1
    )
    assert "βήμα" in checked and "There is no step" not in checked
