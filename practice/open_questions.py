"""What practice keeps back for a release: exercises not yet out, and whatever is on an open sheet."""

import json
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from functools import cached_property

from ..course.people.roster import Student
from ..course.releases.publication import publication
from ..course.releases.record import Record
from ..course.reports.class_marks import working_until
from ..course.submissions.student_access import access_of
from ..exercises.authoring.exercise import Exercise, Params
from ..exercises.authoring.params import params_json
from ..exercises.catalogue import exercise_ids
from ..exercises.library import QUIZ
from ..grader.key import Key

Names = tuple[str, ...]


def _values(params: Params, names: Names) -> str:
    return json.dumps([params.get(name) for name in names])


class OpenQuestions:
    """What practice must not show because of one release. Make a new one when the release changes."""

    def __init__(self, record: Record, students: Iterable[Student]) -> None:
        self.record, self.students = record, list(students)
        # Who was found to have finished, with the length of the history and the time at which that held.
        self._finished: tuple[int, datetime | None, set[str]] = 0, None, set()

    def own_exercises(self, time: datetime) -> list[Exercise]:
        """Only those that it sets, since the course's folder may hold the exam's too.

        The concept quiz is never among them: an instructor's own questions have no fresh numbers.
        """
        release = self.record.release
        ids = sorted(
            {item.id for item in release.assignment.exercise if item.sets_exercise} - {*exercise_ids()}
        )
        return [release.exercise(id) for id in ids] if ids and self._is_out(time) else []

    def _is_out(self, time: datetime) -> bool:
        assignment = self.record.release.assignment
        if self.record.release.is_exam:
            return publication(self.record, time).is_out("published")
        if assignment.opening and time < assignment.opening:
            return False
        if not assignment.minutes:
            return True
        is_over = publication(self.record, time).ends_work or bool(assignment.deadline)
        return is_over and not working_until(self.record, self.students, time)

    def keeps_back(self, key: Key, time: datetime) -> bool:
        """Whether this variant, or one of its concept questions, is on a sheet that is still open."""
        if key.exercise.id == QUIZ:
            return bool(self.open_questions(key.params["questions"], time))
        params = params_json(key.params)
        # By the parameters that the sheet has, since an upgrade may have added others.
        return any(
            self._is_open(student_id, time)
            for names, holders in self._variants(key.exercise.id).items()
            for student_id in holders.get(_values(params, names), ())
        )

    def open_questions(self, ids: Iterable[str], time: datetime) -> set[str]:
        """Those of the concept questions that are on a sheet that is still open."""
        if not self._sets(QUIZ):
            return set()
        # Once a class has finished, every request would otherwise look up every student.
        changes, (seen, since, finished) = self.record.count_events(), self._finished
        finished = set(finished) if seen == changes and since and since <= time else set[str]()
        undecided, found = set(ids), set[str]()
        for student_id, questions in self._questions.items():
            if student_id in finished or undecided.isdisjoint(questions):
                continue
            if self._is_open(student_id, time):
                found |= undecided & questions
                undecided -= questions
            else:
                finished.add(student_id)
        self._finished = changes, time, finished
        return found

    def _is_open(self, student_id: str, time: datetime) -> bool:
        return not access_of(self.record, student_id, time).shows_solutions

    def _sets(self, exercise_id: str) -> bool:
        return any(item.id == exercise_id for item in self.record.release.assignment.exercise)

    def _variants(self, exercise_id: str) -> dict[Names, dict[str, list[str]]]:
        return self._holders[exercise_id] if self._sets(exercise_id) else {}

    @cached_property
    def _holders(self) -> dict[str, dict[Names, dict[str, list[str]]]]:
        """Students' ids by exercise, the names of its parameters, and their values."""
        holders = {item.id: {} for item in self.record.release.assignment.exercise}
        for student_id, exercise_id, params in self._issued:
            by_values = holders[exercise_id].setdefault(tuple(params), {})
            by_values.setdefault(_values(params, tuple(params)), []).append(student_id)
        return holders

    @cached_property
    def _questions(self) -> dict[str, set[str]]:
        """The ids of the concept questions on each student's sheet."""
        questions = defaultdict(set)
        for student_id, exercise_id, params in self._issued:
            if exercise_id == QUIZ:
                questions[student_id].update(params["questions"])
        return dict(questions)

    @cached_property
    def _issued(self) -> list[tuple[str, str, Params]]:
        return [
            (student.id, stored["exercise"], stored["params"])
            for student in self.students
            for stored in self.record.release.stored_key(student)
        ]
