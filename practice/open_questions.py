"""What practice keeps back for a release: questions not yet out, and variants that are being marked."""

import json
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from functools import cached_property
from typing import Any

from ..course.people.roster import Student
from ..course.releases.record import Record
from ..course.submissions.student_access import is_published, standing
from ..exercises.authoring.exercise import Exercise
from ..exercises.authoring.params import params_json
from ..exercises.catalogue import exercise_ids
from ..grader.key import Key


def _variant(exercise_id: str, params: dict[str, Any]) -> str:
    return json.dumps([exercise_id, params], sort_keys=True)


class Guard:
    """For the release as it stands; make another when that changes."""

    def __init__(self, record: Record, students: Iterable[Student]) -> None:
        self.record, self.students = record, list(students)

    def own_exercises(self, time: datetime) -> list[Exercise]:
        """Only those that it sets, since the course's folder may hold the exam's too.

        The concept quiz is never among them: an instructor's own questions have no fresh numbers.
        """
        release = self.record.release
        ids = sorted({item.id for item in release.assignment.exercise}.difference(exercise_ids()))
        return [release.library.find(id) for id in ids] if ids and self._is_out(time) else []

    def _is_out(self, time: datetime) -> bool:
        assignment = self.record.release.assignment
        if assignment.opening and time < assignment.opening:
            return False
        if not assignment.minutes:
            return True
        last = self.record.last_deadline()
        return not assignment.open_until(time, last) if last else is_published(self.record)

    @cached_property
    def _holders(self) -> dict[str, list[str]]:
        holders = defaultdict(list)
        for student in self.students:
            for stored in self.record.release.stored_key(student):
                holders[_variant(stored["exercise"], stored["params"])].append(student.id)
        return dict(holders)

    def keeps_back(self, key: Key, time: datetime) -> bool:
        """An exercise with few variants can draw one that is on somebody's sheet."""
        holders = self._holders.get(_variant(key.exercise.id, params_json(key.params)), [])
        return not all(standing(self.record, each, time).shows_solutions for each in holders)
