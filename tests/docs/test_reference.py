"""The reference covers what the code has, and what it lists works."""

import ast
import json
import re
import shutil
import sys
from importlib.metadata import version
from pathlib import Path

import click
import pytest
from classroom import full, grade, put
from manual import PAGES, ROOT, examples, shell, text_of
from pydantic import BaseModel

from stepmark import api, exercises
from stepmark.cli import main

each_page = pytest.mark.parametrize("page", PAGES)
OPTION = r"--[a-z-]+"


def rows(page):
    return [line.replace("\\|", "|") for line in text_of(page).splitlines() if line.startswith("| ")]


def rows_under(page, header):
    return text_of(page).split(header)[1].partition("\n\n")[0].splitlines()[2:]


def words_in_code(*pages):
    return set(re.findall(r"[\w-]+", " ".join(re.findall(r"`+[^`]+`+", "".join(map(text_of, pages))))))


@each_page
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page)):
        text = (PAGES[page].parent / (file or page)).read_text(encoding="utf-8", errors="replace")
        headings = [
            re.sub(r"[^\w\- ]", "", each).lower().replace(" ", "-")
            for each in re.findall(r"(?m)^#+ (.*)", text)
        ]
        assert not anchor or anchor in headings, (file, anchor)


def test_every_picture_is_shown_and_small():
    shown = set(re.findall(r"pictures/([\w.-]+)", "".join(map(text_of, PAGES))))
    sizes = {each.name: each.stat().st_size for each in (ROOT / "docs/pictures").iterdir()}
    assert shown == set(sizes) and max(sizes.values()) < 80_000


@each_page
def test_what_a_page_names_exists(page):
    assert set(re.findall(r"`stepmark ([a-z-]+)", text_of(page))) <= set(main.commands)
    assert set(re.findall(r"\bapi\.(\w+)", text_of(page))) <= set(api.__all__)
    targets = re.findall(r"(?m)^([\w-]+):", (ROOT / "Makefile").read_text())
    assert {each.text.split()[1] for each in examples(page) if each.text.startswith("make ")} <= set(targets)


def test_the_readme_links_every_page_and_counts_the_exercises():
    assert [page for page in PAGES if f"{page})" not in text_of("README.md")] == ["README.md"]
    assert f"The {len(api.list_exercises())} exercises" in text_of("README.md")


@pytest.mark.parametrize("name", main.commands)
def test_a_commands_row_has_just_its_options(name):
    own = " ".join(row for row in rows("commands.md") if re.match(f"\\| `{name}[ `]", row))
    shared = " ".join(row for row in rows("commands.md") if row.startswith("| `--"))
    command = main.commands[name]
    params = [
        param for each in (command, *getattr(command, "commands", {}).values()) for param in each.params
    ]
    flags = {flag for each in params for flag in each.opts + each.secondary_opts if flag.startswith("--")}
    assert own and set(re.findall(OPTION, own)) == flags
    choices = {choice for each in params for choice in getattr(each.type, "choices", ())}
    assert choices <= set(re.findall(r"[\w-]+", own + shared))


def test_the_python_interfaces_are_named():
    assert set(api.__all__) - set(main.commands) - words_in_code("python.md") == set()
    offered = {*exercises.__all__, *dir(exercises.Work), *dir(exercises.Draw)}
    offered -= {"Exercise", "Text", "figures"}  # what authors are given back, and never write
    stated = words_in_code("authors.md") | words_in_code("exercises.md")
    assert {name for name in offered if name[0] != "_"} - stated == set()


def file_keys(title):
    """Each key that an assignment's or a course's file may have, with its schema."""
    assert api.generate and api.gradebook  # loads both

    def below(model):
        return [model, *(each for child in model.__subclasses__() for each in below(child))]

    [schema] = [each.model_json_schema() for each in below(BaseModel) if each.__name__ == title]
    return [key for each in (schema, *schema["$defs"].values()) for key in each["properties"].items()]


@pytest.mark.parametrize(("title", "page"), [("Assignment", "formats.md"), ("CourseFile", "course-file.md")])
def test_every_key_of_a_file_is_described(title, page):
    described = set(re.findall(r"`\[*(\w+)\]*`", " ".join(rows(page))))
    assert {key for key, _schema in file_keys(title)} - described == set()


def fields(value):
    if isinstance(value, dict):
        return {*value, *fields([each for key, each in value.items() if key != "params"])}
    return {field for each in value for field in fields(each)} if isinstance(value, list) else set()


def test_every_field_of_the_json_is_described(release, run):
    put("in", {"00417.txt": full("00417") + "stray = 1\n"})
    api.override("release", "00417", 1, "Appeal", item="vectors")
    grade()
    printed = [run("list", "--json"), run("key", "release", "00417", "--json")]
    printed += [run("check", "vectors", "--seed", 1, "--answers", "in/00417.txt", "--json")]
    assert fields(list(map(json.loads, printed))) <= words_in_code("commands.md")
    stored = json.loads(Path("results/results.json").read_text(encoding="utf-8"))
    assert fields(stored) <= words_in_code("formats.md", "commands.md")


# Named like limits, but they refuse nothing: they tune a method or a cache, or shorten a message.
NOT_LIMITS = re.compile(
    "MOST_(NAMED|CELLS_NAMED|PROBLEMS_SHOWN|TEXT_KEPT|THREADS|SHARING|LEVELS|NAME_PARTS|HINTS|DRAWS|DRIFT"
    "|DECIMALS|GIVEN_DIGITS|IN_ROW|WEIGHT|REMEMBERED|CHOICES_LISTED)|MAX_(COMMA_READINGS|WRAPPINGS)"
    "|MOST_(CONFIRMED|EVIDENCE|FOLLOWED|LISTED|VALUES|GIVENS_TRIED|RUNS_FOR_A_NAME)|LONGEST_(GIVEN|CONSTANT)"
    "|MOST_(SIGNIFICANT|EXTRA_DIGITS|POINT_DECIMALS|SPOILT|TOUCHING|PATCHES|CUTS|RIVALS|REDRAWS)"
    "|LONGEST_(NAME|FOLDER_NAME|MESSAGE|SHOWN|COOKIE|DROP_DOWN|ROOT_FORM)"
)
LIMITING = """cli web integrations paper practice course generator grader support
exercises/authoring exercises/concepts engine/arithmetic"""


def limits_in_the_code():
    files = [file for folder in LIMITING.split() for file in (ROOT / folder).rglob("*.py")]
    for file in [*files, *ROOT.glob("exercises/*.py")]:
        for node in ast.parse(file.read_text(encoding="utf-8")).body:
            name = ast.unparse(node.targets[0]) if isinstance(node, ast.Assign) else ""
            if re.match("MOST_|MAX_|LONGEST_|RATES$|HEADER_ROWS$", name) and not NOT_LIMITS.fullmatch(name):
                value = eval(ast.unparse(node.value), {})
                yield from ((name, each) for each in (value.values() if name == "RATES" else [value]))
    for key, schema in file_keys("Assignment") + file_keys("CourseFile"):
        for most in re.findall(r'"(?:maximum|maxLength)": (\d\d+)', json.dumps(schema)):
            yield f"`{key}`", int(most)
    for param in (each for command in main.commands.values() for each in command.params):
        if isinstance(param.type, click.IntRange) and param.type.max and param.name != "port":
            yield f"`{param.opts[0]}`", param.type.max


def numbers_in(row):
    units = {"": 1, " kB": 10**3, " MB": 10**6, " GB": 10**9}
    found = re.findall(r"(\d[\d,e]*)( [kMG]B)?", row)
    return [float(digits.replace(",", "")) * units[unit] for digits, unit in found]


def test_every_limit_is_stated_with_its_value():
    limits, stated = set(limits_in_the_code()), rows("limits.md")
    unstated = [
        (name, value)
        for name, value in limits
        if not any(name in re.split("[ ,']", row) and value in numbers_in(row) for row in stated)
    ]
    assert unstated == [], "state it in docs/reference/limits.md, or add it to NOT_LIMITS"
    named = set(" ".join(re.findall("<!-- ([A-Z_ ]+) -->", text_of("limits.md"))).split())
    assert named <= {name for name, _value in limits}


STEPS = {
    "Number": "number('a', 'A', 'a', 0.25)",
    "Calculation": "number('a', 'A', 'a', -(48**0.5))",
    "Whole number": "whole('a', 'A', 'a', 1650, unit='MW')",
    "Vector": "number('a', 'A', 'a', [1, 2, 3])",
    "Matrix": "number('a', 'A', 'a', [[1, 2, 3], [4, 5, 6]])",
    "Position": "index('a', 'A', 'a', 1, 3)",
    "Bits": "bits('a', 'A', 'a', '001101')",
    "Set": "members('a', 'A', 'a', [0, 2], 4)",
    "Empty set": "members('a', 'A', 'a', [], 4)",
    "Choice": "choice('a', 'A', ['One', 'Two', 'Three'], 1)",
    "Several choices": "choices('a', 'A', ['One', 'Two', 'Three'], [0, 2])",
    "Formula": "formula('a', 'A', 'a', lambda eta, y: eta * y * (1 - y), {'eta': (0, 1), 'y': (0, 1)})",
}
ONE_STEP = """from stepmark.exercises import exercise
@exercise("one", "One", topic="tests", draw=dict)
def one(work):
    work.{}
"""


@pytest.mark.parametrize(
    "row",
    rows_under("students.md", "| Answer | Examples |"),
    ids=lambda row: re.match(r"\| ([\w ]*\w)", row)[1],
)
def test_what_students_may_type_is_marked_correct(row, request):
    put("exercises", {"one.py": ONE_STEP.format(STEPS[request.node.callspec.id])})
    typed = re.findall("`(.+?)`", row)
    assert typed and [each for each in typed if api.check("one", {"a": each}, params={}).score != 1] == []


def test_the_version(run):
    assert run("--version").endswith(f", version {version('stepmark')}\n")


# Each prints what the shell offers after the words in $TYPED. Zsh draws its menu only on a terminal.
ASKING = {
    "bash": """COMP_WORDS=($TYPED); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        $(complete -p stepmark | sed 's/.*-F //; s/ .*//') stepmark; echo "${COMPREPLY[@]}" """,
    "zsh": """words=(${=TYPED}); CURRENT=$#words
        compadd() { print ${(P)@[-1]} }; _describe() { print ${(P)3} }
        $_comps[stepmark]; true""",
    "fish": 'complete --do-complete "$TYPED"',
}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has none of these shells")
@pytest.mark.parametrize("program", ["bash", *filter(shutil.which, ["zsh", "fish"])])
def test_the_shell_completes(program):
    [line] = re.findall(f"(?i)\\| {program} \\| `(.*)` \\|", "\n".join(rows("commands.md")))
    for typed, offered in (("regr", "regrade"), ("solve som-e", "som-epoch")):
        _status, output = shell(f"{line}\n{ASKING[program]}", program, TYPED=f"stepmark {typed}")
        assert re.findall(r"(?m)^[\w-]+", output) == [offered], output
