"""The server's log."""

import logging

from ..support.errors import StepmarkError

log = logging.getLogger("stepmark.web")


def log_failure(doing: str, error: Exception) -> None:
    """Adds the traceback only if the error is not one that we foresaw."""
    log.error("%s: %s", doing, error, exc_info=not isinstance(error, StepmarkError))


class RepeatedFailures:
    """For work that is tried again every few seconds. A failure is logged once, until it changes or ends."""

    def __init__(self, doing: str) -> None:
        self._doing = doing
        self._latest: dict[str, str] = {}

    def report(self, subject: str, error: Exception) -> None:
        if self._latest.get(subject) != str(error):
            self._latest[subject] = str(error)
            log_failure(self._doing, error)

    def clear(self, subject: str) -> None:
        self._latest.pop(subject, None)
