"""results.json. It has a student to a line, so that it is written and read without holding it all."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from ...support.errors import InputError
from ...support.text_files import missing
from ...templates.environment import streamed
from .results import Results

FORMAT_VERSION = 1
DETAILS = "results.json"


def details_text(results: Results, students: Iterable[str]) -> Iterator[str]:
    """`students` are in JSON already. `results` may still be filled in while they are read."""
    return streamed(
        "results.json.jinja",
        results.release.language,
        json=json.dumps,
        version=FORMAT_VERSION,
        release=results.release,
        trial=results.trial,
        students=students,
        files=lambda: [each.as_json() for each in results.files],
    )


def student_in(line: bytes) -> str:
    """Returns the student's JSON from their line of the file."""
    return line.rstrip(b",\r\n").decode()


def _head(lines: Iterator[bytes]) -> dict[str, Any]:
    """The first line has all that comes before the students."""
    return from_json(next(lines, b""), allow_partial=True)


def student_details(folder: Path | str) -> Iterator[dict[str, Any]]:
    """Yields each student's part of results.json, one at a time."""
    path = Path(folder) / DETAILS
    if not path.is_file():
        raise missing(path, "file")
    with suppress(ValueError, KeyError, TypeError), path.open("rb") as lines:
        if _head(lines)["version"] != FORMAT_VERSION:
            raise InputError("is from another version of Stepmark; run stepmark regrade", path)
        for line in lines:
            if line.startswith(b"]"):
                return
            yield json.loads(student_in(line))
    raise InputError("has been edited or cut short; run stepmark regrade to write it again", path)


def holds_marks(folder: Path, release_id: str) -> bool:
    """Whether the folder has marks for real work on that release."""
    with (
        suppress(OSError, ValueError, KeyError, TypeError, InputError),
        (folder / DETAILS).open("rb") as lines,
    ):
        head = _head(lines)
        is_ours = head["release"] == release_id and not head["trial"]
        return is_ours and any(each["receipt"] for each in student_details(folder))
    return False
