"""The docs' examples run as written, and their commands and links are real."""

import re
import runpy
import shlex
import tomllib
from pathlib import Path

import pytest
from click.shell_completion import ShellComplete

from stepmark.cli import main
from stepmark.generator.variants import draw_variant
from stepmark.grader.marking import mark
from support import ENGLISH

DOCS = Path(__file__).parent.parent / "docs"
README = DOCS.parent / "README.md"
each_page = pytest.mark.parametrize("page", [README, *sorted(DOCS.glob("*.md"))], ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


def python_blocks(page):
    return blocks(page, "python")


def shell_lines(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True) for line in lines]


def run_block(code, folder):
    (folder / "example.py").write_text(code, encoding="utf-8")
    return runpy.run_path(str(folder / "example.py"))


@pytest.mark.parametrize("code", python_blocks("commands.md"), ids=lambda code: code.split()[1])
def test_the_python_interface(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "assert" in code
    run_block(code, tmp_path)


def test_the_authors_example(tmp_path):
    key = draw_variant(run_block(python_blocks("authors.md")[0], tmp_path)["neuron_cost"], 1)
    assert mark(key, key.answers(ENGLISH)).score == 1


def test_the_readmes_class(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for program, *arguments in shell_lines(README):
        if program == "cd":
            monkeypatch.chdir(*arguments)
        elif program == "stepmark":
            printed = run(*arguments)
    assert "24 graded" in printed


@each_page
def test_commands_are_accepted_and_assignments_parse(page):
    for program, *arguments in filter(None, shell_lines(page)):
        if program == "stepmark":
            assert main.commands[arguments[0]].make_context(arguments[0], arguments[1:]).params
    assert all(tomllib.loads(block) for block in blocks(page, "toml"))


@each_page
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        text = (page.parent / file if file else page).read_text(encoding="utf-8")
        headings = [
            re.sub(r"[^\w\- ]", "", each).lower().replace(" ", "-")
            for each in re.findall(r"(?m)^#+ (.*)", text)
        ]
        assert not anchor or anchor in headings, (file, anchor)


def test_every_command_and_page_is_listed():
    reference, readme = (
        (DOCS / "commands.md").read_text(encoding="utf-8"),
        README.read_text(encoding="utf-8"),
    )
    assert [name for name in main.commands if f"`{name}" not in reference] == []
    assert [page.name for page in DOCS.glob("*.md") if f"docs/{page.name}" not in readme] == []


def test_the_shell_completes_commands_and_exercises():
    completion = ShellComplete(main, {}, "stepmark", "_STEPMARK_COMPLETE")
    assert [each.value for each in completion.get_completions([], "regr")] == ["regrade"]
    assert [each.value for each in completion.get_completions(["solve"], "som-e")] == ["som-epoch"]
