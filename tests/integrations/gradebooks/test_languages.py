"""Moodle's tables as its language packs head and date them."""

import zipfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from classroom import full, grade, scores, set_rules, zipped

from spreadsheets import WORKSHEET_HEADER, as_csv, rows_of

GREEK = (
    "Αναγνωριστικό|Πλήρες όνομα|{}|Κατάσταση|Βαθμός|Μέγιστος Βαθμός|Ο βαθμός μπορεί να αλλάξει|{}|{}"
    "|Σχόλια ανατροφοδότησης"
)
# The header, the start of an identifier, and the minutes before and after the deadline.
PACKS = {
    "English": (
        "|".join(WORKSHEET_HEADER),
        "Participant ",
        ("Monday, 1 March 2027, 11:59 PM", "Tuesday, 2 March 2027, 12:00 AM"),
    ),
    "Greek 3.1": (
        GREEK.format(
            "Διεύθυνση ηλεκτρονικού ταχυδρομείου",
            "Τελευταία Τροποποίηση (υποβολή)",
            "Τελευταία Τροποποίηση (βαθμολόγηση)",
        ),
        "Συμμέτοχος",
        ("Δευτέρα, 1 Μάρτιος 2027, 11:59 μμ", "Τρίτη, 2 Μάρτιος 2027, 12:00 πμ"),
    ),
    "Greek 4.5": (
        GREEK.format(
            "Διεύθυνση ηλε.ταχυδρομείου",
            "Τελευταία τροποποιημένη (υποβολή)",
            "Τελευταία τροποποίηση (βαθμολόγηση)",
        ),
        "Συμμετέχων",
        ("Δευτέρα, 1 Μαρτίου 2027, 11:59 PM", "Τρίτη, 2 Μαρτίου 2027, 12:00 AM"),
    ),
    "Polish 4.0": (
        (
            "identyfikator|Pełna nazwa|E-mail|Status|Ocena|Maksymalna ocena|Ocena może być zmieniona"
            "|Ostatnia modyfikacja (przesłane rozwiązanie)|Ostatnia aktualizacja (ocena)|Komentarz zwrotny"
        ),
        "Uczestnik",
        ("poniedziałek, 1 marca 2027, 23:59 PM", "wtorek, 2 marca 2027, 00:00 AM"),
    ),
}
GERMAN = (
    (
        "ID|Vollständiger Name|E-Mail-Adresse|Status|Bewertung|Bestwertung|Bewertung kann geändert werden"
        "|Zuletzt geändert (Abgabe)|Zuletzt geändert (Bewertung)|Feedback als Kommentar"
    ),
    "Teilnehmer/in",
    ("Montag, 1. März 2027, 23:59", "Dienstag, 2. März 2027, 00:00"),
)
WHO = ("--header", "participant=ID", "--header", "email=E-Mail-Adresse")
GRADE = ("grade", "release", "in.zip", "--times", "worksheet.csv", "--out", "results")
FILL = ("gradebook", "release", "--to", "moodle-worksheet", "--into", "worksheet.csv", "--out", "up.csv")


def hand_in(header, prefix, times):
    """Two students hand in full marks, the second a minute late."""
    Path("roster.csv").write_text("student_id,email\n00417,a@example.org\n00418,b@example.org\n")
    Path("week.toml").write_text('[[exercise]]\nid = "vectors"\npoints = 4\n')
    set_rules()
    rows = [
        [f"{prefix}{number}", f"Synthetic {name}", f"{name}@example.org", "", "", "10,00", "", time, time, ""]
        for number, name, time in zip((71, 72), "ab", times)
    ]
    Path("worksheet.csv").write_bytes(as_csv([header.split("|"), *rows]))
    files = {
        "Synthetic a_71_assignsubmission_file/answers.txt": full("00417"),
        "Synthetic b_72_assignsubmission_file/answers.txt": full("00418"),
    }
    zipped("in.zip", files)


@pytest.mark.parametrize("pack", PACKS)
def test_a_worksheet_says_who_was_late(course, pack):
    hand_in(*PACKS[pack])
    assert scores(grade("in.zip", times="worksheet.csv")) == [4, 3]


def imported(last_changed):
    """The grades that Moodle takes from the upload, if its own were last changed at that time.

    It reads dates in English alone, and skips a row whose date is unreadable or over a minute older.
    """
    header, *rows = rows_of(Path("up.csv").read_bytes())
    assert len(header) == 9  # a column of comments would replace those in Moodle
    return [
        row[4]
        for row in rows
        if row[8].endswith(" UTC")
        and datetime.fromisoformat(row[8].replace(" UTC", "Z")) + timedelta(minutes=1) >= last_changed
    ]


@pytest.mark.parametrize("pack", PACKS)
def test_grades_import_although_moodles_have_changed_since_the_download(course, run, pack):
    hand_in(*PACKS[pack])
    run(*GRADE)
    run(*FILL)
    now = datetime.now(UTC)
    assert imported(now) == imported(now + timedelta(hours=20)) == ["10", "7.5"]
    assert imported(now + timedelta(days=2)) == []


def test_columns_in_another_language_are_named(course, run):
    hand_in(*GERMAN)
    assert "--header 'time=TITLE'" in run(*GRADE, status=2)
    assert "1 late" in run(*GRADE, *WHO, "--header", "time=Zuletzt geändert (Abgabe)")
    assert "--header 'grade=TITLE'" in run(*FILL, *WHO, status=2)
    named = ("grade=Bewertung", "maximum=Bestwertung", "graded=Zuletzt geändert (Bewertung)")
    run(*FILL, *WHO, *(f"--header={each}" for each in named))
    assert imported(datetime.now(UTC)) == ["10", "7.5"]
    run("deliver", "release", "--to", "moodle", "--worksheet", "worksheet.csv", "--out", "sheets.zip", *WHO)
    with zipfile.ZipFile("sheets.zip") as sheets:
        assert b"00418" in sheets.read("Participant_72_assignsubmission_file_/answers.txt")


@pytest.mark.parametrize(
    ("command", "header", "message"),
    [
        (GRADE, "tme=Zeit", "--header: unknown column 'tme'; did you mean 'time'?"),
        (GRADE, "Zeit", "NAME=TITLE"),
        (GRADE, "email=", "NAME=TITLE"),
        (GRADE, "email=Post", "worksheet.csv, header: no column is headed Post"),
        (FILL, "grade=Maximum Grade", "--header 'maximum=TITLE'"),
        (GRADE[:3] + GRADE[5:], "time=Zeit", "--header: names a column of a table, and none is given"),
        (("gradebook", "release", "--to", "csv", "--out", "up.csv"), "grade=A", "none is given"),
        (("deliver", "release", "--to", "mail-merge", "--out", "up.csv"), "email=A", "none is given"),
    ],
)
def test_a_wrongly_named_column_is_refused(course, run, command, header, message):
    hand_in(*PACKS["English"])
    grade("in.zip", times="worksheet.csv")
    assert message in run(*command, "--header", header, status=2)
    assert not Path("up.csv").exists()
