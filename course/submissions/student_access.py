"""Where a student stands with work in the browser: whether they may hand in, and what they may see."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Literal

from ...engine.arithmetic import Fraction
from ..assignments.deadlines import QUIZ_GRACE
from ..releases.record import Record
from ..releases.sittings import Sitting, sitting_of
from ..store.entries import Event, Extension, Submission, now

MOST_ATTEMPTS = 200  # where the assignment sets no limit
PUBLISHED = "published"

Barrier = Literal[
    "not-open", "not-started", "time-up", "closed", "no-attempts", "results-out", "saw-solutions"
]


def is_published(record: Record) -> bool:
    return bool(record.setting(PUBLISHED))


def set_published(record: Record, is_out: bool) -> None:
    with record.transaction():
        if is_published(record) != is_out:
            record.save_setting(PUBLISHED, is_out)
            record.log([Event(now(), "", "results were published" if is_out else "results were taken back")])


def quiz_end(record: Record, started: datetime | None, extensions: Collection[Extension]) -> datetime | None:
    """When the student's minutes run out, or at their deadline if that is sooner."""
    minutes = record.release.assignment.minutes
    if not (started and minutes):
        return None
    end = started + timedelta(minutes=minutes + sum(each.extra_minutes for each in extensions))
    return min(end, record.deadline_with(extensions) or end)


def is_uncollected(sitting: Sitting, end: datetime | None, time: datetime) -> bool:
    return bool(end and time > end + QUIZ_GRACE and not (sitting.collected and sitting.collected >= end))


@dataclass(frozen=True)
class Standing:
    record: Record
    time: datetime
    sitting: Sitting
    extensions: list[Extension]
    submissions: list[Submission]  # of the present sheet, oldest first

    @property
    def started(self) -> datetime | None:
        return self.sitting.started

    @cached_property
    def deadline(self) -> datetime | None:
        return self.record.deadline_with(self.extensions)

    @cached_property
    def ends(self) -> datetime | None:
        return quiz_end(self.record, self.started, self.extensions)

    @property
    def minutes(self) -> int | None:
        """A timed quiz's length for this student."""
        minutes = self.record.release.assignment.minutes
        return minutes and minutes + sum(each.extra_minutes for each in self.extensions)

    @property
    def attempts(self) -> int | None:
        return self.record.release.assignment.attempts or (1 if self.minutes else None)

    @property
    def receipts(self) -> list[Submission]:
        return [each for each in self.submissions if each.source == "server"]

    @property
    def attempts_left(self) -> int:
        return max(0, (self.attempts or MOST_ATTEMPTS) + self.sitting.free_attempts - len(self.receipts))

    @property
    def is_late(self) -> bool:
        return not self.minutes and bool(
            self.record.release.assignment.late.lateness(self.time, self.deadline)
        )

    @property
    def share_lost(self) -> Fraction:
        """By work that is handed in now."""
        return self.record.release.assignment.late.share_lost(self.time, self.deadline)

    @cached_property
    def barrier(self) -> Barrier | None:
        """Why the student cannot work now."""
        opening = self.record.release.assignment.opening
        if opening and self.time < opening:
            return "not-open"
        if not self.attempts_left:
            return "no-attempts"
        barrier = self._quiz_barrier() if self.minutes else self._homework_barrier()
        return "saw-solutions" if self.sitting.saw_solutions and barrier in (None, "not-started") else barrier

    def _quiz_barrier(self) -> Barrier | None:
        if not self.ends:
            return "closed" if self.deadline and self.time >= self.deadline else "not-started"
        collected = self.sitting.collected
        return (
            "time-up"
            if self.time > self.ends + QUIZ_GRACE or (collected and collected >= self.ends)
            else None
        )

    def _homework_barrier(self) -> Barrier | None:
        assignment = self.record.release.assignment
        if assignment.late.is_closed(self.time, self.deadline):
            return "closed"
        # Results end the work of those who have handed in, but never before their own deadline.
        if self.submissions and (self.is_late or not self.deadline):
            show = assignment.show
            held_back = [
                show.solutions,
                *(when for when in (show.marks, show.feedback) if when != "submission"),
            ]
            if any(map(self._is_out, held_back)):
                return "results-out"
        return None

    @property
    def is_over(self) -> bool:
        return self.barrier not in (None, "not-open", "not-started")

    @property
    def shows_sheet(self) -> bool:
        """A quiz is on show only while its clock runs."""
        return self.barrier is None if self.minutes else self.barrier != "not-open"

    @cached_property
    def _is_published(self) -> bool:
        return is_published(self.record)

    @cached_property
    def _has_class_finished(self) -> bool:
        last = self.record.last_deadline()
        return bool(last) and not self.record.release.assignment.open_until(self.time, last)

    def _is_out(self, when: str) -> bool:
        if when == "never":
            return False
        return self._is_published or (when != "published" and self._has_class_finished)

    def _shows(self, when: str) -> bool:
        if when == "submission" and self.submissions and self.barrier != "not-open":
            return True
        return self.is_over and self._is_out(when)

    @property
    def shows_marks(self) -> bool:
        return self._shows(self.record.release.assignment.show.marks)

    @property
    def shows_feedback(self) -> bool:
        return self._shows(self.record.release.assignment.show.feedback)

    @property
    def shows_solutions(self) -> bool:
        """Never to one who can still hand in."""
        return self.is_over and self._shows(self.record.release.assignment.show.solutions)


def standing(record: Record, student_id: str, time: datetime) -> Standing:
    with record.database.transaction(write=False):
        sitting = sitting_of(record, student_id)
        submissions = [each for each in record.submissions(student_id) if each.sheet == sitting.sheet]
        return Standing(record, time, sitting, list(record.extensions(student_id).values()), submissions)
