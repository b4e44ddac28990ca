"""Marks from a record of 0.1.0, which kept each student's last grading but no marking.

That grading stands until a regrade, although today's grader and today's rules for late work may differ.
"""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ...engine.arithmetic import Fraction
from ...grader.marking import StepMark
from ...support.times import written_time
from ..releases.release import Release
from ..store.entries import HeldMark, Mark, Submission
from .assessment import assess
from .cases import Case
from .keys import MarkedItem

LARGEST_DENOMINATOR = 10**7  # shares were stored as floats, and are all much simpler fractions than this


def _exact(number: float) -> Fraction:
    return Fraction(number).limit_denominator(LARGEST_DENOMINATOR)


def keep_inherited_steps(mark: Mark, submission: Submission, items: Sequence[MarkedItem]) -> bool:
    """Puts the old step marks in place of today's, if this is the work that was graded."""
    basis = json.loads(mark.basis)
    if basis.get("work") != submission.digest:
        return False
    for each in items:
        old = basis["items"].get(each.item.name, {"steps": {}})
        for step in each.marked.steps:
            if step.name in old["steps"]:
                _keep(step, old, each, f"{each.item.name}/{step.name}" in basis["overrides"])
    return True


def _keep(step: StepMark, old: dict[str, Any], item: MarkedItem, was_overridden: bool) -> None:
    points, verdict = old["steps"][step.name]
    score = _exact(points / old["worth"]) * item.item.rules.points
    if was_overridden:  # the score is the override's, but most verdicts tell what lay under it
        carried = step.max_score * item.item.rules.carried
        score = {"correct": step.max_score, "carried": carried, "partial": step.score}.get(
            verdict, Fraction(0)
        )
    if (verdict, score) != (step.verdict, step.score):
        step.verdict, step.score, step.notes = verdict, score, []
        step.mistake = step.followed = step.mistaken = None


def held_mark(release: Release, case: Case) -> HeldMark | None:
    """What keeps the old total, where today's rules would count other work or charge another penalty."""
    mark = case.inherited
    if not (mark and mark.receipt):
        return None
    basis = json.loads(mark.basis)
    if basis["deadline"] != (case.deadline and written_time(case.deadline, release.assignment.zone)):
        return None
    held = HeldMark(mark.student_id, mark.receipt, _exact(basis["share_lost"]), case.deadline)
    scores = {assess(release, replace(case, held=each)).result.score for each in (held, None)}
    return held if len(scores) > 1 else None
