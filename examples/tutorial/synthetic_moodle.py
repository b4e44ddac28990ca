"""Writes what an instructor would download from Moodle, for the tutorial's synthetic class.

python synthetic_moodle.py before   writes participants.csv and worksheet.csv
python synthetic_moodle.py after    writes submissions.zip, and worksheet.csv with the times of handing in
"""

import csv
import sys
import tempfile
import zipfile
from pathlib import Path

from stepmark import api

STUDENTS = range(1, 41)
LATE, WITH_EXTENSION, ABSENT, WRONG_FILE, COPIER, COPIED = 7, 17, 20, 21, 30, 31


def write_table(name: str, rows: list[list[str]]) -> None:
    with Path(name).open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(rows)


def email(student: int) -> str:
    return f"student{student:02}@example.org"


def write_participants() -> None:
    rows = [["Synthetic", f"Student {each:02}", f"004{each:02}", email(each)] for each in STUDENTS]
    write_table("participants.csv", [["First name", "Last name", "ID number", "Email address"], *rows])


def write_worksheet(handed_in: dict[int, str]) -> None:
    header = "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed"
    rows = [[*header.split(","), "Last modified (submission)", "Last modified (grade)", "Feedback comments"]]
    for each in STUDENTS:
        status = "Submitted for grading" if each in handed_in else "No submission"
        who = [f"Participant {9000 + each}", f"Synthetic Student {each:02}", email(each)]
        rows.append([*who, status, "", "100.00", "Yes", handed_in.get(each, "-"), "-", ""])
    write_table("worksheet.csv", rows)


def write_submissions() -> None:
    with tempfile.TemporaryDirectory() as folder:
        # Without its first line, which says that it is synthetic, a file is graded as real work.
        texts = {
            int(path.stem) - 400: path.read_text(encoding="utf-8").partition("\n")[2]
            for path in api.simulate("release", folder, jobs=1)
        }
    texts[COPIER] = texts[COPIED].replace(f"student = 004{COPIED}", f"student = 004{COPIER}")
    texts[WRONG_FILE] = "%PDF-1.7 (a scan of handwritten work)"
    del texts[ABSENT]
    with zipfile.ZipFile("submissions.zip", "w") as archive:
        for each, text in texts.items():
            name = "scan.pdf" if each == WRONG_FILE else "answers (1).txt" if each % 3 else "answers.txt"
            archive.writestr(f"Synthetic Student {each:02}_{9000 + each}_assignsubmission_file/{name}", text)
    late = dict.fromkeys((LATE, WITH_EXTENSION), "Tuesday, 4 March 2025, 9:30 AM")
    write_worksheet(dict.fromkeys(texts, "Monday, 3 March 2025, 8:15 PM") | late)


if __name__ == "__main__":
    if sys.argv[1:] == ["before"]:
        write_participants()
        write_worksheet({})
    elif sys.argv[1:] == ["after"]:
        write_submissions()
    else:
        sys.exit(__doc__)
