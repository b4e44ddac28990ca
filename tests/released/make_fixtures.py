"""Makes 0.1.0.tar.xz: what a user of that version has on disk, and what it said about it.

Run it with the Python of a checkout of commit 4ddaaee, whose internals it uses, and name that checkout:

    CHECKOUT/.venv/bin/python make_fixtures.py CHECKOUT

Never remake the archive with a later version. README.md says what it holds.
"""

import json
import os
import random
import re
import secrets
import shutil
import sqlite3
import subprocess
import sys
import tarfile
import tempfile
from contextlib import closing, contextmanager
from dataclasses import asdict
from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path
from unittest.mock import patch
from zoneinfo import ZoneInfo

from click.testing import CliRunner

from stepmark import api
from stepmark.cli import main
from stepmark.web.app import create_app

COMMIT = "4ddaaee"
ARCHIVE = Path(__file__).resolve().with_name("0.1.0.tar.xz")
NEUTRAL_FOLDER = "/home/instructor"
RECORDED = ("everything", "late", "open", "quiz")
STUDENTS = {f"004{n}": f"Synthetic Student {n}" for n in range(17, 22)} | {"00422": "Συνθετική Φοιτήτρια 22"}
LEAVER = "00423"

# Per exercise: the class's fixed numbers, who answers them so, and how. This version marks each unfairly.
MISMARKED = {
    "neuron-output": (  # the first weight is read as 0.6
        "inputs = [[-1.5, 1.5, 1], [-1, 0, 0], [0.5, 1.5, -2], [-2, 1.5, -0.5]], w = [0.5, -0.9, -0.1],"
        ' b = -0.9, bias = "subtracted", activations = ["step_pm", "ramp_01", "logistic"]',
        "00418",
        "u = -1.450 0.300 0.050 -1.600 | y_step_pm = -1 1 1 -1 | y_ramp_01 = 0.000 0.300 0.050 0.000"
        " | y_logistic = 0.190 0.574 0.512 0.168",
    ),
    "dynamic-neuron": (  # the first weight loses its sign
        "w = [-0.1, 0.3], inputs = [[-1, 2], [-1, -0.5], [-0.5, 0.5], [-1, 2]], start = 0.7,"
        ' activation = "logistic"',
        "00418",
        "u_1 = 1.200 | u_2 = 0.950 | u_3 = 1.050 | u_4 = 1.550 | y = 0.769 0.721 0.741 0.825",
    ),
    "som-winner": (  # neurons are counted from 0
        "x = [0.4, 0.1, 0.7], alpha = 0.6,"
        " weights = [[0.9, 0.9, 0.6], [0.1, 0.5, 0.2], [0.1, 0.7, 0.4], [1, 0.6, 0.6], [0.8, 0.7, 0.9]]",
        "00418",
        "distances = 0.900 0.500 0.540 0.620 0.560 | winner_distance = 1 | w_distance = 0.280 0.260 0.500"
        " | products = 0.870 0.230 0.390 0.880 1.020 | winner_product = 4 | w_product = 0.560 0.340 0.780",
    ),
    "backprop-step": (  # net inputs of -100 are invented
        "x = [0.9, 0.8], targets = [0.2], eta = 0.7, w_hidden = [[0.6, -0.8], [-0.9, 0.7]],"
        ' b_hidden = [-0.1, 0.4], w_output = [[-0.9, -0.1]], b_output = [0.3], bias = "subtracted"',
        "00419",
        "u_hidden = -100 -100 | y_hidden = 0 0 | u_output = -0.3 | y_output = 0.42556"
        " | delta_output = -0.05514 | delta_hidden = 0 0 | w_output_new = -0.9 -0.1 | b_output_new = 0.339"
        " | w_hidden_new = [0.6 -0.8; -0.9 0.7] | b_hidden_new = -0.1 0.4 | y_output_new = 0.305",
    ),
    "gradient-descent": (  # both derivatives are invented
        "squares = [1, 3], linear = [-4, -1], start = [-1, 2], eta = 0.2, steps = 3, cross = 1",
        "00419",
        "derivative_1 = 10 | derivative_2 = 10 | gradient_0 = 10 10 | w_1 = -3.0 0.0 | gradient_1 = 10 10"
        " | w_2 = -5.0 -2.0 | gradient_2 = 10 10 | w_3 = -7.0 -4.0",
    ),
}

TERM = """title = "Coursework"
missing = "zero"

[[release]]
path = "everything"
weight = 3

[[release]]
path = "late"
excused = ["00420"]

[[release]]
path = "open"
missing = "excused"

[[release]]
path = "quiz"
weight = 2
"""

access = {name: {"links": {}, "cookies": {}} for name in RECORDED}


class Clock(datetime):
    time = datetime(2025, 2, 20, tzinfo=UTC)

    @classmethod
    def now(cls, tz=None):
        return cls.time


def at(time):
    Clock.time = datetime.fromisoformat(time).replace(tzinfo=ZoneInfo("Europe/Athens")).astimezone(UTC)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def write_json(name, value):
    write(name, json.dumps(value, ensure_ascii=False, indent=1, default=str) + "\n")


def run(*arguments):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def write_roster(students):
    rows = (f"{id},{name},student{id[3:]}@example.org\n" for id, name in students.items())
    write("roster.csv", "student_id,name,email\n" + "".join(rows))


def item(id, *lines):
    return "\n".join(["", "[[exercise]]", f'id = "{id}"', *lines, ""])


def generate(name, rules, items):
    write(f"{name}.toml", f'title = "{name.title()}"\ntimezone = "Europe/Athens"\n{rules}\n{"".join(items)}')
    api.generate(f"{name}.toml", "roster.csv", name, jobs=1)


def make_links(release):
    made = api.make_links(release) + api.make_links(release, instructor=True)
    access[release]["links"] = {each.student_id or "instructor": each.link for each in made}


def key(release, student, *items):
    """As typed text, by "item/step"."""
    return {
        f"{each['item']}/{step['name']}": step["answer"]
        for each in api.key(release, student)
        for step in each["steps"]
        if not items or each["item"] in items
    }


def answer_file(release, student, answers):
    form = Path(release, "students", student, "answers.txt").read_text(encoding="utf-8")
    lines, section = re.findall(r"(?m)^(?:student|release) = .*", form), None
    for field, text in answers.items():
        name, step = field.split("/")
        lines += [f"[{name}]"] * (name != section) + [f"{step} = {text}"]
        section = name
    return "\n".join(lines) + "\n"


def simulated(student):
    """A synthetic student's work, with their slips and named mistakes, and then those of MISMARKED."""
    text = Path(f"synthetic/{student}.txt").read_text(encoding="utf-8")
    names = {
        each["item"]: [step["name"] for step in each["steps"]] for each in api.key("everything", student)
    }
    answers = import_module("stepmark.grader.answer_file").read_answers(text, names).answers
    for name, (_params, who, typed) in MISMARKED.items():
        if who == student:
            answers[name] = dict(each.split(" = ") for each in typed.split(" | "))
    return {f"{name}/{step}": str(text) for name, steps in answers.items() for step, text in steps.items()}


def grade(release, folder, files):
    """`files` has each file's time and text, by its name."""
    for name, (_time, text) in files.items():
        write(f"{folder}/{name}", text)
    write(
        f"{folder}.csv", "file,time\n" + "".join(f"{name},{time}\n" for name, (time, _text) in files.items())
    )
    api.grade(release, folder, f"{release}-results", times=f"{folder}.csv", jobs=1)


class Browser:
    def __init__(self, app, link):
        self.client = app.test_client()
        self.root, token = re.search(r"(/r/\w+)/enter#(\w+)", link).groups()
        self.cookie = self.post("/enter", 303, data={"link": token}).headers["Set-Cookie"].partition(";")[0]

    def post(self, path, status, **body):
        response = self.client.post(self.root + path, headers={"Sec-Fetch-Site": "same-origin"}, **body)
        assert status in (None, response.status_code), response.text
        return response

    def send(self, path, status, answers):
        stamp = int(Clock.time.timestamp() * 1000)
        typed = {
            field: {"text": text, "cells": re.findall(r"[^\s\[\];]+", text), "at": stamp}
            for field, text in answers.items()
        }
        return self.post(path, status, json={"sheet": 1, "answers": typed})

    def save(self, answers):
        self.send("/draft", 200, answers)

    def hand_in(self, answers):
        """Clears whatever the server cannot read, as it asks."""
        readings = self.send("/submissions", None, answers).json.get("readings", {})
        cleared = {field: "" for field, reading in readings.items() if reading["state"] == "unreadable"}
        self.send("/submissions", 201, answers | cleared)


@contextmanager
def browser(release, who):
    app = create_app([release])
    with closing(app.extensions["stepmark"]):
        yield Browser(app, access[release]["links"][who])


def make_everything():
    name = "everything"
    ids = [each["id"] for each in json.loads(run("list", "--json"))]
    assert len(ids) == 58
    items = [item(id, *([f"params = {{ {MISMARKED[id][0]} }}"] if id in MISMARKED else [])) for id in ids]
    items.append(item("concept-quiz", 'name = "own-questions"', 'params = { topics = ["fuzzy"], count = 5 }'))
    write_roster(STUDENTS | {LEAVER: "Synthetic Student 23"})
    generate(name, 'due = "2025-03-03 23:59"\nlate = { penalty = 0.1, closes_after_hours = 72 }', items)
    make_links(name)
    api.unenrol(name, LEAVER)
    write_roster(STUDENTS)
    api.simulate(name, "synthetic", jobs=1)
    api.grade(name, "synthetic/00417.txt", "trial-results", jobs=1)

    at("2025-03-01 10:00")
    first_sheet = answer_file(name, "00420", key(name, "00420", "vectors"))
    grade(name, "first", {"00420.txt": ("2025-02-28 18:00", first_sheet)})
    api.redraw(name, "00420", set_aside_work=True)
    api.simulate(name, "synthetic", seed=1, jobs=1)
    with browser(name, "00418") as student:
        student.hand_in(key(name, "00418", "vectors"))
        at("2025-03-02 21:30")
        student.hand_in(simulated("00418"))
    with browser(name, "00422") as student:
        student.save(key(name, "00422", "vectors", "ga-decode"))

    at("2025-03-07 09:00")
    api.extend(name, "00419", days=2, reason="Illness")
    as_typed = Path("synthetic/00417.txt").read_text(encoding="utf-8").partition("\n")[2]
    files = {
        "00417.txt": ("2025-03-03 23:59", as_typed),
        "00419.txt": ("2025-03-05 08:30", answer_file(name, "00419", simulated("00419"))),
        "00420.txt": ("2025-03-04 09:30", answer_file(name, "00420", key(name, "00420", "schema"))),
        "00421.pdf": ("2025-03-03 12:00", "%PDF-1.7 (a scan of handwritten work)"),
    }
    grade(name, "second", files)
    by_mistake = answer_file(name, "00419", {"vectors/inner": "1"})
    grade(name, "third", {"00419.txt": ("2025-03-05 20:00", by_mistake)})
    [mistaken] = [each for each in api.history(name, "00419").submissions if each.text == by_mistake]
    api.withdraw(name, "00419", mistaken.receipt, "Sent by mistake")
    write("corrected.txt", answer_file(name, "00420", simulated("00420")))
    api.accept(name, "00420", "corrected.txt", reason="The upload was cut short")
    api.override(name, "00417", "50%", "Half of the working is shown", item="vectors", step="outer")
    api.override(name, "00419", "0.75", "Checked at the board", item="ga-decode")
    api.override(name, "00421", "41.5", "Marked from the scan")
    api.reweight(name, "backprop-step", 4)
    api.drop(name, "ga-bits")
    api.drop(name, "som-grid", "average")
    api.publish(name)

    at("2025-03-10 12:00")
    with browser(name, "00417") as student:
        assert student.client.get(f"{student.root}/solutions").status_code == 200
        student.post("/appeals", 303, data={"part": "neuron-output/u", "text": "I used the lecture signs"})
    api.answer_appeal(name, api.appeals(name)[0].id, "Your convention is fine", "100%")
    at("2025-03-10 13:00")
    with browser(name, "00418") as student:
        student.post("/appeals", 303, data={"part": "dynamic-neuron/u_2", "text": "I only lost one sign"})
    api.regrade(name, "everything-results", jobs=1)


def make_late():
    """Clocks in Athens go back on the night after this deadline."""
    name, ids = "late", ("vectors", "ga-decode", "gray-code", "ga-bits")
    at("2025-10-20 09:00")
    generate(
        name, 'due = "2025-10-25 23:59"\nlate = { penalty = 0.3 }', [item(id, "points = 2.5") for id in ids]
    )
    make_links(name)

    def work(student, count):
        return answer_file(name, student, key(name, student, *ids[:count]))

    at("2025-10-27 09:00")
    files = {
        "00417.txt": ("2025-10-25 20:00", work("00417", 3)),
        "00418.txt": ("2025-10-26 23:30", work("00418", 4)),
        "00419.txt": ("2025-10-25 12:00", work("00419", 2)),
        "00421.pdf": ("2025-10-25 12:00", "%PDF-1.7 (a scan of handwritten work)"),
    }
    grade(name, "late-first", files)
    grade(name, "late-second", {"00417.txt": ("2025-10-26 00:05", work("00417", 4))})
    at("2025-10-27 10:00")
    api.override(name, "00419", "2", "Handed in on paper", item="gray-code")


def make_open():
    name = "open"
    items = [
        item("vectors", "points = 4"),
        item("neuron-cost", "points = 3", 'multiple_choice = ["cost"]'),
        *(item(id, "points = 3", 'pool = "genetic"') for id in ("ga-decode", "ga-encode")),
    ]
    rules = 'language = "el"\ndue = "2190-03-01 23:59"\nattempts = 3\npools = { genetic = 1 }'
    at("2025-11-03 09:00")
    generate(name, rules + '\nshow = { marks = "submission" }', items)
    make_links(name)
    api.revoke_links(name, ["00421"])
    for student in ("00417", "00418"):
        with browser(name, student) as each:
            each.hand_in(key(name, student, "vectors"))
    with browser(name, "00419") as each:
        each.save(key(name, "00419", "vectors") | {"neuron-cost/u": "12,345"})
    api.regrade(name, "open-results", jobs=1)
    at("2025-11-04 09:00")
    with browser(name, "00418") as each:
        each.hand_in(key(name, "00418"))
    with browser(name, "00420") as each:
        each.hand_in(key(name, "00420", "neuron-cost"))


def make_quiz():
    name = "quiz"
    items = [item("vectors", "points = 4"), item("concept-quiz", "points = 6", "params = { count = 4 }")]
    at("2025-11-10 08:00")
    generate(name, 'opens = "2025-11-10 09:00"\ndue = "2025-11-10 12:00"\nminutes = 20', items)
    make_links(name)
    api.extend(name, "00419", extra_minutes=10, reason="Standing arrangement")
    at("2025-11-10 09:00")
    with browser(name, "00417") as first, browser(name, "00418") as second:
        first.post("/start", 303)
        second.post("/start", 303)
        at("2025-11-10 09:15")
        first.hand_in(key(name, "00417"))
        second.save(key(name, "00418", "vectors"))
        at("2025-11-10 09:30")
        second.client.get(f"{second.root}/")  # collects the saved work
    api.regrade(name, "quiz-results", jobs=1)
    with browser(name, "00419") as third:  # the server stops before their time is up
        third.post("/start", 303)
        at("2025-11-10 09:55")
        third.save(key(name, "00419", "concept-quiz"))


def make_cookies():
    """A login lasts 30 days, so these are made in the far future."""
    at("2190-01-01 00:00")
    for release, who in (("everything", "00417"), ("everything", "instructor"), ("open", "00419")):
        with browser(release, who) as each:
            access[release]["cookies"][who] = each.cookie


def practise(exercise, is_solved):
    typed = [
        step["answer"] if is_solved else "!"
        for step in json.loads(run("solve", exercise, "--seed", "1", "--json"))["steps"]
    ]
    lines = iter([*typed, ":q"])
    with patch("secrets.randbits", return_value=1):
        api.practice(
            exercise, progress_file="practice.json", ask=lambda _prompt: next(lines), tell=lambda *_: None
        )


def make_course(manual):
    for page, name in (("authors.md", "exercises/neuron_cost.py"), ("concepts.md", "questions/fuzzy.toml")):
        write(name, next(each["text"] for each in manual[page] if each["file"] == name))
    make_everything()
    make_late()
    make_open()
    make_quiz()
    generate("unused", "", [item("vectors"), item("ga-decode")])
    assert not Path("unused/private/record.sqlite").exists()
    api.exam("unused.toml", "hall", variants=2)
    make_cookies()
    write("term.toml", TERM)
    rows = [f"Participant 9{id},student{id[3:]}@example.org,,100\n" for id in STUDENTS]
    write("worksheet.csv", "Identifier,Email address,Grade,Maximum Grade\n" + "".join(rows))
    for exercise, is_solved in (("vectors", True), ("vectors", False), ("ga-decode", True)):
        practise(exercise, is_solved)
    for bulk in ("synthetic", "trial-results", "everything-results/feedback", "hall/private/print"):
        shutil.rmtree(bulk, ignore_errors=True)
    for bulk in [*Path().rglob("__pycache__")]:
        shutil.rmtree(bulk)
    for bulk in [*Path("hall").rglob("*.pdf")]:
        bulk.unlink()


def neutralise(folder):
    for release in RECORDED:
        with closing(sqlite3.connect(f"{release}/private/record.sqlite", isolation_level=None)) as record:
            record.execute(
                "UPDATE submissions SET origin = replace(origin, ?, ?)", (str(folder), NEUTRAL_FOLDER)
            )
            record.execute("VACUUM")


def write_expected(out):
    at("2026-01-01 00:00")
    for source in (*RECORDED, "term.toml"):
        folder = out / Path(source).stem
        folder.mkdir(parents=True)
        for to in ("csv", "moodle", "canvas", "moodle-worksheet"):
            into = ["--into", "worksheet.csv"] if to == "moodle-worksheet" else []
            run("gradebook", source, "--to", to, "--out", str(folder / f"{to}.csv"), "--jobs", "1", *into)
    for release in (*RECORDED, "unused"):
        keys = {id: json.loads(run("key", release, id, "--json")) for id in STUDENTS}
        write_json(out / release / "keys.json", keys)
    for release in RECORDED:
        history = api.history(release)
        fields = ("student_id", "receipt", "source", "sheet", "time", "problem", "accepted", "text")
        submissions = [{name: getattr(each, name) for name in fields} for each in history.submissions]
        write_json(out / release / "submissions.json", submissions)
        write_json(out / release / "events.json", list(map(asdict, history.events)))
        write_json(out / release / "saved.json", {each.student_id: each.text for each in history.saved})
        write_json(out / release / "access.json", access[release])
        write(out / release / "history.txt", run("history", release))
        write(out / release / "appeals.json", run("appeals", release, "--all", "--json"))


def dump_postgres(out):
    """As INSERT statements, so that it loads without psql."""
    with import_module("databases").postgres_server() as url:
        for release in RECORDED:
            api.move_record(release, url)
        command = ["pg_dump", "--inserts", "--no-owner", "--no-privileges", url]
        dump = subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout
    write(out, re.sub(r"(?m)^(\\(un)?restrict |SET transaction_timeout).*\n", "", dump))


def pack(folder, *private):
    def anonymous(entry):
        entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
        entry.mtime = int(Clock.time.timestamp())
        return entry

    for path in filter(Path.is_file, folder.rglob("*")):
        assert not any(str(each).encode() in path.read_bytes() for each in (folder, *private)), path
    with tarfile.open(ARCHIVE, "w:xz", preset=8) as archive:
        for path in sorted(folder.iterdir()):
            archive.add(path, path.name, filter=anonymous)


def make(checkout):
    head = subprocess.run(["git", "rev-parse", "HEAD"], cwd=checkout, capture_output=True, text=True).stdout
    assert head.startswith(COMMIT) and Path(api.__file__).is_relative_to(checkout), "not the released version"
    sys.path.insert(0, str(checkout / "tests"))
    pages = import_module("manual")
    manual = {page: list(map(asdict, pages.examples(page))) for page in pages.PAGES}
    stream = random.Random(1)
    secrets.token_hex = lambda size=32: stream.randbytes(size).hex()
    import_module("stepmark.course.record.entries").datetime = Clock

    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary).resolve() / "archive"
        write_json(root / "manual/examples.json", {page: each for page, each in manual.items() if each})
        shutil.copy(checkout / "examples/tutorial/synthetic_moodle.py", root / "manual")
        shutil.copy(checkout / "examples/final-exam.toml", root / "manual")
        (root / "course").mkdir()
        os.chdir(root / "course")
        make_course(manual)
        neutralise(root)
        # On copies, since even a gradebook changes the record: it collects the quiz.
        os.chdir(shutil.copytree(root / "course", root.with_name("asked")))
        write_expected(root / "expected")
        os.chdir(shutil.copytree(root / "course", root.with_name("moved")))
        dump_postgres(root / "record.sql")
        pack(root, temporary, checkout)
        os.chdir(checkout)


if __name__ == "__main__":
    make(Path(sys.argv[1]).resolve())
