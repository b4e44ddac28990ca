"""Which of a student's submissions counts, and what becomes of the others."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from ...support.phrases import command_advice, phrase
from ..store.entries import Submission
from .results import FileStatus, SubmittedFile
from .step_marks import Content

ACCEPTED, TIMED, UNTIMED, AFTER_CLOSING = 3, 2, 1, 0
EARLIER_SHEET = phrase("answers an earlier sheet, which has been replaced")
AFTER_SEEING = phrase("came after the student had seen the results") + command_advice(
    "; to count it all the same, use stepmark accept"
)
UNTIMED_AFTER_SEEING = phrase(
    "has no time, and was graded after the student had seen the results"
) + command_advice("; give its time with --times, or use stepmark accept")


@dataclass
class Choice:
    submission: Submission | None = None
    files: list[SubmittedFile] = field(default_factory=list)
    passed_over: list[Submission] = field(default_factory=list)  # faulty, and not older than what counts


def choose(
    submissions: list[Submission],
    sheet: int,
    is_closed: Callable[[datetime], bool],
    content: Callable[[Submission], Content],
    seen: datetime | None,
) -> Choice:
    """The latest timed upload counts, as of when that work was first sent.

    One with nothing readable in it counts only if no other has anything. `seen` is when the student saw the
    sheet's results.
    """
    if len(submissions) == 1:  # as for most of a class, so there is nothing to rank
        [only] = submissions
        if (
            only.sheet == sheet
            and only.is_sound
            and not _came_after(only, seen)
            and content(only) is Content.ANSWERS
        ):
            return Choice(only, [_as_file(only, "graded", None)])
    outcomes: dict[str, tuple[FileStatus, str | None]] = {}
    withdrawn = {each.digest: each.problem for each in submissions if each.is_withdrawn}
    copies: dict[str, list[Submission]] = defaultdict(list)
    for each in submissions:
        if each.sheet != sheet and each.source == "server":  # so it was there when the new sheet was drawn
            outcomes[each.receipt] = "superseded", EARLIER_SHEET
        elif each.sheet != sheet:
            outcomes[each.receipt] = "error", EARLIER_SHEET
        elif each.digest in withdrawn and not each.is_accepted:
            outcomes[each.receipt] = "superseded", withdrawn[each.digest]
        elif each.fault and not each.is_accepted:
            outcomes[each.receipt] = "error", each.problem
        elif _came_after(each, seen) and not each.is_accepted:
            outcomes[each.receipt] = "error", AFTER_SEEING if each.time else UNTIMED_AFTER_SEEING
        else:
            copies[each.digest].append(each)

    tiers: dict[tuple[int, float, int], list[Submission]] = defaultdict(list)
    for same in copies.values():
        first = min(
            same,
            key=lambda each: (not each.is_accepted, not each.time, _seconds(each), -each.batch, each.name),
        )
        tiers[_rank(first, same, is_closed)].append(first)
        outcomes |= {
            each.receipt: ("superseded", _copy_of(first, each)) for each in same if each is not first
        }

    choice = _first_readable([tiers[rank] for rank in sorted(tiers, reverse=True)], content, outcomes)
    winner = choice.submission
    for (standing, *_order), tier in tiers.items():
        for each in tier:
            outcomes.setdefault(each.receipt, _outranked(each, standing, winner))
    for each in sorted(submissions, key=lambda each: (each.name, _seconds(each), each.receipt)):
        status, cause = outcomes[each.receipt]
        choice.files.append(_as_file(each, status, cause))
        if winner and not winner.is_accepted and status == "error" and not _is_older(each, winner):
            choice.passed_over.append(each)
    return choice


def _copy_of(first: Submission, copy: Submission) -> str:
    is_renamed = copy.label != first.label
    same = phrase("is the same as @work", work=first.label) if is_renamed else phrase("was sent twice")
    return same + (phrase(", and the first time counts") if first.time else "")


def _came_after(submission: Submission, seen: datetime | None) -> bool:
    return bool(seen and submission.received and (submission.time or submission.received) > seen)


def _as_file(each: Submission, status: FileStatus, cause: str | None) -> SubmittedFile:
    return SubmittedFile(each.label, status, each.student_id, cause, each.time, each.receipt, each.fault)


def _seconds(submission: Submission) -> float:
    return submission.time.timestamp() if submission.time else 0.0


def _is_older(one: Submission, other: Submission) -> bool:
    return (
        (one.time, one.batch) < (other.time, other.batch)
        if one.time and other.time
        else one.batch < other.batch
    )


def _rank(
    first: Submission, same: list[Submission], is_closed: Callable[[datetime], bool]
) -> tuple[int, float, int]:
    if first.is_accepted:
        return ACCEPTED, 0, 0
    if first.time:
        # Old work sent again after closing must not displace what was sent in time.
        in_time = [each for each in same if each.time and not is_closed(each.time)]
        # A file that the instructor has mended shares its time with the original, and came later.
        latest = max((_seconds(each), each.batch) for each in in_time or same)
        return TIMED if in_time else AFTER_CLOSING, *latest
    return UNTIMED, 0, first.batch


def _first_readable(
    tiers: list[list[Submission]],
    content: Callable[[Submission], Content],
    outcomes: dict[str, tuple[FileStatus, str | None]],
) -> Choice:
    chosen: Submission | None = None
    for tier in tiers:
        answered = []
        for each in sorted(tier, key=lambda each: each.name):
            if content(each) is Content.ANSWERS:
                answered.append(each)
            elif content(each) is Content.NO_STEPS:
                outcomes[each.receipt] = "error", phrase("has no line of the form 'step = value'")
            else:
                outcomes[each.receipt] = "error", phrase("has no answer that can be read")
                chosen = chosen or each
        if len(answered) > 1:
            for at, each in enumerate(answered):
                outcomes[each.receipt] = (
                    "error",
                    phrase("differs from @work, and nothing says which counts", work=answered[at - 1].label)
                    + command_advice("; remove one, or choose with stepmark accept"),
                )
            return Choice()
        if answered or (chosen and chosen.is_accepted):
            chosen = answered[0] if answered else chosen
            break
    if not chosen:
        return Choice()
    outcomes[chosen.receipt] = "graded", None
    return Choice(chosen)


def _outranked(each: Submission, standing: int, winner: Submission | None) -> tuple[FileStatus, str]:
    if winner is None:
        return "superseded", phrase("is older than the student's other files")
    if winner.is_accepted:
        return "superseded", phrase("gives way to @work, which the instructor accepted", work=winner.label)
    if standing == AFTER_CLOSING:
        return "superseded", phrase("came after submissions closed, so @work counts", work=winner.label)
    if standing == UNTIMED and winner.time and not _is_older(each, winner):
        return (
            "error",
            phrase("has no time, so @work counts", work=winner.label)
            + command_advice("; give it one with --times, or use stepmark accept"),
        )
    if winner.holds_program and winner.source != "server" and winner.label != each.label:
        return "superseded", phrase("counts only for the parts that the later @work lacks", work=winner.label)
    if winner.label == each.label:
        return "superseded", phrase("is replaced by a later file of the same name")
    return "superseded", phrase("is replaced by the later @work", work=winner.label)
