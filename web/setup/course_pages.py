"""The course's title and language, its assistants, and taking work out of it."""

from collections.abc import Callable
from functools import partial

from flask import abort, g, request

from ...course.courses import Course
from ...course.people.roster import folded
from ...course.setup import course_edits
from ...course.setup.changes import file_of, require_unchanged
from ...course.setup.removal import refuse_removal, remove_release
from ...support.errors import InputError, unknown
from ...support.phrases import one_line, phrase
from ...templates.language import LANGUAGES
from ...templates.text import Text
from ..access import audience
from ..course_files import course_with_file
from ..pages import Reply
from ..site import site
from .view import blueprint, carry_out, index, setup_page, usual_language

Change = Callable[[], list[Text]]


@blueprint.get("/course")
@audience("instructor", of_course=True)
def details(problem: str | None = None) -> str:
    course = course_with_file()
    file = file_of(course)
    form = {"title": file.title, "language": usual_language(course)} | request.form.to_dict()
    known = _groups_of(course)
    empty = {group for each in file.staff for group in each.groups if folded(group) not in known}
    return setup_page("course", staff=file.staff, empty_groups=empty, form=form, problem=problem)


def _groups_of(course: Course) -> dict[str, str]:
    return {folded(group): group for each in course.people.students for group in each.groups}


def _typed_groups(course: Course, text: str) -> list[str]:
    groups, known = list(filter(None, map(one_line, text.split(",")))), _groups_of(course)
    if strange := next((each for each in groups if folded(each) not in known), None):
        raise InputError(unknown("group", strange, known.values()))
    return groups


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
        groups = _typed_groups(course, form["groups"])
        email, name = one_line(form["email"]), one_line(form["name"])
        return partial(course_edits.add_assistant, file_of(course).path, g.holder, email, name, groups)

    return carry_out(prepare, details)


@blueprint.post("/assistants/groups")
@audience("instructor", of_course=True)
def change_groups() -> Reply:
    course, form = course_with_file(), request.form

    def prepare() -> Change:
        groups = _typed_groups(course, form["their-groups"])
        return partial(course_edits.change_groups, file_of(course).path, g.holder, form["member"], groups)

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


@blueprint.get("/removal")
@audience("instructor")
def removal() -> str:
    course_with_file()
    try:
        refuse_removal(g.record)
    except InputError as error:
        return index(failure=error.told)
    return setup_page("removal")


@blueprint.post("/removal")
@audience("instructor", of_course=True)
def remove() -> Reply:
    """The form names the release, since a second click would find an address with its id gone."""
    course, release_id = course_with_file(), request.form["assignment"]

    def prepare() -> Change:
        served = [each for each in site().of_course(course.record.id) if each.id == release_id]
        require_unchanged(len(served), 1)
        refuse_removal(served[0].record)
        return partial(remove_release, file_of(course).path, g.holder, release_id)

    return carry_out(prepare, lambda cause: index(failure=cause))
