"""Requests wait in two queues, so that no student is ever behind a page of the staff's.

Each is timed as it arrives, since a hand-in must not become late while it waits.
"""

import re
import time
from datetime import datetime, timedelta
from typing import Any

from flask import request
from waitress.task import ThreadedTaskDispatcher

from .site import site

STUDENT_THREADS, STAFF_THREADS = 4, 2

_ARRIVED = "STEPMARK ARRIVED"  # no header that a browser sends can have a space in its name
_STAFF_PATH = re.compile(r"/r/[^/]+/instructor")


class Queues:
    """Takes the place of Waitress's one dispatcher."""

    def __init__(self, students: ThreadedTaskDispatcher) -> None:
        self._students, self._staff = students, ThreadedTaskDispatcher()
        self._staff.set_thread_count(STAFF_THREADS)

    def add_task(self, channel: Any) -> None:
        waiting = channel.requests[0]
        waiting.headers[_ARRIVED] = repr(time.monotonic())
        is_staffs = _STAFF_PATH.match(getattr(waiting, "path", ""))
        (self._staff if is_staffs else self._students).add_task(channel)

    def shutdown(self) -> None:
        self._students.shutdown()
        self._staff.shutdown()


def arrival() -> datetime:
    arrived = request.environ.get(f"HTTP_{_ARRIVED}")
    return site().now() - timedelta(seconds=time.monotonic() - float(arrived) if arrived else 0)
