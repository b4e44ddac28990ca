"""Handing work in, for the tests of a class's record."""

import zipfile
from pathlib import Path

from common import key_as_answers

from stepmark import api

DEADLINE = 'due = "2027-03-01 23:59"\ntimezone = "America/New_York"\nlate = { penalty = 0.25 }\n'


def full(student, **options):
    """Earns 6 of 6."""
    return key_as_answers("release", student, **options)


def partial(student):
    """Earns 2 of 6: the first item alone."""
    return full(student).partition("[backprop-step]")[0]


def nameless(text):
    return text.partition("\n")[2]


def put(folder, files):
    for name, data in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return folder


def zipped(name, files):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        for entry, data in files.items():
            archive.writestr(entry, data)
    return name


def table(*lines, name="table.csv"):
    Path(name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    return name


def set_rules(rules=DEADLINE):
    """Changes the top of the assignment after the release."""
    items = Path("week.toml").read_text().partition("[[exercise]]")
    Path("week.toml").write_text(f'title = "Week 3"\n{rules}\n{items[1]}{items[2]}')
    return api.generate("week.toml", "roster.csv", "release")


def grade(submissions="in", **options):
    return api.grade("release", submissions, "results", **options)


def regrade(**options):
    return api.regrade("release", "results", **options)


def scores(results):
    return [each.status if each.score is None else each.score for each in results.students]


def outcomes(results):
    return {file.name: file.status for file in results.files}


def moves(results):
    return [f"{move.student_id} {change}" for move in results.moves for change in move.changes]


def feedback(student):
    return Path(f"results/feedback/{student}.html").read_text(encoding="utf-8")
