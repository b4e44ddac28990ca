"""How many of a class can hand in now, and how many see their marks, feedback and solutions."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from ..marks.cases import Case
from ..releases.allowances import allowance
from ..releases.publication import publication
from ..releases.record import Record
from ..releases.sittings import Sitting, limiting_sittings
from ..submissions.student_access import Access


@dataclass(frozen=True)
class ClassAccess:
    working: int
    late: int  # of those who are working
    marks: int
    feedback: int
    solutions: int


def accesses_of(record: Record, cases: Iterable[Case], time: datetime) -> list[Access]:
    """The `Access` that each student's own pages ask. Those who are placed alike share one."""
    release, results, allowances = record.release, publication(record, time), record.allowances()
    usual, sittings = (
        allowance(release.assignment),
        {each.student_id: each for each in limiting_sittings(record)},
    )
    accesses: dict[object, Access] = {}
    found = []
    for case in cases:
        id, sheet = case.student.id, release.sheet_number(case.student.id)
        own, theirs = allowances.get(id, usual), [each for each in case.submissions if each.sheet == sheet]
        is_apart = id in sittings or sheet > 1
        place = id if is_apart else (own, sheet in case.seen, *(each.source for each in theirs))
        if place not in accesses:
            sitting = sittings.get(id) or Sitting(id, sheet)
            accesses[place] = Access(record, time, sitting, own, results, theirs, sheet in case.seen)
        found.append(accesses[place])
    return found


def class_access(record: Record, cases: Iterable[Case], time: datetime) -> ClassAccess:
    accesses = accesses_of(record, cases, time)
    alike = Counter(map(id, accesses))
    counted = [(each, alike[at]) for at, each in {id(each): each for each in accesses}.items()]
    return ClassAccess(
        sum(count for access, count in counted if access.barrier in (None, "not-started")),
        sum(count for access, count in counted if access.is_late and not access.barrier),
        sum(count for access, count in counted if access.shows_marks),
        sum(count for access, count in counted if access.shows_feedback),
        sum(count for access, count in counted if access.shows_solutions),
    )
