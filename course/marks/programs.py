"""Marking an item that is set as a program. Where it cannot be run it waits, and is never a zero."""

from dataclasses import replace
from typing import Any

from ...exercises.authoring.kinds.program import PROGRAM, tidy_source
from ...generator.documents.pages import SheetItem
from ...grader.marking import Answers, Marked, mark
from ...support.phrases import command_advice, phrase
from ...templates.text import _
from ..people.roster import Student
from ..releases.release import Release
from ..releases.stored_keys import unfitted

_NOT_RUN = _("Your program has not been run yet.")


def source_in(answers: Answers) -> str:
    return tidy_source(text).lstrip("\n") if isinstance(text := answers.get(PROGRAM), str) else ""


def without_running(item: SheetItem, answers: Answers) -> Marked:
    """Any written steps have their marks, and the program's steps are blank."""
    written = {step.name for step in item.key.steps if step.kind.is_written}
    marked = mark(item.key, {name: text for name, text in answers.items() if name in written}, item.rules)
    return replace(marked, program=source_in(answers))


def mark_program_item(
    release: Release, student: Student, stored: dict[str, Any], item: SheetItem, answers: Answers
) -> tuple[Marked, str | None]:
    """Returns the marks, and the reason why the program was not run if it was not."""
    from ...generator.programs.marking import mark_program
    from ...support.sandbox.bubblewrap import NoSandbox

    marked, example = without_running(item, answers), item.key.computed or item.key
    example.exercise = unfitted(example.exercise)
    wanted = next(each for each in release.assignment.exercise if each.name == item.name)
    own_numbers = [each["params"] for each in release.stored_key(student)]
    count, settings = len(example.asked), release.assignment.settings(wanted, example.exercise)
    try:
        rules = item.rules.without_written(item.key)
        run = mark_program(example, settings, int(stored["program_seed"]), marked.program, rules, own_numbers)
    except NoSandbox as error:
        for step in marked.steps[:count]:
            step.verdict, step.notes = "pending", [_NOT_RUN]
        cause = phrase("a program waits to be run on Linux with bubblewrap")
        return marked, cause + command_advice(f" ({error.cause}); run stepmark grade or regrade there")
    marked.steps[:count] = run.steps
    return marked, None
