"""Kills `generate` and `grade` at random moments, or fills their disk, and checks what is left.

    python benchmarks/interruptions.py [--kills 100] [--small-disk DIR]

DIR is an empty file system of about 20 MB, which is filled again and again.
"""

import argparse
import multiprocessing
import os
import random
import shutil
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

from stepmark import api

ASSIGNMENT = 'title = "Week 3"\n[[exercise]]\nid = "vectors"\n[[exercise]]\nid = "memory-matrix"\n'
FORK = multiprocessing.get_context("fork")

State = dict[str, object]


def generate(roster: str) -> None:
    api.generate("week.toml", roster, "release", secret_file="secret", jobs=2)


JOBS: dict[str, Callable[[], object]] = {
    "generate": lambda: generate("first.csv"),
    "generate, adding students": lambda: generate("all.csv"),
    "grade": lambda: api.grade("release", "first", "results", jobs=2),
    "grade, adding late files": lambda: api.grade("release", "late", "results", jobs=2),
}


def state() -> State:
    """All output, and what the record holds. Staging folders are listed apart, as litter."""
    files = [path for top in ("release", "results") for path in Path(top).rglob("*") if path.is_file()]
    found: State = {
        path.as_posix(): path.read_bytes()
        for path in files
        if not path.name.startswith(("record.sqlite", "lock")) and ".stepmark-" not in str(path)
    }
    past = api.history("release") if Path("release/private/record.sqlite").exists() else None
    if past and past.submissions:
        found["record"] = ([each.receipt for each in past.submissions], past.counting, len(past.events))
    return found


@dataclass(frozen=True)
class Stage:
    """One job, from a folder as the jobs before it left it."""

    name: str
    start: Path
    before: State
    after: State
    seconds: float

    def attempt(self, folder: Path, interrupt: Callable[[Callable[[], object]], bool]) -> bool:
        """Whether the run was cut short. Raises AssertionError if that did harm."""
        shutil.rmtree(folder, ignore_errors=True)
        with chdir(shutil.copytree(self.start, folder)):
            was_cut = interrupt(JOBS[self.name])
            left = state()
            assert left.keys() >= self.before.keys(), f"{self.name}: earlier output is lost"
            for name, content in left.items():
                assert content in (self.before.get(name), self.after.get(name)), (
                    f"{self.name}: {name} is torn"
                )
            assert _results(left) in (_results(self.before), _results(self.after)), (
                f"{self.name}: mixed results"
            )
            JOBS[self.name]()
            assert state() == self.after, f"{self.name}: the rerun differs from an unbroken run"
            litter = [path for path in Path().rglob(".stepmark-*/new/**/*") if path.is_file()]
            assert not litter, f"{self.name}: the rerun left {litter[0]}"
        return was_cut


def _results(found: State) -> State:
    return {name: content for name, content in found.items() if name.startswith("results/")}


def stages(folder: Path, size: int) -> Iterator[Stage]:
    course = folder / "unbroken"
    course.mkdir()
    ids = [f"{n:05}" for n in range(2 * size)]
    inputs = {"week.toml": ASSIGNMENT, "secret": "not a secret"}
    for name, listed in (("first.csv", ids[:size]), ("all.csv", ids)):
        inputs[name] = "\n".join(["student_id", *listed])
    for name, text in inputs.items():
        (course / name).write_text(text)
    for number, (name, job) in enumerate(JOBS.items()):
        with chdir(course):
            if name == "grade":
                _hand_in(size)
            start, before = shutil.copytree(course, folder / f"start-{number}"), state()
            job()
            after = state()
        with chdir(shutil.copytree(start, folder / f"timed-{number}")):
            began = time.perf_counter()
            job()
        yield Stage(name, start, before, after, time.perf_counter() - began)


def _hand_in(on_time: int) -> None:
    for number, path in enumerate(api.simulate("release", "trial", jobs=1)):
        copy = Path("first" if number < on_time else "late", path.name)
        copy.parent.mkdir(exist_ok=True)
        copy.write_bytes(path.read_bytes().partition(b"\n")[2])  # without the line that makes it a trial


def killed_after(seconds: float) -> Callable[[Callable[[], object]], bool]:
    def interrupt(job: Callable[[], object]) -> bool:
        process = FORK.Process(target=job)
        process.start()
        process.join(seconds)
        process.kill()
        process.join()
        assert process.exitcode in (0, -9), "the job failed by itself"
        return process.exitcode != 0

    return interrupt


def with_space(free: int) -> Callable[[Callable[[], object]], bool]:
    def interrupt(job: Callable[[], object]) -> bool:
        with Path("ballast").open("wb") as ballast:
            os.posix_fallocate(ballast.fileno(), 0, max(1, shutil.disk_usage(".").free - free))
        try:
            job()
        except (OSError, api.StepmarkError) as error:
            assert any(each in str(error) for each in ("No space", "record cannot be used", "less room")), (
                error
            )
            return True
        finally:
            Path("ballast").unlink()
        return False

    return interrupt


def kill_at_random(folder: Path, kills: int, size: int) -> Counter[str]:
    """A run that ends before its kill is checked too, but not counted."""
    draw, cut, every = random.Random(0), Counter[str](), list(stages(folder, size))
    while cut.total() < kills:
        stage = every[cut.total() % len(every)]
        cut[stage.name] += stage.attempt(
            folder / "broken", killed_after(draw.uniform(0, 1.2 * stage.seconds))
        )
    return cut


def fill_disk(folder: Path, disk: Path, size: int) -> Counter[str]:
    """With ever more room, until each job fits."""
    cut = Counter[str]()
    for stage in stages(folder, size):
        while stage.attempt(disk / "course", with_space(cut[stage.name] * 32_768)):
            cut[stage.name] += 1
    shutil.rmtree(disk / "course")
    return cut


def small_disk(folder: str) -> Path:
    if shutil.disk_usage(folder).total > 100_000_000:
        raise argparse.ArgumentTypeError("must be a file system of its own, of at most 100 MB")
    return Path(folder).absolute()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--small-disk", type=small_disk)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.small_disk:
            how, cut = "ran out of space", fill_disk(Path(folder), arguments.small_disk, size=4)
        else:
            how, cut = "was killed", kill_at_random(Path(folder), arguments.kills, size=24)
    for name, count in cut.items():
        print(f"{name:<28}{how} {count} times, with no harm")


if __name__ == "__main__":
    main()
