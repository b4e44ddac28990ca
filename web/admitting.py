"""The instructor's commands for the server: making and revoking links, and publishing results."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ..course.files.saving import save
from ..course.files.tables import csv_bytes, xlsx_bytes
from ..course.release import open_release
from ..course.students.people import People
from ..course.students.roster import Student
from ..exercises.errors import InputError
from .addresses import LOCAL_URL, public_origin

if TYPE_CHECKING:
    from ..course.record.links import Holder


class Link(NamedTuple):
    student_id: str  # empty for the instructor
    name: str
    email: str
    link: str


def _holders(roster: list[Student], students: Iterable[str], instructor: bool) -> list["Holder"]:
    from ..course.record.links import INSTRUCTOR, Holder

    people = People(roster)
    return [Holder("student", people.require(each).id) for each in students] + [INSTRUCTOR] * instructor


def _describe(holders: list["Holder"], what: str) -> list[tuple[str, str]]:
    return [
        (each.student_id, f"{'a' if each.student_id else 'an instructor'} link was {what}")
        for each in holders
    ]


def make_links(
    release: Path | str,
    students: Iterable[str] = (),
    *,
    instructor: bool = False,
    url: str = LOCAL_URL,
    out: Path | str | None = None,
) -> list[Link]:
    """New links for those named, which replace their old ones; by default, for each student who has none.

    Only hashes are kept, so this is the one chance to see them. `out` is a .csv or .xlsx table to write.
    """
    from ..course.record.entries import Event, now
    from ..course.record.links import Holder, Links
    from ..course.record.store import open_record

    opened, roster = open_release(Path(release))
    address, by_id = f"{public_origin(url)}/r/{opened.id}/enter#", {each.id: each for each in roster}
    holders = _holders(roster, students, instructor)
    if out is not None:
        _check_table(out := Path(out))
        opened.keep_out_of_handouts(out)
    with open_record(opened) as record, record.transaction():
        links = Links(record)
        if not holders:
            linked = links.holders()
            holders = [holder for each in roster if (holder := Holder("student", each.id)) not in linked]
        made = []
        for holder, token in links.make(holders).items():
            student = by_id.get(holder.student_id, Student(""))
            made.append(Link(student.id, student.name, student.email or "", address + token))
        record.log(Event(now(), *each) for each in _describe(holders, "made"))
        if out is not None and made:  # within the transaction, so that no link is made and then lost
            rows = [Link._fields, *made]
            save(out, [xlsx_bytes({"Links": rows}) if out.suffix.lower() == ".xlsx" else csv_bytes(rows)])
            out.chmod(0o600)
    return made


def _check_table(out: Path) -> None:
    if out.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError("must end in .csv or .xlsx", out)
    if out.exists():
        raise InputError("exists, and links in it could not be shown again; choose another name", out)


def revoke_links(
    release: Path | str, students: Iterable[str] = (), *, instructor: bool = False, everyone: bool = False
) -> int:
    """Signs their holders out at once, and keeps their work. Returns how many links were revoked."""
    from ..course.record.entries import Event, now
    from ..course.record.links import Links
    from ..course.record.store import open_record

    opened, roster = open_release(Path(release))
    named = _holders(roster, students, instructor)
    if not (named or everyone):
        raise InputError("name a student, or give --instructor or --everyone")
    with open_record(opened) as record, record.transaction():
        links = Links(record)
        holders = [each for each in links.holders() if everyone or each in named]
        record.log(Event(now(), *each) for each in _describe(holders, "revoked"))
        return links.revoke(holders)


def publish(release: Path | str, *, undo: bool = False) -> None:
    """Lets the server show results without waiting for the last deadline."""
    from ..course.online import work as online
    from ..course.record.store import open_record

    with open_record(open_release(Path(release))[0]) as record:
        online.publish(record, not undo)
