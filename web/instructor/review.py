"""The review screen: a box's picture beside its reading, one after another."""

from typing import Any

from flask import abort, g, request, url_for
from pydantic import BaseModel, ConfigDict
from werkzeug.wrappers import Response

from ...course.people.lookup import id_and_name
from ...course.store.papers import Paper, paper_label
from ...paper.review.boxes import TICKS, BoxState
from ...paper.review.owners import near_students, number_of
from ...paper.review.papers import pages_of
from ...paper.review.pictures import box_picture, how_far_down
from ...paper.review.queue import MAY_HOLD_WRITING, NUMBER, Card, Outdated, Reviewer, Unlikely
from ...support.errors import InputError
from ...support.phrases import on_page
from ...templates.text import _
from ..access import audience
from ..guards import json_body
from ..pages import language, page, say
from .view import blueprint, staff_page, visible_students

NEAR_SHOWN = 8
TYPED_AHEAD = 20  # cards; a typist looks at the paper and not the screen, so must never run out of them


class _Answer(BaseModel):
    paper: str
    name: str
    text: str
    stamp: str
    insist: bool = False


class _Turn(BaseModel):
    model_config = ConfigDict(strict=True)

    answer: _Answer | None = None
    skipped: list[tuple[str, str]] = []
    known: list[tuple[str, str, str]] = []  # paper, name and stamp of the cards that the page has already


def reviewer() -> Reviewer:
    member = g.served.staff.get(g.holder)
    some = visible_students() if member and member.groups and member.role == "assistant" else None
    return Reviewer(g.record, list(g.served.students.values()), some)


def named_paper(person: Reviewer, id: str | None = None) -> Paper:
    paper = g.record.papers.first(id=id or request.args.get("paper", ""))
    return paper if paper and person.may_see(paper) else abort(404)


def _scan_for(paper: Paper, card: Card) -> str | None:
    """Returns the scanned page with the card's box. If that is not known, the first that could hold it."""
    if card.box and card.box.scan:
        return card.box.scan
    pages = pages_of(g.record, paper.id)
    return next((each.id for each in pages if (not each.layout if card.box else each.page == 1)), None)


def _named(card: Card) -> dict[str, Any]:
    return {"paper": card.paper, "name": card.name, "stamp": card.stamp}


def _shown(person: Reviewer, card: Card) -> dict[str, Any]:
    paper, box = person.paper(card.paper), card.box
    item, question = person.question(paper, box) if box else (None, None)
    near = [] if box else near_students(paper.number, person.students)[:NEAR_SHOWN]
    place = {"scan": (scan := _scan_for(paper, card)), "box": card.name}
    return _named(card) | {
        "text": card.text,
        "picture": scan and url_for("instructor.picture", **place),
        "page": scan and url_for("instructor.picture", whole=1, **place),
        "down": how_far_down(g.served.release, pages_of(g.record, paper.id), card.name),
        "if_blank": say(MAY_HOLD_WRITING) if box and box.state is BoxState.REVIEW else None,
        "html": page(
            "review-card.html.jinja",
            paper=paper,
            label=paper_label(paper),
            box=box,
            item=item,
            question=question,
            is_ticks=box and box.cell == TICKS,
            is_typed=box and box.state is BoxState.MISSING,
            near=list(map(id_and_name, near)),
        ),
    }


@blueprint.get("/review")
@audience("staff")
def review() -> str:
    """Shows whatever waits for review. The query may name one paper, and a box of it to start at."""
    person = reviewer()
    paper = named_paper(person) if "paper" in request.args else None
    first = person.card(paper, request.args["box"]) if paper and "box" in request.args else None
    students = person.students if person.some is None and person.has_roster else []
    return staff_page(
        "instructor-review",
        paper=paper,
        state={
            "first": first and _shown(person, first),
            "number": NUMBER,
            "names": {
                key: id_and_name(each) for each in students for key in (number_of(each), each.id) if key
            },
        },
    )


@blueprint.post("/review")
@audience("staff")
def take_turn() -> dict[str, Any]:
    """Records an answer, if there is one, and gives the cards that come next."""
    turn = json_body(_Turn)
    person = reviewer()
    outcome = _answered(person, turn.answer) if turn.answer else {}
    if "paper" in request.args:
        unread = person.unread_cards(named_paper(person))
        cards = [each for each in unread if (each.paper, each.name) not in turn.skipped][:TYPED_AHEAD]
        left = len(unread)
    else:
        cards = person.cards(set(turn.skipped))
        left = sum(map(person.to_review, person.waiting()))
    shown = [
        _named(each) if (each.paper, each.name, each.stamp) in turn.known else _shown(person, each)
        for each in cards
    ]
    return outcome | {"cards": shown, "left": left}


def _answered(person: Reviewer, answer: _Answer) -> dict[str, Any]:
    paper = named_paper(person, answer.paper or abort(404))
    try:
        card = person.answer(paper.id, answer.name, answer.text, answer.stamp, insist=answer.insist)
    except Unlikely as unlikely:
        return {"problem": say(unlikely.warning), "may_insist": True}
    except Outdated as outdated:
        message = _("Someone else has changed this meanwhile, so your answer was not saved. Look again.")
        return {"problem": say(message), "card": _shown(person, outdated.card)}
    except InputError as error:
        return {"problem": say(_("Nothing was changed: @cause", cause=on_page(error.told, language())))}
    return {"text": card.text, "stamp": card.stamp}


@blueprint.get("/papers/picture")
@audience("staff")
def picture() -> Response:
    """Gives the picture of a scanned page, or of one box on it."""
    person, name = reviewer(), request.args.get("box", "")
    scan = g.record.scanned_pages.first(id=request.args.get("scan", "")) or abort(404)
    if person.some is not None:
        named_paper(person, scan.paper or abort(404))
    data = box_picture(g.served.release, scan, None if name == NUMBER else name, "whole" in request.args)
    return Response(data, mimetype="image/jpeg")
