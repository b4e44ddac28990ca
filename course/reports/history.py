"""Looking back over a record: what was handed in, and what was changed."""

from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from ..people.enrolment import as_student
from ..people.lookup import People
from ..releases.record import Record, class_record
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
        return _abridged(self.events)


@dataclass(frozen=True)
class CourseHistory:
    releases: list[History]
    events: list[Event]  # those that belong to no one release

    @property
    def submissions(self) -> list[Submission]:
        return [each for release in self.releases for each in release.submissions]

    def abridged(self) -> list[Event]:
        return _abridged(self.events)


def _abridged(events: list[Event]) -> list[Event]:
    """Replaces each routine kind of event that several students had with one line, at its latest time."""
    kinds = [each.kind if each.kind in ROUTINE and each.student_id else None for each in events]
    students, latest = defaultdict(set), {kind: at for at, kind in enumerate(kinds)}
    for kind, event in zip(kinds, events):
        students[kind].add(event.student_id)
    told = []
    for at, (kind, event) in enumerate(zip(kinds, events)):
        if not kind or len(students[kind]) == 1:
            told.append(event)
        elif at == latest[kind]:
            text = f"{len(students[kind]):,} students: {sentence(kind, {})}"
            told.append(replace(event, kind=Kind.NOTE, student_id="", details={"text": text}))
    return told


def history(release: Path | str, student: str | None = None) -> History:
    with class_record(release) as (record, people):
        return _history(record, people, _id_among([record], student))


def course_history(folders: list[Path], student: str | None = None) -> CourseHistory:
    """The course's own events are told once, and not with each release."""
    with ExitStack() as stack:
        opened = [stack.enter_context(class_record(folder)) for folder in folders]
        who = _id_among([record for record, _people in opened], student)
        courses = {
            record.course.id: record.course for record, _people in opened if record.course.home.course_id
        }
        shared = {each.id: each for course in courses.values() for each in course.events_of(who)}
        releases = [_history(record, people, who) for record, people in opened]
    return CourseHistory(
        [replace(past, events=[each for each in past.events if each.id not in shared]) for past in releases],
        sorted(shared.values(), key=lambda each: (each.time, each.student_id)),
    )


def _id_among(records: list[Record], student: str | None) -> str | None:
    """Finds the student's id, even if they have left the course."""
    if student is None:
        return None
    everyone = {each.id: as_student(each) for record in records for each in record.course.students()}
    return People(list(everyone.values())).require(student).id


def _history(record: Record, people: People, who: str | None) -> History:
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
