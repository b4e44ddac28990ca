"""The files that are meant for one student."""

from dataclasses import dataclass
from pathlib import Path

from ..course.people.roster import Student


@dataclass(frozen=True)
class Parcel:
    student: Student
    files: dict[str, Path]  # by the name that the student sees
