"""Rendering the server's pages in the right language."""

from datetime import datetime
from typing import Any

from flask import g, request, url_for
from werkzeug.wrappers import Response

from ..course.assignments.assignment import Assignment
from ..support.times import written_time
from ..templates.environment import render
from ..templates.language import LANGUAGES, Language, language_for
from ..templates.notations.plain import plain_text
from ..templates.text import Text
from .logins import signed_in
from .served import ServedRelease
from .site import site

Reply = Response | tuple[str, int]


def language() -> Language:
    """Returns the course's or the release's language, or else `g.language`, or else the browser's."""
    if stated := g.get("course_language"):  # on a page of the whole course, whichever release led to it
        return stated
    if (served := g.get("served")) and served.language:
        return served.language
    wanted = (tag.partition("-")[0].lower() for tag, quality in request.accept_languages if quality)
    return g.get("language") or language_for(next((code for code in wanted if code in LANGUAGES), "en"))


def say(text: Text | str) -> str:
    return plain_text(language()).text(text)


def _when(time: datetime, assignment: Assignment | None = None) -> str:
    """Writes the time in the assignment's zone. By default that is the assignment in the address."""
    return written_time(time, (assignment or g.served.release.assignment).zone, language().code)


def page(template: str, /, **context: Any) -> str:
    """Renders a template of templates/web/."""
    shared = {name: g.get(name) for name in ("served", "student", "holder")}
    shared |= {"url_for": url_for, "when": _when, "login": signed_in(), "sends_mail": site().sends_mail}
    shared["has_release"] = isinstance(g.get("served"), ServedRelease)
    return render(f"../web/{template}", language(), **shared | context)
