"""Helpers that several test files share."""

import csv
import sys
from pathlib import Path

import pytest

from stepmark import api
from stepmark.templates.language import language_for

ENGLISH = language_for("en")


def key_as_answers(release, student, as_student=None):
    """An answer file that holds a student's whole key."""
    lines = [f"student = {as_student or student}"]
    for item in api.key(release, student):
        lines += [f"[{item['item']}]", *(f"{step['name']} = {step['answer']}" for step in item["steps"])]
    return "\n".join(lines) + "\n"


def grades(folder="results"):
    with (Path(folder) / "grades.csv").open(encoding="utf-8", newline="") as file:
        return {row["student_id"]: row for row in csv.DictReader(file)}


def snapshot(folder):
    """Without the lock, whose file comes and goes on Windows."""
    files = (path for path in Path(folder).rglob("*") if path.is_file() and path.name != "lock")
    return {path.relative_to(folder): path.read_bytes() for path in files}


def symlink(link, target):
    try:
        Path(link).symlink_to(target)
    except OSError:
        if sys.platform != "win32":
            raise
    if sys.platform == "win32" and not Path(link).is_symlink():
        pytest.skip("Wine makes no symbolic links, and Windows only with a privilege")


def by_name(marked):
    return {step["name"]: step for step in marked.as_json()["steps"]}


def verdicts(marked):
    return {step.name: step.verdict for step in marked.steps}


def solved(id, **options):
    """An exercise's parameters, and its key by step name."""
    key = api.solve(id, **options).as_json(ENGLISH)
    return key["params"], {step["name"]: step["value"] for step in key["steps"]}
