"""Checking that an answer file can be read, from the handed-out files alone. It says nothing about marks."""

import html
import re
from pathlib import Path

from ...exercises.authoring.steps import Step
from ...exercises.errors import InputError
from ...exercises.textfiles import read_bytes, read_text
from ...grader.answer_file import read_answers, read_header
from ...grader.feedback import read_as
from ...grader.form import Form, read_form
from ...grader.reading import Unreadable, read
from ...templates.plain import plain_text
from ...templates.text import Code, Text, _
from ..submissions.sources import MOST_SUBMISSION_BYTES
from ..submissions.texts import answer_text
from .outcomes import FILE_CHECK, Check, Outcome, State, problem_checks

_FORM = re.compile(r'<data id="answer-form" value="([^"]*)"')


def proofread(answers: Path | str, sheet: Path | str | None = None) -> Outcome:
    """A step passes if it can be read, right or wrong, and a blank one is skipped.

    The sheet defaults to the `sheet.html` beside the answers.
    """
    answers = Path(answers)
    beside = answers.with_name("sheet.html")
    if not sheet and answers.exists() and not beside.exists():
        raise InputError("needs your sheet.html beside it, or named with --sheet", answers)
    form = _form(Path(sheet) if sheet else beside)
    data = read_bytes(answers, MOST_SUBMISSION_BYTES)
    try:
        text = answer_text(data, form.conventions.language.code_page)
    except InputError as error:
        checks = [Check(FILE_CHECK, "error", f"{answers.name} {error.cause}")]
    else:
        checks = [_header_check(text, form), *_step_checks(text, form)]
    states = [check.state for check in checks]
    summary = _(
        "Read: @read. Blank: @blank. To put right: @wrong.",
        read=states[1:].count("passed"),
        blank=states.count("skipped"),
        wrong=states.count("failed") + states.count("error"),
    )
    return Outcome(form.student, answers.as_posix(), _say(form, summary), checks)


def _form(sheet: Path) -> Form:
    found = _FORM.search(read_text(sheet))
    if not found:
        raise InputError("is not a Stepmark sheet as it was handed out", sheet)
    try:
        return read_form(html.unescape(found[1]))
    except InputError as error:
        raise error.within(sheet) from None


def _say(form: Form, *sentences: Text) -> str:
    return " ".join(map(plain_text(form.conventions.language).text, sentences))


def _header_check(text: str, form: Form) -> Check:
    header = read_header(text)
    for name, value in (("student", form.student), ("release", form.release)):
        if {each.casefold() for each in header[name]} != {value.casefold()}:
            message = _(
                "The file needs the line @line, as it was handed out.", line=Code(f"{name} = {value}")
            )
            return Check(FILE_CHECK, "failed", _say(form, message), 1)
    return Check(FILE_CHECK, "passed")


def _step_checks(text: str, form: Form) -> list[Check]:
    answered = read_answers(text, {item: [step.name for step in steps] for item, steps in form.items.items()})
    return problem_checks([(each.line, _say(form, each.message)) for each in answered.problems]) + [
        Check(
            f"{item}.{step.name}",
            *_reading(answered.answers[item].get(step.name, ""), step, form),
            answered.lines.get((item, step.name)),
        )
        for item, steps in form.items.items()
        for step in steps
    ]


def _reading(answer: str | Unreadable, step: Step, form: Form) -> tuple[State, str]:
    expected = _("Expected @what.", what=step.kind.expectation(step.shape))
    try:
        if isinstance(answer, Unreadable):
            raise answer
        if not answer.strip():
            return "skipped", _say(form, _("No answer was given."))
        reading = read(answer.strip(), step.kind, step.shape, form.conventions)
    except Unreadable as unreadable:
        return "failed", _say(form, _("This could not be read."), unreadable.reason, expected)
    understood = _("Read as @value.", value=Code(read_as(step, reading, form.conventions.language)))
    # The shape is on the sheet, so saying that it differs gives nothing away.
    return (
        ("failed", _say(form, understood, expected))
        if reading.transposed
        else ("passed", _say(form, understood))
    )
