"""Changing a release after it is out. What other students hold never changes."""

import math
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ...support.errors import InputError, unknown
from ...support.files import move, move_missing, replacement_file, safe_name, staging_folder, write_text
from ..assignments.assignment import MOST_POINTS
from ..people.links import Holder, Links
from ..people.lookup import People
from ..people.roster import Student
from ..store.entries import Event, now
from .generation import read_secret
from .pdfs import paper_in_use, pdf_files
from .record import open_record
from .release import MANIFEST, RETIRED, SECRET, Credit, Release, held_release
from .replacement import has_work
from .sheets import draw_items, files_of, gather_handouts, install_handouts, stage_folders, stage_student


def reweight(release: Path | str, item: str, points: float) -> Release:
    """Gives an item, or every item of a pool, other points. It also brings back one that was dropped."""
    if not (math.isfinite(points) and 0 <= points <= MOST_POINTS):
        raise InputError(f"points must be from 0 to {MOST_POINTS:,}")
    with held_release(Path(release)) as (opened, students):
        names, others = _items_meant(opened, item)
        if any(float(opened.worth(other)) != points for other in others):
            pool = _pool_of(opened, item)
            raise InputError(
                f"'{item}' is in the pool '{pool}', so students' totals would differ."
                f" Name the pool, or drop the item with --credit full or --credit average",
                opened.folder,
            )
        credit = {name: rule for name, rule in opened.credit.items() if name not in names}
        revised = replace(opened, points=opened.points | dict.fromkeys(names, float(points)), credit=credit)
        return _save(
            revised, students, f"{item} is now worth {points:g}" if points else f"{item} was dropped"
        )


def drop(release: Path | str, item: str, credit: Credit | None = None) -> Release:
    """Takes an item out of the total, or gives its points in full or by the student's other work."""
    if credit is None:
        return reweight(release, item, 0)
    if credit not in ("full", "average"):
        raise InputError(unknown("credit", credit, ("full", "average")))
    with held_release(Path(release)) as (opened, students):
        names, others = _items_meant(opened, item)
        points = {name: worth for name, worth in opened.points.items() if worth or name not in names}
        if not opened.worth(names[0]) and others:
            raise InputError(
                f"the pool '{_pool_of(opened, item)}' is dropped; reweight it first", opened.folder
            )
        revised = replace(opened, points=points, credit=opened.credit | dict.fromkeys(names, credit))
        return _save(revised, students, f"{item} was dropped, with {credit} credit")


def _pool_of(release: Release, name: str) -> str | None:
    return next((item.pool for item in release.assignment.exercise if item.name == name), None)


def _items_meant(release: Release, name: str) -> tuple[list[str], list[str]]:
    """The item or the pool's items, and the rest of a single item's pool."""
    items, pools = release.assignment.exercise, release.assignment.pools
    names = [item.name for item in items]
    if name in names:
        pool = _pool_of(release, name)
        return [name], [item.name for item in items if pool and item.pool == pool and item.name != name]
    if name in pools:
        return [item.name for item in items if item.pool == name], []
    raise InputError(unknown("item", name, [*names, *pools]), release.folder)


def _save(release: Release, students: list[Student], what: str) -> Release:
    if not any(release.is_marked(item.name) for item in release.assignment.exercise):
        raise InputError("would have no item left to mark", release.folder)
    with open_record(release) as record, replacement_file(release.folder / MANIFEST) as manifest:
        write_text(manifest, release.manifest_text(students))
        record.log([Event(now(), "", what)])
    return release


def redraw(release: Path | str, student: str, *, set_aside_work: bool = False) -> Path:
    """Draws one student a new sheet, and returns its folder. The old one is kept under private/retired."""
    with held_release(Path(release)) as (opened, students), open_record(opened) as record:
        who = People(students).require(student)
        number, overrides = opened.sheet_number(who.id), record.overrides(who.id)
        if has_work(record, who) and not set_aside_work:
            raise InputError(
                f"'{who.id}' has work or overrides on the present sheet, which would stop counting;"
                " if that is meant, add --set-aside-work",
                opened.folder,
            )
        revised = replace(opened, sheets=opened.sheets | {who.id: number + 1})
        with staging_folder(opened.folder) as staging:
            stage_folders(revised, staging)
            items = draw_items(revised, read_secret(opened.folder / SECRET), who)
            stage_student(revised, staging, who, items, paper_in_use(opened, who))
            write_text(staging / MANIFEST, revised.manifest_text(students))
            # Whenever this is cut short, the files in place are of the sheet that the manifest names,
            # and `generate` restores the rest.
            _retire(opened, who)
            with record.transaction(who.id):
                for each in overrides:
                    record.remove_override(who.id, each.item, each.step)
                removed = "".join(f"; the override '{each.reason}' was removed" for each in overrides)
                record.log([Event(now(), who.id, f"sheet {number + 1} was drawn{removed}")])
            move({staging / MANIFEST: opened.folder / MANIFEST})
            move_missing(staging / "private", opened.folder / "private")
            install_handouts(revised, staging)
        return revised.handout_folder(who)


def unenrol(release: Path | str, student: str) -> Student:
    """Takes out a student who has no work. Their sheet is kept under private/retired."""
    with held_release(Path(release)) as (opened, students), open_record(opened) as record:
        who = People(students).require(student)
        if len(students) == 1:
            raise InputError("would have no student left", opened.folder)
        with replacement_file(opened.folder / MANIFEST) as manifest, record.transaction(who.id):
            if has_work(record, who) or record.submissions(who.id):
                raise InputError(f"'{who.id}' has work or overrides on record, and so stays", opened.folder)
            Links(record).revoke([Holder("student", who.id)])
            record.remove_extension(who.id)
            record.log([Event(now(), "", f"{who.id} was unenrolled")])
            write_text(manifest, opened.manifest_text([each for each in students if each != who]))
        _retire(opened, who)
        with suppress(OSError):
            opened.handout_folder(who).rmdir()
        return who


def _retire(release: Release, student: Student) -> None:
    folder = release.folder / RETIRED / f"{safe_name(student.id)}-{release.sheet_number(student.id)}"
    gather_handouts(release)
    key, solution, *_handouts = files_of(release, student)
    old = {path: path.name for path in release.handout_folder(student).glob("*")}
    old |= {
        solution: "solution.html",
        pdf_files(release, student)["solution"]: "solution.pdf",
        key: "key.json",
    }
    move({path: folder / name for path, name in old.items() if path.exists()})
