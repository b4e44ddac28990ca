import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from common import ENGLISH, key_as_answers

from stepmark import api
from stepmark.exercises.catalogue import exercise_ids
from stepmark.generator.documents.pages import Heading, SheetItem, answer_file, sheet_page
from stepmark.grader.form import answer_form
from stepmark.grader.marking import Rules, mark
from stepmark.integrations.ci.outcomes import Check, Outcome
from stepmark.templates.language import language_for

WORKFLOWS = Path(__file__).parents[2] / "examples/ci"
GRADE = ("grade", "release", "in", "--out", "results")


def with_answer(text, step, answer):
    return re.sub(rf"(?m)^{step} =.*$", f"{step} = {answer}", text)


@pytest.fixture
def handed_in(release):
    """00417 has full marks, 00418 one wrong step on line 3, and 00419 nothing."""
    Path("in/00417.txt").write_text(key_as_answers(release, "00417"))
    Path("in/00418.txt").write_text(with_answer(key_as_answers(release, "00418"), "inner", "12345"))


@pytest.fixture
def own_folder(release, monkeypatch):
    """A student's files, with the release gone."""
    shutil.copytree(release / "students/00417", "own")
    shutil.rmtree(release)
    monkeypatch.chdir("own")
    return Path("answers.txt")


def test_fail_under_needs_everyone_to_reach_it(handed_in, run):
    assert "1 student under 50%: 00419 (missing)" in run(*GRADE, "--fail-under", 50, status=1)
    Path("in/00419.txt").write_text(key_as_answers("release", "00419"))
    run(*GRADE, "--fail-under", 50)
    assert "1 student under 100%: 00418" in run(*GRADE, "--fail-under", 100, status=1)
    run(*GRADE, "--fail-under", "nan", status=2)


def test_check_fails_only_under_the_percentage(course, run):
    Path("params.json").write_text('{"x": [1, 2, 3], "y": [5, 6, 7]}')
    Path("answers.txt").write_text("inner = 38\ndistance = sqrt(48)\n")
    check = ("check", "vectors", "--params", "params.json", "--answers", "answers.txt", "--fail-under")
    run(*check, 50)
    run(*check, 50.1, "--json", status=1)


def test_junit_and_annotations_name_the_line(handed_in, run, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    printed = run(*GRADE, "--junit", "junit.xml", "--github")
    assert "::error file=in/00418.txt,line=3,title=00418 vectors.inner::wrong, 0 of" in printed
    assert "<td>00417</td><td>6 of 6</td>" in Path("summary.md").read_text()
    suites = ElementTree.parse("junit.xml").getroot()
    steps = str(sum(len(item["steps"]) for item in api.key("release", "00417")))
    assert suites[0].get("tests") == steps
    assert [(each.get("failures"), each.get("skipped")) for each in suites] == [
        ("0", "0"),
        ("1", "0"),
        ("0", "1"),
    ]
    [failed] = suites.findall(".//testcase[failure]")
    assert (failed.get("file"), failed.get("line")) == ("in/00418.txt", "3")
    names = [case.get("name") for case in suites.iter("testcase")]
    assert len(names) == len(set(names))


def test_users_text_stays_text():
    hostile = "<b>]]>\0\x1b\ufffe%0A,:\n\n::stop-commands::x\n[a](b)"
    outcome = Outcome(hostile, hostile, "0 of 1", [Check(hostile, "failed", hostile, 2)])
    case = ElementTree.fromstring("".join(api.junit_xml([outcome])).encode()).find(".//testcase")
    assert case[0].text.startswith("<b>]]>")
    report = api.github_report([outcome])
    [annotation] = report.annotations
    assert annotation.isprintable() and "%0A" not in annotation and annotation.split("::")[1].count(",") == 2
    assert "<b>" not in report.summary
    assert all(line[0] == "<" for line in report.summary.splitlines()[1:] if line)


def test_a_large_class_stays_within_githubs_limits():
    checks = [Check("step", "failed", "λ" * 400, 1)] * 5
    report = api.github_report(Outcome(str(n), "a.txt", "0 of 1", checks) for n in range(1000))
    assert len(report.summary.encode()) < 2**20 and len(report.annotations) == 10
    assert "<td>999</td>" in report.summary and "no room" in report.summary


def test_proofreading_needs_no_key_and_tells_no_verdict(own_folder, run):
    blank = own_folder.read_text(encoding="utf-8")
    run("proofread", own_folder)
    run("proofread", own_folder, "--complete", status=1)
    own_folder.write_text(with_answer(blank, "inner", "24690/2"), encoding="utf-8")
    assert "vectors.inner: Read as 12345." in run("proofread", own_folder)
    for text, message in (
        (with_answer(blank, "outer", "[1 2"), "vectors.outer: This could not be read."),
        (blank.replace("inner =", "iner = 3"), "Did you mean inner?"),
        (blank.replace("00417", "00418"), "needs the line student = 00417"),
        ("%PDF", "a PDF"),
    ):
        own_folder.write_text(text, encoding="utf-8")
        assert message in run("proofread", own_folder, status=1)


def test_a_changed_sheet_is_refused(own_folder, run):
    sheet = Path("sheet.html")
    sheet.write_text(sheet.read_text(encoding="utf-8").replace("&#34;real", "&#34;unreal"), encoding="utf-8")
    assert "does not know" in run("proofread", own_folder, status=2)


@pytest.mark.parametrize("exercise", exercise_ids())
def test_proofreading_reads_as_marking_does(exercise, tmp_path):
    language = language_for("pl")
    heading, key = Heading("Week 3", language, "00417", release="abc123"), api.solve(exercise, seed=1)
    items = [SheetItem(exercise, key, Rules(language=language))]
    (tmp_path / "sheet.html").write_text(sheet_page(heading, items), encoding="utf-8")
    for answers in (key.answers(language), api.solve(exercise, seed=2).answers(language)):
        (tmp_path / "a.txt").write_text(answer_file(heading, items, {exercise: answers}), encoding="utf-8")
        checks = api.proofread(tmp_path / "a.txt").checks[1:]
        for check, step in zip(checks, mark(key, answers, items[0].rules).steps, strict=True):
            assert step.read_as in check.message if step.read_as else check.state != "passed"


def test_the_form_does_not_depend_on_the_numbers():
    keys = [api.solve("vectors", params={"x": x, "y": [5, 6, 7]}) for x in ([1, 2, 3], [4, -9, 0])]
    heading = Heading("Week 3", ENGLISH, "00417")
    assert len({answer_form(heading, [SheetItem("vectors", key, Rules())]) for key in keys}) == 1


def workflow_command(name):
    [line] = re.findall(r"(?m)(?:run:|-) stepmark (.*)$", (WORKFLOWS / name).read_text(encoding="utf-8"))
    return shlex.split(line)


@pytest.mark.parametrize("service", ["github", "gitlab"])
def test_the_instructors_workflow_command(service, handed_in, run, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary.md")
    Path("in").rename("submissions")
    run(*workflow_command(f"{service}-instructor.yml"))
    assert len(ElementTree.parse("results/junit.xml").getroot()) == 3


@pytest.mark.parametrize("service", ["github", "gitlab"])
def test_the_students_workflow_command(service, own_folder, run, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "report")
    run(*workflow_command(f"{service}-student.yml"))
    assert "vectors.inner" in Path("report" if service == "github" else "junit.xml").read_text(
        encoding="utf-8"
    )


def run_pytest(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "stepmark.integrations.ci.plugin", *arguments],
        env=os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
    ).stdout


def test_the_plugin_has_a_test_per_step(handed_in):
    api.grade("release", "in", "results")
    steps = sum(len(item["steps"]) for id in ("00417", "00418") for item in api.key("release", id))
    printed = run_pytest("--stepmark-results=results")
    assert f"1 failed, {steps - 1} passed, 1 skipped" in printed and "FAILED 00418::vectors.inner" in printed


def test_the_plugin_loads_nothing_unless_asked(course):
    Path("test_own.py").write_text(
        "import sys\ndef test_own():\n"
        "    assert len([name for name in sys.modules if name.startswith(('stepmark', 'numpy'))]) == 4\n"
    )
    assert re.search(r"(?m)^1 passed in", run_pytest())
