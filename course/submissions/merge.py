"""Adding a batch to what is on record, so that grading the same files again changes nothing."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from ...support.phrases import command_advice, listed, phrase
from ..store.entries import Fault, State, Submission
from ..store.events import Kind, sentence
from .intake import NOBODY, Arrival
from .misfiled import is_gone, is_misfiled, refiling
from .owners import REMEDY, Evidence


@dataclass
class Merged:
    by_student: dict[str, list[Submission]] = field(default_factory=lambda: defaultdict(list))
    changed: list[Submission] = field(default_factory=list)
    # Faulty files, and those that are now placed with another student.
    removed: list[Submission] = field(default_factory=list)
    refilings: list[dict[str, str]] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)  # the students whose files gave way to work on record
    # A table of times may have been left as it was for a new file, or corrected without --retime.
    at_old_time: list[str] = field(default_factory=list)
    at_new_time: list[str] = field(default_factory=list)

    @property
    def notes(self) -> list[str]:
        notes = [f"{sentence(Kind.REFILED, each)}." for each in self.refilings]
        if self.outdated:
            notes.append(
                phrase(
                    "The files of these students are older than work on record, and do not replace it:"
                    " @names.",
                    names=listed(self.outdated),
                )
                + command_advice(" If that is wrong, use --times or stepmark accept.")
            )
        if self.at_old_time:
            notes.append(
                "The files of these students have changed, but their times have not:"
                f" {listed(self.at_old_time)}. If a new file came later, correct its time in the table, and"
                " grade again with --retime."
            )
        if self.at_new_time:
            notes.append(
                f"The same work of these students is on record with another time, and the earlier one counts:"
                f" {listed(self.at_new_time)}. To use the times in the table, grade again with --retime."
            )
        return notes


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
        merged.outdated += [student_id] if _gave_way(list(before.values()), list(present.values())) else []
        _note_times(merged, student_id, list(before.values()), list(present.values()), retime)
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


def _note_times(
    merged: Merged, student_id: str, before: list[Submission], present: list[Submission], retime: bool
) -> None:
    """An LMS dates its own files, so only a table that the instructor keeps can be out of date."""
    receipts = {each.receipt for each in before}
    pairs = [
        (old, new)
        for new in present
        if new.source == "folder" and new.receipt not in receipts and new.is_sound
        for old in before
        if old.source == "folder" and old.name == new.name and old.time and new.time
    ]
    if any(old.time == new.time and old.digest != new.digest for old, new in pairs):
        merged.at_old_time.append(student_id)
    elif not retime and any(old.digest == new.digest and old.time != new.time for old, new in pairs):
        merged.at_new_time.append(student_id)


def _without_refiled(arrivals: list[Arrival], recorded: list[Submission]) -> list[Arrival]:
    """Leaves out files that are still under a wrong name, but were accepted for their real owner."""
    accepted = {(*_upload(each), each.origin): each for each in recorded if each.source == "instructor"}

    def is_settled(sent: Submission) -> bool:
        rightful = accepted.get((*_upload(sent), sent.origin))
        return bool(rightful and not rightful.is_withdrawn and is_misfiled(sent, rightful))

    return [each for each in arrivals if not is_settled(each.submission)]


def _clear_renamed(merged: Merged, recorded: list[Submission], arrivals: list[Arrival], origin: str) -> None:
    """Clears the error of a misfiled file that the instructor has renamed for its real owner."""
    known = {(each.student_id, each.digest) for each in recorded if not each.fault or each.is_withdrawn}
    new = {
        each.digest: each
        for each in merged.changed
        if each.is_sound and (each.student_id, each.digest) not in known
    }
    present = {_upload(each.submission) for each in arrivals}
    for each in recorded:
        if not (each.digest in new and is_misfiled(each, new[each.digest])) or _upload(each) in present:
            continue
        if (each.origin == origin or is_gone(each)) and each not in merged.removed:
            merged.by_student[each.student_id].remove(each)
            merged.removed.append(each)
            merged.refilings.append(refiling(each, new[each.digest]))


def _by_best_evidence(
    recorded: list[Submission], arrivals: list[Arrival]
) -> tuple[list[Submission], list[Arrival], list[Submission]]:
    """One upload read with and without the worksheet belongs where the worksheet says, whichever came first.

    Gives the recorded files that stay, the arrivals that count, and the recorded files that were misplaced.
    """
    vouched = {
        _same_upload(each.submission): each.submission.student_id
        for each in arrivals
        if each.evidence is Evidence.ACCOUNT_NUMBER
        or (each.evidence is Evidence.PATH and each.submission.student_id != NOBODY)
    }
    kept, misplaced = [], []
    for each in recorded:
        is_right = vouched.get(_same_upload(each), each.student_id) == each.student_id
        (kept if is_right or each.is_accepted else misplaced).append(each)
    owners = {
        _same_upload(each): each
        for each in kept
        if each.account is not None and (each.student_id or each.fault is Fault.OUTSIDER)
    }

    def weighed(arrival: Arrival) -> Arrival:
        sent = arrival.submission
        known = owners.get(_same_upload(sent), sent)
        if arrival.evidence is Evidence.ACCOUNT_NAME and known.student_id != sent.student_id:
            return replace(arrival, submission=replace(known, time=known.time or sent.time), is_work=False)
        return arrival

    return kept, list(map(weighed, arrivals)), misplaced


def _upload(submission: Submission) -> tuple[str, str]:
    return submission.name, submission.digest


def _same_upload(submission: Submission) -> tuple[str, ...]:
    """Identifies an upload. A classmate can copy its name and text, but not its account or its folder."""
    return submission.account or submission.origin, *_upload(submission)


def _without_impostors(arrivals: list[Arrival], recorded: list[Submission]) -> list[Arrival]:
    """Makes a file unmatched if only a name ties it to a student, and another account claims them too."""
    known, accounts = {(each.student_id, each.source, each.account) for each in recorded}, defaultdict(set)
    for each in [*recorded, *(arrival.submission for arrival in arrivals)]:
        if each.account and each.student_id != NOBODY:
            accounts[each.student_id, each.source].add(each.account)

    def checked(arrival: Arrival) -> Arrival:
        sent = arrival.submission
        if (
            arrival.evidence is not Evidence.ACCOUNT_NAME
            or len(accounts[sent.student_id, sent.source]) < 2
            or (sent.student_id, sent.source, sent.account) in known
        ):
            return arrival
        problem = (
            phrase(
                "bears the name of '@student_id', for whom another account also uploaded",
                student_id=sent.student_id,
            )
            + REMEDY
        )
        doubted = replace(sent, student_id=NOBODY, fault=Fault.UNMATCHED, problem=problem, time=None)
        return replace(arrival, submission=doubted, is_work=False)

    return list(map(checked, arrivals))


def _was_cleared(submission: Submission, origin: str) -> bool:
    """Whether a faulty file that has left its folder can be forgotten. One with a time stays on record."""
    is_faulty = bool(submission.fault) and submission.state is State.HANDED_IN
    is_evidence = submission.time is not None and submission.student_id != NOBODY
    return is_faulty and submission.origin == origin and not is_evidence


def _placed(
    before: list[Submission], arrivals: list[Arrival], origin: str, retime: bool
) -> dict[str, Submission]:
    """One student's files of this batch, as they are to be recorded."""
    next_batch = 1 + max((each.batch for each in before), default=0)
    lowest_batch = min((each.batch for each in before), default=0)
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
        same = [each for each in twins if each.name == sent.name and _is_same_outcome(each, sent)]
        known = next((each for each in same if each.time == sent.time), None) or next(
            (each for each in same if None in (each.time, sent.time)), None
        )
        if known:
            sent = _seen_again(known, sent, origin)
        earlier = [each.batch for each in ([known] if known else twins)]
        if earlier and not moves_up:
            batch = max(earlier)
        else:
            batch = lowest_batch - 1 if not earlier and _is_outdated(sent, before) else next_batch
        placed[sent.receipt] = replace(sent, batch=batch)
    return placed


def _is_same_outcome(known: Submission, sent: Submission) -> bool:
    """A late file is the same upload before and after it is given its time."""
    faults = {known.fault, sent.fault}
    return len(faults) == 1 or known.is_withdrawn or faults == {None, Fault.LATE_WITHOUT_TIME}


def _seen_again(known: Submission, sent: Submission, origin: str) -> Submission:
    seen = replace(known, time=known.time or sent.time, origin=origin, dated=known.dated or sent.dated)
    if known.is_withdrawn:
        return seen
    if seen.time and sent.fault is Fault.LATE_WITHOUT_TIME:
        return replace(seen, fault=None, problem=None)
    return replace(seen, fault=sent.fault, problem=sent.problem, named=sent.named)


def _is_outdated(sent: Submission, before: list[Submission]) -> bool:
    """Whether an LMS's download dates this file before work that is on record."""
    return any(each.is_sound and each.dated and sent.dated and sent.dated < each.dated for each in before)


def _gave_way(before: list[Submission], present: list[Submission]) -> bool:
    """Whether only the order of downloads keeps this student's files from counting."""
    batches = [each.batch for each in present if each.is_sound and each.dated and not each.time]
    digests = {each.digest for each in present}
    later = [each.batch for each in before if each.is_sound and not each.time and each.digest not in digests]
    return bool(batches and later) and max(batches) < max(later)


def _is_fresh(before: list[Submission], arrivals: list[Arrival], origin: str) -> bool:
    """Whether these files should count over those on record. Old files that come again do not."""
    given = {each.submission.digest for each in arrivals if each.is_work}
    usable = [each for each in before if each.is_sound]
    if not given:
        return False
    if new := given - {each.digest for each in before if not each.fault or each.is_withdrawn}:
        sent = [each.submission for each in arrivals if each.submission.digest in new]
        return not all(_is_outdated(each, before) for each in sent)
    top = max((each.batch for each in usable), default=0)
    leading = [each for each in usable if each.batch == top]
    present = {each.submission.digest for each in arrivals}
    absent = [each for each in leading if each.digest not in present]
    settles_a_tie = len(absent) < len(leading)
    is_in_place = all(each.origin == origin for each in absent)
    if any(each.submission.account is not None for each in arrivals):  # an older download may take its place
        return bool(absent) and settles_a_tie and is_in_place
    return bool(absent) and (settles_a_tie or is_in_place)
