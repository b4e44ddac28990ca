"""Late work never lowers a mark."""

from collections.abc import Callable
from dataclasses import replace

from ...engine.arithmetic import Fraction
from ...support.phrases import phrase
from ..store.entries import Submission
from .choice import Choice
from .results import SubmittedFile


def earlier_choices(
    latest: Choice,
    submissions: list[Submission],
    late: list[Submission],
    choose: Callable[[list[Submission]], Choice],
) -> list[Choice]:
    """What counted before each late hand-in. `latest` is the choice among all the submissions."""
    if not late or len(submissions) == 1 or (latest.submission and latest.submission.is_accepted):
        return []
    late_receipts = {each.receipt for each in late}
    on_time = [each for each in submissions if each.receipt not in late_receipts]
    times = sorted({each.time for each in late if each.time})
    return [choose(on_time + [each for each in late if each.time and each.time < time]) for time in times]


def never_lower(
    latest: Choice, earlier: list[Choice], total: Callable[[Submission], Fraction | None]
) -> Choice:
    """The choice that earns most, or the earliest of equals. `total` gives a score after its penalty."""
    last = latest.submission
    if not earlier or (last and total(last) is None):
        return latest
    scored = [
        (score, each)
        for each in (*earlier, latest)
        if each.submission and (score := total(each.submission)) is not None
    ]
    best = max(scored, key=lambda pair: pair[0], default=(None, latest))[1]
    if not best.submission or best.submission == last:
        return latest
    counting, settled = best.submission, {file.receipt: file for file in best.files}

    def outcome(file: SubmittedFile) -> SubmittedFile:
        if file.receipt in settled or file.status != "graded":
            return settled.get(file.receipt, file)
        return replace(
            file,
            status="superseded",
            cause=phrase("came late and earns no more, so @work counts", work=counting.label),
        )

    return Choice(counting, list(map(outcome, latest.files)), best.passed_over)
