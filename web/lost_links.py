"""A student asks for another link. The reply is made before anyone is looked up, so it tells nothing."""

import queue
import threading
from dataclasses import replace

from flask import Blueprint, current_app, request
from flask.blueprints import BlueprintSetupState

from ..course.link_mail import MINUTES_BETWEEN_REQUESTS, MOST_REQUESTS_A_DAY, send_another_link
from ..course.store.events import Actor, Role
from ..support.errors import StepmarkError
from ..templates.text import _
from .access import audience
from .course_files import course_file_of, course_of
from .guards import throttle
from .log import log
from .pages import page
from .refusals import Refused
from .site import Site, site

MOST_WAITING_REQUESTS = 1000

blueprint = Blueprint("lost_links", __name__, url_prefix="/lost-link")


class Requests:
    """The requests for lost links. A thread of their own carries them out one at a time."""

    def __init__(self) -> None:
        self.waiting: queue.Queue[tuple[Site, str]] = queue.Queue(MOST_WAITING_REQUESTS)
        self._thread, self._starting = threading.Thread(target=self._run, daemon=True), threading.Lock()

    def add(self, served_by: Site, email: str) -> None:
        self.waiting.put_nowait((served_by, email))
        with self._starting:
            if not self._thread.is_alive():
                self._thread.start()

    def _run(self) -> None:
        while True:
            try:
                _carry_out(*self.waiting.get())
            except Exception:  # the next student's request must still be carried out
                log.exception("sending a lost link")
            self.waiting.task_done()


def _carry_out(served_by: Site, email: str) -> None:
    for course_id in dict(served_by.known_ids):
        try:
            record = served_by.ways_into(course_id)[0].course
            path = course_file_of(served_by, record)
            course = path and course_of(path, replace(record, actor=Actor(Role.VISITOR)))
            has_mail = course and course.file and course.file.mail
            if course and has_mail and (failure := send_another_link(course, email, served_by.now())):
                log.error("a lost link was not sent: %s", failure)
        except StepmarkError as error:
            log.error("a lost link was not sent: %s", error)


@blueprint.record_once
def _install(state: BlueprintSetupState) -> None:
    state.app.extensions["stepmark.lost links"] = Requests()


def _page(is_asked: bool) -> str:
    return page(
        "lost-link.html.jinja",
        is_asked=is_asked,
        minutes=MINUTES_BETWEEN_REQUESTS,
        most=MOST_REQUESTS_A_DAY,
    )


@blueprint.get("")
@audience("anyone")
def form() -> str:
    return _page(is_asked=False)


@blueprint.post("")
@audience("anyone")
def ask() -> str:
    throttle("lost link")
    reply = _page(is_asked=True)
    try:
        if site().sends_mail:
            current_app.extensions["stepmark.lost links"].add(site(), request.form["email"].strip()[:300])
    except queue.Full:
        raise Refused(429, _("That is too many requests. Wait a minute, then try again.")) from None
    return reply
