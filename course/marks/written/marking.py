"""Marking written answers. Each marker is handed another, and nobody replaces a mark unseen."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from ...releases.record import Record
from ...releases.rubrics import Rubric, changing, read_rubrics
from ...store.events import Kind
from ...store.written import Hold, WrittenMark
from .answers import Question, WrittenAnswer
from .comments import add_comment, tidy_comment

HOLD = timedelta(minutes=15)  # for which an answer stays with someone who has gone quiet


@dataclass(frozen=True)
class Award:
    """What a marker gives one answer: the ids of rubric lines and of kept comments, and a note."""

    lines: Collection[str]
    comments: Collection[str] = ()
    note: str = ""
    keeps_note: bool = False  # as a comment for other answers too


class MarkedMeanwhile(Exception):
    """Someone else has marked it otherwise since this marker saw it."""


class RubricChanged(Exception):
    """The rubric has changed since this marker saw it."""


def mark_stamp(mark: WrittenMark | None) -> str:
    return _stamp(mark and (mark.lines, mark.comments, mark.note))


def rubric_stamp(rubric: Rubric) -> str:
    return _stamp([(line.id, line.text, line.share) for line in rubric.lines])


def _stamp(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]


def marker_of(record: Record) -> str:
    return str(record.course.actor)


def _present_mark(record: Record, answer: WrittenAnswer) -> WrittenMark | None:
    place = {"item": answer.item, "step": answer.step, "sheet": answer.marking.sheet, "digest": answer.digest}
    return record.written_marks.first(student_id=answer.student.id, **place)


def held_by_others(record: Record, question: Question, time: datetime) -> set[str]:
    holds = record.holds.read(item=question.item, step=question.step)
    return {each.answer for each in holds if each.marker != marker_of(record) and each.until > time}


def take_next(record: Record, question: Question, time: datetime, after: str = "") -> WrittenAnswer | None:
    """Holds an answer that waits and that nobody else has open: the next `after` that id, or the held one."""
    me, waiting = marker_of(record), [each for each in question.answers if each.waits]
    with changing(record, question.part):
        taken = held_by_others(record, question, time)
        mine = record.holds.first(marker=me, item=question.item, step=question.step)
        first = "" if after or not mine else mine.answer
        free = sorted(
            (each for each in waiting if each.id not in taken),
            key=lambda each: (each.id != first, each.id <= after),
        )
        # The question was read before this turn came, and a colleague may have marked one since.
        found = next((each for each in free if not _present_mark(record, each)), None)
        if found:
            record.holds.save([Hold(me, *question.part, found.id, time + HOLD)])
        elif mine:
            record.holds.remove(marker=me, item=question.item, step=question.step)
        return found


def give_mark(
    record: Record,
    question: Question,
    answer: WrittenAnswer,
    award: Award,
    time: datetime,
    seen_mark: str | None = None,
    seen_rubric: str | None = None,
) -> WrittenMark:
    """Records a mark. Sending the same one twice records it once.

    `seen_mark` and `seen_rubric` are the stamps of what the marker was shown.
    """
    note = tidy_comment(award.note)
    with changing(record, question.part):
        rubric, before = read_rubrics(record)[question.part], _present_mark(record, answer)
        lines = [line.id for line in rubric.lines if line.id in award.lines]
        if seen_rubric not in (None, rubric_stamp(rubric)) or len(lines) < len(set(award.lines)):
            raise RubricChanged
        comments = {each.id for each in rubric.comments if each.id in award.comments}
        if note and award.keeps_note:
            comments, note = comments | {add_comment(record, question.part, note, time).id}, ""
        place = (answer.student.id, answer.marking.sheet, *question.part, answer.digest)
        mark = WrittenMark(*place, lines, sorted(comments), note, marker_of(record), time)
        if before and replace(before, marker=mark.marker, time=time) == mark:
            return before
        if seen_mark not in (None, mark_stamp(before)):
            raise MarkedMeanwhile
        record.written_marks.save([mark])
        details = {
            "item": question.item,
            "step": question.step,
            "score": float(question.points * rubric.earned(lines)),
            "out_of": float(question.points),
            "lines": [line.text for line in rubric.lines if line.id in lines],
        }
        record.log([record.event(Kind.WRITTEN_MARKED, answer.student.id, time, **details)])
        return mark
