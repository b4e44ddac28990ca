"""Handing in the quizzes whose time has run out, whether or not their browsers are still there."""

import threading

from ..course.submissions.browser_work import collect_overdue
from .log import RepeatedFailures
from .site import Site

COLLECTING_SECONDS = 3


def keep_collecting(site: Site, stopped: threading.Event) -> None:
    failures = RepeatedFailures("handing in overdue quizzes")
    while True:
        for release_id in site.release_ids:
            try:
                if served := site.find(release_id):
                    collected = collect_overdue(served.record, served.students.values(), site.now())
                    site.marking.add(served, collected)
                failures.clear(release_id)
            except Exception as error:  # the next round tries again
                failures.report(release_id, error)
        if stopped.wait(COLLECTING_SECONDS):
            return
