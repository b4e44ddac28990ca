"""A folder of results. Students whose marks stand keep their pages, so one more file is graded quickly."""

import json
import os
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ...support.errors import InputError
from ...support.files import write_text
from ..marks.results import StudentResult
from .class_report.analysis import Analysis
from .class_report.page import report_page
from .results import DETAILS, Results, student_details

STAMPS = "feedback/.stamps"
BLOCK = 1 << 20


@dataclass(frozen=True, slots=True)
class Entry:
    """One student's part of the folder."""

    result: StudentResult
    stamp: str
    detail: bytes | None = None  # their line of results.json, unless the earlier one stands


class Page(NamedTuple):
    stamp: str
    size: int
    start: int  # of the student's line in results.json
    length: int


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(BLOCK):
            checksum = zlib.crc32(block, checksum)
    return checksum


class EarlierResults:
    """What the folder holds from the last run, as far as nobody has touched it since."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.pages: dict[str, Page] = {}
        self._sizes: dict[str, int] = {}
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            stored = json.loads((folder / STAMPS).read_bytes())
            self.pages = {name: Page(*page) for name, page in stored["pages"].items()}
            if _checksum(folder / DETAILS) == stored["checksum"]:
                files = os.scandir(folder / "feedback")
                self._sizes = {f"feedback/{each.name}": each.stat().st_size for each in files}

    def has(self, result: StudentResult, stamp: str) -> bool:
        name = result.feedback
        return name in self.pages and self.pages[name][:2] == (stamp, self._sizes.get(name))

    def details(self, entries: Iterable[Entry]) -> Iterator[tuple[Entry, bytes]]:
        if not self._sizes:
            yield from ((each, each.detail or b"") for each in entries)
            return
        with (self.folder / DETAILS).open("rb", buffering=BLOCK) as file:
            for each in entries:
                if each.detail is None:
                    page = self.pages[each.result.feedback]
                    file.seek(page.start)
                    yield each, file.read(page.length)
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
    pages: dict[str, Page] = {}
    with (staging / DETAILS).open("wb", buffering=BLOCK) as file:
        place = file.write(results.details_opening().encode())
        for entry, line in earlier.details(entries):
            place += file.write(b",\n" if pages else b"\n")
            name = entry.result.feedback
            size = earlier.pages[name].size if entry.detail is None else (staging / name).stat().st_size
            pages[name] = Page(entry.stamp, size, place, len(line))
            place += file.write(line)
        file.write(results.details_closing().encode())
    write_text(staging / STAMPS, json.dumps({"checksum": _checksum(staging / DETAILS), "pages": pages}))


def write_summaries(staging: Path, results: Results, analysis: Callable[[], Analysis]) -> None:
    write_text(staging / "grades.csv", results.grades_csv())
    write_text(staging / "report.html", report_page(results, analysis()))
