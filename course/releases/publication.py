"""Whether a release's results are out. It is the same for the whole class, whatever anyone's extension."""

from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum, auto
from typing import TYPE_CHECKING

from ...support.phrases import listed
from ..assignments.assignment import Assignment, When
from ..store.entries import now
from ..store.events import Kind
from .allowances import Allowance

if TYPE_CHECKING:
    from .record import Record

SETTING = "results"


class ResultsState(StrEnum):
    WAITING = auto()  # they come out when the class's time ends
    OUT = auto()  # the deadline passed and students saw them, so they stay out even if the deadline moves
    PUBLISHED = auto()
    TAKEN_BACK = auto()  # after the class's time had ended


@dataclass(frozen=True)
class Publication:
    """Whether a release's results are out at `time`."""

    assignment: Assignment
    time: datetime
    state: ResultsState
    since: datetime | None = None  # of OUT, so that work which arrived before then is still taken
    closed: datetime | None = None  # when the instructor ended late work, for extensions too
    # The class's time has ended with no work on record. A mistyped deadline must not show the solutions.
    awaits_work: bool = False

    @property
    def is_past_deadline(self) -> bool:
        deadline = self.assignment.deadline
        return bool(deadline) and not self.assignment.open_until(self.time, deadline)

    @property
    def has_class_finished(self) -> bool:
        deadline = self.assignment.deadline
        return bool(deadline) and not self.assignment.expected_until(self.time, deadline)

    def is_out(self, when: When) -> bool:
        if when == "never" or self.state is ResultsState.TAKEN_BACK or self.awaits_work:
            return False
        if self.state is ResultsState.PUBLISHED:
            return True
        return when != "published" and (
            self.has_class_finished or bool(self.since and self.time >= self.since)
        )

    @property
    def ends_work(self) -> bool:
        """Whether the results end the work of everyone who has no extra time.

        Results that were taken back still do, since students may have passed them on. So do those that
        await work, or the first hand-in would bring them out.
        """
        show = self.assignment.show
        held_back: list[When] = [each for each in (show.marks, show.feedback) if each != "submission"]
        is_taken_back = self.state is ResultsState.TAKEN_BACK and self.has_class_finished
        is_due = replace(self, awaits_work=False).is_out
        return is_taken_back or any(map(is_due, [show.solutions, *held_back]))

    def has_closed(self, deadline: datetime | None) -> bool:
        """Whether the instructor has ended the late work of a student with this deadline."""
        return bool(deadline and self.closed and deadline <= self.closed <= self.time)

    def own_deadline(self, allowance: Allowance) -> datetime | None:
        """Standing extra time makes a quiz longer. It does not reopen one that publishing has ended."""
        is_ended = allowance.is_only_longer and self.state is ResultsState.PUBLISHED and self.ends_work
        return None if is_ended else allowance.own_deadline


def publication(record: "Record", time: datetime) -> Publication:
    stored = record.setting(SETTING) or {"state": ResultsState.WAITING}
    since, closed = (
        datetime.fromisoformat(stored[at]) if at in stored else None for at in ("since", "closed")
    )
    assignment = record.release.assignment
    if record.release.is_exam:  # its `due` passes long before the papers are marked, so only `publish` counts
        assignment, since = assignment.model_copy(update={"due": None}), None
    present = Publication(assignment, time, ResultsState(stored["state"]), since, closed)
    if present.state is ResultsState.WAITING and present.has_class_finished:
        return replace(present, awaits_work=record.is_unworked())
    return present


def keep_results_out(record: "Record", time: datetime) -> None:
    """Call it when students see or are sent results after the deadline. A new deadline won't hide them."""
    with record.transaction(SETTING):
        present = publication(record, time)
        if present.state is ResultsState.WAITING and present.is_past_deadline and not present.awaits_work:
            record.save_setting(SETTING, {"state": ResultsState.OUT, "since": time.isoformat()})


def set_published(record: "Record", is_out: bool, time: datetime | None = None) -> Publication:
    """Results that are taken back before the class's time has ended still come out when it does."""
    time = time or now()
    with record.transaction(SETTING):
        present = publication(record, time)
        state = (
            ResultsState.PUBLISHED
            if is_out
            else ResultsState.TAKEN_BACK
            if present.has_class_finished
            else ResultsState.WAITING
        )
        if state is not present.state:
            record.save_setting(SETTING, {"state": state})
            record.log([record.event(Kind.PUBLISHED if is_out else Kind.RESULTS_TAKEN_BACK, "", time)])
        return publication(record, time)


def close_late_work(record: "Record", time: datetime) -> None:
    """Publishes, and ends late work for everyone whose own deadline has passed."""
    with record.transaction(SETTING):
        set_published(record, True, time)
        record.save_setting(SETTING, {"state": ResultsState.PUBLISHED, "closed": time.isoformat()})
        record.log([record.event(Kind.LATE_WORK_ENDED, "", time)])


def closing_note(record: "Record", joiners: list[str]) -> list[str]:
    """For an instructor who has added students, or moved a deadline, while results are out."""
    present, title = publication(record, now()), record.release.assignment.title
    if not present.ends_work or record.release.is_exam:
        return []
    if present.assignment.deadline and not present.is_past_deadline:
        return [
            f"The results of {title} are out, so the server takes no work. To hide them again:"
            f" stepmark publish {record.release.folder} --undo"
        ]
    told = (
        f"The results of {title} are out, so these new students cannot hand in: {listed(joiners)}."
        " Give them more time with stepmark extend, or excuse them in the course file."
    )
    return [told] if joiners else []
