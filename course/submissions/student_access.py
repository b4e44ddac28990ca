"""What a student may do in the browser now: whether they may hand in, and what they may see."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Literal

from ...engine.arithmetic import Fraction
from ..assignments.assignment import Assignment, When
from ..assignments.deadlines import QUIZ_GRACE
from ..releases.allowances import Allowance
from ..releases.publication import Publication, ResultsState, publication
from ..releases.record import Record
from ..releases.sittings import Sitting, sitting_of
from ..store.entries import Submission
from ..store.events import Kind

MOST_ATTEMPTS = 200  # where the assignment sets no limit

Barrier = Literal[
    "not-open", "not-started", "time-up", "closed", "no-attempts", "results-out", "seen", "on-paper"
]


def is_uncollected(sitting: Sitting, end: datetime | None, time: datetime) -> bool:
    return bool(end and time > end + QUIZ_GRACE and not (sitting.collected and sitting.collected >= end))


@dataclass(frozen=True)
class Access:
    record: Record
    time: datetime
    sitting: Sitting
    allowance: Allowance
    publication: Publication
    submissions: list[Submission]  # of the present sheet, oldest first
    has_seen: bool  # its results

    @property
    def _assignment(self) -> Assignment:
        return self.record.release.assignment

    @property
    def deadline(self) -> datetime | None:
        return None if self.record.release.is_exam else self.allowance.deadline

    @property
    def minutes(self) -> int | None:
        """A timed quiz's length for this student."""
        return None if self.record.release.is_exam else self.allowance.minutes

    @cached_property
    def ends(self) -> datetime | None:
        return self.allowance.quiz_end(self.sitting.started)

    @property
    def attempts(self) -> int | None:
        return self._assignment.attempts or (1 if self.minutes else None)

    @property
    def receipts(self) -> list[Submission]:
        return [each for each in self.submissions if each.source == "server"]

    @property
    def is_withdrawn(self) -> bool:
        """Whether there are submissions, and the instructor has withdrawn them all."""
        return bool(self.submissions) and all(each.is_withdrawn for each in self.submissions)

    @property
    def attempts_left(self) -> int:
        extra = self.sitting.free_attempts + self.allowance.extra_attempts
        return max(0, (self.attempts or MOST_ATTEMPTS) + extra - len(self.receipts))

    @property
    def is_late(self) -> bool:
        return not self.minutes and bool(self._assignment.late.lateness(self.time, self.deadline))

    @property
    def share_lost(self) -> Fraction:
        """The share of the marks that work loses if it is handed in now."""
        return self._assignment.late.share_lost(self.time, self.deadline)

    @cached_property
    def barrier(self) -> Barrier | None:
        """Why the student cannot work now."""
        if self.record.release.is_exam:
            return "results-out" if self.publication.state is ResultsState.PUBLISHED else "on-paper"
        opening = self._assignment.opening
        if opening and self.time < opening:
            return "not-open"
        if not self.attempts_left:
            return "no-attempts"
        barrier = self._quiz_barrier() if self.minutes else self._homework_barrier()
        if barrier not in (None, "not-started"):
            return barrier
        return "seen" if self.has_seen else barrier

    def _quiz_barrier(self) -> Barrier | None:
        """A clock that is running runs on, even once results are out."""
        if not self.ends:
            if self.deadline and self.time >= self.deadline:
                return "closed"
            return "results-out" if self._is_ended_by_results else "not-started"
        collected = self.sitting.collected
        is_up = self.time > self.ends + QUIZ_GRACE or (collected and collected >= self.ends)
        return "time-up" if is_up else None

    def _homework_barrier(self) -> Barrier | None:
        deadline = self.deadline
        if self._assignment.late.is_closed(self.time, deadline) or self.publication.has_closed(deadline):
            return "closed"
        return "results-out" if self._is_ended_by_results else None

    @property
    def _is_ended_by_results(self) -> bool:
        has_own_time = self._assignment.expected_until(
            self.time, self.publication.own_deadline(self.allowance)
        )
        return self.publication.ends_work and not has_own_time

    @property
    def is_past_its_time(self) -> bool:
        """Whether a new sheet, too, would take no work."""
        unused = Sitting(self.sitting.student_id, self.sitting.sheet)
        return replace(self, sitting=unused, submissions=[], has_seen=False).is_over

    @property
    def is_over(self) -> bool:
        return self.barrier not in (None, "not-open", "not-started", "on-paper")

    @cached_property
    def awaits_extension(self) -> bool:
        """The sheet was redrawn once results were out, and has had no time in which to be handed in."""
        if self.sitting.sheet == 1 or self.submissions or not self.is_over:
            return False
        until = self.publication.own_deadline(self.allowance)
        return any(
            each.kind is Kind.REDRAWN
            and each.details.get("sheet") == self.sitting.sheet
            and each.details.get("after_results")
            and not (until and until > each.time)
            for each in self.record.events(self.sitting.student_id)
        )

    @property
    def shows_sheet(self) -> bool:
        """A quiz is on show only while its clock runs."""
        if self.minutes:
            return self.barrier is None
        return self.barrier not in ("not-open", "on-paper") and not self._lacks_paper

    @property
    def _lacks_paper(self) -> bool:
        """In an exam with variants, the numbers that were drawn for the student were on no paper."""
        return self.record.release.has_variants and not self.submissions

    def _shows(self, when: When) -> bool:
        if when == "submission" and self.submissions and self.barrier not in ("not-open", "on-paper"):
            return self.publication.state is not ResultsState.TAKEN_BACK
        return self.is_over and self.publication.is_out(when)

    @property
    def shows_marks(self) -> bool:
        return self._shows(self._assignment.show.marks)

    @property
    def shows_feedback(self) -> bool:
        return self._shows(self._assignment.show.feedback) and not self._lacks_paper

    @property
    def shows_solutions(self) -> bool:
        """False while the student can still hand in, or may yet get an extension."""
        is_done = self.is_over and not (self.awaits_extension or self._lacks_paper)
        return is_done and self._shows(self._assignment.show.solutions)

    @property
    def shows_results(self) -> bool:
        return self.shows_marks or self.shows_feedback or self.shows_solutions

    @property
    def results_end_the_sheet(self) -> bool:
        """Whether the results page shows more than the instructor chose to show on each submission."""
        show = self._assignment.show
        if not self.submissions or show.feedback == "submission":
            return False
        return self.shows_feedback or (self.shows_marks and show.marks != "submission")


def access_of(record: Record, student_id: str, time: datetime) -> Access:
    with record.database.transaction(write=False):
        sitting = sitting_of(record, student_id)
        return Access(
            record,
            time,
            sitting,
            record.allowance(student_id),
            publication(record, time),
            [each for each in record.submissions(student_id) if each.sheet == sitting.sheet],
            bool(record.sightings.first(student_id=student_id, sheet=sitting.sheet)),
        )
