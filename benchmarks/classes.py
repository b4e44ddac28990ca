"""Generating and grading through the command and through Python: the reference sheet, and random ones."""

import random
import tempfile
from pathlib import Path

from timing import command, seconds, show

from stepmark import api

ASSIGNMENT = Path(__file__).with_name("reference.toml")
RANDOM_ASSIGNMENTS = 3


def time_class(size: int, folder: Path, assignment: Path = ASSIGNMENT) -> None:
    roster, release, answers = folder / "roster.csv", folder / "release", folder / "answers"
    roster.write_text("student_id,name\n" + "".join(f"{n:05},Synthetic Student {n}\n" for n in range(size)))
    generating = {
        "command": lambda: command("generate", assignment, "--roster", roster, "--out", release),
        "Python, one core": lambda: api.generate(assignment, roster, folder / "second", jobs=1),
    }
    grading = {
        "command": lambda: command("grade", release, answers, "--out", folder / "results"),
        "Python, one core": lambda: api.grade(release, answers, folder / "again", jobs=1),
    }
    for interface, job in generating.items():
        show(f"generate {size:,} ({interface})", seconds(job), size)
    api.simulate(release, answers)
    for interface, job in grading.items():
        show(f"grade {size:,} ({interface})", seconds(job), size)


def main() -> None:
    for size in (30, 1000):
        with tempfile.TemporaryDirectory() as folder:
            time_class(size, Path(folder))
    for _assignment in range(RANDOM_ASSIGNMENTS):
        with tempfile.TemporaryDirectory() as folder:
            ids = random.sample([each["id"] for each in api.list_exercises()], 5)
            print(", ".join(ids))
            Path(folder, "random.toml").write_text("".join(f'[[exercise]]\nid = "{id}"\n' for id in ids))
            time_class(200, Path(folder), Path(folder, "random.toml"))
    with tempfile.TemporaryDirectory() as folder:
        answers = Path(folder, "answers.txt")
        answers.write_text("u_hidden = [0.1 0.2]\n")
        show("--help", seconds(lambda: command("--help"), 5))
        show(
            "check", seconds(lambda: command("check", "backprop-step", "--seed", 1, "--answers", answers), 5)
        )


if __name__ == "__main__":
    main()
