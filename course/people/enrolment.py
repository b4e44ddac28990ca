"""Who is in a course: bringing it up to date with a roster."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ...support.errors import InputError
from ...support.phrases import listed, phrase
from ..store.entries import Person
from ..store.events import Actor, Kind, Role
from .lookup import People
from .roster import Student, column_meaning, folded, unpadded

if TYPE_CHECKING:
    from ..store.course_record import CourseRecord


_WITHOUT_ZEROS = phrase("differs only in leading zeros from")
_KEEP_ZEROS = phrase(
    "A spreadsheet drops such zeros from every id. Use the roster as it was exported,"
    " or keep that column as text"
)
_KEEP_ID = phrase("Put the old id back, so that the student keeps their work")


class Enrolment(NamedTuple):
    students: list[Student]  # everyone, in the order of joining
    added: list[Student]
    notes: list[str]


def enrol(
    enrolled: list[Student], roster: list[Student], file: Path, left: Collection[str] = ()
) -> Enrolment:
    """Nobody leaves, since a roster may list only the latecomers. Those who have `left` stay out."""
    leavers = [student.id for student in roster if student.id in left]
    roster = [student for student in roster if student.id not in left]
    rows = {student.id: student for student in roster}
    known = {student.id for student in enrolled}
    added = [student for student in roster if student.id not in known]
    absent = [student for student in enrolled if student.id not in rows]
    _refuse_doubles(added, absent, file)
    _refuse_shifts(enrolled, rows, file)
    kept = [_updated(student, rows.get(student.id, student)) for student in enrolled]
    notes = []
    if renamed := [f"{new.id} is now {new.name}" for old, new in zip(enrolled, kept) if old.name != new.name]:
        notes.append(f"Names have changed, though not on the sheets made earlier: {listed(renamed)}.")
    if moved := [new.id for old, new in zip(enrolled, kept) if has_lost_email(old, new)]:
        notes.append(
            f"Emails have changed, so any personal links of these students stop working: {listed(moved)}."
            " For new ones, run stepmark links."
        )
    if absent:
        notes.append(
            f"Not in this roster, but still enrolled: {listed([student.id for student in absent])}."
            " For anyone who has left, run stepmark unenrol."
        )
    if leavers:
        notes.append(
            f"In this roster, but unenrolled: {listed(leavers)}. For anyone who has come back, run stepmark"
            " unenrol with --undo."
        )
    return Enrolment(kept + added, added, notes)


def has_lost_email(old: Student, new: Student) -> bool:
    """Their links went to the old address, by our email or a mail merge. It may be someone else's."""
    return bool(old.email) and folded(old.email or "") != folded(new.email or "")


def as_student(person: Person) -> Student:
    return Student(person.id, person.name, person.columns)


def save_students(course: "CourseRecord", students: Iterable[Student]) -> bool:
    """Enrols those who are not, and corrects the others. Returns whether anything changed."""
    from .links import Links  # needs SQLAlchemy, which is slow to load

    with course.transaction():
        known = {each.id: each for each in course.people.read()}
        start = 1 + max((each.position for each in known.values()), default=0)
        present = {each.id: as_student(each) for each in known.values() if not each.left}
        changed = [each for each in students if each != present.get(each.id)]
        course.people.save(
            (
                Person(each.id, Role.STUDENT, each.name, each.columns, at)
                for at, each in enumerate(changed, start)
            ),
            update=["name", "columns", "left"],
        )
        course.log(
            course.event(Kind.DETAILS_CHANGED, each.id, name=each.name, email=each.email or "")
            if each.id in present
            else course.event(Kind.CAME_BACK if each.id in known else Kind.JOINED, each.id)
            for each in changed
        )
        if moved := [each for each in changed if has_lost_email(present.get(each.id, each), each)]:
            Links(course).revoke([Actor(Role.STUDENT, each.id) for each in moved], keep_lms_logins=True)
    return bool(changed)


def refuse_shared_emails(students: Iterable[Student], file: Path) -> None:
    """A link that is mailed to one of them would let the other in."""
    owners: dict[str, str] = {}
    for student in students:
        if student.email and (owner := owners.setdefault(folded(student.email), student.id)) != student.id:
            cause = phrase("both have the email @email; each person needs their own", email=student.email)
            raise InputError(cause, file, phrase("students '@one' and '@other'", one=owner, other=student.id))


def _updated(student: Student, row: Student) -> Student:
    """A new cell replaces the old one that means the same, whatever their headers."""
    given = set(map(column_meaning, row.columns))
    kept = {title: cell for title, cell in student.columns.items() if column_meaning(title) not in given}
    columns = kept | row.columns
    is_same = {title: cell for title, cell in columns.items() if cell} == student.columns
    return replace(student, name=row.name or student.name, columns=student.columns if is_same else columns)


def _likenesses(student: Student) -> list[tuple[str, str]]:
    """What would show that two ids belong to one person. Each value comes with the words for a message."""
    found = {
        phrase("differs only in letter case from"): folded(student.id),
        _WITHOUT_ZEROS: unpadded(student.id),
        phrase("has the same email as"): folded(student.email or ""),
        phrase("has the same login as"): folded(student.identifier("login") or ""),
    }
    return [(words, value) for words, value in found.items() if value]


def _refuse_doubles(added: list[Student], absent: list[Student], file: Path) -> None:
    """A second sheet for one person would put a zero beside their mark in the gradebook."""
    owners = {likeness: student for student in absent for likeness in _likenesses(student)}
    for student in added if owners else ():
        for likeness in _likenesses(student):
            if other := owners.get(likeness):
                cause = phrase(
                    "the id '@id' @likeness '@other', who is enrolled. ",
                    id=student.id,
                    likeness=likeness[0],
                    other=other.id,
                )
                raise InputError(cause + (_KEEP_ZEROS if likeness[0] is _WITHOUT_ZEROS else _KEEP_ID), file)


def _refuse_shifts(enrolled: list[Student], rows: dict[str, Student], file: Path) -> None:
    """After a bad sort, one student's mark would be exported under another's name or email."""
    before = People(enrolled)
    for row in rows.values() if enrolled else ():
        if taken := _taken_from_another(row, before, rows):
            what, owner = taken
            raise InputError(
                phrase(
                    "gives '@id' the @what of '@other', who is enrolled. Check that no column was sorted or"
                    " moved alone. If the change is right, first use a roster that gives '@other'"
                    " one that nobody has",
                    id=row.id,
                    what=what,
                    other=owner.id,
                ),
                file,
            )


def _taken_from_another(row: Student, before: People, rows: dict[str, Student]) -> tuple[str, Student] | None:
    old = before.by_id.get(folded(row.id))
    if old == row:
        return None
    for kind in ("email", "login"):
        value = row.identifier(kind)
        owner = before.with_identifier(kind, value) if value else None
        if not owner or owner is old:
            continue
        if old or folded(rows.get(owner.id, owner).identifier(kind) or "") != folded(value or ""):
            return phrase("email @value", value=value) if kind == "email" else phrase(
                "login @value", value=value
            ), owner
    # A namesake is no shift: the other keeps the name, or the row is a newcomer's.
    namesakes = before.named(row.name)
    for owner in () if old in namesakes else namesakes:
        listed_as = rows.get(owner.id)
        if (listed_as.name and owner not in before.named(listed_as.name)) if listed_as else old:
            return phrase("name @name", name=row.name), owner
    return None
