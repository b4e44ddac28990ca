"""What holds for every request: where it may come from, its size and rate, and what its page may load."""

import math
import threading
import time
from collections import Counter

from flask import Flask, Response, current_app, g, request

from ..templates.text import _
from .pages import Refused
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
HEADERS = {
    # Styles may be inline, as they are in sheets, feedback and figures.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",  # under no-referrer, our own forms would send `Origin: null`
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Robots-Tag": "noindex",
}


class _Tally:
    """Requests in the present minute. The `limits` package would start a thread for nearly every one."""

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
    sender = (g.served.record.course.id, holder) if holder else request.remote_addr
    if tally.add((rate, sender)) > RATES[rate]:
        g.retry_after = max(1, math.ceil(tally.resets - time.monotonic()))
        raise Refused(429, _("That is too many requests. Wait a minute, then try again."))


def _refuse_other_sites() -> None:
    """By the headers that a page cannot forge, so a form needs no token."""
    if request.method in ("GET", "HEAD", "OPTIONS") or request.endpoint is None:
        return
    if fetched_from := request.headers.get("Sec-Fetch-Site"):
        is_ours = fetched_from == "same-origin"
    elif site().origin:
        is_ours = request.origin == site().origin
    else:
        is_ours = request.origin == f"{request.scheme}://{request.host}"
    if not is_ours:
        raise Refused(403, _("This request came from another site, and was not carried out."))


def _add_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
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
