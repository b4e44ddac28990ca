"""What holds for every request: where it may come from, its size and rate, and what its page may load."""

import math
import time

from flask import Flask, Response, current_app, g, request
from limits import parse
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from ..templates.text import _
from .pages import Refused
from .site import site

MOST_REQUEST_BYTES = 500_000
# Per process. With a link a person has their own allowance, so those behind one address share none.
RATES = {
    "person": parse("600/minute"),
    "login": parse("30/minute"),
    "hand-in": parse("30/minute"),
    "address": parse("12000/minute"),
    "wrong link": parse("600/minute"),
}
HEADERS = {
    # Styles may be inline, as they are in sheets, feedback and figures.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",  # under no-referrer, our own forms would send `Origin: null`
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Robots-Tag": "noindex",
}


def throttle(rate: str) -> None:
    """Counts the request against its sender: the holder of a link, or else an address."""
    holder, limiter = g.get("holder"), current_app.extensions["stepmark.limiter"]
    who = (g.served.release.id, holder.role, holder.student_id) if holder else (str(request.remote_addr),)
    if not limiter.hit(RATES[rate], rate, *who):
        reset = limiter.get_window_stats(RATES[rate], rate, *who).reset_time
        g.retry_after = max(1, math.ceil(reset - time.time()))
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
    app.extensions["stepmark.limiter"] = FixedWindowRateLimiter(MemoryStorage())
    app.before_request(_refuse_other_sites)
    app.after_request(_add_headers)
