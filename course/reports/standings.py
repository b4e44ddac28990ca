"""How each student of a course stands so far, and who is falling behind."""

from dataclasses import dataclass
from enum import StrEnum, auto

from ...engine.arithmetic import Fraction
from ...support.errors import InputError
from ..course_file import CourseFile
from ..people.roster import Student
from .course_marks import CourseMarks
from .final_grades import FinalGrade, NoMark, Scheme, Share

HALF = Fraction(1, 2)


class Concern(StrEnum):
    LOW_STANDING = auto()  # under half
    MISSED_LATEST = auto()
    LOW_TWICE = auto()  # under half, or nothing, in each of the last two


@dataclass(frozen=True, slots=True)
class Standing:
    student: Student
    shares: list[Share]  # beside the course's `parts()`
    missed: list[bool]
    final: FinalGrade | None  # None until the course file says how grades are made
    concerns: list[Concern]

    @property
    def share(self) -> Fraction | None:
        return self.final and self.final.share


def standings(course: CourseFile, marks: CourseMarks, students: list[Student]) -> list[Standing]:
    try:
        scheme = Scheme(course)
    except InputError:
        scheme = None
    found = []
    for student in students:
        shares = [part.shares[student.id] for part in marks.parts]
        missed = [student.id in part.absent for part in marks.parts]
        final = scheme and scheme.final_grade(shares)
        concerns = _recent_concerns(shares[: len(course.release)], missed)
        if final and final.share is not None and final.share < HALF:
            concerns.insert(0, Concern.LOW_STANDING)
        found.append(Standing(student, shares, missed, final, concerns))
    return found


def _recent_concerns(shares: list[Share], missed: list[bool]) -> list[Concern]:
    """Among the assignments that have closed and count for the student, in the course file's order."""
    recent = [at for at, share in enumerate(shares) if missed[at] or not isinstance(share, NoMark)][-2:]
    low = [isinstance(share := shares[at], NoMark) or share < HALF for at in recent]
    concerns = [Concern.MISSED_LATEST] if recent and missed[recent[-1]] else []
    return concerns + [Concern.LOW_TWICE] * (low == [True, True])
