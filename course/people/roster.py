"""A roster: the table of students."""

import re
import unicodedata
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Literal

from ...support.errors import InputError
from ...support.phrases import large, phrase
from ...support.tables import SEPARATORS, Row, Table, header_key, read_table, tidy

MOST_STUDENTS = 50_000
LONGEST_ID = 200
CODE_PAGES: tuple[str, ...] = ("cp1252", "cp1253", "cp1250")  # of the languages whose headers are known

Identifier = Literal["number", "email", "login", "canvas_id", "participant"]


def _titles(listed: str) -> tuple[str, ...]:
    return tuple(listed.split(", "))


# Headers in English, Greek and Polish, best first.
IDENTIFIERS: dict[Identifier, tuple[str, ...]] = {
    "number": _titles(
        "student_id, ID number, SIS User ID, Student number, Student no, Matriculation number,"
        " Registration number, Αριθμός μητρώου, Αρ. μητρώου, ΑΜ, ΑΕΜ, Αριθμός ID, Αριθμός αναγνώρισης,"
        " Κωδικός αναγνώρισης, Αναγνωριστικός αριθμός, Αναγνωριστικό χρήστη SIS, Ταυτότητα χρήστη SIS,"
        " Numer albumu, Nr albumu, Numer indeksu, Nr indeksu, Indeks, Numer ID, Numer identyfikacyjny,"
        " ID użytkownika SIS, Identyfikator użytkownika SIS"
    ),
    "email": _titles(
        "email, Email address, Mail, Διεύθυνση ηλεκτρονικού ταχυδρομείου, Διεύθυνση ηλε.ταχυδρομείου,"
        " Διεύθυνση email, Ηλεκτρονικό ταχυδρομείο, Adres e-mail"
    ),
    "login": _titles(
        "Username, SIS Login ID, Login ID, Login, Όνομα χρήστη, Αναγνωριστικό σύνδεσης SIS,"
        " Ταυτότητα σύνδεσης SIS, Nazwa użytkownika, ID logowania SIS, Identyfikator logowania SIS"
    ),
    "canvas_id": _titles("ID, Canvas user id, Ταυτότητα"),
    "participant": _titles("Identifier, Αναγνωριστικό, Identyfikator"),  # Moodle's, for one assignment
}
ID_ORDER: tuple[Identifier, ...] = ("number", "email", "canvas_id", "login")
ID_TITLES = tuple(title for kind in ID_ORDER for title in IDENTIFIERS[kind])
NAMES = {
    "name": _titles(
        "name, Full name, Student name, Student, Ονοματεπώνυμο, Πλήρες όνομα, Φοιτητής, Σπουδαστής, Μαθητής,"
        " Imię i nazwisko, Nazwisko i imię, Pełna nazwa, Uczestnik"
    ),
    "first": _titles(
        "First name, Given name, Forename, Μικρό/Βαπτιστικό όνομα, Μικρό όνομα, Όνομα, Imię, Imiona"
    ),
    "last": _titles("Last name, Surname, Family name, Επώνυμο, Επίθετο, Nazwisko"),
}
PEOPLE_COLUMNS = {"id": ID_TITLES, **IDENTIFIERS, **NAMES}

_GROUPS = {
    header_key(title) for title in _titles("Group, Groups, Section, Ομάδα, Ομάδες, Τμήμα, Grupa, Grupy")
}
_MEANINGS = dict.fromkeys(_GROUPS, "group") | {
    header_key(title): f"the {kind}" for kind, titles in IDENTIFIERS.items() for title in titles
}
_CANVAS_ROWS = {header_key(title) for title in ("Points Possible", "Muted", "Manual Posting")}
_CANVAS_TEST_STUDENT = {header_key(name) for name in ("Student, Test", "Test Student")}
_TOTALS = {header_key(word) for word in _titles("Total, Sum, Count, Average, Σύνολο, Razem, Suma")}
_ROUNDED_BY_A_SPREADSHEET = re.compile(r"\d([.,]\d+)?[eE]\+\d+")


@dataclass(frozen=True)
class Student:
    id: str
    name: str = ""
    columns: dict[str, str] = field(default_factory=dict)  # the whole row, for matching uploads

    def identifier(self, kind: Identifier) -> str | None:
        """What else the roster calls the student. For `participant`, just the number."""
        cells = {header_key(title): cell for title, cell in self.columns.items()}
        found = next((cells[key] for key in map(header_key, IDENTIFIERS[kind]) if key in cells), None)
        return participant_number(found) if found and kind == "participant" else found

    @property
    def groups(self) -> list[str]:
        """Moodle lists several in one cell."""
        cells = (cell for title, cell in self.columns.items() if header_key(title) in _GROUPS)
        cell = next(filter(None, cells), "")
        return [*filter(None, map(str.strip, [cell, *re.split("[,;]", cell)]))]

    @property
    def email(self) -> str | None:
        login = self.identifier("login") or ""
        return self.identifier("email") or (login if "@" in login else None)


@dataclass(frozen=True)
class Roster:
    students: list[Student]
    notes: list[str]


def column_meaning(title: str) -> str:
    """The same for all the headers that a column may have."""
    return _MEANINGS.get(header_key(title), header_key(title))


def participant_number(identifier: str) -> str | None:
    """12345 from Moodle's "Participant 12345", in any language."""
    number = re.search(r"\d+$", identifier[-20:])
    return number[0] if number else None


def is_student(row: Row) -> bool:
    """False for Canvas's extra rows: those about the assignments, and its test student."""
    first = header_key(row.cells[0])
    if "canvas_id" in row.positions and not any(row[kind] for kind in IDENTIFIERS):
        is_read_only = any(re.fullmatch(r"\(.*\)", cell) for cell in row.cells[1:])  # in any language
        return bool(row_name(row)) and not is_read_only and first not in _CANVAS_ROWS
    is_test = first in _CANVAS_TEST_STUDENT and "canvas_id" in row.positions and not row["number"]
    return not is_test and first not in _CANVAS_ROWS


def folded(text: str) -> str:
    """Identifiers that are equal in this form are the same."""
    return unicodedata.normalize("NFC", text).casefold()


def unpadded(identifier: str) -> str:
    """Folded, and without the leading zeros that a spreadsheet drops."""
    return folded(identifier).lstrip("0")


def row_name(row: Row) -> str:
    # Beside a surname, "Name" is the first name.
    parts = (row["first"] or row["name"], row["last"]) if row["last"] else (row["name"] or row["first"],)
    is_whole = row["name"] and (row["first"] or row["last"] in row["name"].split())
    name = row["name"] if is_whole else " ".join(parts)
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", name).split())


def read_roster(path: Path, code_page: str) -> Roster:
    table = read_table(path, PEOPLE_COLUMNS, ["id"], code_page)
    try:
        _refuse_misread_header(table)
        students = students_in(table)
    except InputError as error:
        raise error.within(path) from None
    notes = []
    if table.code_page:
        sample = next((each.name for each in students if not each.name.isascii()), students[0].name)
        notes.append(
            f"{path} was read as {table.code_page}, which gives the name '{sample}'."
            " If that is wrong, save the file as xlsx or as CSV UTF-8."
        )
    if table.sheet:
        notes.append(f"{path} has several sheets; the students were read from '{table.sheet}' alone.")
    return Roster(students, notes)


def _refuse_misread_header(table: Table) -> None:
    """In the wrong code page the column of student numbers is missed, and emails would become the ids."""
    if not table.code_page or "number" in table.positions:
        return
    for code_page, title in product(CODE_PAGES, table.header):
        meant = title.encode(table.code_page, "replace").decode(code_page, "replace")
        if column_meaning(meant) == column_meaning("student_id"):
            raise InputError(
                f"was read as {table.code_page}, but its header '{meant}' is in {code_page}."
                " Save the file as xlsx or as CSV UTF-8"
            )


def id_column(rows: list[Row]) -> str:
    """An LMS exports its column of numbers even where the site has none."""
    return next((kind for kind in ID_ORDER if any(row[kind] for row in rows)), "id")


def unknown_headers(table: Table) -> list[str]:
    known = {*table.positions.values()}
    titles = (title for at, title in enumerate(table.header) if at not in known)
    return [title for title in titles if title and header_key(title) not in _GROUPS]


def students_in(table: Table) -> list[Student]:
    rows = [row for row in table.rows if is_student(row)]
    if not 0 < len(rows) <= MOST_STUDENTS:
        raise InputError(
            phrase("lists @n students; 1 to @most are allowed", n=large(len(rows)), most=large(MOST_STUDENTS))
        )
    kind = id_column(rows)
    students, first_rows = [], {}
    for row in rows:
        student_id = row[kind]
        if problem := _id_problem(student_id):
            raise InputError(
                phrase("the student's @column @problem", column=table.title(kind), problem=problem),
                place=row.place,
            )
        if _is_unsplit(row, student_id):
            raise InputError(
                phrase("the whole row is in one cell; separate its cells as in the header"), place=row.place
            )
        first = first_rows.setdefault(folded(student_id), row.number)
        if first != row.number:
            raise InputError(
                phrase("both have the same id, '@student_id'", student_id=student_id),
                place=phrase("rows @first and @number", first=first, number=row.number),
            )
        # An empty cell changes nothing that is known of the student, except that it ends their groups.
        cells = {
            title: text
            for title, cell in zip(table.header, row.cells)
            if title and ((text := tidy(cell)) or header_key(title) in _GROUPS)
        }
        students.append(Student(student_id, row_name(row), cells))
    return students


def _is_unsplit(row: Row, student_id: str) -> bool:
    """Whether the row was typed with another separator than the rest of the file."""
    is_alone = len(row.cells) > 1 and sum(bool(tidy(cell)) for cell in row.cells) == 1
    return is_alone and any(separator in student_id for separator in SEPARATORS)


def _id_problem(student_id: str) -> str | None:
    if not student_id:
        return phrase("is empty; fill it in, or delete the row if it is not a student's")
    if len(student_id) > LONGEST_ID or not student_id.isprintable():
        return phrase("must be one line of at most @longest characters", longest=LONGEST_ID)
    if header_key(student_id) in ("", *_TOTALS):
        return phrase("is '@student_id'; delete the row if it is not a student's", student_id=student_id)
    if _ROUNDED_BY_A_SPREADSHEET.fullmatch(student_id):
        return phrase(
            "is @student_id: a spreadsheet has rounded it. Export it again, with the column as text",
            student_id=student_id,
        )
    return None
