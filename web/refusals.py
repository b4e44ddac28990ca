"""Refusing a request, or reporting an error, in words that its sender can read and may see."""

from typing import Any

from flask import Flask, Response, g, jsonify, request
from werkzeug.exceptions import HTTPException

from ..course.store.database import RecordUnavailable
from ..course.store.events import Role
from ..support.errors import StepmarkError
from ..templates.text import Text, _
from .log import log
from .pages import page, say

Refusal = tuple[Response | str, int]

_SERVER_FAULT = _("Something went wrong on the server. Tell your instructor.")


class Refused(Exception):
    """Raise it in a view. A browser gets a page. A script gets JSON, with the message and the details."""

    def __init__(self, status: int, message: Text, **details: Any) -> None:
        super().__init__(message.message)
        self.status, self.message, self.details = status, message, details


def refusal(refused: Refused) -> Refusal:
    if request.is_json or request.accept_mimetypes.best == "application/json":
        return jsonify(message=say(refused.message), **refused.details), refused.status
    return page("refusal.html.jinja", message=refused.message, status=refused.status), refused.status


def _http_error(error: HTTPException) -> Refusal:
    messages = {
        404: _("There is no such page."),
        413: _("That is more than the server takes in one request."),
        500: _SERVER_FAULT,
    }
    status = error.code or 500
    return refusal(Refused(status, messages.get(status, _("The server could not understand this request."))))


def _conceal(error: StepmarkError) -> Refusal:
    """The error's text may name files or hold a key, so it goes only to the log."""
    log.error("%s: %s", request.endpoint, error)
    if isinstance(error, RecordUnavailable):
        return refusal(Refused(503, _("The server cannot reach its records just now. Try again shortly.")))
    return refusal(Refused(500, _SERVER_FAULT))


def explain(error: StepmarkError) -> Refusal:
    """Tells the staff what is wrong. The error may have come before the server knew who is asking."""
    holder = g.get("holder")
    if not holder or holder.role is Role.STUDENT:
        return _conceal(error)
    return refusal(Refused(409, _("That could not be done: @cause", cause=error.told)))


def install(app: Flask) -> None:
    app.register_error_handler(Refused, refusal)
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(StepmarkError, _conceal)
