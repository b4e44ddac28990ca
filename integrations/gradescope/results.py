"""Gradescope's results.json. Until marks are published, nothing visible says whether an answer is right."""

from collections.abc import Iterator, Sequence
from typing import Any

from ...course.marks.feedback import Feedback
from ...course.releases.release import Release
from ...engine.arithmetic import Fraction, round_half_away
from ...generator.documents.working import worked
from ...grader.marking import Marked, StepMark
from ...templates.language import Language
from ...templates.notations.plain import plain_text
from ...templates.text import Text, _
from ..ci.outcomes import Outcome

SCORE_DECIMALS = 4
OUR_FAULT = [
    _("Marking failed, through no fault of yours."),
    _("This is not a zero. Please contact your instructor."),
]


def _results(score: Fraction, output: str, tests: list[dict[str, Any]], **extra: Any) -> dict[str, Any]:
    return {
        "score": _points(score),
        "output": output,
        # Students' text is shown, so nothing may be taken as markup.
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "tests": tests,
        "extra_data": extra,
    }


def _points(score: Fraction) -> float:
    return float(round_half_away(score, SCORE_DECIMALS))


def _test(name: str, passed: bool, output: str, visibility: str, **fields: Any) -> dict[str, Any]:
    status = "passed" if passed else "failed"
    return {"name": name, "status": status, "output": output, "visibility": visibility} | fields


def unmarked(language: Language, sentences: Sequence[Text], cause: str) -> dict[str, Any]:
    """Gradescope needs a score. The hidden test keeps it from the student, and tells the staff the cause."""
    write = plain_text(language)
    told = " ".join(map(write.text, sentences))
    tests = [
        _test(write.text(_("No mark yet")), False, told, "visible"),
        _test("NOT MARKED: this score is not the student's mark", False, cause, "hidden"),
    ]
    return _results(Fraction(0), told, tests, status="error", cause=cause)


def graded(release: Release, assessed: Feedback, reading: Outcome) -> dict[str, Any]:
    assert assessed.outcome
    write, outcome, receipt = plain_text(release.language), assessed.outcome, assessed.result.receipt
    received = _("Your answers were received. Receipt: @receipt.", receipt=receipt)
    later = _("Marks appear when your instructor publishes them. For now, check how your answers were read.")
    output = "\n".join([write.text(received), write.text(later), reading.summary])
    lines = [f"{check.name}: {check.message}" for check in reading.checks if check.message]
    is_readable = not reading.count("failed", "error")
    tests = [_test(write.text(_("About your answer file")), is_readable, "\n".join(lines), "visible")]
    for item, marked in ((each.item, each.marked) for each in assessed.items):
        number = outcome.order.index(item.name) + 1
        tests += [
            _test(
                f"{item.name}: {write.text(item.key.steps[step.position].label, item.key.scope)}",
                step.score == step.max_score,
                "\n".join(_step_feedback(marked, step)),
                "after_published",
                number=f"{number}.{place}",
                score=_points(step.score),
                max_score=_points(step.max_score),
            )
            for place, step in enumerate(marked.steps, start=1)
        ]
    if outcome.notes:  # on withdrawn items, whose points are in no step
        points = _points(
            sum((outcome.item_scores[name] for name in outcome.order if name in release.credit), Fraction(0))
        )
        notes = "\n".join(map(write.text, outcome.notes))
        tests.append(_test(write.text(_("Feedback")), True, notes, "after_published", score=points))
    return _results(
        outcome.score, output, tests, status="graded", student_id=assessed.result.id, receipt=receipt
    )


def _step_feedback(marked: Marked, step: StepMark) -> Iterator[str]:
    key, write = marked.key, plain_text(marked.language)
    yield f"{step.name} = {step.typed}  ({write.text(step.verdict_name)})"
    yield " ".join(write.text(note, key.scope) for note in step.notes)
    if step.verdict == "correct":
        return
    for caption, shown, as_mistake in (
        (_("What you seem to have computed"), step.mistaken, True),
        (_("From your earlier values"), step.followed, False),
        (_("The worked step"), key.steps[step.position], False),
    ):
        if shown:
            yield f"\n{write.text(caption)}"
            for line in worked(shown, key.decimals[step.position], write, key.scope, as_mistake):
                yield "    " + " ".join(piece.strip() for piece in line)
