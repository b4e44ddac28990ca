"""Looking back over a record: what was handed in, and what was changed."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from ..people.enrolment import as_student
from ..people.lookup import People
from ..releases.record import class_record
from ..releases.release import Release
from ..releases.sittings import unfinished_sittings
from ..store.entries import Submission
from ..store.events import ROUTINE, Event, Kind, sentence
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
        kinds = [each.kind if each.kind in ROUTINE and each.student_id else None for each in self.events]
        students, latest = defaultdict(set), {kind: at for at, kind in enumerate(kinds)}
        for kind, event in zip(kinds, self.events):
            students[kind].add(event.student_id)
        told = []
        for at, (kind, event) in enumerate(zip(kinds, self.events)):
            if not kind or len(students[kind]) == 1:
                told.append(event)
            elif at == latest[kind]:
                text = f"{len(students[kind]):,} students: {sentence(kind, {})}"
                told.append(replace(event, kind=Kind.NOTE, student_id="", details={"text": text}))
        return told


def history(release: Path | str, student: str | None = None) -> History:
    with class_record(release) as (record, people):
        everyone = People([as_student(each) for each in record.course.students()])  # with those who left
        who = None if student is None else everyone.require(student).id
        counting = {mark.receipt for mark in record.marks.read(student_id=who) if mark.receipt}
        sittings = unfinished_sittings(record, who)
        saved = [
            saved_work(record.release, each, sittings[each.id], record.submissions(each.id))
            for each in people.students
            if each.id in sittings
        ]
        return History(
            record.release, record.submissions(who), counting, record.events(who), [*filter(None, saved)]
        )
