"""Marking what is handed in. A receipt needs only the work to be on disk, so the marks follow it.

The queue is not stored: work that a killed server leaves unmarked is marked when one starts, or when its mark
is first read.
"""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from ..course.marks.issue import issue_marks, marked_cases
from ..course.people.roster import Student
from ..course.releases.record import Record
from ..support.errors import StepmarkError
from ..support.new_process import NewProcess, Result
from .log import log, log_failure
from .served import ServedRelease

GATHERING_SECONDS = 0.2  # so that a rush is read and stored in batches
LARGEST_BATCH = 100


class MarkingQueue:
    """Until it is started, and once it is closed, work is marked as it is added."""

    def __init__(self, find: Callable[[str], ServedRelease | None]) -> None:
        self._find = find
        self._waiting: dict[str, set[str]] = defaultdict(set)  # students' ids, by release
        self._adding, self._turn, self._closed = threading.Lock(), threading.Lock(), threading.Event()
        self._thread = threading.Thread(target=self._keep_marking, daemon=True)
        self._process = NewProcess()

    def start(self) -> None:
        self._thread.start()

    @property
    def is_started(self) -> bool:
        return self._thread.is_alive()

    def close(self) -> None:
        """Marks what is waiting first."""
        self._closed.set()
        if self.is_started:
            self._thread.join()
        self._mark_waiting()
        with self._turn:
            self._process.close()

    def add(self, served: ServedRelease, students: Iterable[Student]) -> None:
        with self._adding:
            for each in students:
                self._waiting[served.release.id].add(each.id)
        if not self.is_started:
            self._mark_waiting()

    def mark_elsewhere(self, record: Record, students: Sequence[Student]) -> None:
        """Marks in a process of low priority. Callers take turns, so that no work is marked twice."""
        if not self.is_started:
            return
        try:
            for start in range(0, len(students), LARGEST_BATCH):
                with self._turn:
                    issue_marks(record, students[start : start + LARGEST_BATCH], self._process.run)
        except StepmarkError as error:  # the caller marks what is left
            log.error("marking in another process: %s", error)

    def run(self, job: Callable[[], Result]) -> Result:
        """Runs a job in the marking process. It waits its turn, since it may mark work too."""
        with self._turn:
            return self._process.run(job)

    def _keep_marking(self) -> None:
        while not self._closed.wait(GATHERING_SECONDS):
            self._mark_waiting()

    def _mark_waiting(self) -> None:
        with self._adding:
            waiting, self._waiting = self._waiting, defaultdict(set)
        for release_id, ids in waiting.items():
            try:
                if served := self._find(release_id):
                    marked_cases(served.record, [served.students[id] for id in ids if id in served.students])
            except Exception as error:  # the receipts stand, and the work is marked when it is next read
                log_failure("marking new work", error)
