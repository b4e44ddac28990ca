"""Reading and changing one release's part of its course's record."""

import json
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any, Self, TypeVar

from sqlalchemy import Connection, Table, func, select, update

from ..people.enrolment import as_student, save_students
from ..people.lookup import People
from ..people.roster import Student
from ..store import schema
from ..store.copies import trial_id
from ..store.course_record import CourseRecord
from ..store.database import Database
from ..store.entries import (
    Extension,
    HeldMark,
    Mark,
    Marking,
    Override,
    ReleaseState,
    Sheet,
    Sighting,
    State,
    Submission,
    digest_of,
    now,
    pack,
)
from ..store.events import Actor, Event, Kind
from ..store.home import Home, read_home
from ..store.papers import Paper, PaperHead, ScannedPage
from ..store.rows import Rows
from ..store.written import Comment, Hold, StoredRubric, WrittenMark
from .allowances import Allowance, allowance
from .publication import SETTING, Publication, ResultsState
from .release import PRIVATE, Release, open_release, read_manifest, with_settings

Entry = TypeVar("Entry")
Whom = str | list[str] | None  # one student, a few, or the class

_SHARED_WITH_TRIAL = (schema.extensions, schema.overrides, schema.sheets, schema.rubrics)


def open_record(release: Release) -> "Record":
    """Upgrades the record if need be. A release that has none yet becomes a course of its own."""
    private = release.folder / PRIVATE
    home = read_home(private)
    database = (home or Home(private)).open(create=not home)
    course = CourseRecord(database, home or Home(private), (home and home.course_id) or release.id)
    record = Record(release, course)
    try:
        if not course.releases.first(release=release.id):
            with course.transaction(release.id):
                # A backup from 0.1.0 has rows for the release, but has yet to take in its manifest.
                if home and (home.course_id or not (record.has_submissions() or record.count_events())):
                    raise home.lost()
                if not course.releases.first(release=release.id):
                    take_in(course, *read_manifest(release.folder))
        if not home:
            course.home.write(private)
    except BaseException:
        record.close()
        raise
    return record


def take_in(course: CourseRecord, release: Release, students: list[Student]) -> "Record":
    """Starts a release's part of the record from its manifest."""
    record = Record(release, course)
    with course.transaction() as connection:
        known = {each.id for each in course.people.read()}
        save_students(course, [each for each in students if each.id not in known])
        record.sheets.remove()
        record.add_sheets(students)
        record.save_settings()
        # In a record of 0.1.0, an override was of the present sheet, and publishing ended nobody's time.
        overrides = schema.overrides.c
        for student_id, number in release.sheets.items():
            theirs = overrides.release == release.id, overrides.student_id == student_id, overrides.item != ""
            connection.execute(update(schema.overrides).where(*theirs).values(sheet=number))
        waiting = Publication(release.assignment, now(), ResultsState.WAITING)
        if release.assignment.deadline and not waiting.has_class_finished:
            record.rows(schema.settings, _Setting).remove(name=SETTING)
    return record


@contextmanager
def class_record(folder: Path | str) -> Iterator[tuple["Record", People]]:
    """A release's record and students, without waiting for other commands."""
    release, students = open_release(Path(folder))
    with open_record(release) as record:
        yield record, People(students)


@dataclass(frozen=True, slots=True)
class _Setting:
    name: str
    value: Any


@dataclass(frozen=True)
class Record:
    """Each method is atomic, and `transaction` makes several so. With no student, it reads the class."""

    release: Release
    course: CourseRecord
    is_trial: bool = False
    # A server's way to store the marks of many students without running the grader among its requests.
    mark_elsewhere: Callable[["Record", Sequence[Student]], None] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def close(self) -> None:
        self.course.close()

    @property
    def database(self) -> Database:
        return self.course.database

    def trial(self) -> "Record":
        """The same extensions and overrides, with submissions and marks that the real class never sees."""
        return replace(self, is_trial=True)

    def acting_as(self, actor: Actor) -> "Record":
        return replace(self, course=replace(self.course, actor=actor))

    def transaction(self, student_id: str | None = None) -> AbstractContextManager[Connection]:
        """Transactions for one student take turns, across processes."""
        return self.course.transaction(student_id and f"{self.release.id} {student_id}")

    def rows(self, table: Table, kind: type[Entry]) -> Rows[Entry]:
        is_apart = self.is_trial and table not in _SHARED_WITH_TRIAL
        return Rows(self.database, table, kind, trial_id(self.release.id) if is_apart else self.release.id)

    @property
    def sheets(self) -> Rows[Sheet]:
        return self.rows(schema.sheets, Sheet)

    @property
    def sightings(self) -> Rows[Sighting]:
        return self.rows(schema.sightings, Sighting)

    @property
    def markings(self) -> Rows[Marking]:
        return self.rows(schema.markings, Marking)

    @property
    def held_marks(self) -> Rows[HeldMark]:
        return self.rows(schema.held_marks, HeldMark)

    @property
    def marks(self) -> Rows[Mark]:
        return self.rows(schema.marks, Mark)

    @property
    def papers(self) -> Rows[Paper]:
        return self.rows(schema.papers, Paper)

    @property
    def paper_heads(self) -> Rows[PaperHead]:
        return self.rows(schema.papers, PaperHead)

    @property
    def scanned_pages(self) -> Rows[ScannedPage]:
        return self.rows(schema.scanned_pages, ScannedPage)

    @property
    def rubrics(self) -> Rows[StoredRubric]:
        return self.rows(schema.rubrics, StoredRubric)

    @property
    def comments(self) -> Rows[Comment]:
        return self.rows(schema.comments, Comment)

    @property
    def written_marks(self) -> Rows[WrittenMark]:
        return self.rows(schema.written_marks, WrittenMark)

    @property
    def holds(self) -> Rows[Hold]:
        return self.rows(schema.holds, Hold)

    def read_release(self, only: str | None = None) -> tuple[Release, list[Student]]:
        """As it stands now, with the students who have a sheet and have not left, or `only` that one."""
        with self.database.transaction(write=False):
            state = self.course.releases.first(release=self.release.id)
            sheets = {each.student_id: each for each in self.sheets.read(student_id=only)}
            people, papers = self.course.students(only), self.paper_heads.read(student_id=only)
        if not state:
            raise self.course.home.lost()
        redrawn = [each for each in sheets.values() if each.sheet > 1]
        numbers = {each.student_id: each.sheet for each in redrawn}
        release = with_settings(self.release.folder, self.release.id, state.settings, numbers)
        firsts = {each.student_id: each.first for each in redrawn if each.first < each.sheet}
        students = [as_student(each) for each in people if each.id in sheets and not each.left]
        sat = [each for each in papers if each.student_id not in ("", each.variant)]
        variants = {(each.student_id, each.sheet): each.variant for each in sat}
        return replace(release, first_sheets=firsts, variants=variants), students

    def save_settings(self) -> None:
        """Stores the settings that this record's `release` has."""
        with self.transaction():
            self.course.releases.save([ReleaseState(self.release.id, self.release.settings())])
            self.course.revise()

    def add_sheets(self, students: Iterable[Student]) -> None:
        numbers = ((each.id, self.release.sheet_number(each.id)) for each in students)
        self.sheets.add(Sheet(student_id, number, number) for student_id, number in numbers)

    def submit(
        self, student_id: str, answers: Mapping[str, Mapping[str, str]], text: str, time: datetime
    ) -> Submission:
        """Takes answers from a server, with `text` as the copy that people read."""
        submission = Submission(
            secrets.token_hex(6),
            student_id,
            "server",
            "",
            time,
            pack(text),
            digest_of(text),
            self.release.sheet_number(student_id),
            packed_answers=pack(json.dumps(answers)),
        )
        self.add_submissions([submission])
        return submission

    def add_submissions(self, submissions: Iterable[Submission]) -> None:
        """Adds or updates submissions. One that is on record already keeps its text and source."""
        time = now()
        changing = ["batch", "origin", "time", "problem", "state", "fault", "named", "dated", "was_late"]
        received = [
            replace(each, received=each.received or time, was_late=each.was_late or self._is_late(each))
            for each in submissions
        ]
        self.rows(schema.submissions, Submission).save(received, update=changing)

    def _is_late(self, submission: Submission) -> bool:
        assignment = self.release.assignment
        if not assignment.late.lateness(submission.time, assignment.deadline):
            return False  # nobody's own deadline is earlier than the class's
        return bool(assignment.late.lateness(submission.time, self.allowance(submission.student_id).deadline))

    def rewrite_submission(self, submission: Submission) -> None:
        """For a paper, whose answers change as people read it."""
        self.rows(schema.submissions, Submission).save([submission])

    def remove_submissions(self, submissions: Iterable[Submission]) -> None:
        for each in submissions:
            self.rows(schema.submissions, Submission).remove(student_id=each.student_id, receipt=each.receipt)

    def accept(self, student_id: str, receipt: str | None) -> None:
        """Makes this submission count, whatever else the student hands in. None undoes that."""
        with self.transaction(student_id):
            self.add_submissions(
                replace(each, state=State.ACCEPTED if each.receipt == receipt else State.HANDED_IN)
                for each in self.submissions(student_id)
                if each.is_accepted or each.receipt == receipt
            )

    def submissions(self, student_id: Whom = None) -> list[Submission]:
        """Oldest first, after those with no time."""
        return sorted(
            self.rows(schema.submissions, Submission).read(student_id=student_id),
            key=lambda each: (each.time.timestamp() if each.time else 0, each.batch, each.name, each.receipt),
        )

    def has_submissions(self) -> bool:
        table, owner = schema.submissions.c, self.rows(schema.submissions, Submission).owner
        matched = select(table.receipt).where(table.release == owner, table.student_id != "")
        with self.database.transaction(write=False) as connection:
            return connection.scalar(matched.limit(1)) is not None

    def is_unworked(self) -> bool:
        """Nobody has work or a mark on record, as when files or papers have yet to be graded."""
        return not (self.has_submissions() or self.overrides())

    def extensions(self, student_id: Whom = None) -> dict[str, Extension]:
        found = self.rows(schema.extensions, Extension).read(student_id=student_id)
        return {each.student_id: each for each in found}

    def save_extensions(self, extensions: Iterable[Extension]) -> None:
        self.rows(schema.extensions, Extension).save(extensions)

    def remove_extension(self, student_id: str) -> bool:
        return bool(self.rows(schema.extensions, Extension).remove(student_id=student_id))

    def allowances(self, student_id: Whom = None) -> dict[str, Allowance]:
        """The allowance of each student who has an extension or a standing arrangement."""
        with self.database.transaction(write=False):
            extensions = self.extensions(student_id)
            standing = {
                each.student_id: each for each in self.course.arrangements.read(student_id=student_id)
            }
        return {
            each: allowance(self.release.assignment, extensions.get(each), standing.get(each))
            for each in extensions | standing
        }

    def allowance(self, student_id: str) -> Allowance:
        return self.allowances(student_id).get(student_id) or allowance(self.release.assignment)

    def overrides(self, student_id: Whom = None) -> list[Override]:
        found = self.rows(schema.overrides, Override).read(student_id=student_id)
        return sorted(found, key=lambda each: (each.student_id, each.item, each.step))

    def save_overrides(self, overrides: Iterable[Override]) -> None:
        self.rows(schema.overrides, Override).save(overrides)

    def remove_override(self, override: Override) -> None:
        """Removes it, and says so in the history."""
        part = {"item": override.item, "step": override.step, "sheet": override.sheet}
        with self.transaction():
            self.rows(schema.overrides, Override).remove(student_id=override.student_id, **part)
            self.log([self.event(Kind.OVERRIDE_REMOVED, override.student_id, **part)])

    def setting(self, name: str) -> Any:
        """Any JSON value, or None."""
        found = self.rows(schema.settings, _Setting).first(name=name)
        return found and found.value

    def save_setting(self, name: str, value: Any) -> None:
        self.rows(schema.settings, _Setting).save([_Setting(name, value)])

    def event(
        self, kind: Kind, student_id: str = "", time: datetime | None = None, /, **details: Any
    ) -> Event:
        return self.course.event(kind, student_id, time, **details)

    def log(self, events: Iterable[Event]) -> None:
        self.rows(schema.events, Event).add(events)

    def count_events(self) -> int:
        """The number of events of the release and its course. It grows with every change."""
        ours = schema.events.c.release.in_([self.course.id, self.release.id])
        with self.database.transaction(write=False) as connection:
            return connection.scalar(select(func.count()).where(ours)) or 0

    def events(self, student_id: str | None = None) -> list[Event]:
        """The release's events and those of the whole course, oldest first."""
        found, own = self.course.events_of(student_id), self.rows(schema.events, Event)
        if own != self.course.events:
            found += own.read(student_id=student_id)
        return sorted(found, key=lambda each: (each.time, each.student_id))
