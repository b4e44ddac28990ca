"""Looking back over a record: what was handed in, and what was changed."""

from dataclasses import dataclass
from pathlib import Path

from ..record.entries import Event, Submission
from ..record.store import class_record
from ..release import Release


@dataclass(frozen=True)
class History:
    release: Release
    submissions: list[Submission]
    counting: set[str]  # the receipts that counted at the last grading
    events: list[Event]


def history(release: Path | str, student: str | None = None) -> History:
    with class_record(release) as (record, people):
        who = None if student is None else people.require(student).id
        counting = {mark.receipt for mark in record.marks(who).values() if mark.receipt}
        return History(record.release, record.submissions(who), counting, record.events(who))
