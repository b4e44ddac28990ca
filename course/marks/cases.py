"""All that the record holds on one student in one release, which is all that their mark is made from."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, TypeVar

from ..people.roster import Student
from ..releases.allowances import allowance
from ..releases.rubrics import Part, Rubric, read_rubrics
from ..store.entries import HeldMark, Mark, Marking, Override, Submission
from ..store.written import WrittenMark

if TYPE_CHECKING:
    from ..releases.record import Record
    from ..releases.sittings import Sitting

Entry = TypeVar("Entry", Submission, Override, Marking, WrittenMark)
UNCLAIMED_WORK = "unclaimed work"  # a setting: while it holds, nobody is missing
# A sheet and a digest: the same answers are marked once, however often they are sent.
WorkId = tuple[int, str]

MOST_NAMED = 500  # students in one query


@dataclass(frozen=True, slots=True)
class Case:
    student: Student
    submissions: list[Submission]
    deadline: datetime | None = None
    overrides: list[Override] = field(default_factory=list)
    markings: dict[WorkId, Marking] = field(default_factory=dict)
    seen: dict[int, datetime] = field(default_factory=dict)  # when the student first saw a sheet's results
    sitting: "Sitting | None" = None  # if it was edited since the student last handed in
    held: HeldMark | None = None
    inherited: Mark | None = None  # as 0.1.0 last graded it, until it is graded again
    is_awaited: bool = False  # some work has come in whose owner is not known yet
    written_marks: list[WrittenMark] = field(default_factory=list)
    rubrics: dict[Part, Rubric] = field(default_factory=dict)


def work_of(entry: Submission | Marking) -> WorkId:
    return entry.sheet, entry.digest


def _by_student(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    found = defaultdict(list)
    for each in entries:
        found[each.student_id].append(each)
    return found


def ids_to_read(students: Sequence[Student]) -> list[str] | None:
    """None stands for the whole class, which is quicker to read than many who are named."""
    return [each.id for each in students] if len(students) <= MOST_NAMED else None


def read_cases(record: "Record", students: Sequence[Student]) -> list[Case]:
    from ..releases.sittings import unfinished_sittings

    only = ids_to_read(students)
    with record.database.transaction(write=False):
        submissions = _by_student(record.submissions(only))
        overrides = _by_student(record.overrides(only))
        markings = _by_student(record.markings.read(student_id=only))
        allowances, sittings = record.allowances(only), unfinished_sittings(record, only)
        held = {each.student_id: each for each in record.held_marks.read(student_id=only)}
        inherited = {each.student_id: each for each in record.marks.read(student_id=only, stamp="")}
        is_awaited = bool(record.setting(UNCLAIMED_WORK))
        rubrics = read_rubrics(record)
        written = _by_student(record.written_marks.read(student_id=only) if rubrics else [])
        seen: dict[str, dict[int, datetime]] = defaultdict(dict)
        for each in record.sightings.read(student_id=only):
            seen[each.student_id][each.sheet] = each.time
    usual = allowance(record.release.assignment)
    return [
        Case(
            each,
            submissions[each.id],
            allowances.get(each.id, usual).deadline,
            overrides[each.id],
            {work_of(marking): marking for marking in markings[each.id]},
            seen[each.id],
            sittings.get(each.id),
            held.get(each.id),
            inherited.get(each.id),
            is_awaited,
            written[each.id],
            rubrics,
        )
        for each in students
    ]
