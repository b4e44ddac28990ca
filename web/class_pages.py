"""A page that reads a large class is made in the marking process.

In one of the server's threads it would hold the GIL, and a hand-in would wait for it after every query.
"""

import gc
import sys
import threading
from collections.abc import Callable, Iterable
from functools import cache, partial, wraps
from io import BytesIO
from pathlib import Path
from typing import Any

from flask import Flask, current_app, request
from werkzeug.wrappers import Response

from ..support.errors import StepmarkError
from .log import log
from .site import Site

MANY_SHEETS = 500  # on the whole server. With fewer, these pages are too quick to hold anyone up

Options = tuple[tuple[Path, ...], str | None]  # the sources and the URL that the server was started with
Answer = tuple[bytes, int, list[tuple[str, str]]]


def reads_class(view: Callable[..., Any]) -> Callable[..., Any]:
    """Lets a view run in the marking process. It must not use tasks, and must be safe to run twice."""

    @wraps(view)
    def without_collecting(*arguments: Any) -> Any:
        gc.disable()  # all that it reads is freed when it ends, so searching it for cycles is time lost
        try:
            return view(*arguments)
        finally:
            gc.enable()

    vars(without_collecting)["reads_class"] = True
    return without_collecting


class ClassPages:
    """Until the other process has opened the releases, and if it fails, the page is made here."""

    def __init__(self, site: Site, sources: Iterable[Path], url: str | None) -> None:
        self._site, self._options = site, (tuple(each.absolute() for each in sources), url)
        self._opening, self.is_open = threading.Lock(), False

    def prepare(self) -> None:
        """Returns at once, since a server that has just started must take hand-ins."""
        is_large = sum(len(each.students) for each in self._site.releases()) >= MANY_SHEETS
        if is_large and self._site.marking.is_started and self._opening.acquire(blocking=False):
            threading.Thread(target=self._open, daemon=True).start()

    def _open(self) -> None:
        try:
            self.is_open = self._site.marking.run(partial(_opens, self._options))
        except StepmarkError as error:
            log.error("opening the releases in another process: %s", error)
        finally:
            self._opening.release()

    def answer(self) -> Response | None:
        """Answers an admitted request from the other process. Returns None to leave it to its view."""
        if not getattr(current_app.view_functions.get(request.endpoint or ""), "reads_class", False):
            return None
        if not self.is_open:
            return self.prepare()
        environ = {name: value for name, value in request.environ.items() if isinstance(value, str)}
        try:
            return Response(
                *self._site.marking.run(partial(_answer, self._options, environ, request.get_data()))
            )
        except StepmarkError as error:
            log.error("making a page in another process: %s", error)
            self.is_open = False
            return None


@cache
def _app(options: Options) -> Flask:
    from .app import create_app

    return create_app(options[0], url=options[1])


def _opens(options: Options) -> bool:
    return bool(_app(options))


def _answer(options: Options, environ: dict[str, Any], body: bytes) -> Answer:
    streams = {"wsgi.input": BytesIO(body), "wsgi.errors": sys.stderr}
    response = Response.from_app(_app(options), environ | streams, buffered=True)
    return response.get_data(), response.status_code, list(response.headers)
