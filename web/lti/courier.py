"""The server's work for each course's LMS: reading its members, drawing joiners' sheets and sending marks."""

import math
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from filelock import FileLock, Timeout
from flask import current_app

from ...course.store.entries import now
from ...integrations.lti.assignments import Assignments
from ...integrations.lti.connection import Connection
from ...integrations.lti.deliveries import LONGEST_RETRY, Due, due_in, send
from ...integrations.lti.marks import marks_stamp
from ...integrations.lti.record import Column, LmsRecord, Platform
from ...integrations.lti.sync import draw_sheets, lacking_sheets, lock_file, sync
from ...support.errors import StepmarkError
from ...support.new_process import in_new_process
from ..log import RepeatedFailures
from ..site import Site
from .view import served_assignments

ROUND_SECONDS = 2
SYNC_SECONDS = 600
RETRY_SECONDS = 60  # after a failure to read the members or to draw
SHARE_OF_TIME = 0.1  # the rest of the processor's time is for students' requests


@dataclass
class _CourseState:
    """What the courier remembers of a course. It only saves work, so a restart loses nothing."""

    connection: Connection
    settings: object  # that the connection was made with
    next_sync: float = -math.inf
    next_draw: float = -math.inf
    next_send: float = -math.inf
    settled: dict[Column, tuple[object, datetime]] = field(default_factory=dict)  # with a stamp, until a time


class Courier:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._courses: dict[str, _CourseState] = {}
        self._asked: set[str] = set()
        self._woken, self._stopped = threading.Event(), threading.Event()
        self._failures = RepeatedFailures("working with the LMS")

    def wake(self) -> None:
        self._woken.set()

    def ask_for_sync(self, record: LmsRecord) -> None:
        self._asked.add(record.course.id)
        self.wake()

    def stop(self) -> None:
        self._stopped.set()
        self.wake()

    def run(self) -> None:
        while not self._stopped.is_set():
            self._woken.clear()
            began = time.thread_time()
            self.round()
            self._stopped.wait((time.thread_time() - began) / SHARE_OF_TIME)
            self._woken.wait(ROUND_SECONDS)

    def round(self) -> None:
        with suppress(StepmarkError):  # a course that cannot be read, which its pages report
            for _file, course in self._site.courses():
                self._attend(LmsRecord(course))

    def _attend(self, record: LmsRecord) -> None:
        try:
            if (platform := record.platform()) and platform.context_id:
                with suppress(Timeout), FileLock(lock_file(record), timeout=0):  # else a command is at it
                    self._serve(record, platform)
            self._failures.clear(record.course.id)
        except Exception as error:  # the next round tries again
            self._failures.report(record.course.id, error)

    def _state(self, record: LmsRecord, platform: Platform) -> _CourseState:
        id, settings = (
            record.course.id,
            (record.course, platform.client_id, platform.token_url, platform.origins),
        )
        if id in self._courses and self._courses[id].settings != settings:
            self._courses.pop(id).connection.close()
        if id not in self._courses:
            self._courses[id] = _CourseState(Connection(record.course, platform), settings)
        state = self._courses[id]
        if id in self._asked:
            self._asked.discard(id)
            state = self._courses[id] = _CourseState(state.connection, settings)
        return state

    def _serve(self, record: LmsRecord, platform: Platform) -> None:
        state = self._state(record, platform)
        if time.monotonic() >= state.next_sync:
            failed = sync(record, state.connection, served_assignments(self._site, record))
            state.next_sync = time.monotonic() + (RETRY_SECONDS if failed else SYNC_SECONDS)
        assignments = served_assignments(self._site, record)
        if time.monotonic() >= state.next_draw and lacking_sheets(record, assignments):
            state.next_draw = time.monotonic() + RETRY_SECONDS
            draw_sheets(record, in_new_process)
            state.next_draw = -math.inf
        elif time.monotonic() >= state.next_send:
            due = self._due(record, platform, assignments, state)
            sent = send(record, state.connection, due, self._site.now, self._stopped.is_set)
            asked = max((each.wait for each in sent.failures), default=0)
            state.next_send = time.monotonic() + min(asked, LONGEST_RETRY)

    def _due(
        self, record: LmsRecord, platform: Platform, assignments: Assignments, state: _CourseState
    ) -> list[Due]:
        """A column is compared again when its stamp changes, when a retry falls due, and now and then."""
        accounts, clock, ready = record.accounts.read(issuer=platform.issuer), self._site.now(), []
        for column in (each for each in record.columns.read() if each.assignment in assignments):
            offered = assignments[column.assignment]
            stamp = marks_stamp(offered, clock), accounts
            if (settled := state.settled.get(column)) and settled[0] == stamp and now() < settled[1]:
                continue
            due, moment = due_in(record, column, offered, accounts, clock), now()
            retries = [each.delivery.retry or moment for each in due]
            ready += [each for each, retry in zip(due, retries) if retry <= moment]
            state.settled[column] = stamp, min([*retries, moment + timedelta(seconds=LONGEST_RETRY)])
        return ready


def courier() -> Courier:
    return current_app.extensions["stepmark.courier"]
