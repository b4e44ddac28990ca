"""Work that a form starts and that may outlast its request. The same form sent twice starts it once."""

import secrets
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from flask import current_app, g, request

from ..course.setup.changes import stamp_of
from ..support.errors import StepmarkError
from .log import log

KEPT_SECONDS = 600  # after its end
PATIENCE_SECONDS = 2  # how long a page waits before it says that the work goes on


@dataclass
class Task:
    name: str
    course_id: str
    endpoint: str
    outcome: Future[Any] = field(default_factory=Future)
    ended: float | None = None

    def run(self, work: Callable[[], Any]) -> None:
        try:
            self.outcome.set_result(work())
        except Exception as error:
            if not isinstance(error, StepmarkError):
                log.exception("%s", self.endpoint)
            self.outcome.set_exception(error)
        self.ended = time.monotonic()

    def ends_soon(self) -> bool:
        try:
            self.outcome.exception(PATIENCE_SECONDS)
        except TimeoutError:
            return False
        return True

    @property
    def has_failed(self) -> bool:
        return self.outcome.done() and self.outcome.exception() is not None


_lock = threading.Lock()


def _tasks() -> dict[str, Task]:
    """Call it under the lock."""
    tasks: dict[str, Task] = current_app.extensions.setdefault("stepmark.tasks", {})
    for task in list(tasks.values()):
        if task.ended and time.monotonic() - task.ended > KEPT_SECONDS:
            del tasks[task.name]
    return tasks


def form_token() -> str:
    """Returns a value for a hidden field. With it, the same form on a new page starts a new task."""
    return secrets.token_hex(8)


def _name_of_form() -> str:
    return stamp_of(g.served.course.id, g.holder, request.endpoint, sorted(request.form.items(multi=True)))


def started_by_form() -> Task | None:
    """Returns the task that this form has started, unless it failed and may be tried again."""
    task = task_named(_name_of_form())
    return None if task and task.has_failed else task


def start(work: Callable[[], Any]) -> Task:
    """`work` runs outside the request, so it can use neither `g` nor `request`."""
    name = _name_of_form()
    with _lock:
        tasks = _tasks()
        if name not in tasks or tasks[name].has_failed:
            tasks[name] = Task(name, g.served.course.id, str(request.endpoint))
            threading.Thread(target=tasks[name].run, args=(work,), daemon=True).start()
        return tasks[name]


def tasks_of_course() -> list[Task]:
    with _lock:
        return [each for each in _tasks().values() if each.course_id == g.served.course.id]


def task_named(name: str) -> Task | None:
    return next((each for each in tasks_of_course() if each.name == name), None)
