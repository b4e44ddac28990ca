"""A Gradescope autograder for one release: Stepmark itself, the keys, and the scripts that set it up."""

import json
import stat
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from ...course.people.roster import Student
from ...course.releases.issued_items import key_change
from ...course.releases.release import COURSE_COPY, MANIFEST, Release, open_release
from ...exercises.library import OWN_FOLDERS
from ...support.errors import InputError
from ...support.files import replacement_file
from ...support.phrases import listed
from ...support.text_files import read_text
from ...templates.language import language_for
from . import results
from .bundle import files_under, library_files, requirements
from .upload import RELEASE

SCRIPTS = {"setup.sh": "setup.sh", "run_autograder": "run_autograder.sh"}


@dataclass(frozen=True)
class Autograder:
    file: Path
    students: int
    notes: list[str]  # what differs from Stepmark's own marking
    steps: list[str]  # how to set it up


def export_gradescope(release: Path | str, out: Path | str) -> Autograder:
    """The zip holds the keys, but neither the secret nor the record."""
    out = Path(out)
    opened, enrolled = open_release(Path(release))
    opened.keep_out_of_handouts(out)
    if out.suffix.lower() != ".zip" or out.is_dir():
        raise InputError("must be a file whose name ends in .zip", out)
    students = _by_email(enrolled, opened.folder)
    for stored in opened.stored_key(students[0]):
        if change := key_change(opened, stored):
            raise InputError(change, opened.key_file(students[0]))
    with replacement_file(out, private=True) as new, ZipFile(new, "w") as archive:
        for name, data in _contents(opened, students):
            entry = ZipInfo(name)
            entry.create_system = 3  # Unix, so that the scripts stay executable
            entry.external_attr = (stat.S_IFREG | (0o755 if name in SCRIPTS else 0o644)) << 16
            archive.writestr(entry, data, ZIP_DEFLATED)
    points = language_for("en").score(opened.max_score)
    steps = [
        f"Create a Programming Assignment whose autograder is worth {points} points.",
        f"Upload {out.name} under Configure Autograder. The build fails unless every key earns full marks.",
        "Students upload answers.txt. They see marks and solutions once you publish grades, and not before.",
    ]
    return Autograder(out, len(students), _notes(opened, enrolled), steps)


def _by_email(enrolled: list[Student], folder: Path) -> list[Student]:
    """Those who have an address, with no more about them than marking needs."""
    found: dict[str, Student] = {}
    for student in enrolled:
        if email := student.email:
            first = found.setdefault(email.casefold(), Student(student.id, columns={"email": email}))
            if first.id != student.id:
                cause = f"the students '{first.id}' and '{student.id}' share the address {email}"
                raise InputError(f"{cause}, and Gradescope knows students by email alone", folder)
    if not found:
        raise InputError(
            "its roster has no email column, and Gradescope knows students by email alone. Run generate"
            " again on this release with a roster that has one",
            folder,
        )
    return list(found.values())


def _notes(release: Release, enrolled: list[Student]) -> list[str]:
    notes = [
        "Gradescope keeps the dates and the marks: late penalties, extensions and overrides are set there."
    ]
    if lacking := [student.id for student in enrolled if not student.email]:
        notes.append(f"With no email in the roster, these cannot be marked: {listed(lacking)}.")
    if release.assignment.late.penalty:
        notes.append("The assignment's late penalty is not applied.")
    return [*notes, "Export again after adding students, redrawing a sheet or reweighting."]


def _contents(release: Release, students: list[Student]) -> Iterator[tuple[str, bytes]]:
    for name, script in SCRIPTS.items():
        # A checkout on Windows may have changed the line ends.
        yield name, (Path(__file__).parent / script).read_bytes().replace(b"\r\n", b"\n")
    yield "python-version", b"%d.%d\n" % sys.version_info[:2]
    own = release.course / "requirements.txt"
    wanted = requirements(read_text(own).splitlines() if own.is_file() else [])
    yield "requirements.txt", "".join(f"{line}\n" for line in wanted).encode()
    failed = results.unmarked(release.language, results.OUR_FAULT, "the grader did not start, or was stopped")
    yield "failed.json", json.dumps(failed, indent=1).encode()
    yield from ((f"lib/{name}", data) for name, data in library_files().items())

    packed = replace(release, folder=Path(RELEASE), course=RELEASE / COURSE_COPY)
    yield (RELEASE / MANIFEST).as_posix(), packed.manifest_text(students).encode()
    for name in OWN_FOLDERS:
        if folder := release.library.own_folder(name):
            yield from files_under(folder, (packed.course / name).as_posix())
    for student in students:
        yield packed.key_file(student).as_posix(), release.key_file(student).read_bytes()
