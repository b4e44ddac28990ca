"""What a user of 0.1.0 has on disk, and what that version said about it. README.md lists the contents."""

import csv
import json
import re
import shutil
import tarfile
import tempfile
from functools import cache
from pathlib import Path

ARCHIVE = Path(__file__).with_name("0.1.0.tar.xz")
RECORDED = ("everything", "late", "open", "quiz")
STUDENTS = ("00417", "00418", "00419", "00420", "00421", "00422")


@cache
def _unpacked():
    folder = tempfile.TemporaryDirectory()  # removed when the process ends
    with tarfile.open(ARCHIVE) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(folder.name)
    return folder


def frozen(path):
    """A path in the archive, to be read only."""
    return Path(_unpacked().name, path)


def expected(release, name):
    return json.loads(frozen(f"expected/{release}/{name}.json").read_text(encoding="utf-8"))


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def totals(path):
    """Of a gradebook, as text by student. It is empty for one who has no mark."""
    return {row["student_id"]: row["score"] for row in rows(path)}


def expected_totals(release):
    return totals(frozen(f"expected/{release}/csv.csv"))


def restore(folder, postgres=None):
    """Copies the course to `folder`. Given the URL of an empty database, its records are there instead."""
    shutil.copytree(frozen("course"), folder, dirs_exist_ok=True)
    if postgres:
        import psycopg

        with psycopg.connect(postgres) as connection:
            connection.execute(frozen("record.sql").read_text(encoding="utf-8"))
        for release in RECORDED:
            Path(folder, release, "private/record.sqlite").unlink()
            Path(folder, release, "private/database").write_text(f"{postgres}\n")
    return Path(folder)


def link_parts(release, who):
    """The release's path on the server and the token, from the link of a student or of "instructor"."""
    return re.search(r"(/r/\w+)/enter#(\w+)", expected(release, "access")["links"][who]).groups()


def answer_file(student, key):
    """Holds a whole key, as `key --json` prints it."""
    lines = [f"student = {student}"]
    for item in key:
        lines += [f"[{item['item']}]", *(f"{step['name']} = {step['answer']}" for step in item["steps"])]
    return "\n".join(lines) + "\n"
