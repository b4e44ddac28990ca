"""Practice in the browser. It needs no link, and the server stores nothing about it."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from typing import Annotated, Any, Literal, get_args

from flask import Blueprint, abort, g, jsonify, redirect, request, url_for
from pydantic import BaseModel, ConfigDict, Field
from werkzeug.wrappers import Response

from ..course.submissions.previews import preview
from ..exercises.authoring.draws import Difficulty
from ..exercises.authoring.exercise import Exercise
from ..generator.documents.working import remarks, worked
from ..grader.key import Key
from ..grader.reading import Conventions
from ..practice.attempts import LONGEST_ANSWER, Attempt, Trail
from ..practice.progress import Progress
from ..support.phrases import one_line
from ..templates.language import LANGUAGES, language_for
from ..templates.notations.html import html_text
from ..templates.text import _
from .access import audience
from .guards import json_body
from .pages import language, page
from .refusals import Refused
from .site import site
from .variants import is_kept_back, new_ticket, offered, variant_of

COOKIE = "stepmark-progress"
LONGEST_COOKIE = 3800  # browsers drop one of 4,096 bytes
COOKIE_SECONDS = 365 * 24 * 3600

blueprint = Blueprint("practice", __name__, url_prefix="/practice")


class _Move(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    action: Literal["resume", "check", "hint", "show", "give-up"]
    step: str = ""
    texts: dict[str, Annotated[str, Field(max_length=LONGEST_ANSWER)]] = {}
    trail: Trail = Trail()


@blueprint.url_value_preprocessor
def _take_language(_endpoint: str | None, _values: dict[str, Any] | None) -> None:
    if (code := request.args.get("language")) in LANGUAGES:
        g.language = language_for(code)


@blueprint.url_defaults
def _keep_language(_endpoint: str, values: dict[str, Any]) -> None:
    if g.get("language"):
        values.setdefault("language", g.language.code)


def _progress() -> Progress:
    try:
        return Progress.model_validate_json(
            urlsafe_b64decode(request.cookies.get(COOKIE, "")[:LONGEST_COOKIE])
        )
    except ValueError:
        return Progress()


def _keep(progress: Progress, response: Response) -> Response:
    while len(value := urlsafe_b64encode(progress.model_dump_json().encode()).decode()) > LONGEST_COOKIE:
        del progress.tallies[next(iter(progress.tallies))]
    response.set_cookie(
        COOKIE,
        value,
        max_age=COOKIE_SECONDS,
        path=str(blueprint.url_prefix),
        secure=site().is_https,
        httponly=True,
        samesite="Lax",
    )
    return response


def _difficulty() -> Any:
    difficulty = request.args.get("difficulty", "normal")
    return difficulty if difficulty in get_args(Difficulty) else abort(400)


def _fresh(exercise: Exercise) -> Response:
    ticket = new_ticket(exercise, _difficulty())
    if not ticket:
        raise Refused(
            409, _("This exercise has few variants, and they are in use. Try it once results are out.")
        )
    return redirect(url_for("practice.variant", exercise=exercise.id, ticket=ticket), 303)


def _ticketed(exercise: Exercise) -> tuple[Key, Difficulty]:
    found = variant_of(exercise, request.args.get("ticket", ""))
    if not found:
        raise Refused(410, _("These numbers are no longer available. Start the exercise again."))
    if is_kept_back(found[0]):  # the ticket may be older than the assignment
        raise Refused(
            409, _("These questions are now on an assignment. Start the exercise again for others.")
        )
    return found


@blueprint.get("/", strict_slashes=False)
@audience("anyone")
def index() -> Response | str:
    topics = _progress().topics(offered().values())
    if "topic" in request.args:
        return _fresh((topics.get(request.args["topic"]) or abort(404)).weakest)
    return page("practice.html.jinja", topics=topics.values())


@blueprint.post("/")
@audience("anyone")
def forget() -> Response:
    return _keep(Progress(), redirect(url_for("practice.index"), 303))


@blueprint.get("/<exercise>")
@audience("anyone")
def variant(exercise: str) -> Response | str:
    found = offered().get(exercise) or abort(404)
    if request.args.keys() & {"seed", "params"}:
        raise Refused(400, _("Practice draws its own numbers, and takes no seed or parameters."))
    if "ticket" not in request.args:
        return _fresh(found)
    key, difficulty = _ticketed(found)
    attempt = Attempt(key, html_text(language()))
    return page(
        "practising.html.jinja",
        item=attempt.item,
        has_hint=attempt.has_hint,
        difficulty=difficulty,
        ticket=request.args["ticket"],
    )


@blueprint.post("/<exercise>")
@audience("anyone")
def move(exercise: str) -> Response:
    """Answers with the new trail, and with what is now to be shown under each step."""
    exercises = offered()
    key, difficulty = _ticketed(exercises.get(exercise) or abort(404))
    asked = json_body(_Move)
    attempt, progress = Attempt(key, html_text(language()), asked.trail), _progress()
    if asked.action in ("check", "hint", "show") and asked.step not in attempt.names:
        abort(400)
    _apply(asked, attempt)
    is_news = attempt.count(progress)
    conventions = Conventions(language(), evaluated=False)
    steps = {
        step.name: {
            "reading": (reading := preview(attempt.judged_text(step.name), step, conventions)),
            "html": page(
                "practice-step.html.jinja",
                attempt=attempt,
                mark=attempt.marks[step.name],
                reading=reading,
                worked=worked,
            ),
            "isSettled": attempt.is_settled(step.name),
            "hasHint": attempt.has_hint(step.name),
        }
        for step in key.steps
    }
    topic = progress.topics(exercises.values())[key.exercise.topic]
    ending = page(
        "practice-end.html.jinja",
        attempt=attempt,
        topic=topic,
        difficulty=difficulty,
        worked=worked,
        remarks=remarks,
    )
    response = jsonify(trail=attempt.trail.model_dump(), steps=steps, ending=ending.strip())
    return _keep(progress, response) if is_news else response


def _apply(asked: _Move, attempt: Attempt) -> None:
    if asked.action == "check":
        attempt.check(asked.step, {name: one_line(text) for name, text in asked.texts.items()})
    elif asked.action == "hint":
        attempt.hint(asked.step)
    elif asked.action == "show":
        attempt.show(asked.step)
    elif asked.action == "give-up":
        attempt.show(*attempt.names)
