"""Reweighting, dropping and regrading. Each first shows who would move."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from flask import abort, g, redirect, request, url_for

from ...course.marks.step_marks import code_version
from ...course.releases import weights
from ...course.releases.release import Release, held
from ...course.reports.effects import effects_of_regrade, effects_of_weights
from ...course.reports.grading_run import regrade
from ...course.setup.changes import stamp_of
from ...course.store.events import Actor
from ...support.errors import InputError, StepmarkError
from ...support.phrases import phrase
from .. import tasks
from ..access import audience
from ..pages import Reply
from .listing import listing
from .view import blueprint, staff_page


@blueprint.get("/items")
@audience("instructor")
def items(error: InputError | None = None) -> str:
    release, titles = g.served.release, {}
    for item in release.assignment.exercise:
        with suppress(StepmarkError):  # this is the page on which an item at fault is dropped
            titles[item.name] = release.assignment.exercise_of(item, release.library).title
    events = g.record.events("")[::-1]
    return staff_page("instructor-items", error, titles=titles, events=events, token=tasks.form_token())


def _reweighting(release: Release) -> weights.Reweighting:
    item, change = request.form["item"], request.form["change"]
    if change in ("full", "average"):
        return weights.with_credit(release, item, change)
    try:
        points = 0.0 if change == "drop" else float(request.form["points"].replace(",", "."))
    except ValueError:
        raise InputError(phrase("Give the points as a number.")) from None
    return weights.with_points(release, item, points)


@blueprint.post("/items")
@audience("instructor")
def reweight() -> Reply:
    try:
        with held(g.record.release.folder):
            release, students = g.record.read_release()
            reweighting = _reweighting(release)
            if (reweighting.release.points, reweighting.release.credit) != (release.points, release.credit):
                effects = effects_of_weights(
                    replace(g.record, release=release), students, reweighting.release
                )
                moves = [(each.student.id, each.before, each.after) for each in effects]
                effect = stamp_of(moves)
                if request.form.get("effect") != effect:
                    shown = {"effects": effects, "listing": listing(effects), "effect": effect}
                    return staff_page("instructor-reweight", revised=reweighting.release, **shown), 200
                reweighting.save(g.record.course)
    except InputError as error:
        return items(error), 422
    return redirect(url_for("instructor.items"), 303)


@blueprint.post("/regrade")
@audience("instructor")
def start_regrade() -> Reply:
    """A large class takes minutes, so both the preview and the regrade outlast the request."""
    release, key = g.record.release, request.form.get("key") or None
    version = code_version(release)
    if "version" not in request.form:
        work = partial(effects_of_regrade, g.record, list(g.served.students.values()), key)
        task = tasks.start(work)
        return redirect(url_for("instructor.regrading", task=task.name, key=key, version=version), 303)
    if request.form["version"] != version:
        return items(
            InputError(phrase("An exercise has changed since you saw who would move. Look again."))
        ), 409
    task = tasks.start(partial(_regrade, release, key, g.holder))
    return redirect(url_for("instructor.regrading", task=task.name), 303)


def _regrade(release: Release, key: str | None, actor: Actor) -> None:
    regrade(release.folder, key=key, trial=False, jobs=1, actor=actor)


@blueprint.get("/regrade")
@audience("instructor")
def regrading() -> Reply:
    task = tasks.task_named(request.args.get("task", ""))
    if not task or task.endpoint != "instructor.start_regrade":
        abort(404)
    shown = {"is_running": not task.ends_soon(), "effects": None, "query": request.args}
    if not shown["is_running"]:
        try:
            effects = task.outcome.result()
        except StepmarkError as error:
            return items(InputError(error.cause)), 422
        if effects is not None:
            shown |= {"effects": effects, "listing": listing(effects), "token": tasks.form_token()}
    return staff_page("instructor-regrade", **shown), 200
