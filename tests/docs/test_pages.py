"""Every page's commands and examples run as written, in order. `manual.py` says how they are found."""

import re
import shutil
import tomllib
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

import pytest
from classroom import put, table
from common import key_as_answers
from databases import postgres_server
from lti_platform import running_lms
from manual import NOT_RUN, PAGES, ROOT, examples, follow, shell
from processes import RemoteStudent, server_process

from stepmark import api
from stepmark.course.releases.record import class_record
from stepmark.course.submissions.browser_work import save_draft

NOT_FOLLOWED = {
    "tutorial.md": "test_tutorial.py follows it, and checks what it says of the marks.",
    "measurements.md": "Its commands are the benchmarks, which take many minutes.",
}
STUDENTS = ("00417", "00418", "00419", "00420")
EXERCISES = "".join(f'[[exercise]]\nid = "{id}"\n' for id in ("vectors", "backprop-step", "ga-decode"))


def write_roster():
    rows = (f"{id},Synthetic Student {id[3:]},student{id[3:]}@example.org" for id in STUDENTS)
    table("student_id,name,email", *rows, name="roster.csv")


def write_course():
    write_roster()
    Path("week3.toml").write_text(f'title = "Week 3"\n{EXERCISES}')
    shutil.copy(ROOT / "examples/final-exam.toml", ".")


def hand_in(release="release"):
    """All but the last student hand in their key."""
    put("submissions", {f"{id}.txt": key_as_answers(release, id) for id in STUDENTS[:-1]})


def set_work(release="release"):
    api.generate("week3.toml", "roster.csv", release)
    hand_in(release)


def grade_work(release="release"):
    set_work(release)
    api.grade(release, "submissions", "results")


def grade_work_with_a_deadline():
    Path("week3.toml").write_text(f'due = "2025-03-03 23:59Z"\n{EXERCISES}')
    grade_work()


def start_a_course(begin=set_work):
    begin()
    put(".", {"course.toml": 'roster = "roster.csv"\n[[release]]\npath = "release"\n'})
    api.generate("course.toml")


def receipt():
    return {"b8d9675d2dfc": api.history("release", "00417").submissions[0].receipt}


def release_code():
    form = Path("release/students/00417/answers.txt").read_text(encoding="utf-8")
    return {"7f3a9c": re.search(r"release = (\w+)", form)[1]}


def correct_a_file():
    put(".", {"corrected.txt": key_as_answers("release", "00417") + "# Corrected.\n"})


def download_from_the_lms():
    grade_work()
    rows = (f"Participant 9{id},student{id[3:]}@example.org,,100" for id in STUDENTS)
    table("Identifier,Email address,Grade,Maximum Grade", *rows, name="worksheet.csv")
    rows = (f"Synthetic,9{id},{id}," for id in STUDENTS)
    table("Student,ID,SIS User ID,Week 3 (77)", "Points Possible,,,10", *rows, name="canvas-export.csv")


def teach_a_term():
    for release in ("week1", "week2", "final"):
        set_work(release)
        api.grade(release, "submissions", f"results-{release}")


def make_repository():
    set_work()
    assert shell("git init")[0] == 0
    shutil.copy("release/students/00417/sheet.html", ".")
    form = Path("release/students/00417/answers.txt").read_text(encoding="utf-8")
    answers = key_as_answers("release", "00417").partition("\n")[2]
    put(".", {"answers.txt": form.partition("[vectors]")[0] + answers})


def raise_appeal():
    api.publish("release")
    [link] = api.make_links("release", ["00417"])
    form = urlencode({"part": "vectors/inner", "text": "I used the lecture's signs."})
    with server_process("release") as (_process, port):
        RemoteStudent(link.link, port).send("POST", "/appeals", form, "application/x-www-form-urlencoded")
    return {"3fa9c210": api.appeals("release")[0].id}


def save_without_handing_in():
    with class_record("week3") as (record, people):
        opening = record.release.assignment.opening
        save_draft(
            record, people.require("00417"), {"vectors/inner": {"text": "1", "cells": [], "at": 0}}, opening
        )


def scan_an_empty_paper():
    api.print_release("final", out="stack.pdf", students=["00417"])


def start_postgres(stack):
    return {"postgresql://user@host/name": f"'{stack.enter_context(postgres_server())}'"}


def start_an_lms(stack):
    """`lti add` fetches its keys."""
    return {"https://moodle.example.edu/mod/lti/certs.php": f"{stack.enter_context(running_lms()).url}/jwks"}


def offstage(stack):
    """Per page, what happens before the example that starts so."""
    return {
        "backups.md": {"": partial(start_a_course, grade_work)},
        "changing-marks.md": {
            "": grade_work_with_a_deadline,
            "stepmark appeals": raise_appeal,
            "stepmark withdraw": receipt,
            "stepmark accept": correct_a_file,
        },
        "ci.md": {"": make_repository},
        "final-grades.md": {"stepmark gradebook": teach_a_term},
        "formats.md": {"student = 00417": release_code},
        "gradebooks.md": {"": download_from_the_lms},
        "homework.md": {"stepmark grade homework1 submissions": partial(hand_in, "homework1")},
        "hosting.md": {"": start_a_course, "stepmark move-record": partial(start_postgres, stack)},
        "lti.md": {"": start_a_course},
        "lti-details.md": {"": start_a_course, "stepmark lti add": partial(start_an_lms, stack)},
        "paper.md": {"stepmark scan final stack": scan_an_empty_paper},
        "server.md": {"stepmark history": save_without_handing_in},
        "upgrading.md": {"": partial(start_a_course, grade_work)},
    }


@pytest.mark.parametrize("page", [page for page in PAGES if page not in NOT_FOLLOWED and any(examples(page))])
def test_the_page_runs(page):
    write_course()
    with ExitStack() as stack:
        done = list(follow(page, offstage(stack).get(page)))
    course_file = "".join(each.read_text(encoding="utf-8") for each in Path().glob("course.toml"))
    for at, example in enumerate(done):
        if example.file:  # an exercise or a topic is used by its name
            name = Path(example.file).stem.replace("_", "-") if "/" in example.file else example.file
            users = [course_file, *(later.text for later in done[at + 1 :])]
            assert any(name in text for text in users), f"nothing uses {example.file}"


def test_every_exemption_is_needed():
    texts = [example.text for page in PAGES for example in examples(page)]
    assert [start for start in NOT_RUN if not any(text.startswith(start) for text in texts)] == []


def test_a_package_shares_its_exercises():
    """With the files that installing it would leave."""
    code = next(each.text for each in examples("authors.md") if each.language == "python")
    project = next(each.text for each in examples("authors.md") if each.text.startswith("[project"))
    [(group, entries)] = tomllib.loads(project)["project"]["entry-points"].items()
    [(name, module)] = entries.items()
    put("site", {f"{module}.py": code, "shared-1.dist-info/METADATA": "Name: shared\nVersion: 1\n"})
    put("site", {"shared-1.dist-info/entry_points.txt": f"[{group}]\n{name} = {module}\n"})
    assert "The cost of one neuron" in shell("stepmark solve neuron-cost --seed 1", PYTHONPATH="site")[1]
