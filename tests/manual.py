"""Following a page of the manual as its reader would.

- A block after a line that ends in "`NAME`:" is saved under that name, or after "top of `NAME`:" or
  "end of `NAME`:" added there.
- Each line of an `sh` block is run, and must exit 0 unless its comment says "exits N".
- In a `console` block, what follows each "$ " line must be its output. "…" stands for any text.
- A `python` block is run, and so is a whole command in running text.
- Any other block fails, unless it is in `NOT_RUN`.
"""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

import pytest
from click.testing import CliRunner
from processes import server_process

from stepmark.cli import main

ROOT = Path(__file__).parent.parent
PAGES = {page.name: page for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])}

# By the start of the example.
NOT_RUN = {
    "make ": "It installs from the network. test_reference.py checks that the target exists.",
    "pip install ": "It installs from the network.",
    "pytest -n auto": "It runs these tests.",
    "[mail]": "Its host is not ours to reach. test_link_mail.py reads it.",
    "stepmark links course.toml --email": "test_link_mail.py runs it, with a mail server on loopback.",
    "stepmark preview ": "It runs until it is stopped. test_new_exercise.py opens its pages.",
    "server {": "It configures a proxy, which needs a host name and a certificate.",
    '{"version": 1, "boxes": [\n  {"page"': "It is output. test_printed_boxes.py compares its fields.",
    "[project.entry-points": "Installing needs the network, so test_pages.py lays out the package itself.",
}

_PIECE = re.compile(
    r"(?:(?:(?P<side>top|end)\sof\s)?`(?P<file>[\w/-]+\.\w+)`:\n\n)?```(?P<language>[^\n]*)\n(?P<block>.*?)```"
    r"|(?P<ticks>``?)(?P<inline>.+?)(?P=ticks)",
    re.DOTALL,
)
_WHOLE_COMMAND = re.compile(r"(stepmark [a-z-]+|pytest|python|pip|make|git|pg_\w+) .*")
_PRACTISING = "1\n1\n?\n!\n:q\n"  # choose from any menu, take a hint, see the step and stop
_BY_PYTHON = {
    "python": [],
    "pytest": ["-m", "pytest"],
    "stepmark": ["-c", "from stepmark.cli import main; main()"],
}


@dataclass
class Example:
    language: str
    text: str
    output: str | None = None
    file: str | None = None
    side: str | None = None  # of the file, if the text is added to it


def text_of(page):
    return PAGES[page].read_text(encoding="utf-8")


def examples(page):
    for piece in _PIECE.finditer(text_of(page)):
        if piece["inline"]:
            if _WHOLE_COMMAND.fullmatch(command := " ".join(piece["inline"].split())):
                yield Example("sh", command)
        elif piece["language"] == "sh":
            yield from (Example("sh", line) for line in piece["block"].splitlines())
        elif piece["language"] == "console":
            assert piece["block"].startswith("$ ")
            for command, output in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", piece["block"]):
                yield Example("sh", command, output)
        else:
            yield Example(piece["language"], piece["block"], file=piece["file"], side=piece["side"])


def follow(page, offstage=None):
    """Runs the page in the current folder, and yields each example once it has run.

    `offstage` maps the start of an example to what happens just before it, such as students handing work in.
    That may return the real values of the page's sample ids.
    """
    waiting, real = dict(offstage or {}), {}
    for example in examples(page):
        for start in [start for start in waiting if example.text.startswith(start)]:
            real |= waiting.pop(start)() or {}
        for sample, value in real.items():
            example.text = example.text.replace(sample, value)
        if not example.text.startswith(tuple(NOT_RUN)):
            _carry_out(example)
            yield example
    assert not waiting, "the page no longer has these examples"


def _carry_out(example):
    if example.file:
        path = Path(example.file)
        path.parent.mkdir(exist_ok=True)
        rest = path.read_text(encoding="utf-8") if example.side else ""
        path.write_text(
            rest + example.text if example.side == "end" else example.text + rest, encoding="utf-8"
        )
    elif example.language == "python":
        Path("example.py").write_text(example.text, encoding="utf-8")
        runpy.run_path("example.py")
    elif example.language == "sh":
        status, output = _run(example.text)
        stated = re.search(r"# exits (\d)", example.text)
        assert status == (int(stated[1]) if stated else 0), f"{example.text}\n{output}"
        if example.output is not None:
            pattern = ".*".join(map(re.escape, example.output.split("…")))
            pattern = pattern.replace("/", f"[/{re.escape(os.sep)}]")
            assert re.fullmatch(pattern, output, re.DOTALL), f"{example.text}\n{output}"
    else:
        pytest.fail(f"Name this block's file just above it, or give a reason in NOT_RUN:\n{example.text}")


def _run(command):
    if command.startswith(("stepmark scan", "stepmark sample-exam")):
        pytest.importorskip("onnxruntime")
    match shlex.split(command, comments=True):
        case ["cd", folder]:
            os.chdir(folder)
            return 0, ""
        case ["stepmark", "serve", *arguments]:
            return _serve(arguments)
        case ["stepmark", *arguments]:
            result = CliRunner().invoke(
                main, arguments, _PRACTISING, catch_exceptions=False, prog_name="stepmark"
            )
            return result.exit_code, result.output
        case ["cat", file]:  # Windows has neither this nor grep
            return 0, Path(file).read_text(encoding="utf-8")
        case ["grep", "-o", pattern, file]:
            found = re.findall(pattern, Path(file).read_text(encoding="utf-8"))
            return int(not found), "".join(f"{each}\n" for each in found)
    return shell(command)


def shell(command, program="bash", **variables):
    """The exit status and output, with this environment's programs first on the path."""
    if (needed := command.split()[0]) in ("cp", "git", "sqlite3", "pg_dump") and not shutil.which(needed):
        pytest.skip(f"{needed} is not installed")
    variables["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    words = [program, "-c", command]
    if sys.platform == "win32":  # which has no bash, so the one program is started directly
        name, *arguments = shlex.split(command, comments=True)
        words = [sys.executable, *_BY_PYTHON[name], *arguments] if name in _BY_PYTHON else [name, *arguments]
    done = subprocess.run(words, env=os.environ | variables, capture_output=True, encoding="utf-8")
    return done.returncode, done.stdout + done.stderr


def _serve(arguments):
    with server_process(*arguments) as (_process, port):
        for path in ("/", "/practice"):
            connection = HTTPConnection("127.0.0.1", port, timeout=60)
            connection.request("GET", path)
            assert connection.getresponse().status == 200
            connection.close()
    return 0, ""
