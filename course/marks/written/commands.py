"""Reading and marking written answers without a server."""

from collections.abc import Iterable
from pathlib import Path

from ....engine.arithmetic import Fraction
from ....support.errors import InputError
from ...releases.record import class_record
from ...store.entries import now
from .answers import Question, questions_in
from .marking import Award, give_mark


def written_answers(release: Path | str, *, trial: bool = False) -> list[Question]:
    """Each written question, with its rubric and its answers."""
    with class_record(release) as (record, people):
        return questions_in(record.trial() if trial else record, people.students)


def mark_written(
    release: Path | str, answer: str, lines: Iterable[int], comment: str = "", *, trial: bool = False
) -> Fraction:
    """Gives the answer with that id the rubric's lines, counted from 1, and returns its points."""
    with class_record(release) as (record, people):
        record = record.trial() if trial else record
        for question in questions_in(record, people.students):
            if found := question.answer(answer):
                ids = {number: line.id for number, line in enumerate(question.rubric.lines, start=1)}
                if beyond := set(lines := list(lines)) - ids.keys():
                    raise InputError(f"the rubric has the lines 1 to {len(ids)}, and no line {min(beyond)}")
                mark = give_mark(
                    record, question, found, Award([ids[each] for each in lines], note=comment), now()
                )
                return question.points * question.rubric.earned(mark.lines)
        raise InputError(f"has no written answer '{answer[:40]}' that counts", record.release.folder)
