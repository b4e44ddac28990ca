"""When work was handed in, from Moodle's grading worksheet or the instructor's own table."""

import re
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from pathlib import Path

from ...support.errors import InputError
from ...support.headers import Headers, parse_with_headers
from ...support.tables import Row
from ...support.text_files import read_bytes
from ...support.times import in_zone, is_day_first, read_local_time
from ..people.lookup import People, folded, identifiers_in
from ..people.roster import PEOPLE_COLUMNS, Student, participant_number, row_name

COLUMNS = PEOPLE_COLUMNS | {
    "time": (
        "time",
        "submitted at",
        "submitted",
        "Last modified (submission)",
        "submission time",
        "handed in",
        "timestamp",
        "Τελευταία τροποποιημένη (υποβολή)",
        "Τελευταία τροποποίηση (υποβολή)",
        "Τελευταία τροποποίηση (υποβολής)",
        "Ostatnia modyfikacja (przesłane rozwiązanie)",
        "Ostatnia modyfikacja (praca)",
        "Ostatnia modyfikacja (zadanie)",
        "Ostatnia modyfikacja (przesłane zadanie)",
    ),
    "file": ("file", "file name", "path"),
}


# Stands for the student in a row that has only Moodle's number. No id has a line break.
BY_NUMBER = "\nparticipant"


@dataclass
class Timetable:
    participants: dict[str, Student | None] = field(default_factory=dict)  # None: not in the release
    times: dict[tuple[str, str], datetime] = field(default_factory=dict)  # by student and file, or one alone
    notes: list[str] = field(default_factory=list)
    used: set[tuple[str, str]] = field(default_factory=set)

    def time_of(
        self, student_id: str, name: str, participant: str | None, owns_name: bool
    ) -> datetime | None:
        """`owns_name`: the uploader did not choose the file's name, so a row may give that name alone."""
        if not self.times:
            return None
        path = folded(name)
        zips = [path[: found.end()] for found in re.finditer(r"\.zip(?=/)", path)]
        keys = [(who, file) for file in (path, *zips) for who in (student_id, "")]
        own_name = path.rpartition("/")[2]
        keys += [(student_id, file.rpartition("/")[2]) for file in (*zips, path)] if student_id else []
        keys += [("", own_name)] if owns_name else []
        for key in [*([(BY_NUMBER, participant)] if participant else []), *keys, (student_id, "")]:
            if key in self.times:
                self.used.add(key)
                return self.times[key]
        return None

    def unused(self) -> list[str]:
        return [_subject(key) for key in self.times if key not in self.used]


def _subject(key: tuple[str, str]) -> str:
    student, file = key
    return f"participant {file}" if student == BY_NUMBER else file or student


def read_timetable(
    path: Path, people: People, zone: tzinfo | None, code_page: str, headers: Headers | None = None
) -> Timetable:
    timetable = Timetable()
    try:
        rows = parse_with_headers(read_bytes(path), COLUMNS, ["time"], code_page, headers).rows
    except InputError as error:
        raise error.within(path) from None
    day_first = is_day_first(row["time"] for row in rows)
    for row in rows:
        try:
            _take(timetable, row, people, zone, day_first)
        except InputError as error:
            raise error.within(path, row.place) from None
    return timetable


def _take(
    timetable: Timetable, row: Row, people: People, zone: tzinfo | None, day_first: bool | None
) -> None:
    time = None if row["time"] in ("", "-") else read_local_time(row["time"], day_first=day_first, zone=zone)
    if participant := participant_number(row["participant"]):
        student = people.in_row(row)
        if student or identifiers_in(row):  # under blind marking the row says nothing of who it is
            timetable.participants[participant] = student
        key = (student.id, "") if student else (BY_NUMBER, participant)
        if time and not time.tzinfo and not zone:
            timetable.notes = [
                "The worksheet's times were not used, as no time zone is known; see --timezone."
            ]
            return
    else:
        is_file_alone = row["file"] and not identifiers_in(row) and not row_name(row)
        key = ("" if is_file_alone else people.require_row(row).id, folded(row["file"].replace("\\", "/")))
    if time and timetable.times.setdefault(key, in_zone(time, zone)) != in_zone(time, zone):
        raise InputError(f"has two rows for '{_subject(key)}'; keep one, or add a column named file")
