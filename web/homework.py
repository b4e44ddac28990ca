"""A student's pages for homework and timed quizzes: the sheet, receipts, results and solutions."""

from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any

from flask import Blueprint, abort, g, redirect, request, url_for
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from werkzeug.wrappers import Response

from ..course.marks.assessment import assess_student
from ..course.marks.keys import solved_items
from ..course.releases.sittings import Draft
from ..course.submissions import browser_work as online
from ..course.submissions.previews import Preview, preview
from ..course.submissions.saved_work import field_name
from ..course.submissions.student_access import Barrier, Standing, is_uncollected, standing
from ..exercises.authoring.steps import Step
from ..generator.documents.pages import solution_page
from ..grader.answer_file import read_answers
from ..grader.reading import Conventions
from ..practice.attempts import LONGEST_ANSWER
from ..templates.text import Text, _
from .access import audience
from .guards import throttle
from .pages import Refused, main_part, page, refusal
from .site import site

blueprint = Blueprint("homework", __name__, url_prefix="/r/<release>")

BARRIERS: dict[Barrier, Text] = {
    "not-open": _("This assignment is not open yet."),
    "not-started": _("You have not started this quiz yet."),
    "time-up": _("Your time is up. Your saved answers were handed in."),
    "closed": _("This assignment is closed."),
    "no-attempts": _("Your work is handed in, and you have no attempts left."),
    "results-out": _("Results are out, so no more work is taken."),
    "saw-solutions": _(
        "You have opened this sheet's solutions, so it takes no more work. Ask for a new sheet."
    ),
}


class _Typed(BaseModel):
    model_config = ConfigDict(strict=True)

    text: Annotated[str, Field(max_length=LONGEST_ANSWER)]
    cells: list[str] = []
    at: Annotated[int, Field(ge=0, lt=2**52)] = 0


class _Work(BaseModel):
    model_config = ConfigDict(strict=True)

    sheet: int
    answers: dict[str, _Typed]


def _steps() -> dict[str, Step]:
    return {
        field_name(item.name, question.step.name): question.step
        for item in g.served.items(g.student.id)
        for question in item.questions
    }


def _previews(texts: Mapping[str, str]) -> dict[str, Preview]:
    release, steps = g.served.release, _steps()
    conventions = Conventions(release.language, release.assignment.evaluated)
    return {name: preview(text, steps[name], conventions) for name, text in texts.items() if name in steps}


def _texts(draft: Draft) -> dict[str, str]:
    return {name: typed["text"] for name, typed in draft.items()}


def _posted() -> Draft:
    try:
        work = _Work.model_validate_json(request.get_data())
    except ValidationError:
        abort(400)
    if work.sheet != g.served.release.sheet_number(g.student.id):
        raise Refused(409, _("You have been given a new sheet. Reload this page."))
    return work.model_dump()["answers"]


def _standing() -> Standing:
    record, time = g.served.record, site().now()
    stands = standing(record, g.student.id, time)
    if not is_uncollected(stands.sitting, stands.ends, time):
        return stands
    online.collect(record, g.student, time)
    return standing(record, g.student.id, time)


def _milliseconds(time: datetime | None) -> int | None:
    return time and round(time.timestamp() * 1000)


def _clock(stands: Standing) -> dict[str, int | None]:
    return {"now": _milliseconds(site().now()), "ends": _milliseconds(stands.ends)}


def _require_own_steps(answers: Draft) -> None:
    """A hidden sheet answers every guess at its steps alike."""
    if not answers.keys() <= _steps().keys():
        if barrier := _standing().barrier:
            raise online.Barred(barrier)
        abort(400)


@blueprint.errorhandler(online.Barred)
def _barred(error: online.Barred) -> Any:
    return refusal(Refused(409, BARRIERS[error.barrier], barrier=error.barrier))


@blueprint.errorhandler(online.Outdated)
def _outdated(error: online.Outdated) -> Any:
    message = _(
        "Nothing was handed in. Answers that you changed elsewhere are now shown here: check them first."
    )
    return refusal(Refused(409, message, answers=error.newer, readings=_previews(_texts(error.newer))))


@blueprint.errorhandler(online.TooLarge)
def _too_large(_error: online.TooLarge) -> Any:
    return refusal(Refused(413, _("Your answers are too long to be saved.")))


@blueprint.get("/")
@audience("student")
def sheet() -> str:
    stands = _standing()
    draft = stands.sitting.draft if stands.shows_sheet else {}
    return page(
        "homework.html.jinja",
        stands=stands,
        barrier=stands.barrier and BARRIERS[stands.barrier],
        items=g.served.items(g.student.id) if stands.shows_sheet else [],
        field_name=field_name,
        draft=draft,
        has_changes=online.has_changes(stands, g.student) if draft else False,
        readings=_previews(_texts(draft)) if draft else {},
        state=_clock(stands)
        | {"sheet": stands.sitting.sheet, "edited": {name: typed["at"] for name, typed in draft.items()}},
    )


@blueprint.post("/start")
@audience("student")
def start() -> Response:
    online.start(g.served.record, g.student, site().now())
    return redirect(url_for("homework.sheet"), 303)


@blueprint.post("/draft")
@audience("student")
def save() -> dict[str, Any]:
    """Answers with each step sent as it now stands, which differs where another tab edited it later."""
    time, changes = site().now(), _posted()
    _require_own_steps(changes)
    stands = online.save_draft(g.served.record, g.student, changes, time)
    saved = {name: stands.sitting.draft[name] for name in changes}
    return _clock(stands) | {"answers": saved, "readings": _previews(_texts(saved))}


@blueprint.post("/submissions")
@audience("student")
def submit() -> tuple[dict[str, Any], int]:
    time, answers = site().now(), _posted()
    throttle("hand-in")
    _require_own_steps(answers)
    readings = _previews(_texts(answers))
    states = {reading["state"] for reading in readings.values()}
    if "unreadable" in states or states <= {"blank"}:
        online.save_draft(g.served.record, g.student, answers, time)
        message = (
            _("Nothing was handed in, and no attempt was used. Correct or clear what could not be read.")
            if "unreadable" in states
            else _("Nothing was handed in, since every step is blank.")
        )
        raise Refused(422, message, readings=readings)
    receipt = online.hand_in(g.served.record, g.student, answers, time).receipt
    return {"receipt": receipt, "page": url_for("homework.receipt", receipt=receipt)}, 201


@blueprint.get("/submissions/<receipt>")
@audience("student")
def receipt(receipt: str) -> str:
    stands = _standing()
    submission = next((each for each in stands.receipts if each.receipt == receipt), None) or abort(404)
    items = g.served.items(g.student.id)
    names = {item.name: [question.step.name for question in item.questions] for item in items}
    texts = {
        field_name(item, step): str(text)
        for item, answers in read_answers(submission.text, names).answers.items()
        for step, text in answers.items()
    }
    return page(
        "receipt.html.jinja",
        stands=stands,
        submission=submission,
        items=items,
        field_name=field_name,
        texts=texts,
        readings=_previews(texts),
    )


@blueprint.get("/results")
@audience("student")
def results() -> str:
    stands = _standing()
    if not (stands.shows_marks or stands.shows_feedback or stands.shows_solutions):
        raise Refused(403, _("Results are not out yet."))
    return page(
        "results.html.jinja",
        stands=stands,
        assessment=assess_student(g.served.record, g.student),
    )


@blueprint.get("/solutions")
@audience("student")
def solutions() -> str:
    stands = _standing()
    if not online.may_open_solutions(g.served.record, g.student, stands.time):
        raise Refused(403, _("Results are not out yet."))
    assessment = assess_student(g.served.record, g.student)
    if stands.shows_marks and stands.shows_feedback and assessment.items:
        document = assessment.page
    else:
        document = solution_page(
            g.served.release.heading(g.student), solved_items(g.served.release, g.student)
        )
    return page("solutions.html.jinja", body=main_part(document))
