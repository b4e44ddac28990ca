"""Raising an appeal on a step, and answering it."""

import secrets
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from ...support.errors import InputError, unknown
from ...support.phrases import phrase, printable
from ...templates.text import Text, _
from ..people.roster import Student
from ..releases.amendments import amending, tidy_reason
from ..releases.record import Record, class_record
from ..releases.release import asked_steps
from ..store import schema
from ..store.entries import State, now
from ..store.events import Kind
from .assessment import Assessment, assess
from .issue import assess_student
from .overrides import EnteredScore, read_points, set_override

LONGEST_APPEAL = 2000
MOST_PER_STEP = 3


@dataclass(frozen=True, slots=True)
class Appeal:
    id: str
    student_id: str
    sheet: int
    item: str
    step: str
    raised: datetime
    text: str
    answered: datetime | None = None
    reply: str = ""
    is_upheld: bool = False  # the reply came with a new mark for the step
    receipt: str | None = None  # of the submission that counted then; 0.1.0 did not keep it


def appeals_in(record: Record, student_id: str | None = None) -> list[Appeal]:
    """Oldest first."""
    found = record.rows(schema.appeals, Appeal).read(student_id=student_id)
    return sorted(found, key=lambda each: (each.raised, each.id))


class NotAppealable(Exception):
    """With the reason, for the student."""

    def __init__(self, message: Text) -> None:
        super().__init__(message.message)
        self.message = message


def raise_appeal(record: Record, student: Student, item: str, step: str, text: str, time: datetime) -> Appeal:
    """The caller sees to it that the student has feedback to appeal. Sending one twice raises it once."""
    assessment = assess_student(record, student)
    release = assessment.release  # as of the sheet whose work counts
    lines = (printable(line.expandtabs(1), "").rstrip() for line in text.splitlines())
    text = "\n".join(lines).strip()
    asked = {
        (stored["item"], each["name"])
        for stored in release.stored_key(student)
        for each in asked_steps(stored)
        if release.is_marked(stored["item"])
    }
    if (item, step) not in asked:
        raise NotAppealable(_("Choose one of your marked steps."))
    if not 0 < len(text) <= LONGEST_APPEAL:
        raise NotAppealable(_("Say why the mark should change, in at most @n characters.", n=LONGEST_APPEAL))
    appeal = Appeal(
        secrets.token_hex(4),
        student.id,
        assessment.sheet,
        item,
        step,
        time,
        text,
        receipt=assessment.result.receipt,
    )
    with record.transaction(student.id):
        earlier = [
            each
            for each in appeals_in(record, student.id)
            if (each.sheet, each.item, each.step) == (appeal.sheet, item, step)
        ]
        if waiting := next((each for each in earlier if not each.answered), None):
            if waiting.text == text:
                return waiting
            raise NotAppealable(_("Your appeal on this step is still waiting for a reply."))
        if len(earlier) >= MOST_PER_STEP:
            raise NotAppealable(_("This step cannot be appealed again here. Speak to your instructor."))
        record.rows(schema.appeals, Appeal).save([appeal])
        record.log([record.event(Kind.APPEALED, student.id, time, item=item, step=step, appeal=appeal.id)])
    return appeal


def reply_to(
    record: Record, student: Student, appeal_id: str, reply: str, score: EnteredScore | None, time: datetime
) -> Appeal:
    """A score overrides the step's, with the reply as its reason. Both are recorded, or neither.

    Sending one twice answers once.
    """
    if not (reply := tidy_reason(reply, required=False)):
        raise InputError(phrase("a reply is needed"))
    with record.transaction(student.id):
        appeal = _with_id(appeals_in(record, student.id), appeal_id)
        if appeal.answered:
            if (appeal.reply, appeal.is_upheld) == (reply, score is not None) and _is_set(
                record, appeal, score
            ):
                return appeal
            raise InputError(
                phrase(
                    "the appeal @id is answered already; an override can still change the mark", id=appeal.id
                )
            )
        if score is not None:
            if appeal.sheet not in record.release.counting_sheets(student.id):
                raise InputError(
                    phrase(
                        "the appeal @id is about a sheet that has been replaced; give no score", id=appeal.id
                    )
                )
            _refuse_lowering_later_work(assess_student(record, student), appeal, score)
            set_override(
                record, student, score, reply, item=appeal.item, step=appeal.step, sheet=appeal.sheet
            )
        appeal = replace(appeal, answered=time, reply=reply, is_upheld=score is not None)
        record.rows(schema.appeals, Appeal).save([appeal])
        record.log([record.event(Kind.APPEAL_ANSWERED, student.id, time, appeal=appeal.id, reply=reply)])
    return appeal


def _is_set(record: Record, appeal: Appeal, score: EnteredScore | None) -> bool:
    return score is None or any(
        (each.item, each.step, each.sheet) == (appeal.item, appeal.step, appeal.sheet)
        and each.score == read_points(score, each.out_of)
        for each in record.overrides(appeal.student_id)
    )


def as_appealed(present: Assessment, appeal: Appeal) -> Assessment:
    """Assesses the work that the appeal is about, which may no longer be the work that counts."""
    if appeal.receipt and appeal.receipt == present.result.receipt:
        return present
    case = present.case
    then = (
        [replace(each, state=State.ACCEPTED) for each in case.submissions if each.receipt == appeal.receipt]
        if appeal.receipt
        else [each for each in case.submissions if not each.time or each.time <= appeal.raised]
    )
    release = replace(present.release.on_sheet(appeal.student_id, appeal.sheet), first_sheets={})
    return assess(release, replace(case, submissions=then, sitting=None))


def _refuse_lowering_later_work(present: Assessment, appeal: Appeal, score: EnteredScore) -> None:
    if present.sheet != appeal.sheet or as_appealed(present, appeal).result.receipt == present.result.receipt:
        return
    for step in present.steps(appeal.item):
        if step["name"] == appeal.step and read_points(score, step["max_score"]) < step["score"]:
            raise InputError(
                phrase(
                    "the student has since handed in other work, which earns @score at this step, so that"
                    " mark would lower theirs; reply without a mark",
                    score=step["score"],
                )
            )


def _with_id(appeals: list[Appeal], appeal_id: str) -> Appeal:
    by_id = {each.id: each for each in appeals}
    if appeal_id not in by_id:
        raise InputError(unknown("appeal", appeal_id, by_id) if by_id else phrase("there are no appeals"))
    return by_id[appeal_id]


def appeals(release: Path | str, student: str | None = None, *, answered: bool = False) -> list[Appeal]:
    """The appeals that wait for a reply, oldest first. With `answered`, the others are there too."""
    with class_record(release) as (record, people):
        who = None if student is None else people.require(student).id
        enrolled = [each for each in appeals_in(record, who) if people.find(each.student_id)]
        return [each for each in enrolled if answered or not each.answered]


def answer_appeal(release: Path | str, appeal: str, reply: str, score: EnteredScore | None = None) -> Appeal:
    """`appeal` is its id. Without a score the mark stands."""
    with amending(release) as (record, people):
        found = _with_id(appeals_in(record), appeal)
        return reply_to(record, people.require(found.student_id), found.id, reply, score, now())
