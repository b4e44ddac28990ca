"""The course's title and language, its assistants, and work that its file only lists."""

from collections.abc import Callable
from functools import partial

from flask import abort, g, request

from ...course.people.roster import folded
from ...course.setup import course_edits
from ...course.setup.changes import file_of
from ...support.errors import InputError, unknown
from ...support.phrases import one_line, phrase
from ...templates.language import LANGUAGES
from ...templates.text import Text
from ..access import audience
from ..course_files import course_with_file
from ..pages import Reply
from .view import blueprint, carry_out, index, setup_page, usual_language

Change = Callable[[], list[Text]]


@blueprint.get("/course")
@audience("instructor", of_course=True)
def details(problem: str | None = None) -> str:
    course = course_with_file()
    file = file_of(course)
    form = {"title": file.title, "language": usual_language(course)} | request.form.to_dict()
    return setup_page("course", staff=file.staff, form=form, problem=problem)


@blueprint.post("/course")
@audience("instructor", of_course=True)
def save_details() -> Reply:
    path, code = file_of(course_with_file()).path, request.form["language"]
    if code not in LANGUAGES:
        abort(400)

    def prepare() -> Change:
        if not (title := one_line(request.form["title"])):
            raise InputError(phrase("Give the course a title."))
        return partial(course_edits.change_details, path, g.holder, title, code)

    return carry_out(prepare, details)


@blueprint.post("/assistants")
@audience("instructor", of_course=True)
def add_assistant() -> Reply:
    course, form = course_with_file(), request.form

    def prepare() -> Change:
        groups = list(filter(None, map(one_line, form["groups"].split(","))))
        known = {folded(group): group for each in course.people.students for group in each.groups}
        if strange := next((each for each in groups if folded(each) not in known), None):
            raise InputError(unknown("group", strange, known.values()))
        email, name = one_line(form["email"]), one_line(form["name"])
        return partial(course_edits.add_assistant, file_of(course).path, g.holder, email, name, groups)

    return carry_out(prepare, details)


@blueprint.post("/assistants/remove")
@audience("instructor", of_course=True)
def remove_assistant() -> Reply:
    path, email = file_of(course_with_file()).path, request.form["member"]
    return carry_out(lambda: partial(course_edits.remove_assistant, path, g.holder, email), details)


@blueprint.post("/drafts/remove")
@audience("instructor", of_course=True)
def remove_draft() -> Reply:
    path, draft = file_of(course_with_file()).path, request.form["draft"]
    return carry_out(
        lambda: partial(course_edits.remove_draft, path, g.holder, draft), lambda cause: index(failure=cause)
    )
