"""The reference sheet as PDF, in CPU time, and the memory that a class takes."""

import resource
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from timing import show

from stepmark import api

ASSIGNMENT = Path(__file__).with_name("reference.toml")


def cpu_seconds(job: Callable[[], object]) -> float:
    """Of all threads, since Typst has its own."""
    start = time.process_time()
    job()
    return time.process_time() - start


def time_class(size: int, folder: Path) -> None:
    roster, release = folder / "roster.csv", folder / "release"
    roster.write_text("student_id,name\n" + "".join(f"{n:05},Synthetic Student {n}\n" for n in range(size)))
    api.generate(ASSIGNMENT, roster, release, jobs=1)
    jobs = {
        "sheet and solution": lambda: api.generate(ASSIGNMENT, roster, release, formats=["pdf"], jobs=1),
        "sheet alone, merged": lambda: api.print_release(release, "sheets", jobs=1),
    }
    for name, job in jobs.items():
        show(f"PDF of {size:,}: {name} (CPU)", cpu_seconds(job), size)
        print(
            f"{'  most memory so far':<48}{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:8.0f} MB"
        )


def main() -> None:
    for size in (30, 300):
        with tempfile.TemporaryDirectory() as folder:
            time_class(size, Path(folder))


if __name__ == "__main__":
    main()
