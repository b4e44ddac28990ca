"""A folder of results. Students whose marks stand keep their pages, so one more file is graded quickly."""

import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ...support.errors import InputError
from ...support.files import write_text
from ..marks.results import StudentResult
from .class_report.page import report_page
from .results import DETAILS, Results, student_details

STAMPS = "feedback/.stamps"


@dataclass(frozen=True, slots=True)
class Entry:
    """One student's part of the folder."""

    result: StudentResult
    stamp: str
    detail: bytes | None = None  # their line of results.json, unless the earlier one stands


class EarlierResults:
    """What the folder holds from the last run, as far as nobody has touched it since."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.pages: dict[str, tuple[str, int]] = {}  # each with its stamp and its size
        self._lines: dict[str, tuple[int, int]] = {}
        with suppress(OSError, ValueError, KeyError, TypeError):
            self._read()

    def _read(self) -> None:
        stored = json.loads((self.folder / STAMPS).read_bytes())
        self.pages = {page: (stamp, size) for page, stamp, size in stored["pages"]}
        places, start, checksum = [], 0, 0
        with (self.folder / DETAILS).open("rb") as lines:
            for line in lines:
                places.append((start, len(line.rstrip(b",\n"))))
                start, checksum = start + len(line), zlib.crc32(line, checksum)
        if checksum == stored["checksum"]:
            self._lines = dict(zip(self.pages, islice(places, 1, None)))

    def has(self, result: StudentResult, stamp: str) -> bool:
        page = result.feedback
        with suppress(OSError):
            return page in self._lines and self.pages[page] == (stamp, (self.folder / page).stat().st_size)
        return False

    def details(self, entries: Iterable[Entry]) -> Iterator[tuple[Entry, bytes]]:
        if not self._lines:
            yield from ((each, each.detail or b"") for each in entries)
            return
        with (self.folder / DETAILS).open("rb") as file:
            for each in entries:
                if each.detail is None:
                    start, length = self._lines[each.result.feedback]
                    file.seek(start)
                    yield each, file.read(length)
                else:
                    yield each, each.detail

    def remove_pages_but(self, students: Iterable[StudentResult]) -> None:
        """Those of students who have left."""
        for page in self.pages.keys() - {each.feedback for each in students}:
            (self.folder / "feedback" / Path(page).name).unlink(missing_ok=True)


def holds_marks(folder: Path, release_id: str) -> bool:
    """Of the class's own work on that release."""
    with (
        suppress(OSError, ValueError, KeyError, InputError),
        (folder / DETAILS).open(encoding="utf-8") as lines,
    ):
        head = json.loads(next(lines, "") + "]}")
        is_ours = head["release"] == release_id and not head["trial"]
        return is_ours and any(each["receipt"] for each in student_details(folder))
    return False


def start_folder(staging: Path) -> None:
    (staging / "feedback").mkdir()
    write_text(staging / "feedback/.gitignore", "*\n")  # the pages hold worked solutions


def write_details(staging: Path, results: Results, entries: Iterable[Entry], earlier: EarlierResults) -> None:
    """Student by student, to keep memory small. `results` is whole once `entries` ends."""
    pages, checksum = [], 0
    with (staging / DETAILS).open("wb") as file:

        def write(data: bytes) -> None:
            nonlocal checksum
            file.write(data)
            checksum = zlib.crc32(data, checksum)

        write(results.details_opening().encode())
        for entry, line in earlier.details(entries):
            write((b",\n" if pages else b"\n") + line)
            page = entry.result.feedback
            size = earlier.pages[page][1] if entry.detail is None else (staging / page).stat().st_size
            pages.append((page, entry.stamp, size))
        write(results.details_closing().encode())
    write_text(staging / STAMPS, json.dumps({"checksum": checksum, "pages": pages}))


def write_summaries(staging: Path, results: Results, digests: Iterable[tuple[str, str]]) -> None:
    write_text(staging / "report.html", report_page(results.release, results, digests))
    write_text(staging / "grades.csv", results.grades_csv())
