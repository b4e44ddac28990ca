"""How grading grows from 1,000 students to 10,000, in processor time and in the largest process's memory."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from timing import STEPMARK

ASSIGNMENT = Path(__file__).with_name("reference.toml")


def measured(job: str, *arguments: object) -> float:
    """Processor time counts every worker, and other work on the machine disturbs it less."""
    began = time.perf_counter()
    process = subprocess.Popen([STEPMARK, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _pid, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    processor, elapsed = usage.ru_utime + usage.ru_stime, time.perf_counter() - began
    print(
        f"{job:<18}{processor:7.1f} s of processor{elapsed:7.1f} s elapsed{usage.ru_maxrss / 1024:6.0f} MB",
        flush=True,
    )
    return processor


def time_class(size: int, folder: Path) -> float:
    roster, release, answers, results = (
        folder / name for name in ("roster.csv", "release", "answers", "results")
    )
    roster.write_text("student_id,name\n" + "".join(f"{n:05},Synthetic Student {n}\n" for n in range(size)))
    measured(f"generate {size:,}", "generate", ASSIGNMENT, "--roster", roster, "--out", release)
    measured(f"simulate {size:,}", "simulate", release, "--out", answers)
    first = measured(f"grade {size:,}", "grade", release, answers, "--out", results)
    measured("  and again", "grade", release, answers, "--out", results)
    return first


def main() -> None:
    times = []
    for size in (1000, 10_000):
        with tempfile.TemporaryDirectory() as folder:
            times.append(time_class(size, Path(folder)))
    print(f"Grading ten times the students takes {times[1] / times[0]:.1f} times as long.")


if __name__ == "__main__":
    main()
