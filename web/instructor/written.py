"""Marking written answers: one question at a time, and without names."""

import re
from typing import Any

from flask import abort, g, redirect, request, url_for
from werkzeug.wrappers import Response

from ...course.marks.written.answers import Question, WrittenAnswer, questions_in
from ...course.marks.written.comments import LONGEST_COMMENT
from ...course.marks.written.marking import (
    Award,
    MarkedMeanwhile,
    RubricChanged,
    give_mark,
    held_by_others,
    mark_stamp,
    marker_of,
    rubric_stamp,
    take_next,
)
from ...generator.documents.working import worked
from ...paper.review.boxes import boxes_of
from ...support.errors import InputError
from ...templates.notations.notation import Scope
from ...templates.text import Text, _
from ..access import audience
from ..class_pages import reads_class
from ..pages import Reply
from ..site import site
from .listing import listing
from .view import blueprint, staff_page, visible_students


def _questions() -> list[Question]:
    return questions_in(g.record, list(visible_students().values()))


def named_question() -> Question:
    part = request.args.get("item"), request.args.get("step")
    return next((each for each in _questions() if each.part == part), None) or abort(404)


def address(endpoint: str, question: Question, **values: Any) -> str:
    return url_for(f"instructor.{endpoint}", item=question.item, step=question.step, **values)


def _marker_name(marker: str) -> str:
    member = next((each for actor, each in g.served.staff.items() if str(actor) == marker), None)
    return (member.name or member.id) if member else marker.partition(" ")[2]


def question_page(name: str, question: Question, error: InputError | None = None, /, **context: Any) -> str:
    return staff_page(name, error, question=question, address=address, marker_name=_marker_name, **context)


def _named_only(prompt: str) -> Scope:
    """Leaves a prompt's placeholders as they were typed, for a page that shows no student's numbers."""
    return Scope({name: f"@{name}" for name in re.findall(r"@(\w+)", prompt)})


@blueprint.get("/written")
@audience("staff")
@reads_class
def written() -> str:
    return staff_page("instructor-written", questions=_questions(), address=address, named_only=_named_only)


@blueprint.get("/written/answers")
@audience("staff")
@reads_class
def written_answers() -> str:
    """Lists the answers to one question, or only those that were given a certain line or comment."""
    question, line, comment = named_question(), request.args.get("line"), request.args.get("comment")
    answers = [
        each
        for each in question.answers
        if not (line or comment) or (each.mark and (line in each.mark.lines or comment in each.mark.comments))
    ]
    wanted = [
        each.text
        for each in (*question.rubric.lines, *question.rubric.comments)
        if each.id in (line, comment)
    ]
    return question_page(
        "instructor-written-answers",
        question,
        listing=listing(answers),
        wanted=wanted,
        held=held_by_others(g.record, question, site().now()),
    )


def _next(question: Question, after: str = "") -> Response:
    if answer := take_next(g.record, question, site().now(), after):
        return redirect(address("written_answer", question, answer=answer.id), 303)
    return redirect(address("written_answers", question), 303)


@blueprint.get("/written/next")
@audience("staff")
def next_answer() -> Response:
    return _next(named_question(), request.args.get("after", ""))


def _earlier(question: Question, answer: WrittenAnswer) -> str | None:
    """Returns the id of the answer that the present marker marked before this one."""
    me = marker_of(g.record)
    mine = {each.id: each.mark.time for each in question.answers if each.mark and each.mark.marker == me}
    before = [id for id in mine if answer.id not in mine or mine[id] < mine[answer.id]]
    return max(before, key=mine.__getitem__, default=None)


def _answer_page(
    question: Question,
    answer: WrittenAnswer,
    given: Award | None = None,
    warning: Text | None = None,
    error: InputError | None = None,
) -> str:
    """`given` is what the marker sent, where that could not be saved."""
    mark, work = answer.mark, answer.submission
    paper = g.record.papers.first(id=work.receipt) if work.source == "paper" else None
    box = (
        next((each for each in boxes_of(paper) if (each.item, each.step) == answer.part), None)
        if paper
        else None
    )
    release, student = g.record.release.on_sheet(answer.student.id, work.sheet), answer.student
    stored = next(each for each in release.stored_key(student) if each["item"] == question.item)
    key = release.item(student, stored).key
    return question_page(
        "instructor-written-answer",
        question,
        error,
        answer=answer,
        box=box,
        text="" if answer.is_on_paper else answer.text,
        key=key,
        step=next(each for each in key.steps if each.name == question.step),
        worked=worked,
        given=given or (Award(mark.lines, mark.comments, mark.note) if mark else Award([])),
        is_decided=bool(mark or "none" in request.form),
        is_resent=given is not None,
        warning=warning,
        is_held=answer.id in held_by_others(g.record, question, site().now()),
        earlier=_earlier(question, answer),
        stamps={"seen_mark": mark_stamp(mark), "seen_rubric": rubric_stamp(question.rubric)},
        longest=LONGEST_COMMENT,
    )


def _replaced(question: Question) -> tuple[str, int]:
    return question_page("instructor-written-replaced", question), 409


@blueprint.get("/written/answer")
@audience("staff")
def written_answer() -> str | tuple[str, int]:
    question = named_question()
    answer = question.answer(request.args.get("answer", ""))
    return _answer_page(question, answer) if answer else _replaced(question)


@blueprint.post("/written/mark")
@audience("staff")
def mark_answer() -> Reply:
    question, form = named_question(), request.form
    if not (answer := question.answer(request.args.get("answer", ""))):
        return _replaced(question)
    given = Award(form.getlist("line"), form.getlist("comment"), form.get("note", ""), "keep" in form)
    if not (given.lines or "none" in form):  # so that a second Enter never gives the next answer nothing
        return _answer_page(
            question, answer, given, _("Choose a line of the rubric, or “None of these”.")
        ), 422
    try:
        give_mark(g.record, question, answer, given, site().now(), form["seen_mark"], form["seen_rubric"])
        return _next(question, answer.id)
    except InputError as error:
        return _answer_page(question, answer, given, error=error), 422
    except RubricChanged:
        warning = _("The rubric has just changed, so nothing was saved. Check your choice, and save again.")
    except MarkedMeanwhile:
        warning = _(
            "A colleague has just marked this answer, so nothing was saved. "
            "To replace their mark, save again."
        )
    question = named_question()
    if not (answer := question.answer(answer.id)):
        return _replaced(question)
    return _answer_page(question, answer, given, warning), 409
