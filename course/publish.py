"""`publish`: putting a release's results out, or taking them back."""

import shlex
from pathlib import Path

from ..support.errors import InputError
from ..support.phrases import listed
from ..support.times import written_time
from .releases.publication import ResultsState, close_late_work, set_published
from .releases.record import class_record
from .reports.class_marks import current_results
from .reports.gradebook import note_on
from .store.entries import now

TO_RESIT = "For a resit, make another exam, and list it in the course file with resit_of."


def publish(release: Path | str, *, undo: bool = False, close: bool = False) -> list[str]:
    """Shows a release's results, or hides them with `undo`. Returns notes on what that means.

    `close` also ends late work for the students whose extension has passed.
    """
    if undo and close:
        raise InputError("give --undo or --close, and not both")
    with class_record(release) as (record, people):
        if close:
            close_late_work(record, now())
        present, assignment = set_published(record, not undo), record.release.assignment
        until = assignment.expected_until(now(), assignment.deadline)
        is_exam = record.release.is_exam
        end = None if is_exam else until and written_time(until, assignment.zone)
        if undo:
            seen = [each.student_id for each in record.sightings.read() if people.find(each.student_id)]
            is_waiting = present.state is ResultsState.WAITING and end
            notes = [f"Results are hidden until {end if is_waiting else 'you publish them'}."]
            told = f"These students have seen theirs, so their sheets take no more work: {listed(seen)}."
            return notes + [told] * bool(seen and not (present.ends_work or is_exam))
        if not (present.ends_work or is_exam):
            return ["Results are published, but the assignment's `show` keeps them all back."]
        whose = "whose own deadline has not passed" if present.closed else "with an extension"
        ended = f" The server now takes work only from students {whose}."
        notes = ["Results are published." + ("" if is_exam else ended)]
        marks = current_results(release, trial=False).students
        if pending := [each.id for each in marks if each.status == "pending"]:
            notes += note_on("These students see no total until their pending work is marked", pending)
        if is_exam:
            absent = note_on("No paper from", [each.id for each in marks if each.status == "missing"])
            return notes + [f"{each} {TO_RESIT}" for each in absent]
        handed_in = {each.student_id for each in record.submissions()}
        if not present.has_class_finished and (
            rest := [each.id for each in people.students if each.id not in handed_in]
        ):
            time = f" The class had until {end}." if end else ""
            again = f"stepmark publish {shlex.quote(str(release))} --undo"
            notes.append(f"Nothing was handed in by {listed(rest)}.{time} To take work again: {again}")
        return notes
