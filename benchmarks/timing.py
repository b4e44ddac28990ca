"""Timing that the benchmarks share. Every figure is also given against a yardstick from the same run."""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

STEPMARK = Path(sys.executable).with_name("stepmark")


def seconds(job: Callable[[], object], repeats: int = 1) -> float:
    """The best of several runs, which is the one least disturbed by other work."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def command(*arguments: object) -> None:
    subprocess.run([STEPMARK, *map(str, arguments)], check=True, capture_output=True)


@cache
def sympy_import() -> float:
    return seconds(lambda: subprocess.run([sys.executable, "-c", "import sympy"], check=True), repeats=5)


def show(job: str, elapsed: float, count: int = 1) -> None:
    each = f"{elapsed / count * 1000:8.2f} ms each" if count > 1 else " " * 16
    print(f"{job:<48}{elapsed:8.3f} s{each}{elapsed / sympy_import():8.2f} × importing SymPy")
