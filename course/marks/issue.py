"""Issuing step marks. This is the only place where a submission meets the grader for a mark."""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from ...grader.answer_file import AnswerFile, read_answers
from ...support.errors import ExerciseFault, InputError
from ...support.workers import each_result
from ..people.roster import Student
from ..releases.release import Release, entered_steps
from ..store.entries import HeldMark, Marking, Submission
from . import keys
from .assessment import Assessment, assess
from .cases import Case, WorkId, ids_to_read, read_cases, work_of
from .inherited import held_mark, keep_inherited_steps
from .keys import KeyChoice, MarkedItem
from .pending import with_pending
from .step_marks import as_marking, code_version, not_run

if TYPE_CHECKING:
    from ..releases.record import Record

INHERITED_VERSION = "0.1.0"

_ForRecord = tuple[list[Marking], HeldMark | None]


@dataclass
class Issued:
    """What marking one student gave. Only `markings` and `held` are for the record."""

    case: Case
    markings: list[Marking] = field(default_factory=list)
    held: HeldMark | None = None
    items: dict[WorkId, list[MarkedItem]] = field(default_factory=dict)  # spares the feedback a second run


def answers_in(release: Release, student: Student, submission: Submission) -> AnswerFile:
    """A file is read anew each time it is marked, so that a regrade gains from a better reader."""
    if (answers := submission.answers) is not None:
        return AnswerFile(
            {
                item: {name: each if isinstance(each, str) else each["text"] for name, each in steps.items()}
                for item, steps in answers.items()
            }
        )
    stored = release.stored_key(student)
    names = {item["item"]: [step["name"] for step in entered_steps(item)] for item in stored}
    return read_answers(submission.text, names, release.assignment.quoted_steps)


def unmarked(release: Release, case: Case, again: bool = False) -> list[Submission]:
    """The submissions that could count and have no marking, or with `again` all that could count.

    Submissions with the same answers appear once.
    """
    sheets = release.counting_sheets(case.student.id)
    return list(
        {
            work: each
            for each in case.submissions
            if each.can_count and each.sheet in sheets
            if (work := work_of(each)) not in case.markings or again
        }.values()
    )


@dataclass(frozen=True)
class Marker:
    """Marks students' work. Raises KeyChanged if an item's key has changed and `choices` lacks it."""

    release: Release
    choices: Mapping[str, KeyChoice]
    version: str = ""

    @cached_property
    def _unweighted(self) -> Release:
        """A dropped item is marked too, so that bringing it back needs no regrade."""
        return replace(self.release, points={}, credit={})

    def issue(self, case: Case, again: bool = False) -> Issued:
        issued = Issued(replace(case, held=None) if again else case)
        for submission in unmarked(self.release, case, again):
            marking, issued.items[work_of(submission)] = self._mark(case, submission, again)
            before = case.markings.get(work_of(marking))
            if before and not_run(marking) and not not_run(before):  # its marks stand until it can be run
                del issued.items[work_of(submission)]
            elif not before or (before.summary, before.version) != (marking.summary, marking.version):
                issued.markings.append(marking)
        if issued.markings:
            markings = case.markings | {work_of(each): each for each in issued.markings}
            issued.case = replace(issued.case, markings=markings)
            if case.inherited and not case.markings and not again:
                issued.held = held_mark(self.release, issued.case)
                issued.case = replace(issued.case, held=issued.held)
        return issued

    def _mark(self, case: Case, submission: Submission, again: bool) -> tuple[Marking, list[MarkedItem]]:
        release, student = self._unweighted.on_sheet(case.student.id, submission.sheet), case.student
        if submission.source == "paper":  # it may have been matched since the release was read
            sat = {(student.id, submission.sheet): submission.origin} if submission.origin else {}
            release = replace(release, variants=sat)
        answered, faults = answers_in(release, student, submission), {}
        items: dict[str, MarkedItem | None] = {}
        for stored in release.stored_key(student):
            name = stored["item"]
            choice = self.choices.get(name) if self.release.is_marked(name) else "old"
            try:
                items[name] = keys.mark_item(release, student, stored, answered.answers.get(name, {}), choice)
            except ExerciseFault as fault:
                items[name], faults[name] = None, str(fault)
        for name, given in (submission.answers or {}).items():
            if each := items.get(name):
                items[name] = replace(each, marked=with_pending(each.marked, given))
        marked = [each for each in items.values() if each]
        is_inherited = (
            not again and case.inherited and keep_inherited_steps(case.inherited, submission, marked)
        )
        version = INHERITED_VERSION if is_inherited else self.version
        return as_marking(release, submission, answered, items, faults, version), marked


def save_issued(record: "Record", markings: Iterable[Marking], held: Iterable[HeldMark]) -> None:
    """Saves the markings. Where another process has marked the same work first, its marking stands."""
    with record.transaction():
        record.markings.add(markings)
        record.held_marks.add(held)


def marked_cases(record: "Record", students: Sequence[Student], jobs: int | None = 1) -> list[Case]:
    """The students' cases, after marking any work that had no marks yet.

    Work is marked by its sheet's own key, unless the instructor has chosen another. Work whose key cannot be
    read stays unmarked, and holds up nobody else.
    """
    cases = read_cases(record, students)
    waiting = [case.student for case in cases if unmarked(record.release, case)]
    if not waiting:
        return cases
    if record.mark_elsewhere and len(waiting) > 1 and not record.database.is_in_transaction:
        record.mark_elsewhere(record, waiting)
    marked = {case.student.id: case for case in issue_marks(record, waiting, jobs=jobs)}
    return [marked.get(case.student.id, case) for case in cases]


def issue_marks(
    record: "Record",
    students: Sequence[Student],
    run: Callable[[Callable[[], list[_ForRecord]]], list[_ForRecord]] = operator.call,
    jobs: int | None = 1,
) -> list[Case]:
    """`run` may do the job in another process, since the job needs no record."""
    cases = read_cases(record, students)
    waiting = [at for at, case in enumerate(cases) if unmarked(record.release, case)]
    if not waiting:
        return cases
    release, setting = record.release.for_one_run(), record.setting(keys.SETTING)
    issued = run(partial(_issue_all, release, setting, [cases[at] for at in waiting], jobs))
    with record.transaction():
        # A sheet that was redrawn meanwhile may have had its work marked by the new sheet's key.
        redrawn = {
            each.student_id
            for each in record.sheets.read(student_id=ids_to_read(students))
            if each.sheet != release.sheet_number(each.student_id)
        }
        sound = [each for at, each in zip(waiting, issued) if cases[at].student.id not in redrawn]
        markings = [marking for some, _held in sound for marking in some]
        save_issued(record, markings, [held for _some, held in sound if held])
    for at, (some, held) in zip(waiting, issued):
        known = cases[at].markings | {work_of(each): each for each in some}
        cases[at] = replace(cases[at], markings=known, held=held or cases[at].held)
    return cases


def assess_student(record: "Record", student: Student) -> Assessment:
    return assess(record.release, marked_cases(record, [student])[0])


def _issue_all(
    release: Release, setting: keys.Stored | None, cases: list[Case], jobs: int | None
) -> list[_ForRecord]:
    as_issued: dict[str, KeyChoice] = {item.name: "old" for item in release.assignment.exercise}
    marker = Marker(release, as_issued | keys.standing_choices(setting, release), code_version(release))
    return list(each_result(partial(_issue_for_record, marker), cases, jobs, None))


def _issue_for_record(marker: Marker, case: Case) -> _ForRecord:
    try:
        issued = marker.issue(case)
    except InputError:
        return [], None
    return issued.markings, issued.held
