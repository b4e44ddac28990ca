"""Exporting the reference sheet to each LMS, through the command and through Python."""

import tempfile
from functools import partial
from pathlib import Path

from timing import command, seconds, show

from stepmark import api
from stepmark.course.handouts.exporting import TARGETS

ASSIGNMENT = Path(__file__).with_name("reference.toml")
SHEETS = 300


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for target in TARGETS:
            out = Path(folder, target)
            jobs = {
                "command": partial(
                    command, "export", ASSIGNMENT, "--to", target, "--variants", SHEETS, "--out", out
                ),
                "Python, one core": partial(api.export, ASSIGNMENT, out, to=target, variants=SHEETS, jobs=1),
            }
            for interface, job in jobs.items():
                show(f"export {SHEETS} to {target} ({interface})", seconds(job, repeats=2), SHEETS)


if __name__ == "__main__":
    main()
