"""Cuts each command that changes a course short, at every step in turn, and then runs it again.

    python benchmarks/cuts.py [--postgres] [--full | --small-disk DIR] [JOB]...

A step is a rename, a removal or a commit, and the process is killed just before it. With --full, every write
of a file and every commit fails in turn as on a full disk. DIR is an empty file system of about 20 MB.
The second run must end with the marks, work, links, sheets and keys of a run that was never cut.
"""

import argparse
import errno
import itertools
import os
import shutil
import signal
import sqlite3
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator
from contextlib import chdir, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Engine, event
from sqlalchemy.exc import OperationalError

from stepmark import api
from stepmark.course.people.links import Links
from stepmark.course.releases.record import class_record
from stepmark.course.store.entries import now
from stepmark.course.submissions.sightings import note_seen

sys.path += [str(Path(__file__).parent), str(Path(__file__).parent.parent / "tests")]
from databases import postgres_server
from interruptions import FORK, small_disk, with_space
from released import archive
from term import ANN, BOB, CAT, DAN, SUMS, answers, edit, grade_file, write, write_course, write_roster

Run = Callable[[], object]
Interrupt = Callable[[Run], bool]  # says whether the run was cut short

COURSE = "course.toml"


def set_work(name: str, copies: int = 1) -> None:
    items = (f'[[exercise]]\nid = "sums"\nname = "sums{number}"\n' for number in range(copies))
    write(f"{name}.toml", f'title = "{name}"\ndue = "2020-03-01 12:00+00:00"\n{"".join(items)}')


def generate(*arguments: str, replace: bool = False) -> None:
    api.generate(*arguments or [COURSE], secret_file="secret", replace=replace, jobs=1)


def new_course(_url: str | None) -> None:
    write("exercises/sums.py", SUMS)
    write("secret", "not a secret")
    write_roster(ANN, BOB)
    set_work("one")
    set_work("two")
    write_course("one", "two")


def use(source: str, url: str | None) -> None:
    api.make_links(source)
    if url:
        api.move_record(source, url)


def course_with_work(url: str | None) -> None:
    new_course(url)
    generate()
    use(COURSE, url)
    for student, right in ((ANN, 3), (BOB, 2)):
        grade_file("one", student, answers("one", student, right))


def releases_on_their_own(url: str | None) -> None:
    new_course(url)
    for name in ("one", "two"):
        generate(f"{name}.toml", "roster.csv", name)
        use(name, url)
    grade_file("one", ANN, answers("one", ANN, 3))


def released_record(url: str | None) -> None:
    archive.restore(".", url)
    for each in Path().glob("*/"):
        if each.name not in ("late", "exercises", "questions"):
            shutil.rmtree(each)


def more_to_generate(url: str | None) -> None:
    course_with_work(url)
    write_roster(ANN, BOB, CAT)
    set_work("three")
    edit("one.toml", "2020", "2021")
    write_course("one", "two", "three")


def edited(start: Callable[[str | None], None]) -> Callable[[str | None], None]:
    def prepare(url: str | None) -> None:
        start(url)
        set_work("two", copies=2)

    return prepare


def exercise_edited(url: str | None) -> None:
    course_with_work(url)
    edit("exercises/sums.py", "101, 999", "102, 998")


def results_seen(url: str | None) -> None:
    course_with_work(url)
    with class_record("one") as (record, people):
        note_seen(record, [people.require(ANN)], now())


def leaver(url: str | None) -> None:
    course_with_work(url)
    api.unenrol(COURSE, BOB)


def changed_since_backup(url: str | None) -> None:
    course_with_work(url)
    api.backup(COURSE, "b.zip")
    api.override("one", ANN, 0, "A slip of the hand")
    api.redraw("two", ANN)
    api.unenrol(COURSE, BOB)
    write_roster(ANN, DAN)
    generate()
    grade_file("one", DAN, answers("one", DAN))
    write(f"one/private/keys/{ANN}.json", "damaged")


def record_damaged(_url: str | None) -> None:
    changed_since_backup(None)
    write("course.private/record.sqlite", "damaged")


def folder_gone(_url: str | None) -> None:
    changed_since_backup(None)
    for each in Path().iterdir():
        if each.name != "b.zip":
            shutil.rmtree(each) if each.is_dir() else each.unlink()


def restore() -> None:
    api.restore("b.zip", COURSE)


def restore_apart() -> None:
    if not Path("copy").exists():  # it appears whole, and is then refused as not empty
        api.restore("b.zip", out="copy")


JOBS: dict[str, tuple[Callable[[str | None], None], Run]] = {
    "migrate": (released_record, lambda: api.history("late")),
    "join": (releases_on_their_own, generate),
    "generate": (new_course, generate),
    "generate-more": (more_to_generate, generate),
    "replace": (edited(course_with_work), lambda: generate(replace=True)),
    "replace-alone": (
        edited(releases_on_their_own),
        lambda: generate("two.toml", "roster.csv", "two", replace=True),
    ),
    "replace-code": (exercise_edited, lambda: generate(replace=True)),
    "fresh-sheet": (results_seen, lambda: api.extend("one", ANN, "2099-01-01 12:00+00:00")),
    "unenrol": (course_with_work, lambda: api.unenrol(COURSE, BOB)),
    "unenrol-undo": (leaver, lambda: api.unenrol(COURSE, BOB, undo=True)),
    "backup": (course_with_work, lambda: api.backup(COURSE, "made.zip")),
    "restore": (changed_since_backup, restore),
    "restore-damaged": (record_damaged, restore),
    "restore-gone": (folder_gone, restore),
    "restore-apart": (changed_since_backup, restore_apart),
}


def state() -> dict[str, object]:
    """Of every release under the current folder. Retired keys count wherever they are."""
    if Path("made.zip").exists():
        api.restore("made.zip", out="copy")
    found: dict[str, object] = {}
    for manifest in Path().rglob("private/release.json"):
        folder = manifest.parent.parent
        if "private" in folder.parts or any(part.startswith(".") for part in folder.parts):
            continue
        tops = (
            "students/**/*",
            "private/keys/*",
            "private/solutions/*",
            "private/secret",
            "private/code/**/*",
        )
        files = [path for top in tops for path in folder.glob(top) if path.is_file()]
        found |= {path.as_posix(): path.read_bytes() for path in (manifest, *files) if path.suffix != ".pyc"}
        keys = [*folder.glob("private/**/keys/*"), *folder.glob("private/**/key.json")]
        found[f"{folder}: every key"] = {path.read_bytes() for path in keys}
        with class_record(folder) as (record, people):
            found |= {
                f"{folder}: is in a course": bool(record.course.home.course_id),
                f"{folder}: students": people.students,
                f"{folder}: settings": record.release.settings(),
                f"{folder}: sheets": set(record.sheets.read()),
                f"{folder}: work": record.submissions(),
                f"{folder}: extensions": record.extensions(),
                f"{folder}: links": set(Links(record.course).rows.read()),
            }
        if people.students and record.release.key_file(people.students[0]).read_bytes() != b"damaged":
            found[f"{folder}: marks"] = [
                (each.id, each.score) for each in api.current_results(folder).students
            ]
    return found


def in_a_process(prepare: Run) -> Interrupt:
    def interrupt(job: Run) -> bool:
        def run() -> None:
            prepare()
            try:
                job()
            except (OSError, api.StepmarkError) as error:
                if not any(
                    each in str(error) for each in ("No space", "too large", "cannot be used", "in use")
                ):
                    raise
                os._exit(2)

        process = FORK.Process(target=run)
        process.start()
        process.join()
        assert process.exitcode in (0, 2, -signal.SIGKILL), "the job failed by itself"
        return process.exitcode != 0

    return interrupt


def at_the(number: int, counts: Callable[[str, Any], bool], act: Callable[[str], None]) -> Interrupt:
    """Acts at that one of the audit events that count. A commit that changes something is one too."""
    seen = itertools.count()

    def note_change(connection: Connection, _cursor: object, statement: str, *_rest: object) -> None:
        if not statement.lstrip().startswith(("SELECT", "BEGIN", "PRAGMA", "SET")):
            connection.info["has_changes"] = True

    def prepare() -> None:
        event.listen(Engine, "before_cursor_execute", note_change)
        event.listen(Engine, "commit", lambda it: it.info.pop("has_changes", False) and sys.audit("commit"))
        sys.addaudithook(lambda name, given: counts(name, given) and next(seen) == number and act(name))

    return in_a_process(prepare)


def is_step(name: str, arguments: Any) -> bool:
    """Not the tidying of a staging folder, which changes nothing that is read."""
    if name in ("os.remove", "os.rmdir", "shutil.rmtree"):
        return arguments[1] in (None, -1) and ".stepmark-" not in str(arguments[0])
    is_rename = name == "os.rename" and arguments[0] != arguments[1]
    return is_rename or name == "commit" or (name == "ctypes.dlsym" and arguments[1] == "renameat2")


def is_write(name: str, arguments: Any) -> bool:
    return name == "commit" or (name == "open" and not {"w", "x"}.isdisjoint(arguments[1] or ""))


def die(_name: str) -> None:
    os.kill(os.getpid(), signal.SIGKILL)


def run_out(name: str) -> None:
    if name == "commit":
        raise OperationalError("COMMIT", None, sqlite3.OperationalError("database or disk is full"))
    raise OSError(errno.ENOSPC, "No space left on device")


@dataclass(frozen=True)
class Postgres:
    """The course's database, and a copy from which each attempt starts."""

    server: str

    @property
    def url(self) -> str:
        return self.server.replace("/postgres?", "/course?")

    def copy(self, source: str, target: str) -> None:
        import psycopg

        with psycopg.connect(self.server, autocommit=True) as connection:
            connection.execute(f"DROP DATABASE IF EXISTS {target} WITH (FORCE)".encode())
            connection.execute(f"CREATE DATABASE {target} TEMPLATE {source}".encode())


def cut_short(
    name: str,
    folder: Path,
    cuts: Iterator[Interrupt],
    place: Path | None = None,
    postgres: Postgres | None = None,
) -> int:
    """Tries each cut until one comes too late. Returns how many did not, and raises if one did harm."""
    (prepare, job), start, place = JOBS[name], folder / name, (place or folder) / "attempt"
    start.mkdir()
    if postgres:
        postgres.copy("template0", "course")
    with chdir(start):
        prepare(postgres and postgres.url)
    if postgres:
        postgres.copy("course", "start")

    def attempt(interrupt: Interrupt) -> tuple[bool, dict[str, object]]:
        shutil.rmtree(place, ignore_errors=True)
        if postgres:
            postgres.copy("start", "course")
        with chdir(shutil.copytree(start, place)):
            if was_cut := interrupt(job):
                job()
            return was_cut, state()

    _, uncut = attempt(lambda _job: True)  # cut before it begins
    for count, interrupt in enumerate(cuts):
        was_cut, found = attempt(interrupt)
        differing = sorted(key for key in uncut | found if uncut.get(key) != found.get(key))
        assert not differing, f"{name}, after cut {count}: {differing}"
        if not was_cut:
            return count
    raise AssertionError("the cuts ran out")


def kills(numbers: Iterator[int]) -> Iterator[Interrupt]:
    return (at_the(number, is_step, die) for number in numbers)


def failed_writes(numbers: Iterator[int]) -> Iterator[Interrupt]:
    return (at_the(number, is_write, run_out) for number in numbers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=", ".join(JOBS))
    parser.add_argument("--postgres", action="store_true")
    parser.add_argument("--full", action="store_true")
    parser.add_argument("--small-disk", type=small_disk)
    arguments, has_failed = parser.parse_args(), False
    with (
        tempfile.TemporaryDirectory() as folder,
        postgres_server() if arguments.postgres else nullcontext() as url,
    ):
        for name in arguments.jobs or JOBS:
            cuts = (failed_writes if arguments.full else kills)(itertools.count())
            cuts = map(with_space, itertools.count(0, 32_768)) if arguments.small_disk else cuts
            try:
                count = cut_short(
                    name, Path(folder), cuts, arguments.small_disk, Postgres(url) if url else None
                )
                print(f"{name:<18}was cut {count} times, with no harm", flush=True)
            except (AssertionError, OSError, api.StepmarkError):
                has_failed = True
                print(f"{name:<18}did harm:\n{traceback.format_exc(-3)}", flush=True)
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
