"""Telling a student how their text is read. It says nothing about marks."""

from typing import Literal, TypedDict

from ..course.online.work import one_line
from ..exercises.authoring.steps import Step
from ..grader.answer_file import read_answers
from ..grader.feedback import read_as
from ..grader.reading import Conventions, Unreadable, read
from ..templates.plain import plain_text
from ..templates.text import Code, Text, _

NOT_ONE_VALUE = "?"  # answers.js puts it where a box is empty or overfull


class Preview(TypedDict):
    state: Literal["blank", "read", "unreadable"]
    message: str


def preview(text: str, step: Step, conventions: Conventions) -> Preview:
    def say(*sentences: Text) -> str:
        return " ".join(map(plain_text(conventions.language).text, sentences))

    if not (text := one_line(text)):
        return {"state": "blank", "message": ""}
    if step.shape and NOT_ONE_VALUE in text:
        return {
            "state": "unreadable",
            "message": say(_("Put one value in every box, or leave them all empty.")),
        }
    # By way of an answer file, as it will be marked: there a # starts a comment.
    answer = read_answers(f"answer = {text}", {"item": ["answer"]}).answers["item"]["answer"]
    expected = _("Expected @what.", what=step.kind.expectation(step.shape))
    try:
        if not answer or isinstance(answer, Unreadable):
            raise Unreadable(_("The sign @piece is out of place.", piece=Code("#")))
        reading = read(answer, step.kind, step.shape, conventions)
    except Unreadable as unreadable:
        return {
            "state": "unreadable",
            "message": say(_("This could not be read."), unreadable.reason, expected),
        }
    understood = _("Read as @value.", value=Code(read_as(step, reading, conventions.language)))
    return {"state": "read", "message": say(understood)}
