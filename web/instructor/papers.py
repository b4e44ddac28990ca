"""The Papers page: what has become of the stack, and settling whose a page or a paper is."""

from dataclasses import replace

from flask import abort, g, redirect, request, url_for

from ...course.releases.variants import anonymous_variants
from ...course.store.papers import PageState, Paper, ScannedPage, paper_label, scan_name
from ...paper.extra import has_scan_extra
from ...paper.review.account import account_of
from ...paper.review.boxes import boxes_of, by_step
from ...paper.review.owners import find_student, match_paper, set_paper_aside, undo_match
from ...paper.review.pages import (
    cause_of,
    choose_page,
    picture_file,
    place_page,
    set_page_aside,
    start_paper,
)
from ...paper.review.papers import changing_papers, reopen_regraded
from ...paper.review.queue import Reviewer
from ...support.errors import InputError
from ...support.phrases import phrase
from .. import tasks
from ..access import audience
from ..pages import Reply
from .listing import listing
from .review import named_paper, reviewer
from .view import blueprint, staff_page, whole_number

_WORDS = {"paper_label": paper_label, "scan_name": scan_name, "cause_of": cause_of}


@blueprint.get("/papers")
@audience("staff")
def papers(error: InputError | None = None) -> str:
    person = reviewer()
    reopen_regraded(g.record)
    account = account_of(g.record, person.students)
    seen = {each.id: each for each in account.papers if person.may_see(each)}
    pages = [each for each in account.pages if person.some is None or each.paper in seen]
    scans = [each for each in tasks.tasks_of_course() if each.endpoint == "instructor.scan_upload"]
    started = tasks.task_named(request.args.get("scanning", ""))
    return staff_page(
        "instructor-papers",
        error,
        person=person,
        account=replace(account, papers=list(seen.values()), pages=pages),
        by_id=seen,
        to_review=sum(map(person.to_review, seen.values())),
        listing=listing(list(seen.values())),
        can_scan=has_scan_extra(),
        is_scanning=any(not each.outcome.done() for each in scans),
        failure=started and started.has_failed and _told(started.outcome.exception()),
        variants=anonymous_variants(g.served.release, person.students),
        batch=tasks.form_token(),
        **_WORDS,
    )


def _told(error: BaseException | None) -> str:
    return getattr(error, "told", None) or phrase("the work stopped early; the server's log may say why")


def _started(person: Reviewer) -> Paper:
    """Returns the paper of the student whom the form names, or a new paper of the variant that it names."""
    variants = anonymous_variants(g.served.release, person.students) if person.some is None else []
    students = [each for each in person.students if person.some is None or each.id in person.some]
    text = request.form.get("whose", "").strip()
    variant = next((each for each in variants if each.id == text.upper()), None)
    if variants and not variant and not (person.has_roster and "is_named" in request.form):
        raise InputError(phrase("there is no variant '@name'", name=text[:40]))
    return start_paper(g.record, person.students, variant or find_student(students, text))


@blueprint.post("/papers")
@audience("staff")
def type_in() -> Reply:
    try:
        paper = _started(reviewer())
    except InputError as error:
        return papers(error), 422
    return redirect(url_for("instructor.review", paper=paper.id), 303)


@blueprint.get("/paper")
@audience("staff")
def paper(error: InputError | None = None) -> str:
    person = reviewer()
    found = named_paper(person)
    pages = sorted(g.record.scanned_pages.read(paper=found.id), key=lambda each: (each.page, each.time))
    steps = by_step(boxes_of(found))
    items = {name: person.judge.item(found, name) for name in dict.fromkeys(item for item, _step in steps)}
    return staff_page(
        "instructor-paper",
        error,
        person=person,
        paper=found,
        owner=g.served.students.get(found.student_id),
        pages=[each for each in pages if each.state is not PageState.REPEAT],
        items=items.values(),
        steps=steps,
        events=[each for each in g.record.events() if each.details.get("receipt") == found.id],
        **_WORDS,
    )


@blueprint.post("/paper")
@audience("staff")
def change_paper() -> Reply:
    """Whose a paper is concerns the whole class, so an assistant with groups does not decide it."""
    person, action = reviewer(), request.form.get("action")
    found = named_paper(person) if person.some is None else abort(404)
    try:
        if action == "undo":
            undo_match(g.record, found.id)
        elif action == "aside":
            set_paper_aside(g.record, found.id)
        elif action == "match":
            match_paper(g.record, found.id, find_student(person.students, request.form.get("whose", "")))
        else:
            abort(400)
    except InputError as error:
        return paper(error), 422
    return redirect(url_for("instructor.paper", paper=found.id), 303)


def _named_page(person: Reviewer) -> ScannedPage:
    found = g.record.scanned_pages.first(id=request.args.get("scan", "")) if person.some is None else None
    is_refused = found and found.state is PageState.REFUSED and request.form.get("action") == "aside"
    return found if found and (is_refused or picture_file(g.served.release, found).exists()) else abort(404)


@blueprint.get("/papers/page")
@audience("staff")
def scanned_page(error: InputError | None = None) -> str:
    person = reviewer()
    found, account = _named_page(person), account_of(g.record, person.students)
    same_code = (each for each in account.pages if (each.paper, each.page) == (found.paper, found.page))
    return staff_page(
        "instructor-scan",
        error,
        person=person,
        scan=found,
        rivals=[each for each in same_code if each.state is PageState.DISPUTED and each.id != found.id],
        account=account,
        by_id={each.id: each for each in account.papers},
        variants=anonymous_variants(g.served.release, person.students),
        **_WORDS,
    )


@blueprint.post("/papers/page")
@audience("staff")
def change_page() -> Reply:
    person, action = reviewer(), request.form.get("action")
    found, students = _named_page(person), person.students
    try:
        if action == "choose":
            choose_page(g.record, students, found.id)
        elif action == "aside":
            set_page_aside(g.record, students, found.id)
        elif action == "place":
            with changing_papers(g.record):
                on = request.form.get("paper") or _started(person).id
                place_page(g.record, students, found.id, on, whole_number("number") or 0)
            return redirect(url_for("instructor.paper", paper=on), 303)
        else:
            abort(400)
    except InputError as error:
        return scanned_page(error), 422
    return redirect(url_for("instructor.papers"), 303)
