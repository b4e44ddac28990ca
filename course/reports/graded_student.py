"""One student's part of a grading run: their marks, their page and how they moved."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...support.files import write_text
from ..marks.assessment import Assessment, assess
from ..marks.cases import Case, work_of
from ..marks.feedback import Feedback
from ..marks.issue import Marker, unmarked
from ..marks.mark_changes import move_between
from ..marks.results import Move, SubmittedFile
from ..store.entries import HeldMark, Mark, Marking
from .class_marks import mark_of
from .results_folder import StudentOutput


@dataclass(frozen=True)
class Graded:
    output: StudentOutput
    files: list[SubmittedFile]
    keys: Mapping[str, str]
    marking: Marking | None  # of the work that counts
    mark: Mark | None = None  # if it differs from the one last reported
    move: Move | None = None
    issued: Sequence[Marking] = ()
    held: HeldMark | None = None


def stamp_of(settings: str, assessed: Assessment) -> str:
    """A digest of all that a student's page and their line of results.json are made from."""
    result = assessed.result
    facts = [
        result.as_json(assessed.release.max_score, []),
        list(map(float, result.item_scores.values())),
        (marking := assessed.marking or assessed.unfinished) and marking.summary,
        assessed.sheet,
    ]
    return hashlib.sha256((settings + json.dumps(facts)).encode()).hexdigest()[:16]


def as_it_stands(assessed: Assessment, output: StudentOutput) -> Graded:
    return Graded(output, assessed.files, assessed.summary.keys if assessed.summary else {}, assessed.marking)


def grade_student(
    marker: Marker, again: bool, settings: str, staging: Path | None, task: tuple[Case, Mark | None]
) -> Graded:
    case, before = task
    issued = marker.issue(case, again)
    assessed, detail = assess(marker.release, issued.case), ""
    result, stamp = assessed.result, stamp_of(settings, assessed)
    if staging:
        feedback = Feedback(
            assessed, issued.items.get(work_of(assessed.marking), ()) if assessed.marking else ()
        )
        write_text(staging / result.feedback, feedback.page)
        if feedback.fault:
            assessed.report(
                f"the feedback gives the mark alone, as its working cannot be shown: {feedback.fault}"
            )
        detail = json.dumps(assessed.as_json())
    mark, move = mark_of(assessed, stamp), None
    # The server issues marks that no grading has reported, and none of those may move unannounced.
    if again and issued.markings and not unmarked(marker.release, case):
        move = move_between(mark_of(assess(marker.release, case), stamp), mark, result.cause)
    return replace(
        as_it_stands(assessed, StudentOutput(result, stamp, detail)),
        mark=None if mark == before else mark,
        move=move or move_between(before, mark, result.cause),
        issued=issued.markings,
        held=issued.held,
    )
