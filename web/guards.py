"""What holds for every request: where it may come from, its size and rate, and what its page may load."""

import math
import threading
import time
from collections import Counter
from collections.abc import Callable
from typing import Any, TypeVar

from flask import Flask, Response, abort, current_app, g, request
from pydantic import BaseModel, ValidationError

from ..templates.text import _
from .refusals import Refused
from .site import site

MOST_REQUEST_BYTES = 500_000
# Per minute and process. A link has its own allowance, so people behind one address share none.
RATES = {
    "person": 600,
    "login": 30,
    "hand-in": 30,
    "address": 12000,
    "wrong link": 600,
    "lost link": 60,
}


def _policy(form_target: str = "'self'", framed_by: str = "'none'") -> str:
    """Styles may be inline, as they are in sheets, feedback and figures."""
    return (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
        f"font-src 'self'; connect-src 'self'; form-action {form_target}; base-uri 'none'; "
        f"frame-ancestors {framed_by}"
    )


HEADERS = {
    "Content-Security-Policy": _policy(),
    "Referrer-Policy": "same-origin",  # under no-referrer, our own forms would send `Origin: null`
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Robots-Tag": "noindex",
}


View = TypeVar("View", bound=Callable[..., Any])
Model = TypeVar("Model", bound=BaseModel)


class _Tally:
    """Counts this minute's requests. The `limits` package would start a thread for nearly every one."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._counts: Counter[object] = Counter()
        self.resets = -math.inf

    def add(self, sender: object) -> int:
        with self._lock:
            if time.monotonic() >= self.resets:
                self._counts, self.resets = Counter(), time.monotonic() + 60
            self._counts[sender] += 1
            return self._counts[sender]


def throttle(rate: str) -> None:
    """Counts the request against its sender: the holder of a link, or else an address."""
    holder, tally = g.get("holder"), current_app.extensions["stepmark.tally"]
    sender = (g.served.course.id, holder) if holder else request.remote_addr
    if tally.add((rate, sender)) > RATES[rate]:
        g.retry_after = max(1, math.ceil(tally.resets - time.monotonic()))
        raise Refused(429, _("That is too many requests. Wait a minute, then try again."))


def json_body(model: type[Model]) -> Model:
    """Returns what a page's script sent. Anything that does not fit the model is a bad request."""
    try:
        return model.model_validate_json(request.get_data())
    except ValidationError:
        abort(400)


def for_lms(view: View) -> View:
    """Lets other sites call and frame the view. Such a view must never act on the browser's login."""
    vars(view)["for_lms"] = True
    return view


def _is_for_lms() -> bool:
    return getattr(current_app.view_functions.get(request.endpoint or ""), "for_lms", False)


def is_from_our_pages() -> bool:
    """Goes by headers that a page cannot forge, so a form needs no CSRF token."""
    if fetched_from := request.headers.get("Sec-Fetch-Site"):
        return fetched_from == "same-origin"
    return request.origin == (site().origin or f"{request.scheme}://{request.host}")


def _refuse_other_sites() -> None:
    if request.method in ("GET", "HEAD", "OPTIONS") or request.endpoint is None or _is_for_lms():
        return
    if not is_from_our_pages():
        message = _(
            "Nothing was saved or changed, since this request did not come from one of Stepmark's pages. "
            "Reload the page, and try again. If that fails, tell your instructor."
        )
        raise Refused(403, message)


def _add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    if _is_for_lms():  # an LMS's pages may be under any of a university's names
        response.headers["Content-Security-Policy"] = _policy(g.get("form_target", "'self'"), "*")
    if request.endpoint != "static":
        response.headers["Cache-Control"] = "no-store"
    if site().is_https:
        response.headers["Strict-Transport-Security"] = "max-age=31536000"
    if "retry_after" in g:
        response.headers["Retry-After"] = str(g.retry_after)
    return response


def install(app: Flask) -> None:
    app.config["MAX_CONTENT_LENGTH"] = MOST_REQUEST_BYTES
    app.extensions["stepmark.tally"] = _Tally()
    app.before_request(_refuse_other_sites)
    app.after_request(_add_headers)
