"""Putting new sheets in the place of a release that nobody has worked on. The old ones are kept."""

from itertools import count
from pathlib import Path

from ...support.errors import InputError
from ...support.files import move, save
from ...support.phrases import listed
from ..people.links import Links
from ..people.roster import Student
from .record import SQLITE_FILE, URL_FILE, Record, open_record
from .release import LOCK, MANIFEST, RETIRED, Release
from .sittings import sitting_of

# The record stays where a server may have it open. Its rows belong to a release by its id.
_STAYING = (".gitignore", LOCK.name, MANIFEST.name, RETIRED.name, SQLITE_FILE.name, URL_FILE.name)


def has_work(record: Record, student: Student) -> bool:
    """Anything on the record that could earn marks on the student's present sheet."""
    sheet = record.release.sheet_number(student.id)
    return bool(
        record.overrides(student.id)
        or any(each.sheet == sheet for each in record.submissions(student.id))
        or sitting_of(record, student.id).draft
    )


def check_replaceable(old: Release, students: list[Student], new: Release) -> list[str]:
    """Returns notes on what the new release will lack."""
    with open_record(old) as record:
        if working := [student.id for student in students if has_work(record, student)]:
            raise InputError(
                f"cannot be replaced, as it holds work or overrides of {listed(working)}; use another --out",
                old.folder,
            )
        if old.id == new.id:
            return []
        lost = {"links": Links(record).holders(), "extensions": record.extensions()}
    return [f"The {name} of release {old.id} do not carry over." for name, found in lost.items() if found]


def retire(old: Release, staging: Path) -> str:
    """Makes room for the staged release. If this is cut short, no key stands under the wrong manifest."""
    places = (old.folder / RETIRED / f"release-{old.id}-{number}" for number in count(1))
    place = next(each for each in places if not each.exists())
    save(place / MANIFEST, [(old.folder / MANIFEST).read_bytes()])
    private = [each for each in (old.folder / "private").iterdir() if not each.name.startswith(_STAYING)]
    leaving = [path for path in (*private, old.folder / "students") if not staging.is_relative_to(path)]
    move({path: place / path.relative_to(old.folder) for path in leaving if path.exists()})
    move({staging / MANIFEST: old.folder / MANIFEST})
    return f"The old sheets are in {place}."
