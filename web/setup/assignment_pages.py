"""A new assignment: the form, a sample, and its release. The form can name only what the catalogue lists."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from flask import abort, g, request
from markupsafe import Markup

from ...course.assignments.assignment import MOST_POINTS, Assignment, Item
from ...course.courses import Course
from ...course.setup.changes import file_of
from ...course.setup.new_assignment import NewAssignment, check_draft, sample_page, set_assignment
from ...exercises.authoring.exercise import Exercise
from ...exercises.library import Library
from ...exercises.packs import topic_titles
from ...support.errors import InputError, StepmarkError
from ...support.phrases import one_line, phrase
from ...templates.text import Text
from ..access import audience
from ..course_files import course_with_file
from ..pages import Reply, language, say
from ..site import site
from .times_form import DEFAULTS, Number, edits_from, field_values, refuse_ending, template_values
from .view import blueprint, carry_out, setup_page, usual_language

POINTS = Number(phrase("Points"), 0.01, MOST_POINTS)
WEIGHT = Number(phrase("Weight in the final grade"), 0.01, 1_000_000)


def _catalogue(course: Course) -> dict[str, Exercise]:
    return Library(file_of(course).folder).everything()


def _latest(course: Course) -> Assignment:
    """Returns the course's last assignment. A new one takes over its time zone and conventions."""
    releases = site().of_course(course.record.id)
    return releases[-1].release.assignment if releases else DEFAULTS


@blueprint.get("/new")
@audience("instructor", of_course=True)
def new(problem: str | None = None) -> str:
    course = course_with_file()
    titles = topic_titles()
    topics: dict[str, list[Exercise]] = {topic: [] for topic in titles}
    for exercise in _catalogue(course).values():
        topics.setdefault(exercise.topic, []).append(exercise)
    usual = {"language": usual_language(course), "timezone": _latest(course).timezone or "", "weight": "1"}
    return setup_page(
        "new",
        form=field_values() | usual | request.form.to_dict(),
        chosen=request.form.getlist("exercise"),
        topics=[(titles.get(topic), topic, exercises) for topic, exercises in topics.items() if exercises],
        categories=list(file_of(course).category),
        points=POINTS,
        weight=WEIGHT,
        problem=problem,
        **template_values(),
    )


@blueprint.post("/new")
@audience("instructor", of_course=True)
def revise() -> str:
    return new()


@blueprint.get("/example")
@audience("instructor", of_course=True)
def example() -> str:
    course = course_with_file()
    exercise = _catalogue(course).get(request.args.get("exercise", "")) or abort(404)
    assignment = Assignment.model_validate(
        {
            "title": exercise.id,
            "language": language().code,
            "exercise": [Item(id=exercise.id, name="example")],
        }
        | {"conventions": _latest(course).conventions}
    )
    sample = Markup(sample_page(assignment, file_of(course).folder))
    return setup_page("example", exercise=exercise, sample=sample)


def _item(exercise: Exercise) -> dict[str, Any]:
    points = replace(POINTS, label=phrase("Points for @exercise", exercise=say(exercise.title)))
    item = {"id": exercise.id, "points": points.read(request.form.get(f"points.{exercise.id}", "1").strip())}
    difficulty = request.form.get(f"difficulty.{exercise.id}", "normal")
    return item if difficulty == "normal" else item | {"difficulty": difficulty}


def _draft(course: Course) -> NewAssignment:
    form, catalogue = request.form, _catalogue(course)
    chosen = dict.fromkeys(form.getlist("exercise"))
    if not (title := one_line(form.get("title", ""))):
        raise InputError(phrase("Give the assignment a title."))
    if not chosen or chosen.keys() - catalogue.keys():
        raise InputError(phrase("Choose at least one exercise from the list."))
    instructions = "\n".join(map(one_line, form.get("instructions", "").splitlines())).strip()
    settings = {
        ("title",): title,
        ("language",): form.get("language", usual_language(course)),
        ("instructions",): instructions or None,
        **edits_from(form, field_values()),
        **{("conventions", name): value for name, value in _latest(course).conventions.items()},
    }
    listing: dict[str, Any] = {}
    if categories := file_of(course).category:
        if form.get("category") not in categories:
            raise InputError(phrase("Choose a category."))
        listing["category"] = form["category"]
    if (weight := WEIGHT.read(form.get("weight", "1").strip())) != 1:
        listing["weight"] = weight
    return NewAssignment(settings, [_item(catalogue[id]) for id in chosen], listing)


def _checked(course: Course) -> tuple[NewAssignment, Assignment]:
    draft = _draft(course)
    assignment = check_draft(course, draft)[0]
    refuse_ending(assignment, None, site().now())
    return draft, assignment


@blueprint.post("/sample")
@audience("instructor", of_course=True)
def sample() -> Reply:
    course = course_with_file()
    try:
        draft, assignment = _checked(course)
        worked = Markup(sample_page(assignment, file_of(course).folder))
    except StepmarkError as error:
        return new(error.cause), 422
    return setup_page(
        "sample",
        assignment=assignment,
        draft=draft,
        sample=worked,
        students=len(course.people.students),
        latest=_latest(course),
        **template_values(),
        fields=[each for each in request.form.items(multi=True) if each[0] != "token"],
    ), 200


@blueprint.post("/release")
@audience("instructor", of_course=True)
def release() -> Reply:
    course = course_with_file()

    def prepare() -> Callable[[], list[Text]]:
        return partial(set_assignment, file_of(course).path, g.holder, _checked(course)[0])

    return carry_out(prepare, new)
