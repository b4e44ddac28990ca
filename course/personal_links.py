"""The instructor's commands for the server: making and revoking links, and publishing results."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ..support.addresses import LOCAL_URL, public_origin
from ..support.errors import InputError
from ..support.files import save
from ..support.table_output import table_bytes
from .people.links import INSTRUCTOR, Holder, Links
from .people.lookup import People
from .people.roster import Student
from .releases.record import class_record
from .store.entries import LINK, Event, now
from .submissions.student_access import set_published


class Link(NamedTuple):
    student_id: str  # empty for the instructor
    name: str
    email: str
    link: str


def _holders(people: People, students: Iterable[str], instructor: bool) -> list[Holder]:
    return [Holder("student", each.id) for each in people.require_each(students)] + [INSTRUCTOR] * instructor


def _events(holders: list[Holder], what: str) -> list[Event]:
    return [
        Event(
            now(), each.student_id, f"{LINK} {what}" if each.student_id else f"an instructor link was {what}"
        )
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

    with class_record(release) as (record, people), record.transaction():
        address, links = f"{public_origin(url)}/r/{record.release.id}/enter#", Links(record)
        holders = _holders(people, students, instructor)
        if out is not None:
            _check_table(out := Path(out))
            record.release.keep_out_of_handouts(out)
        if not holders:
            everyone, linked = [Holder("student", each.id) for each in people.students], links.holders()
            holders = [each for each in everyone if each not in linked]
        made = []
        for holder, token in links.make(holders).items():
            student = people.require(holder.student_id) if holder.student_id else Student("")
            made.append(Link(student.id, student.name, student.email or "", address + token))
        record.log(_events(holders, "made"))
        if out is not None and made:  # within the transaction, so that no link is made and then lost
            save(out, [table_bytes([Link._fields, *made], out.suffix, "Links")], private=True)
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

    with class_record(release) as (record, people), record.transaction():
        named, links = _holders(people, students, instructor), Links(record)
        if not (named or everyone):
            raise InputError("name a student, or give --instructor or --everyone")
        holders = [each for each in links.holders() if everyone or each in named]
        record.log(_events(holders, "revoked"))
        return links.revoke(holders)


def publish(release: Path | str, *, undo: bool = False) -> None:
    """Lets the server show results without waiting for the last deadline."""

    with class_record(release) as (record, _people):
        set_published(record, not undo)
