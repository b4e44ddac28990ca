"""A student's pages for homework and timed quizzes: the sheet, receipts, results and solutions."""

from collections.abc import Mapping
from datetime import datetime
from typing import Annotated, Any

from flask import Blueprint, abort, g, redirect, url_for
from markupsafe import Markup
from pydantic import BaseModel, ConfigDict, Field
from werkzeug.wrappers import Response

from ..course.marks.appeals import appeals_in
from ..course.marks.feedback import Feedback
from ..course.marks.issue import answers_in, assess_student
from ..course.marks.keys import solved_items
from ..course.releases.issued_pages import issued_form
from ..course.releases.sittings import Draft
from ..course.submissions import browser_work as online
from ..course.submissions.missed_answers import missed_fields, note_missed
from ..course.submissions.previews import Preview, is_read_whole, preview
from ..course.submissions.saved_work import field_name
from ..course.submissions.sightings import open_results
from ..course.submissions.student_access import Access, Barrier, access_of, is_uncollected
from ..exercises.authoring.steps import Step
from ..generator.documents.pages import solution_page
from ..grader.reading import Conventions
from ..paper.review.pictures import as_jpeg, marked_picture, returned_pages
from ..practice.attempts import LONGEST_ANSWER
from ..support.phrases import one_line
from ..templates.text import Text, _
from .access import audience
from .guards import json_body, throttle
from .pages import page
from .program_syntax import syntax_warning
from .queues import arrival
from .refusals import Refused, refusal
from .site import site

blueprint = Blueprint("homework", __name__, url_prefix="/r/<release>")

BARRIERS: dict[Barrier, Text] = {
    "not-open": _("This assignment is not open yet."),
    "not-started": _("You have not started this quiz yet."),
    "time-up": _("Your time is up. Your saved answers were handed in."),
    "closed": _("This assignment is closed."),
    "no-attempts": _("Your work is handed in, and you have no attempts left."),
    "results-out": _("Results are out, so no more work is taken."),
    "on-paper": _("This exam is taken on paper."),
    "seen": _("You have seen this sheet's results, so it takes no more work. Ask for an extension."),
}


class _Typed(BaseModel):
    model_config = ConfigDict(strict=True)

    text: Annotated[str, Field(max_length=LONGEST_ANSWER)]
    cells: list[str] = Field(default_factory=list)
    at: Annotated[int, Field(ge=0, lt=2**52)] = 0


class _SentAnswers(BaseModel):
    model_config = ConfigDict(strict=True)

    sheet: int
    answers: dict[str, _Typed]
    known: dict[str, list[int]] = {}
    warned: dict[str, str] | None = None
    catch_up: bool = False  # asks for what was typed in another tab or on another device

    @property
    def draft(self) -> Draft:
        return self.model_dump(include={"answers"})["answers"]


def _steps() -> dict[str, Step]:
    return g.served.steps(g.student.id)


def _conventions() -> Conventions:
    return Conventions(g.served.release.language, g.served.release.assignment.evaluated)


def _previews(texts: Mapping[str, str]) -> dict[str, Preview]:
    steps, conventions = _steps(), _conventions()
    return {name: preview(text, steps[name], conventions) for name, text in texts.items() if name in steps}


def _texts(draft: Draft) -> dict[str, str]:
    return {name: typed["text"] for name, typed in draft.items()}


def _posted() -> _SentAnswers:
    work = json_body(_SentAnswers)
    if work.sheet != g.served.release.sheet_number(g.student.id):
        raise Refused(409, _("You have been given a new sheet. Reload this page."))
    return work


def _access() -> Access:
    record, time = g.record, site().now()
    access = access_of(record, g.student.id, time)
    if not is_uncollected(access.sitting, access.ends, time):
        return access
    online.collect(record, g.student, time)
    site().marking.add(g.served, [g.student])
    return access_of(record, g.student.id, time)


def _milliseconds(time: datetime | None) -> int | None:
    return time and round(time.timestamp() * 1000)


def _clock(access: Access) -> dict[str, int | None]:
    return {"now": _milliseconds(site().now()), "ends": _milliseconds(access.ends)}


def _warnings(access: Access) -> dict[str, Any]:
    due = online.warnings(access)
    return {"due": due, "html": page("warnings.html.jinja", access=access, due=due) if due else ""}


def _require_own_steps(answers: Draft) -> None:
    """Refuses steps that are not on the sheet. While the sheet is hidden, the reply does not show which."""
    if not answers.keys() <= _steps().keys():
        if barrier := _access().barrier:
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


@blueprint.errorhandler(online.Unwarned)
def _unwarned(error: online.Unwarned) -> Any:
    return refusal(Refused(409, _("Nothing was handed in yet."), warnings=_warnings(error.access)))


@blueprint.errorhandler(online.TooLarge)
def _too_large(_error: online.TooLarge) -> Any:
    return refusal(Refused(413, _("Your answers are too long to be saved.")))


@blueprint.get("/")
@audience("student")
def sheet() -> str:
    access = _access()
    draft = access.sitting.draft if access.shows_sheet else {}
    missed = missed_fields(access)
    return page(
        "homework.html.jinja",
        access=access,
        barrier=access.barrier and BARRIERS[access.barrier],
        items=g.served.items(g.student.id) if access.shows_sheet else [],
        field_name=field_name,
        draft=draft,
        has_changes=online.has_changes(access, g.student) if draft else False,
        readings=_previews(_texts(draft)) if access.shows_sheet else {},
        missed=[
            (item, question)
            for item in (g.served.items(g.student.id) if missed else [])
            for question in item.entries
            if field_name(item.name, question.step.name) in missed
        ],
        replies=sum(bool(each.answered) for each in appeals_in(g.record, g.student.id))
        if access.shows_feedback
        else 0,
        state=_clock(access) | {"saved": draft, "warnings": _warnings(access)},
    )


@blueprint.post("/start")
@audience("student")
def start() -> Response:
    online.start(g.record, g.student, site().now())
    return redirect(url_for("homework.sheet"), 303)


@blueprint.post("/draft")
@audience("student")
def save() -> dict[str, Any]:
    """Replies with the saved text of each step that was sent. Another tab may have changed it."""
    time, work = arrival(), _posted()
    _require_own_steps(changes := work.draft)
    try:
        access = online.save_draft(g.record, g.student, changes, time, work.known)
    except online.Barred as error:
        if error.barrier == "time-up" and note_missed(g.record, g.student, changes, time):
            raise Refused(409, BARRIERS[error.barrier], barrier=error.barrier, missed=True) from error
        raise
    saved = {
        name: access.sitting.draft[name] for name in (access.sitting.draft if work.catch_up else changes)
    }
    return _clock(access) | {
        "answers": saved,
        "readings": _previews(_texts(saved)),
        "warnings": _warnings(access),
    }


def _is_whole_by_form(texts: Mapping[str, str]) -> bool:
    """Whether the sheet's stored form can read every answer. This spares running the exercises in a rush."""
    form, conventions = issued_form(g.served.release, g.student), _conventions()
    items = form.items.items() if form else ()
    steps = {field_name(item, step.name): step for item, asked in items for step in asked}
    return any(map(one_line, texts.values())) and all(
        name in steps and is_read_whole(text, steps[name], conventions) for name, text in texts.items()
    )


def _require_readable(work: _SentAnswers, time: datetime) -> None:
    """Refuses work that is blank or has an unreadable answer, but saves it first."""
    _require_own_steps(answers := work.draft)
    readings = _previews(_texts(answers))
    states = {each["state"] for each in readings.values()}
    if "unreadable" in states or states <= {"blank"}:
        online.save_draft(g.record, g.student, answers, time, work.known)
        message = (
            _("Nothing was handed in, and no attempt was used. Correct or clear what could not be read.")
            if "unreadable" in states
            else _("Nothing was handed in, since every step is blank.")
        )
        raise Refused(422, message, readings=readings)


@blueprint.post("/submissions")
@audience("student")
def submit() -> tuple[dict[str, Any], int]:
    time, work = arrival(), _posted()
    throttle("hand-in")
    if not _is_whole_by_form(_texts(answers := work.draft)):
        _require_readable(work, time)
    receipt = online.hand_in(g.record, g.student, answers, time, work.known, work.warned).receipt
    site().marking.add(g.served, [g.student])
    return {"receipt": receipt, "page": url_for("homework.receipt", receipt=receipt)}, 201


def _program_faults(texts: Mapping[str, str], readings: Mapping[str, Preview]) -> dict[str, Text | str]:
    """Returns, by field, a warning for each program that cannot be parsed or that lacks its function."""
    faults = {}
    for name, step in _steps().items():
        if step.kind.is_program and texts.get(name):
            unread = readings[name]["message"] if readings[name]["state"] != "read" else None
            if fault := syntax_warning(texts[name]) or unread:
                faults[name] = fault
    return faults


@blueprint.get("/submissions/<receipt>")
@audience("student")
def receipt(receipt: str) -> str:
    access = _access()
    submission = next((each for each in access.receipts if each.receipt == receipt), None) or abort(404)
    items = g.served.items(g.student.id)
    texts = {
        field_name(item, step): str(text)
        for item, answers in answers_in(g.served.release, g.student, submission).answers.items()
        for step, text in answers.items()
    }
    readings = _previews(texts)
    return page(
        "receipt.html.jinja",
        access=access,
        submission=submission,
        items=items,
        field_name=field_name,
        texts=texts,
        readings=readings,
        faults=_program_faults(texts, readings),
    )


@blueprint.get("/results")
@audience("student")
def results() -> str:
    access = open_results(g.record, g.student, _access().time)
    if not access.shows_results:
        raise Refused(403, _("Results are not out yet."))
    feedback, release = Feedback(assess_student(g.record, g.student)), g.served.release
    dropped = {name for name in feedback.assessment.names if not release.is_marked(name)}
    return page(
        "results.html.jinja",
        access=access,
        feedback=feedback,
        dropped=[item for item in g.served.items(g.student.id) if item.name in dropped] if dropped else [],
        appeals=appeals_in(g.record, g.student.id) if access.shows_feedback else [],
        scans=returned_pages(g.record, feedback.assessment) if access.shows_feedback else [],
    )


@blueprint.get("/results/page/<int:number>")
@audience("student")
def marked_page(number: int) -> Response:
    """Gives a page of the student's own paper. It shows verdicts, so it comes out with the feedback."""
    access = open_results(g.record, g.student, _access().time)
    if not access.shows_feedback:
        raise Refused(403, _("Results are not out yet."))
    assessment = assess_student(g.record, g.student)
    scan = next((each for each in returned_pages(g.record, assessment) if each.page == number), None)
    picture = marked_picture(assessment, scan or abort(404), with_points=access.shows_marks)
    return Response(as_jpeg(picture), mimetype="image/jpeg")


@blueprint.get("/solutions")
@audience("student")
def solutions() -> str:
    access = open_results(g.record, g.student, _access().time, solutions=True)
    if not access.shows_solutions:
        raise Refused(403, _("Results are not out yet."))
    feedback, release = Feedback(assess_student(g.record, g.student)), g.served.release
    if access.shows_marks and access.shows_feedback and feedback.items:
        body = feedback.embedded
    else:
        body = solution_page(release.heading(g.student), solved_items(release, g.student), embedded=True)
    return page("solutions.html.jinja", body=Markup(body))
