"""Overrides on an anonymous paper's parts, which wait while it is in doubt whose the paper is."""

from ...course.releases.record import Record
from ...course.store.entries import Override
from ...course.store.events import Kind
from ...course.store.papers import Paper
from ...engine.arithmetic import Fraction


def _setting(paper: Paper) -> str:
    return f"overrides of {paper.student_id} on {paper.id}"


def hold_overrides(record: Record, paper: Paper) -> None:
    """They must not count for another paper that turns out to be the student's."""
    held = [each for each in record.overrides(paper.student_id) if each.sheet == paper.sheet]
    for each in held:
        record.remove_override(each)
    if held:
        stored = [[each.item, each.step, str(each.score), str(each.out_of), each.reason] for each in held]
        record.save_setting(_setting(paper), stored)


def return_overrides(record: Record, paper: Paper) -> None:
    """Puts the overrides back once the paper is the student's again. Any newer override stands."""
    if not (stored := record.setting(_setting(paper))):
        return
    student, sheet = paper.student_id, paper.sheet
    newer = {(each.item, each.step) for each in record.overrides(student) if each.sheet == sheet}
    for item, step, *fractions, reason in stored:
        if (item, step) not in newer:
            score, out_of = map(Fraction, fractions)
            record.save_overrides([Override(student, item, step, score, out_of, reason, sheet)])
            details = {"item": item, "step": step, "score": float(score), "out_of": float(out_of)}
            record.log([record.event(Kind.OVERRIDDEN, student, reason=reason, **details)])
    record.save_setting(_setting(paper), [])
