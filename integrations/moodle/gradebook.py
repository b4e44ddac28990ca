"""Moodle's gradebook import, and its offline grading worksheet."""

from ...course.people.roster import PEOPLE_COLUMNS, Identifier
from ...course.reports.gradebook import Download, Gradebook, note_on
from ...support.errors import InputError
from ...support.phrases import number_text
from ...support.table_output import Cell, Verbatim, csv_bytes
from ...support.tables import Table, parse_table
from ..maximum_grades import maximum, scaling_note
from ..student_rows import identifiers, match_rows

WORKSHEET_COLUMNS = {
    **PEOPLE_COLUMNS,
    "grade": ("Grade", "Βαθμός", "Ocena"),
    "maximum": ("Maximum Grade", "Μέγιστος Βαθμός", "Maksymalna ocena", "Ocena maksymalna"),
    "changeable": ("Grade can be changed", "Ο βαθμός μπορεί να αλλάξει", "Ocena może być zmieniona"),
    "comments": ("Feedback comments", "Σχόλια ανατροφοδότησης", "Komentarz zwrotny", "Komentarze zwrotne"),
}
_USER_FIELDS: dict[Identifier, str] = {"number": "ID number", "email": "Email address", "login": "Username"}
_NO = {"no", "όχι", "nie"}


def moodle_gradebook(book: Gradebook) -> Download:
    """Students without a score are left out, since an empty cell could wipe a grade given in Moodle."""
    scored = [(student, identifiers(student), score) for student, score in book.scored()]
    kinds: list[Identifier] = [
        kind for kind in _USER_FIELDS if all(kind in known for _student, known, _score in scored)
    ]
    if not kinds:
        raise InputError("Moodle needs an id number, an email or a username that every student has")
    header = [*(_USER_FIELDS[kind] for kind in kinds), "Full name", book.title]
    rows = [[*(known[kind] for kind in kinds), student.name, score] for student, known, score in scored]
    note = f"The grades are out of {number_text(book.max_score)}; give Moodle's grade item that maximum."
    return Download(csv_bytes([header, *rows]), ".csv", len(rows), [*book.notes, note])


def read_worksheet(data: bytes, code_page: str, *required: str) -> Table:
    return parse_table(data, WORKSHEET_COLUMNS, ["participant", *required], code_page)


def moodle_worksheet(book: Gradebook, worksheet: bytes) -> Download:
    """The downloaded worksheet with its grades filled in, on its own scale."""
    table = read_worksheet(worksheet, book.code_page, "grade", "maximum")
    matches = match_rows(table.rows, [entry.student for entry in book.entries])
    scores = {student.id: score for student, score in book.scored()}
    rows: dict[int, list[Cell]] = {row.number: [*row.cells] for row in table.rows}
    filled, locked, maxima = 0, [], set()
    for row, student in matches.pairs:
        if student.id in scores:
            maxima.add(top := maximum(row["maximum"], row.place))
            # Moodle reads a point as the decimal mark in every language.
            rows[row.number][table.positions["grade"]] = scores[student.id] * top / book.max_score
            locked += [student.id] if row["changeable"].casefold() in _NO else []
            filled += 1
    if (comments := table.positions.get("comments")) is not None:
        for cells in rows.values():
            cells[comments] = Verbatim(cells[comments])
    notes = [*book.notes, *matches.notes, *note_on("Moodle will skip these locked grades", locked)]
    notes += [scaling_note(book, top) for top in maxima if top != book.max_score]
    return Download(csv_bytes([table.header, *rows.values()]), ".csv", filled, notes)
