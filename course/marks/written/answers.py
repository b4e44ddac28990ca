"""The written answers that may count, as markers meet them: by question, and without their writers."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ....engine.arithmetic import Fraction
from ...people.roster import Student
from ...releases.record import Record
from ...releases.release import Release
from ...releases.rubrics import Part, Rubric, read_rubrics, worth_of
from ...store.entries import ON_PAPER, Marking, Submission
from ...store.written import WrittenMark
from ..assessment import contenders
from ..cases import Case, work_of
from ..issue import marked_cases
from ..scores import is_overridden
from ..step_marks import steps_of, summary_of


@dataclass(frozen=True)
class WrittenAnswer:
    id: str  # says nothing of the student, and gives the order of marking
    item: str
    step: str
    digest: str
    student: Student
    submission: Submission
    marking: Marking
    mark: WrittenMark | None
    is_overridden: bool  # so it needs no mark

    @property
    def part(self) -> Part:
        return self.item, self.step

    @property
    def waits(self) -> bool:
        return not (self.mark or self.is_overridden)

    @property
    def is_on_paper(self) -> bool:
        return self.submission.source == "paper" and self.text.startswith(ON_PAPER)

    @property
    def text(self) -> str:
        return next(
            each["typed"] for each in steps_of(self.marking)[self.item]["steps"] if each["name"] == self.step
        )


@dataclass(frozen=True)
class Question:
    item: str
    step: str
    prompt: str
    points: Fraction
    rubric: Rubric
    answers: list[WrittenAnswer]

    @property
    def part(self) -> Part:
        return self.item, self.step

    @property
    def waiting(self) -> int:
        return sum(each.waits for each in self.answers)

    def score(self, answer: WrittenAnswer) -> Fraction | None:
        return answer.mark and self.points * self.rubric.earned(answer.mark.lines)

    def answer(self, id: str) -> WrittenAnswer | None:
        return next((each for each in self.answers if each.id == id), None)


def questions_in(record: Record, students: Sequence[Student]) -> list[Question]:
    """The written questions of the items that are marked, with the answers of these students."""
    release = record.release
    asked = {part: each for part, each in release.assignment.written.items() if release.is_marked(part[0])}
    cases = marked_cases(record, students) if asked and students else []
    answers = {each.id: each for case in cases for each in _answers_of(release, case)}
    in_order, rubrics = [answers[id] for id in sorted(answers)], read_rubrics(record)
    return [
        Question(
            *part,
            each.prompt,
            worth_of(release, part),
            rubrics[part],
            [a for a in in_order if a.part == part],
        )
        for part, each in asked.items()
    ]


def _answers_of(release: Release, case: Case) -> Iterator[WrittenAnswer]:
    marks = {(each.sheet, each.item, each.step, each.digest): each for each in case.written_marks}
    for submission in contenders(release, case):
        if not (marking := case.markings.get(work_of(submission))):
            continue
        overrides = [each for each in case.overrides if each.sheet in (0, marking.sheet)]
        for item, steps in summary_of(marking).written.items():
            for step, (digest, _worth) in steps.items():
                place = (marking.sheet, item, step, digest)
                yield WrittenAnswer(
                    hashlib.sha256(repr((release.id, case.student.id, *place)).encode()).hexdigest()[:12],
                    item,
                    step,
                    digest,
                    case.student,
                    submission,
                    marking,
                    marks.get(place),
                    is_overridden(overrides, item, step),
                )
