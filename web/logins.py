"""The logins of the browser that is asking. It has a cookie for each release, and all are one person's."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from flask import g, request
from werkzeug.wrappers import Response

from ..course.people.links import LOGIN_LIFETIME, Holder
from ..course.people.roster import Student
from ..support.errors import StepmarkError
from .site import Served, site


@dataclass(frozen=True)
class Login:
    served: Served
    holder: Holder

    @property
    def student(self) -> Student | None:
        return self.served.students[self.holder.student_id] if self.holder.role == "student" else None

    @property
    def person(self) -> tuple[object, ...]:
        """Two rosters may give one id to two people."""
        return (self.holder, self.student.name, self.student.email) if self.student else (self.holder,)


def tag_of(holder: Holder) -> str:
    """Tells holders apart in an address, without spelling out a student's id."""
    return hashlib.sha256(f"{holder.role} {holder.student_id}".encode()).hexdigest()[:16]


def _cookie_name(release_id: str) -> str:
    return f"{'__Host-' if site().is_https else ''}stepmark-{release_id}"


def _cookie_options() -> dict[str, Any]:
    return {"secure": site().is_https, "httponly": True, "samesite": "Lax"}


def if_enrolled(holder: Holder | None, served: Served) -> Holder | None:
    return (
        holder if holder and (holder.role == "instructor" or holder.student_id in served.students) else None
    )


def holder_of(served: Served) -> Holder | None:
    token = request.cookies.get(_cookie_name(served.release.id))
    return if_enrolled(served.links.holder_of_login(token, site().now()), served) if token else None


def _with_cookies() -> Iterator[Served]:
    for release_id in site().release_ids:
        if _cookie_name(release_id) in request.cookies and (served := site().find(release_id)):
            yield served


def logins() -> Iterator[Login]:
    return (Login(served, holder) for served in _with_cookies() if (holder := holder_of(served)))


def signed_in() -> Login | None:
    """For any page, so a record that cannot be read must not stop practice, or the page that says so."""
    if holder := g.get("holder"):
        return Login(g.served, holder)
    with suppress(StepmarkError):
        return next(logins(), None)


def sign_out(response: Response, but: Login | None = None) -> None:
    """Of every release, except where the same person as `but` is signed in."""
    for served in _with_cookies():
        holder, name = holder_of(served), _cookie_name(served.release.id)
        if not (but and holder and Login(served, holder).person == but.person):
            served.links.log_out(request.cookies[name])
            response.delete_cookie(name, **_cookie_options())


def sign_in(response: Response, login: Login, link_token: str) -> None:
    sign_out(response, but=login)
    cookie = login.served.links.log_in(link_token, site().now())
    name = _cookie_name(login.served.release.id)
    response.set_cookie(name, cookie, max_age=LOGIN_LIFETIME, **_cookie_options())
