"""Who is asking. Every view states its audience, and one that does not is never served.

Under a `<release>` part of the path, `g.served` is the release and `g.holder` whose cookie came with the
request, if anyone's. `g.student` is set for a student alone.
"""

from collections.abc import Callable
from typing import Any, Literal, TypeVar

from flask import Blueprint, Flask, abort, current_app, g, redirect, request, url_for
from werkzeug.wrappers import Response

from ..course.people.links import LOGIN_LIFETIME, Holder
from ..templates.text import _
from .guards import throttle
from .pages import Refused, page
from .site import Served, site

Audience = Literal["anyone", "student", "instructor"]
View = TypeVar("View", bound=Callable[..., Any])

blueprint = Blueprint("access", __name__)


def audience(who: Audience) -> Callable[[View], View]:
    def declare(view: View) -> View:
        vars(view)["audience"] = who
        return view

    return declare


def _cookie_name(served: Served) -> str:
    return f"{'__Host-' if site().is_https else ''}stepmark-{served.release.id}"


def _cookie_options() -> dict[str, Any]:
    return {"secure": site().is_https, "httponly": True, "samesite": "Lax"}


def _if_enrolled(holder: Holder | None, served: Served) -> Holder | None:
    return (
        holder if holder and (holder.role == "instructor" or holder.student_id in served.students) else None
    )


def holder_of(served: Served) -> Holder | None:
    token = request.cookies.get(_cookie_name(served))
    return _if_enrolled(served.links.holder_of_login(token, site().now()), served) if token else None


def _take_release(_endpoint: str | None, values: dict[str, Any] | None) -> None:
    if values and "release" in values:
        g.served = site().find(values.pop("release")) or abort(404)


def _supply_release(endpoint: str, values: dict[str, Any]) -> None:
    if g.get("served") and current_app.url_map.is_endpoint_expecting(endpoint, "release"):
        values.setdefault("release", g.served.release.id)


def _admit() -> None:
    if request.endpoint in (None, "static"):
        return
    holder = g.holder = holder_of(g.served) if g.get("served") else None
    if holder and holder.role == "student":
        g.student = g.served.students[holder.student_id]
    if request.endpoint not in ("access.enter", "access.log_in"):  # nobody may use up a neighbour's way in
        throttle("person" if holder else "address")
    wanted = vars(current_app.view_functions[str(request.endpoint)])["audience"]
    if wanted == "anyone":
        return
    if holder is None:
        raise Refused(403, _("Open your personal link to go on. If it no longer works, ask for a new one."))
    if holder.role != wanted:
        raise Refused(403, _("Your link does not open this page."))


def install(app: Flask) -> None:
    app.url_value_preprocessor(_take_release)
    app.url_defaults(_supply_release)
    app.before_request(_admit)


def home_of(served: Served, holder: Holder) -> str:
    endpoint = "homework.sheet" if holder.role == "student" else "instructor.overview"
    return url_for(endpoint, release=served.release.id)


@blueprint.get("/")
@audience("anyone")
def home() -> str:
    mine = [(served, holder) for served in site().releases() if (holder := holder_of(served))]
    return page(
        "home.html.jinja",
        assignments=[(served.release.assignment.title, home_of(served, holder)) for served, holder in mine],
        has_releases=bool(site().release_ids),
    )


@blueprint.get("/r/<release>/enter")
@audience("anyone")
def enter() -> str:
    """A link's token follows the #, which browsers never send. So no log or referrer can hold it."""
    return page("enter.html.jinja")


@blueprint.post("/r/<release>/enter")
@audience("anyone")
def log_in() -> Response:
    token = request.form.get("link", "").rpartition("#")[2].strip()
    holder = _if_enrolled(g.served.links.holder_of_link(token), g.served)
    if holder is None:
        throttle("wrong link")
        raise Refused(403, _("This link is incomplete or no longer works. Ask for a new one."))
    g.holder = holder
    throttle("login")
    response = redirect(home_of(g.served, holder), 303)
    cookie = g.served.links.log_in(token, site().now())
    response.set_cookie(_cookie_name(g.served), cookie, max_age=LOGIN_LIFETIME, **_cookie_options())
    return response


@blueprint.post("/r/<release>/leave")
@audience("anyone")
def log_out() -> Response:
    """Of every release, since the next person at this computer would find the others on the home page."""
    response = redirect(url_for("access.home"), 303)
    for served in site().releases():
        if token := request.cookies.get(_cookie_name(served)):
            served.links.log_out(token)
            response.delete_cookie(_cookie_name(served), **_cookie_options())
    return response
