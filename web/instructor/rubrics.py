"""A written question's rubric and comments. A change that moves a mark first shows who would move."""

from collections import Counter

from flask import g, redirect, request

from ...course.marks.written.answers import Question
from ...course.marks.written.comments import change_comment, may_change
from ...course.marks.written.rubric_edits import with_line, without_line
from ...course.releases.rubrics import changing, read_rubrics, save_lines
from ...course.setup.changes import stamp_of
from ...support.errors import InputError
from ..access import audience
from ..pages import Reply
from .view import blueprint
from .written import address, named_question, question_page


def _page(question: Question, error: InputError | None = None) -> str:
    marks = [each.mark for each in question.answers if each.mark]
    return question_page(
        "instructor-rubric",
        question,
        error,
        uses=Counter(id for mark in marks for id in (*mark.lines, *mark.comments)),
        editable={each.id for each in question.rubric.comments if may_change(g.record, each)},
    )


@blueprint.get("/written/rubric")
@audience("staff")
def rubric() -> str:
    return _page(named_question())


@blueprint.post("/written/line")
@audience("instructor")
def change_line() -> Reply:
    question, form = named_question(), request.form
    try:
        with changing(g.record, question.part):
            before = read_rubrics(g.record)[question.part]
            if "remove" in form:
                after = without_line(before, form["line"])
            else:
                after = with_line(before, question.points, form.get("line"), form["text"], form["points"])
            marks = g.record.written_marks.read(item=question.item, step=question.step)
            # The stamp leaves out how many marks move, since that changes while colleagues mark.
            shares = {(before.earned(each.lines), after.earned(each.lines)) for each in marks}
            moving = sorted((old, new) for old, new in shares if old != new)
            effect = stamp_of(before.lines, moving)
            if not moving or form.get("effect") == effect:
                save_lines(g.record, question.part, before.lines, after.lines)
                return redirect(address("rubric", question), 303)
    except InputError as error:
        return _page(question, error), 422
    moves = Counter(
        (question.score(each), question.points * after.earned(each.mark.lines))
        for each in question.answers
        if each.mark and before.earned(each.mark.lines) != after.earned(each.mark.lines)
    )
    return question_page(
        "instructor-rubric-change", question, moves=sorted(moves.items()), effect=effect
    ), 200


@blueprint.post("/written/comment")
@audience("staff")
def reword_comment() -> Reply:
    question, form = named_question(), request.form
    try:
        change_comment(g.record, question.part, form["comment"], "" if "remove" in form else form["text"])
    except InputError as error:
        return _page(question, error), 422
    return redirect(address("rubric", question), 303)
