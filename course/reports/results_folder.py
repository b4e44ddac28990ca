"""A folder of results. Students whose marks stand keep their pages, so one more file is graded quickly."""

import json
import os
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from io import BytesIO
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from ...support.files import write_text
from ..marks.results import StudentResult
from .class_report.analysis import Analysis
from .class_report.page import report_page
from .details_file import DETAILS, details_text, student_in
from .results import Results

STAMPS = "feedback/.stamps"
BLOCK = 1 << 20


@dataclass(frozen=True, slots=True)
class StudentOutput:
    """One student's part of the folder."""

    result: StudentResult
    stamp: str
    detail: str | None = None  # their line of results.json, unless the earlier one stands


class Page(NamedTuple):
    stamp: str
    size: int


class EarlierResults:
    """What the folder holds from the last run, as far as nobody has touched it since."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.pages: dict[str, Page] = {}  # in the order of results.json
        self._sizes: dict[str, int] = {}
        self._starts: dict[str, int] = {}  # of their students' lines there
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            stored = json.loads((folder / STAMPS).read_bytes())
            self.pages = {name: Page(*page) for name, page in stored["pages"].items()}
            checksum, line_ends = _survey(folder / DETAILS)
            if checksum == stored["checksum"]:
                files = os.scandir(folder / "feedback")
                self._sizes = {f"feedback/{each.name}": each.stat().st_size for each in files}
                self._starts = dict(zip(self.pages, line_ends))

    def has(self, result: StudentResult, stamp: str) -> bool:
        name = result.feedback
        return self.pages.get(name) == (stamp, self._sizes.get(name))

    @contextmanager
    def details(self) -> Iterator[Callable[[str], str]]:
        """Yields a function from a page that the folder `has` to its student's part of results.json."""
        with (self.folder / DETAILS).open("rb", buffering=BLOCK) if self._starts else BytesIO() as file:

            def detail(page: str) -> str:
                file.seek(self._starts[page])
                return student_in(file.readline())

            yield detail

    def remove_pages_but(self, students: Iterable[StudentResult]) -> None:
        """Removes the pages of students who have left."""
        for page in self.pages.keys() - {each.feedback for each in students}:
            (self.folder / "feedback" / Path(page).name).unlink(missing_ok=True)


def _survey(path: Path) -> tuple[int, list[int]]:
    """The file's checksum, and where each line ends."""
    checksum, lengths = 0, []
    with path.open("rb", buffering=BLOCK) as file:
        for line in file:
            checksum = zlib.crc32(line, checksum)
            lengths.append(len(line))
    return checksum, list(accumulate(lengths))


def start_folder(staging: Path) -> None:
    (staging / "feedback").mkdir()
    write_text(staging / "feedback/.gitignore", "*\n")  # the pages hold worked solutions


def write_details(
    staging: Path, results: Results, outputs: Iterable[StudentOutput], earlier: EarlierResults
) -> None:
    """Writes one student at a time, to save memory. `results` is complete once `outputs` ends."""
    pages: dict[str, Page] = {}

    def students() -> Iterator[str]:
        with earlier.details() as earlier_detail:
            for each in outputs:
                name = each.result.feedback
                if each.detail is None:
                    pages[name] = earlier.pages[name]
                    yield earlier_detail(name)
                else:
                    pages[name] = Page(each.stamp, (staging / name).stat().st_size)
                    yield each.detail

    checksum = 0
    with (staging / DETAILS).open("wb", buffering=BLOCK) as file:
        for piece in map(str.encode, details_text(results, students())):
            checksum = zlib.crc32(piece, checksum)
            file.write(piece)
    write_text(staging / STAMPS, json.dumps({"checksum": checksum, "pages": pages}))


def write_summaries(staging: Path, results: Results, analysis: Callable[[], Analysis]) -> None:
    write_text(staging / "grades.csv", results.grades_csv())
    write_text(staging / "report.html", report_page(results, analysis()))
