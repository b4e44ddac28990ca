"""A roster: the table of students."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from ..exercises.errors import InputError, nearest
from .files import decode, read_bytes

MOST_STUDENTS = 50_000
LONGEST_ID = 200
HEADER_ROWS = 30  # how far down the header may be

# Headers in lower case, without spaces or punctuation. The first id column that is present is used.
ID_COLUMNS = ("studentid", "idnumber", "sisuserid", "studentnumber", "email", "emailaddress", "id")
NAME_COLUMNS = (("name",), ("fullname",), ("student",), ("firstname", "lastname"), ("firstname", "surname"))

Row = tuple[int, list[str]]  # its number in the file, and its cells


@dataclass(frozen=True)
class Student:
    id: str
    name: str = ""
    columns: dict[str, str] = field(default_factory=dict)  # the whole row, for matching uploads


@dataclass(frozen=True)
class Roster:
    students: list[Student]
    notes: list[str]


def read_roster(path: Path, code_page: str) -> Roster:
    try:
        text, encoding = decode(read_bytes(path), code_page)
        students = _students(*_table(text))
    except InputError as error:
        raise error.within(path) from None
    notes = []
    if not encoding.startswith("utf"):
        sample = next((each.name for each in students if not each.name.isascii()), students[0].name)
        notes.append(
            f"{path} was read as {encoding}, which gives the name '{sample}'."
            " If that is wrong, use --encoding."
        )
    return Roster(students, notes)


def _column_key(header: str) -> str:
    return re.sub(r"[\W_]", "", header.casefold())


def _table(text: str) -> tuple[list[str], list[Row]]:
    """The header and the rows below it. The separator is the one under which an id column appears."""
    found, seen = [], []
    for separator in ",;\t|":
        try:
            rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            raise InputError(f"cannot be read as a table: {error}") from None
        for at, row in enumerate(rows[:HEADER_ROWS]):
            seen += row
            if any(_column_key(cell) in ID_COLUMNS for cell in row):
                found.append((len(row), row, list(enumerate(rows[at + 1 :], start=at + 2))))
                break
    if not found:
        closest = nearest("student_id", seen, cutoff=0.6)
        hint = f"; is '{closest}' meant to be it?" if closest else ""
        raise InputError(
            f"no column is headed student_id, ID number, SIS User ID or email{hint}", place="header"
        )
    _width, header, rows = max(found, key=lambda each: each[0])
    return [cell.strip() for cell in header], [(number, row) for number, row in rows if "".join(row).strip()]


def _students(header: list[str], rows: list[Row]) -> list[Student]:
    keys = [_column_key(cell) for cell in header]
    id_column = next(name for name in ID_COLUMNS if name in keys)
    name_columns = next((names for names in NAME_COLUMNS if set(names) <= set(keys)), ())
    if keys.count(id_column) > 1:
        raise InputError(f"two columns are headed '{header[keys.index(id_column)]}'", place="header")
    if not 0 < len(rows) <= MOST_STUDENTS:
        raise InputError(f"lists {len(rows):,} students; 1 to {MOST_STUDENTS:,} are allowed")
    students, first_rows = [], {}
    for number, row in rows:
        cells = [unicodedata.normalize("NFC", cell.strip()) for cell in row]
        if any(cells[len(header) :]):
            raise InputError(
                "has more cells than the header; quote a name that holds the separator", place=f"row {number}"
            )
        by_key = dict(zip(keys, cells))
        student_id = by_key.get(id_column, "")
        if not student_id or len(student_id) > LONGEST_ID or not student_id.isprintable():
            problem = "is empty" if not student_id else f"must be one line of at most {LONGEST_ID} characters"
            raise InputError(
                f"the student's {header[keys.index(id_column)]} {problem}", place=f"row {number}"
            )
        first = first_rows.setdefault(student_id.casefold(), number)
        if first != number:
            raise InputError(
                f"both have the id '{student_id}' (letter case aside)", place=f"rows {first} and {number}"
            )
        name = " ".join(" ".join(by_key.get(column, "") for column in name_columns).split())
        students.append(
            Student(student_id, name, {title: cell for title, cell in zip(header, cells) if title and cell})
        )
    return students
