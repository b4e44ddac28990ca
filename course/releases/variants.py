"""An exam's anonymous variants. Each has a sheet and a key, as a student has, but is on no roster."""

import json
from collections.abc import Iterable

from ...support.errors import InputError
from ...support.files import save
from ...support.phrases import listed
from ...support.text_files import damaged, read_json
from ..people.roster import Student
from .layouts import was_printed
from .pdfs import ANONYMOUS
from .release import EXAM, FORMAT_VERSION, Release


def as_variant(name: str) -> Student:
    return Student(name, columns={ANONYMOUS: "yes"})


def anonymous_variants(release: Release, students: Iterable[Student]) -> list[Student]:
    """The exam's anonymous variants. Until the exam has a roster, they are its `students`."""
    if not (path := release.folder / EXAM).exists():
        return [each for each in students if ANONYMOUS in each.columns]
    try:
        return list(map(as_variant, read_json(path)["variants"]))
    except (KeyError, TypeError):
        raise damaged(path) from None


def require_paper(release: Release, student: Student) -> None:
    """In an exam with variants, the numbers that were drawn for a student are on no paper."""
    if not release.has_variants or ANONYMOUS in student.columns:
        return
    if release.owner_of_files(student)[1].id == student.id and not was_printed(release.folder, student.id):
        names = [each.id for each in anonymous_variants(release, [])]
        raise InputError(
            f"{student.id} has no paper yet. Name the variant that they had, one of: {listed(names, 26)}",
            release.folder,
        )


def save_exam(release: Release, variants: Iterable[Student]) -> None:
    """Records the release as an exam on paper, with these anonymous variants."""
    stored = {"version": FORMAT_VERSION, "variants": [each.id for each in variants]}
    save(release.folder / EXAM, [json.dumps(stored).encode() + b"\n"])
