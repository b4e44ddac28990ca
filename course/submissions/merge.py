"""Adding a batch to what is on record, so that grading the same files again changes nothing."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from ..store.entries import Event, Submission
from .intake import NOBODY, Arrival
from .misfiled import is_gone, is_misfiled, refiling_event
from .owners import OUTSIDER, account_in


@dataclass
class Merged:
    by_student: dict[str, list[Submission]] = field(default_factory=lambda: defaultdict(list))
    changed: list[Submission] = field(default_factory=list)
    removed: list[Submission] = field(
        default_factory=list
    )  # faulty files, and those now placed with another student
    events: list[Event] = field(default_factory=list)


def merge(recorded: list[Submission], arrivals: list[Arrival], origin: str, retime: bool = False) -> Merged:
    merged, arrived = Merged(), defaultdict(list)
    recorded, arrivals, merged.removed = _by_best_evidence(recorded, arrivals)
    for submission in recorded:
        merged.by_student[submission.student_id].append(submission)
    for arrival in _without_impostors(_without_refiled(arrivals, recorded), recorded):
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
    _clear_renamed(merged, recorded, arrivals, origin)
    placed = {each.digest for student_id, some in merged.by_student.items() if student_id for each in some}
    here = {_upload(arrival.submission) for arrival in arrived[NOBODY]}
    unmatched, merged.by_student[NOBODY] = merged.by_student[NOBODY], []
    for each in unmatched:
        is_settled = each.digest in placed and _upload(each) not in here
        (merged.removed if is_settled else merged.by_student[NOBODY]).append(each)
    return merged


def _without_refiled(arrivals: list[Arrival], recorded: list[Submission]) -> list[Arrival]:
    """A misfiled file that the instructor accepted for its owner may still lie under the wrong name."""
    accepted = {(*_upload(each), each.origin): each for each in recorded if each.source == "instructor"}

    def is_settled(sent: Submission) -> bool:
        rightful = accepted.get((*_upload(sent), sent.origin))
        return bool(rightful and not rightful.is_withdrawn and is_misfiled(sent, rightful))

    return [each for each in arrivals if not is_settled(each.submission)]


def _clear_renamed(merged: Merged, recorded: list[Submission], arrivals: list[Arrival], origin: str) -> None:
    """A misfiled file that leaves in the very batch that first brings its text to its owner."""
    known = {(each.student_id, each.digest) for each in recorded if not each.problem or each.is_withdrawn}
    new = {
        each.digest: each
        for each in merged.changed
        if not each.problem and (each.student_id, each.digest) not in known
    }
    present = {_upload(each.submission) for each in arrivals}
    for each in recorded:
        if not (each.digest in new and is_misfiled(each, new[each.digest])) or _upload(each) in present:
            continue
        if (each.origin == origin or is_gone(each)) and each not in merged.removed:
            merged.by_student[each.student_id].remove(each)
            merged.removed.append(each)
            merged.events.append(refiling_event(each, new[each.digest]))


def _by_best_evidence(
    recorded: list[Submission], arrivals: list[Arrival]
) -> tuple[list[Submission], list[Arrival], list[Submission]]:
    """One upload read with and without the worksheet belongs where the worksheet says, whichever came first.

    Gives the recorded files that stay, the arrivals that count, and the recorded files that were misplaced.
    """
    vouched = {_upload(each.submission): each.submission.student_id for each in arrivals if each.is_vouched}
    kept, misplaced = [], []
    for each in recorded:
        (
            kept
            if each.accepted or vouched.get(_upload(each), each.student_id) == each.student_id
            else misplaced
        ).append(each)
    owners = {
        _upload(each): each
        for each in kept
        if each.source == "moodle" and (each.student_id or OUTSIDER in (each.problem or ""))
    }

    def weighed(arrival: Arrival) -> Arrival:
        sent = arrival.submission
        is_doubtful = arrival.is_unconfirmed or (sent.student_id == NOBODY and not arrival.is_vouched)
        known = owners.get(_upload(sent), sent)
        if is_doubtful and known.student_id != sent.student_id:
            return replace(arrival, submission=known, is_work=False, is_unconfirmed=False)
        return arrival

    return kept, list(map(weighed, arrivals)), misplaced


def _upload(submission: Submission) -> tuple[str, str]:
    return submission.name, submission.digest


def _without_impostors(arrivals: list[Arrival], recorded: list[Submission]) -> list[Arrival]:
    """An account that the roster cannot confirm is believed, unless another sent that student's work."""
    if not any(each.is_unconfirmed for each in arrivals):
        return arrivals
    accounts = defaultdict(set)
    for submission in [*recorded, *(each.submission for each in arrivals)]:
        if account := account_in(submission.name):
            accounts[submission.student_id, account.lms].add(account.number)

    def checked(arrival: Arrival) -> Arrival:
        sent = arrival.submission
        if not arrival.is_unconfirmed or len(accounts[sent.student_id, sent.source]) < 2:
            return arrival
        problem = (
            f"names the student '{sent.student_id}', for whom another account also uploaded;"
            " give Moodle's worksheet with --times, or choose with stepmark accept"
        )
        return replace(arrival, submission=replace(sent, student_id=NOBODY, problem=problem), is_work=False)

    return list(map(checked, arrivals))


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
