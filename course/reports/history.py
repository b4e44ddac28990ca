"""Looking back over a record: what was handed in, and what was changed."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from ..releases.record import class_record
from ..releases.release import Release
from ..releases.sittings import unfinished_sittings
from ..store.entries import ROUTINE, Event, Submission
from ..submissions.saved_work import SavedWork, saved_work


@dataclass(frozen=True)
class History:
    release: Release
    submissions: list[Submission]
    counting: set[str]  # the receipts that counted at the last grading
    events: list[Event]
    saved: list[SavedWork]  # in the browser, and not handed in

    def abridged(self) -> list[Event]:
        """The events, with each routine kind that befell several students as one, at its latest time."""
        kinds = [next(filter(each.text.startswith, ROUTINE), "") for each in self.events]
        students, latest = defaultdict(set), {kind: at for at, kind in enumerate(kinds)}
        for kind, event in zip(kinds, self.events):
            students[kind].add(event.student_id)
        told = []
        for at, (kind, event) in enumerate(zip(kinds, self.events)):
            if not kind or len(students[kind]) == 1:
                told.append(event)
            elif at == latest[kind]:
                told.append(Event(event.time, "", f"{len(students[kind]):,} students: {kind}"))
        return told


def history(release: Path | str, student: str | None = None) -> History:
    with class_record(release) as (record, people):
        who = None if student is None else people.require(student).id
        counting = {mark.receipt for mark in record.marks(who).values() if mark.receipt}
        sittings = unfinished_sittings(record, who)
        saved = [
            saved_work(record.release, each, sittings[each.id], record.submissions(each.id))
            for each in people.students
            if each.id in sittings
        ]
        return History(
            record.release, record.submissions(who), counting, record.events(who), [*filter(None, saved)]
        )
