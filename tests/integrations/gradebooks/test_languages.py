"""Moodle's tables as its language packs head and date them."""

from pathlib import Path

import pytest
from classroom import full, grade, scores, set_rules, zipped

from spreadsheets import as_csv

GREEK = (
    "Αναγνωριστικό|Πλήρες όνομα|{}|Κατάσταση|Βαθμός|Μέγιστος Βαθμός|Ο βαθμός μπορεί να αλλάξει|{}|{}"
    "|Σχόλια ανατροφοδότησης"
)
# The header, the start of an identifier, and the minutes before and after the deadline.
PACKS = {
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
