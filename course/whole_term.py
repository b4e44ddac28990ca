"""Commands that take one release, or a course file for all of its releases."""

from collections.abc import Callable, Mapping
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

from ..support.errors import InputError, unknown
from ..support.text_files import missing
from .courses import is_course_file, release_folders
from .marks import appeals as in_release
from .marks.appeals import Appeal, appeals_in
from .marks.overrides import EnteredScore
from .people.lookup import People
from .releases.record import class_record
from .releases.release import keep_out_of_handouts, open_release
from .releases.sittings import started_sittings, unfinished_sittings
from .reports import grading_run
from .reports import history as past
from .reports.history import CourseHistory, History
from .reports.results import Results
from .submissions.sources import is_litter


@dataclass(frozen=True, slots=True)
class CourseAppeal(Appeal):
    release: str = ""  # its folder


def history(release: Path | str, student: str | None = None) -> History | CourseHistory:
    """The submissions and changes on record, of one release or of a course file's whole term."""
    if is_course_file(path := Path(release)):
        return past.course_history(list(release_folders(path).values()), student)
    return past.history(path, student)


def appeals(release: Path | str, student: str | None = None, *, answered: bool = False) -> list[Appeal]:
    """Those that are waiting, oldest first; with `answered`, the others too."""
    if not is_course_file(path := Path(release)):
        return in_release.appeals(path, student, answered=answered)
    folders = release_folders(path).values()
    everyone = {each.id: each for folder in folders for each in open_release(folder)[1]}
    who = None if student is None else People(list(everyone.values())).require(student).id
    found: list[Appeal] = [
        CourseAppeal(*astuple(each), release=str(folder))
        for folder in folders
        for each in in_release.appeals(folder, answered=answered)
        if who in (None, each.student_id)
    ]
    return sorted(found, key=lambda each: (each.raised, each.id))


def answer_appeal(release: Path | str, appeal: str, reply: str, score: EnteredScore | None = None) -> Appeal:
    """`appeal` is its id. Without a score the mark stands."""
    path = Path(release)
    if is_course_file(path):
        places: dict[str, Path] = {}
        for folder in release_folders(path).values():
            with class_record(folder) as (record, _people):
                places |= {each.id: folder for each in appeals_in(record)}
        if appeal not in places:
            raise InputError(unknown("appeal", appeal, places), path)
        path = places[appeal]
    return in_release.answer_appeal(path, appeal, reply, score)


def regrade(release: Path | str, out: Path | str | None = None, **options: Any) -> Results | list[Results]:
    """Marks all that is on record with today's code. `moves` says what has changed since the last grading.

    A course file gives a list, and a folder under `out`, for each release that has any work.
    """
    if not is_course_file(path := Path(release)):
        return grading_run.regrade(path, out, **options)
    folders = _folders_to_mark(path, out, options)
    return [
        grading_run.regrade(folder, out and Path(out, name), **options)
        for name, folder in folders.items()
        if _has_work(folder)
    ]


def grade_each(
    grade: Callable[..., Results],
    course_file: Path,
    submissions: Path,
    out: Path | str | None,
    **options: Any,
) -> list[Results]:
    """`submissions` holds a folder or a zip for each release that is to be graded, under its name."""
    folders = _folders_to_mark(course_file, out, options)
    if options.get("times"):
        raise InputError("a table of times is for one release; name that release's folder", place="--times")
    layout = f"for a course, it holds a folder or zip for each release: {', '.join(folders)}"
    if not submissions.exists():
        raise missing(submissions, "folder")
    entries = sorted(each for each in submissions.glob("*") if not is_litter(each.name))
    if not entries:
        raise InputError(f"has no work; {layout}", submissions)
    if out and Path(out).resolve().is_relative_to(submissions.resolve()):
        raise InputError("is among the submissions; results need a folder of their own", out)
    names = {each: each.stem if each.suffix.lower() == ".zip" else each.name for each in entries}
    for entry, name in names.items():
        if name not in folders:
            raise InputError(f"{entry.name} is named after no release; {layout}", submissions)
        if list(names.values()).count(name) > 1:
            raise InputError(f"has both a folder and a zip for {name}; keep one", submissions)
    work = {name: entry for entry, name in names.items()}
    return [
        grade(folder, work[name], out and Path(out, name), **options)
        for name, folder in folders.items()
        if name in work
    ]


def _folders_to_mark(
    course_file: Path, out: Path | str | None, options: Mapping[str, Any]
) -> dict[str, Path]:
    folders = release_folders(course_file)
    if options.get("key") and not isinstance(options["key"], str):
        raise InputError("an item belongs to one release; name that release's folder", place="--key")
    for name, folder in folders.items() if out else ():
        keep_out_of_handouts(folder, Path(out or ""))
        if Path(out or "", name).resolve() == folder.resolve():
            raise InputError("holds the releases themselves; results need a folder of their own", out)
    return folders


def _has_work(folder: Path) -> bool:
    """A release that nobody has begun gets no results, since its feedback would only show the solutions."""
    with class_record(folder) as (record, _people):
        return bool(
            record.has_submissions()
            or record.trial().has_submissions()
            or record.overrides()
            or record.marks.read()
            or started_sittings(record)
            or unfinished_sittings(record)
        )
