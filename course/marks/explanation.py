"""Telling a student how the score came from the marked steps."""

from functools import partial

from ...generator.documents.pages import FinalScore
from ...support.times import written_time
from ...templates.text import Code, Text, _
from ..releases.release import Release
from ..store.entries import Submission
from .results import StudentResult


def final_score(
    release: Release, result: StudentResult, names: list[str], passed_over: list[Submission]
) -> FinalScore:
    assert result.score is not None
    number, notes = release.language.score, list[Text]()
    when = partial(written_time, zone=release.assignment.zone, language=release.language.code)
    if result.submitted_at:
        notes.append(_("Handed in on @time.", time=when(result.submitted_at)))
    if result.is_blank:
        notes.append(_("No step was filled in. If you handed in the wrong copy, tell your instructor."))
    if result.saved:
        notes.append(_("Answers that you saved but did not hand in were not marked."))
    if result.late_by and result.deadline:
        notes.append(_("That is after your deadline of @time.", time=when(result.deadline)))
    if result.penalty:
        earned, penalty = number(result.score + result.penalty), number(result.penalty)
        notes.append(
            _(
                "Points earned: @earned. Points taken off for late work: @penalty.",
                penalty=penalty,
                earned=earned,
            )
        )
    for each in passed_over:
        unused, used = Code(each.name or each.receipt), Code(result.file or result.receipt or "")
        notes.append(
            _("Your newer @unused could not be used, so the earlier one was marked.", unused=unused)
            if each.name == result.file
            else _("@unused could not be used, so @used was marked.", unused=unused, used=used)
        )
    places = {name: at for at, name in enumerate(names, 1)}  # sheets show these numbers, and not the names
    for name in (name for name in names if not release.is_marked(name)):
        if name in release.credit:
            points = number(result.item_scores[name])
            notes.append(
                _("Exercise @n was withdrawn. Points given for it: @points.", n=places[name], points=points)
            )
        else:
            notes.append(_("Exercise @n was withdrawn and does not count.", n=places[name]))
    for each in result.overrides:
        score, reason = f"{number(each.score)} / {number(each.out_of)}", each.reason
        told = {"n": places.get(each.item, each.item), "score": score, "reason": reason}
        if each.step:
            notes.append(
                _("In exercise @n, the staff changed the mark of one step to @score: @reason", **told)
            )
        elif each.item:
            notes.append(_("Your instructor set exercise @n to @score: @reason", **told))
        else:
            notes.append(_("Your instructor set the total to @score: @reason", score=score, reason=reason))
    reasons = {(each.item, each.step): each.reason for each in result.overrides}
    return FinalScore(result.score, release.max_score, names, result.item_scores, reasons, notes)
