"""`key`: one student's key, found without reading the whole class."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from ...support.errors import InputError
from ..people.lookup import People
from ..people.roster import Student
from ..store.home import read_home
from .issued_items import DRAWN_BY
from .release import PRIVATE, Release, asked_steps, manifest_in, read_manifest
from .variants import anonymous_variants, require_paper


def key(release: Path | str, student_id: str) -> list[dict[str, Any]]:
    """The key of a student or of an exam's variant: per item, what `solve` gives and the item's name."""
    opened, student = release_for_student(Path(release), student_id)
    require_paper(opened, student)
    return [
        {name: value for name, value in item.items() if name != DRAWN_BY} | {"steps": asked_steps(item)}
        for item in opened.stored_key(student)
    ]


def release_for_student(folder: Path, student_id: str) -> tuple[Release, Student]:
    """The release that is returned may know of no other student's sheets."""
    status = manifest_in(folder).stat()
    release, people = _as_generated(folder, status.st_dev, status.st_ino, status.st_ctime_ns, status.st_size)
    if read_home(folder / PRIVATE):
        from .record import open_record

        with open_record(release) as record:
            release, students = record.read_release(only=student_id)
            if not students:
                release, students = record.read_release()
        people = People(students)
    name = student_id.strip()
    if not people.find(name) and (variant := People(anonymous_variants(release, [])).find(name)):
        return release, variant
    try:
        return release, people.require(student_id)
    except InputError as error:
        raise error.within(folder) from None


@lru_cache(maxsize=1)
def _as_generated(folder: Path, *_manifest_identity: int) -> tuple[Release, People]:
    release, students = read_manifest(folder)
    return release, People(students)
