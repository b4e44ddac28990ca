"""Adding a batch to what is on record, so that grading the same files again changes nothing."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from ..record.entries import Submission
from .intake import NOBODY, Arrival


@dataclass
class Merged:
    by_student: dict[str, list[Submission]] = field(default_factory=lambda: defaultdict(list))
    changed: list[Submission] = field(default_factory=list)
    removed: list[Submission] = field(default_factory=list)  # only ever files that could not be used


def merge(recorded: list[Submission], arrivals: list[Arrival], origin: str, retime: bool = False) -> Merged:
    merged, arrived = Merged(), defaultdict(list)
    for submission in recorded:
        merged.by_student[submission.student_id].append(submission)
    for arrival in arrivals:
        arrived[arrival.submission.student_id].append(arrival)
    for student_id in dict.fromkeys([*arrived, NOBODY]):
        before = {each.receipt: each for each in merged.by_student[student_id]}
        present = _placed(list(before.values()), arrived[student_id], origin, retime)
        gone = [
            each for each in before.values() if each.receipt not in present and _was_cleared(each, origin)
        ]
        merged.changed += [each for receipt, each in present.items() if each != before.get(receipt)]
        merged.removed += gone
        merged.by_student[student_id] = [each for each in (before | present).values() if each not in gone]
    placed = {each.digest for student_id, some in merged.by_student.items() if student_id for each in some}
    unmatched = merged.by_student[NOBODY]
    here = {arrival.submission.receipt for arrival in arrived[NOBODY]}
    merged.by_student[NOBODY] = [
        each for each in unmatched if each.receipt in here or each.digest not in placed
    ]
    merged.removed += [each for each in unmatched if each.receipt not in here and each.digest in placed]
    return merged


def _was_cleared(submission: Submission, origin: str) -> bool:
    """A faulty file that was mended or taken out of its folder. An upload with a time stays on record."""
    is_faulty = bool(submission.problem) and not submission.is_withdrawn and not submission.accepted
    is_evidence = submission.time is not None and submission.student_id != NOBODY
    return is_faulty and submission.origin == origin and not is_evidence


def _placed(
    before: list[Submission], arrivals: list[Arrival], origin: str, retime: bool
) -> dict[str, Submission]:
    """One student's files of this batch, as they are to be recorded."""
    next_batch = 1 + max((each.batch for each in before), default=0)
    moves_up = _is_fresh(before, arrivals, origin)
    placed = {}
    for arrival in arrivals:
        sent = arrival.submission
        twins = [each for each in before if each.digest == sent.digest]
        if twins and not arrival.states_sheet:  # the same work cannot answer a sheet that was drawn since
            sent = replace(sent, sheet=twins[0].sheet)
        if retime and sent.time:
            placed |= {
                each.receipt: replace(each, time=sent.time) for each in twins if each.source != "server"
            }
            twins = [placed.get(each.receipt, each) for each in twins]
        same = [
            each
            for each in twins
            if each.name == sent.name and (each.problem == sent.problem or each.is_withdrawn)
        ]
        known = next((each for each in same if each.time == sent.time), None) or next(
            (each for each in same if None in (each.time, sent.time)), None
        )
        if known:
            sent = replace(known, time=known.time or sent.time, origin=origin)
        earlier = [each.batch for each in ([known] if known else twins)]
        placed[sent.receipt] = replace(sent, batch=next_batch if moves_up or not earlier else max(earlier))
    return placed


def _is_fresh(before: list[Submission], arrivals: list[Arrival], origin: str) -> bool:
    """Whether these files are the instructor's latest word on the student, and not old ones given again."""
    given = {each.submission.digest for each in arrivals if each.is_work}
    usable = [each for each in before if not each.problem]
    if not given:
        return False
    if given - {each.digest for each in before if not each.problem or each.is_withdrawn}:
        return True
    top = max((each.batch for each in usable), default=0)
    leading = [each for each in usable if each.batch == top]
    present = {each.submission.digest for each in arrivals}
    absent = [each for each in leading if each.digest not in present]
    settles_a_tie = len(absent) < len(leading)
    return bool(absent) and (settles_a_tie or all(each.origin == origin for each in absent))
