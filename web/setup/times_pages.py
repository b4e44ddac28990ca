"""The times and rules of the release in the address."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from flask import g, request

from ...course.assignments.assignment import Assignment
from ...course.reports.effects import Effect, effects_of_times
from ...course.setup.changes import file_of, require_unchanged, stamp_of
from ...course.setup.new_times import assignment_path, change_times, check_times, times_stamp, with_times
from ...support.errors import InputError
from ...support.phrases import phrase
from ...templates.text import Text
from ..access import audience
from ..course_files import course_with_file
from ..instructor.listing import listing
from ..pages import Reply
from ..site import site
from .times_form import edits_from, field_values, refuse_ending, template_values
from .view import blueprint, carry_out, setup_page


@dataclass
class _Unconfirmed(Exception):
    """The change would move marks, and the instructor has not seen which."""

    wanted: Assignment
    effects: list[Effect]

    @property
    def effect(self) -> str:
        return stamp_of([(each.student.id, each.before, each.after) for each in self.effects])


@blueprint.errorhandler(_Unconfirmed)
def _ask(asked: _Unconfirmed) -> tuple[str, int]:
    return setup_page("moves", asked=asked, listing=listing(asked.effects), form=request.form), 200


def _require_confirmed(wanted: Assignment) -> None:
    students, revised = list(g.served.students.values()), with_times(g.served.release, wanted)
    asked = _Unconfirmed(wanted, effects_of_times(g.record, students, revised))
    if asked.effects and request.form.get("effect") != asked.effect:
        raise asked


@blueprint.get("/times")
@audience("instructor")
def times(problem: str | None = None) -> str:
    """A form that has gone stale comes back with the present values, and any other as it was filled in."""
    release = g.served.release
    assignment_path(file_of(course_with_file()), release)
    stamp = times_stamp(release)
    typed = request.form.to_dict() if request.form.get("stamp") == stamp else {}
    form = field_values(release.assignment) | typed
    return setup_page("times", form=form, stamp=stamp, problem=problem, **template_values())


@blueprint.post("/times")
@audience("instructor")
def save_times() -> Reply:
    file, release, form = file_of(course_with_file()), g.served.release, request.form

    def prepare() -> Callable[[], list[Text]]:
        require_unchanged(form["stamp"], times_stamp(release))
        edits = edits_from(form, field_values(release.assignment))
        if not edits:
            raise InputError(phrase("All the fields are as they were."))
        wanted = check_times(file, release, edits)[0]
        refuse_ending(wanted, release.assignment, site().now())
        _require_confirmed(wanted)
        return partial(change_times, file.path, g.holder, release.folder, form["stamp"], edits)

    return carry_out(prepare, times)
