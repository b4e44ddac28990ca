"""Answers that came after a timed quiz had ended. They earn nothing, but both sides are told."""

from datetime import datetime

from ..people.roster import Student
from ..releases.record import Record
from ..releases.sittings import BLANK, Draft
from ..store import schema
from ..store.events import Event, Kind
from .saved_work import field_name
from .student_access import Access, access_of


def missed_events(record: Record, student_id: str | None = None) -> list[Event]:
    return record.rows(schema.events, Event).read(kind=Kind.ANSWERS_MISSED, student_id=student_id)


def missed_steps(access: Access) -> dict[tuple[str, str], datetime]:
    """When each step first came too late. They are cleared once extra time has let the student save again."""
    sitting = access.sitting
    if not sitting.started:
        return {}
    since, steps = sitting.saved or sitting.started, {}
    for event in sorted(missed_events(access.record, sitting.student_id), key=lambda each: each.time):
        for item, step in event.details["steps"] if event.time > since else ():
            steps.setdefault((item, step), event.time)
    return steps


def missed_fields(access: Access) -> set[str]:
    """Empty while the quiz is open, since the page then sends them."""
    return {field_name(*step) for step in missed_steps(access)} if access.is_over else set()


def note_missed(record: Record, student: Student, changes: Draft, time: datetime) -> bool:
    """Records which steps came too late, but not their text. Returns whether any of them was new."""
    with record.transaction(student.id):
        access = access_of(record, student.id, time)
        noted, saved = missed_fields(access), access.sitting.draft
        steps = [
            name.rsplit("/", 1)
            for name, typed in changes.items()
            for before in [saved.get(name, BLANK)]
            if name not in noted and typed["text"] != before["text"] and typed["at"] >= before["at"]
        ]
        if steps:
            record.log([record.event(Kind.ANSWERS_MISSED, student.id, time, steps=steps)])
        return bool(steps)
