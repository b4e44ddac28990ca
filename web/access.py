"""Who is asking. Every view states its audience, and one that does not is never served.

If the path has a `<release>` part, a view finds these:

- `g.served` is the release. A view with `of_course` also takes a course's id in that part of the path.
  If that course has no release yet, `g.served` is a `ServedCourse`.
- `g.holder` is the person who is signed in, or None.
- `g.record` is the release's record, which acts in that person's name.
- `g.student` is set only for a student.

Tabs share cookies, so a page may stay open after someone else has signed in. `url_for` therefore adds a tag
of the person to every address that changes something. A request with another person's tag is refused.
"""

from collections.abc import Callable
from typing import Any, Literal

from flask import Blueprint, Flask, abort, current_app, g, redirect, request, url_for
from werkzeug.wrappers import Response

from ..course.store.events import Actor, Role
from ..templates.text import Text, _
from .guards import View, throttle
from .home import home_page
from .logins import Login, cookie_holder, course_link, sign_in, sign_out, signed_in, tag_of
from .pages import page
from .refusals import Refused
from .served import ServedCourse, ServedRelease
from .site import site

Audience = Literal["anyone", "student", "staff", "instructor"]

ROLES = {
    "student": [Role.STUDENT],
    "staff": [Role.ASSISTANT, Role.INSTRUCTOR],
    "instructor": [Role.INSTRUCTOR],
}
_WAY_IN = ("access.enter", "access.log_in")
MADE_FOR = "made-for"
_NOT_SIGNED_IN = _(
    "You are not signed in to this course. Open your personal link to go on. "
    "If it no longer works, ask for a new one. If you came from an LMS, open the activity there again."
)
_NOT_ADMITTED = _(
    "You are signed in, but this assignment has not been given to you. "
    "If that is a mistake, tell the instructor."
)

blueprint = Blueprint("access", __name__)


def audience(who: Audience, *, of_course: bool = False) -> Callable[[View], View]:
    def declare(view: View) -> View:
        vars(view).update(audience=who, of_course=of_course)
        return view

    return declare


def _audience_of(endpoint: str) -> Audience:
    return vars(current_app.view_functions[endpoint]).get("audience", "anyone")


def _take_release(endpoint: str | None, values: dict[str, Any] | None) -> None:
    """Finds the release that the address names. A link to a whole course has the course's id there."""
    if values and "release" in values:
        g.wanted = values.pop("release")
        of_course = vars(current_app.view_functions[str(endpoint)]).get("of_course")
        course = site().ways_into(g.wanted) if of_course else []
        g.served = (course and course[0]) or site().find(g.wanted) or abort(404)


def _supply_release(endpoint: str, values: dict[str, Any]) -> None:
    if g.get("served") and current_app.url_map.is_endpoint_expecting(endpoint, "release"):
        values.setdefault("release", g.wanted if endpoint in _WAY_IN else g.served.id)


def _supply_holder(endpoint: str, values: dict[str, Any]) -> None:
    if not g.get("holder") or _audience_of(endpoint) == "anyone":
        return
    if not any("GET" in (rule.methods or ()) for rule in current_app.url_map.iter_rules(endpoint)):
        values[MADE_FOR] = tag_of(g.holder)


def _refuse_anothers_page() -> None:
    made_for = request.args.get(MADE_FOR)
    if made_for and request.method != "GET" and (login := signed_in()) and tag_of(login.holder) != made_for:
        message = _(
            "Someone else has signed in on this browser, so nothing was saved or changed. "
            "Open your personal link in a new tab, then come back to this page."
        )
        raise Refused(409, message, someone_else=True)


def _wrong_role(role: Role, wanted: Audience) -> Text:
    if role is Role.STUDENT:
        return _(
            "This page is for the course's staff. You are signed in as a student. "
            "If you are on the staff, sign out, and sign in again as yourself."
        )
    if wanted == "student":
        return _(
            "This page is for students, and you are signed in as one of the staff. "
            "To see a student's work, choose the student on the page Class."
        )
    return _(
        "Only an instructor can use this page. You are signed in as an assistant. "
        "Ask an instructor to do this for you."
    )


def _admit() -> None:
    if request.endpoint in (None, "static"):
        return
    holder = g.holder = cookie_holder(g.served) if g.get("served") else None
    if holder and isinstance(g.served, ServedRelease):
        g.record = g.served.record.acting_as(holder)
    if holder and holder.role is Role.STUDENT:
        g.student = g.served.students[holder.id]
    if request.endpoint not in _WAY_IN:  # nobody may use up a neighbour's way in
        throttle("person" if holder else "address")
    wanted = _audience_of(str(request.endpoint))
    if wanted == "anyone":
        return
    _refuse_anothers_page()
    if holder is None:
        raise Refused(403, _NOT_ADMITTED if course_link(g.served) else _NOT_SIGNED_IN)
    if holder.role not in ROLES[wanted]:
        raise Refused(403, _wrong_role(holder.role, wanted))


def install(app: Flask) -> None:
    app.url_value_preprocessor(_take_release)
    app.url_defaults(_supply_release)
    app.url_defaults(_supply_holder)
    app.before_request(_admit)


def home_of(served: ServedCourse, holder: Actor) -> str:
    endpoint = "homework.sheet" if holder.role is Role.STUDENT else "instructor.overview"
    return url_for(endpoint, release=served.id)


@blueprint.get("/")
@audience("anyone")
def home() -> str:
    return home_page()


@blueprint.get("/r/<release>/enter")
@audience("anyone", of_course=True)
def enter() -> str:
    """A link's token follows the #, which browsers never send. So no log or referrer can hold it."""
    return page("enter.html.jinja", problem=None)


@blueprint.post("/r/<release>/enter")
@audience("anyone", of_course=True)
def log_in() -> Response:
    token = request.form.get("link", "").rpartition("#")[2].strip()
    link, is_course = g.served.links.with_token(token), g.wanted == g.served.course.home.course_id
    ways_in = site().ways_into(g.wanted) if is_course else [g.served]
    opened = [each for each in ways_in if link and each.admits(link)]
    if not (link and opened):
        throttle("wrong link")
        return _turn_away()
    g.served, g.holder = opened[0], link.holder
    throttle("login")
    response = redirect(url_for("access.home") if is_course else home_of(g.served, g.holder), 303)
    sign_in(response, Login(g.served, g.holder), token)
    return response


def _turn_away() -> Response:
    """Refuses a link, and signs the browser out. It may be shared, and still hold someone else's login."""
    response = Response(status=403, mimetype="text/html")
    sign_out(response)
    g.holder = g.student = None
    message = _("This link is incomplete or no longer works. Ask for a new one.")
    response.set_data(page("enter.html.jinja", problem=message))
    return response


@blueprint.post("/r/<release>/leave")
@audience("anyone", of_course=True)
def log_out() -> Response:
    """Signs out of every course, or the next person at this computer could open the others."""
    response = redirect(url_for("access.home"), 303)
    sign_out(response)
    return response
