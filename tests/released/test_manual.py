"""The examples in the manual of 0.1.0 still run, in order, whatever the manual says today.

Sentences may be reworded, so of an example's output only the numbers and the verdicts must recur.
"""

import json
import re
import runpy
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest
from manual import _run as run_line
from processes import RemoteStudent, server_process
from released.archive import answer_file, expected, frozen, restore, rows, totals

from stepmark import api

PAGES = [
    *("README", "authors", "ci", "commands", "concepts", "formats", "gradebooks", "gradescope"),
    *("instructor-view", "instructors", "lms", "paper", "practice", "python", "record", "server"),
]
# They need the network or a proxy.
NOT_RUN = ("make ", "pip install ", "source .venv/", "server {", "[project.entry-points")
# So that no example depends on today's date, or takes long.
ALTERED = {
    "2027-": "2025-",
    "--seeds 1000": "--seeds 20",
    "1,000 seeds": "20 seeds",
    "--variants 50": "--variants 3",
}
STUDENTS = ("00417", "00418", "00419", "00420")
FACT = re.compile(r"\d+(?:\.\d+)?|^(?:correct|carried|wrong|blank)\b", re.MULTILINE)


pytestmark = pytest.mark.usefixtures("readers_folder")


def follow(page, offstage):
    """Yields each example once it has run.

    `offstage` maps the start of an example to what happens just before it, which may return the real values
    of the page's sample ids.
    """
    waiting, real = dict(offstage), dict(ALTERED)
    for example in json.loads(frozen("manual/examples.json").read_text(encoding="utf-8"))[f"{page}.md"]:
        text, output = example["text"], example["output"] or ""
        for start in [start for start in waiting if text.startswith(start)]:
            real |= waiting.pop(start)() or {}
        for sample, value in real.items():
            text, output = text.replace(sample, value), output.replace(sample, value)
        if text.startswith(NOT_RUN):
            continue
        if file := example["file"]:
            write(file, text + (Path(file).read_text(encoding="utf-8") if example["is_top"] else ""))
        elif example["language"] == "python":
            runpy.run_path(write("example.py", text))
        else:
            check_command(text, output)
        yield text
    assert not waiting


def check_command(command, documented):
    status, output = run_line(command)
    stated = re.search(r"# exits (\d)", command)
    assert status == (int(stated[1]) if stated else 0), f"{command}\n{output}"
    if documented and not command.startswith("stepmark "):  # it shows a file
        assert re.fullmatch(".*".join(map(re.escape, documented.split("…"))), output, re.DOTALL), output
    facts = iter(FACT.findall(output))
    assert all(fact in facts for fact in FACT.findall(documented)), f"{command}\n{output}"


def write(name, *lines):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("\n".join(lines), encoding="utf-8")
    return name


def key_file(release, student):
    return answer_file(student, api.key(release, student))


def write_roster():
    people = (f"{id},Synthetic Student {id[3:]},student{id[3:]}@example.org" for id in STUDENTS)
    write("roster.csv", "student_id,name,email", *people)


def hand_in(release="release"):
    """All but the last student hand in their key."""
    for student in STUDENTS[:-1]:
        write(f"submissions/{student}.txt", key_file(release, student))


def set_work(release="release"):
    api.generate("week3.toml", "roster.csv", release, jobs=1)
    hand_in(release)


def grade_work(release="release"):
    set_work(release)
    api.grade(release, "submissions", "results", jobs=1)


def receipt():
    return {"b8d9675d2dfc": api.history("release", "00417").submissions[0].receipt}


def blank_form():
    return Path("release/students/00417/answers.txt").read_text(encoding="utf-8")


def release_code():
    return {"7f3a9c": re.search(r"release = (\w+)", blank_form())[1]}


def correct_a_file():
    write("corrected.txt", key_file("release", "00417"), "# Corrected.")


def download_from_the_lms():
    for release in ("week1", "exam", "release"):
        grade_work(release)
    people = (f"Participant 9{id},student{id[3:]}@example.org,,100" for id in STUDENTS)
    write("worksheet.csv", "Identifier,Email address,Grade,Maximum Grade", *people)
    people = (f"Synthetic,9{id},{id}," for id in STUDENTS)
    write("canvas-export.csv", "Student,ID,SIS User ID,Week 3 (77)", "Points Possible,,,10", *people)


def make_repository():
    set_work()
    check_command("git init", "")
    shutil.copy("release/students/00417/sheet.html", ".")
    answers = key_file("release", "00417").partition("\n")[2]
    write("answers.txt", blank_form().partition("[vectors]")[0] + answers)


def take_a_release_with_an_appeal():
    (restore(".") / "everything").rename("release")
    return {"3fa9c210": expected("everything", "appeals")[-1]["id"]}


def save_without_handing_in():
    [link] = [row["link"] for row in rows("links.csv") if row["student_id"] == "00417"]
    with server_process("week3") as (_process, port):
        assert RemoteStudent(link, port).post("/draft", {"vectors/inner": "1"})[0] == 200


@pytest.mark.parametrize("page", PAGES)
def test_the_page_runs(page, request):
    def make_database():
        url = stack.enter_context(request.getfixturevalue("empty_database")())
        return {"postgresql://user@host/name": f"'{url}'"}

    offstage = {
        "ci": {"": make_repository},
        "formats": {"student = 00417": release_code},
        "gradebooks": {"": download_from_the_lms},
        "instructor-view": {"": take_a_release_with_an_appeal},
        "instructors": {
            "stepmark generate": write_roster,
            "stepmark grade release submissions": hand_in,
            "stepmark withdraw": receipt,
            "stepmark accept": correct_a_file,
        },
        "record": {"": grade_work, "stepmark history": receipt, "stepmark move-record": make_database},
        "server": {"timezone = ": save_without_handing_in},
    }
    write_roster()
    items = (f'[[exercise]]\nid = "{id}"' for id in ("vectors", "backprop-step", "ga-decode"))
    write("week3.toml", 'title = "Week 3"', *items)
    shutil.copy(frozen("manual/final-exam.toml"), ".")
    with ExitStack() as stack:
        assert list(follow(page, offstage.get(page, {})))


def test_the_tutorial_gives_the_marks_that_it_says():
    shutil.copy(frozen("manual/synthetic_moodle.py"), ".")
    first, dry, last = [
        totals("results/grades.csv")
        for each in follow("tutorial", {})
        if re.match("stepmark (re)?grade ", each)
    ]
    assert first == dry and [first["00420"], first["00421"]] == ["", ""]
    assert {id for id in first if first[id] != last[id]} == {"00417", "00421"}
    assert float(first["00417"]) == pytest.approx(0.9 * float(last["00417"]), abs=1e-3)

    uploaded = {row["Identifier"]: float(row["Grade"]) for row in rows("upload.csv")}
    scaled = {f"Participant 90{id[3:]}": 10 * float(score or 0) for id, score in last.items()}
    assert uploaded == pytest.approx(scaled, abs=1e-3) and uploaded["Participant 9021"] == 75
