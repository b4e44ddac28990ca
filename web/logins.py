"""The logins of the browser that is asking. It has a cookie for each course, and all are one person's."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from flask import g, request
from werkzeug.wrappers import Response

from ..course.people.links import LOGIN_LIFETIME, Link
from ..course.people.roster import Student
from ..course.store.events import Actor, Role
from ..support.errors import StepmarkError
from .served import ServedCourse
from .site import site


@dataclass(frozen=True)
class Login:
    served: ServedCourse
    holder: Actor

    @property
    def student(self) -> Student | None:
        return self.served.students[self.holder.id] if self.holder.role is Role.STUDENT else None

    @property
    def name(self) -> str:
        """It is empty for the instructor of a course that lists no staff."""
        person = self.student or self.served.staff.get(self.holder)
        return (person.name or person.id) if person else ""

    @property
    def person(self) -> tuple[object, ...]:
        """Identifies the person across courses. The id is not enough, since two rosters may share one."""
        return (self.holder, self.student.name, self.student.email) if self.student else (self.holder,)


def tag_of(holder: Actor) -> str:
    """Tells holders apart in an address, without spelling out a student's id."""
    return hashlib.sha256(f"{holder.role} {holder.id}".encode()).hexdigest()[:16]


def cookie_name(owner: str) -> str:
    return f"{'__Host-' if site().is_https else ''}stepmark-{owner}"


def cookie_options() -> dict[str, Any]:
    return {"secure": site().is_https, "httponly": True, "samesite": "Lax"}


def _cookies_for(served: ServedCourse) -> list[str]:
    """Returns the cookies' names. A cookie from before the release joined its course still opens it."""
    names = map(cookie_name, dict.fromkeys([served.course.id, served.id]))
    return [name for name in names if name in request.cookies]


def cookie_holder(served: ServedCourse) -> Actor | None:
    links = (served.links.of_login(request.cookies[name], site().now()) for name in _cookies_for(served))
    return next((link.holder for link in links if link and served.admits(link)), None)


def course_link(served: ServedCourse) -> Link | None:
    """Returns the link behind the course's cookie, whether or not the release admits it."""
    return served.links.of_login(request.cookies.get(cookie_name(served.course.id), ""), site().now())


def opens_whole_course(served: ServedCourse) -> bool:
    """False for a link that was made for one release, before that release joined the course."""
    link = course_link(served)
    return bool(link and link.holder == g.holder and not link.only_release)


def _with_cookies() -> Iterator[Sequence[ServedCourse]]:
    """Yields the releases of each course for which this browser has a cookie."""
    named = (ids[0] for ids in site().known_ids if any(cookie_name(id) in request.cookies for id in ids))
    return filter(None, map(site().ways_into, dict.fromkeys(named)))


def _logins_to(releases: Sequence[ServedCourse]) -> list[Login]:
    return [Login(served, holder) for served in releases if (holder := cookie_holder(served))]


def logins() -> Iterator[Login]:
    """Yields a login for each release that this browser may open."""
    return (login for releases in _with_cookies() for login in _logins_to(releases))


def signed_in() -> Login | None:
    """Every page calls this, even an error page. So a record that cannot be read gives None."""
    if holder := g.get("holder"):
        return Login(g.served, holder)
    with suppress(StepmarkError):
        return next(logins(), None)


def sign_out(response: Response, but: Login | None = None) -> None:
    """Signs out of every course, except those where the person of `but` is signed in."""
    for releases in _with_cookies():
        if not (but and any(each.person == but.person for each in _logins_to(releases))):
            for name in {name for served in releases for name in _cookies_for(served)}:
                releases[0].links.log_out(request.cookies[name])
                response.delete_cookie(name, **cookie_options())


def sign_in(response: Response, login: Login, link_token: str) -> None:
    sign_out(response, but=login)
    cookie = login.served.links.log_in(link_token, site().now())
    name = cookie_name(login.served.course.id)
    response.set_cookie(name, cookie, max_age=LOGIN_LIFETIME, **cookie_options())


def sign_in_from_lms(response: Response, served: ServedCourse, holder: Actor) -> None:
    """The cookie ends when the browser closes, since people who leave the LMS forget to sign out here."""
    has_sheet = holder.role is not Role.STUDENT or holder.id in served.students
    sign_out(response, but=Login(served, holder) if has_sheet else None)
    cookie = served.links.log_in_from_lms(holder, site().now())
    response.set_cookie(cookie_name(served.course.id), cookie, **cookie_options())
