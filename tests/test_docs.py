"""The Python in the docs runs as written."""

import re
import runpy
from pathlib import Path

import pytest

from stepmark.generator.variants import draw_variant
from stepmark.grader.marking import mark
from support import ENGLISH

DOCS = Path(__file__).parent.parent / "docs"


def python_blocks(page):
    return re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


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
