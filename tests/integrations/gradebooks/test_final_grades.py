"""A course's final grades, through the command."""

import csv
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import openpyxl
import pytest
from classroom import table

from stepmark import api
from stepmark.course.course_file import read_course_file
from stepmark.course.people.roster import Student
from stepmark.course.reports.class_marks import current_results
from stepmark.course.reports.course_gradebook import course_gradebook

IDS = ("00417", "00418", "00419")
HALVES = "out_of = 10\nstep = 0.5\npass = 5"
POLISH = "grades = [2, 3, 3.5, 4, 4.5, 5]\nthresholds = [0, 50, 60, 70, 80, 90]"
LETTERS = 'grades = ["F", "C", "B+", "A"]\nthresholds = [0, 50, 75, 90]'
COURSE = f"""title = "Course"
missing = "zero"
[category.homework]
weight = 40
drop_lowest = 1
[category.exam]
weight = 60
minimum = 40
[scale]
{HALVES}
[[release]]
assignment = "week1.toml"
category = "homework"
[[release]]
assignment = "week2.toml"
category = "homework"
[[outside]]
title = "Oral"
table = "oral.csv"
out_of = 20
category = "exam"
"""


def release(name, percentages, due=None):
    rules = f'due = "{datetime.now(UTC) + timedelta(days=due):%Y-%m-%dT%H:%M}+00:00"' if due else ""
    shutil.rmtree(name, ignore_errors=True)
    Path(f"{name}.toml").write_text(f'{rules}\n[[exercise]]\nid = "vectors"\n')
    api.generate(f"{name}.toml", "roster.csv", name, secret_file="secret.txt")
    for student, percentage in zip(IDS, percentages):
        api.override(name, student, f"{percentage}%", "On paper")


def edit(old, new):
    text = Path("course.toml").read_text()
    assert old in text
    Path("course.toml").write_text(text.replace(old, new))


@pytest.fixture(autouse=True)
def term(course):
    table("student_id,email", *(f"{id},s{id}@example.org" for id in IDS), name="roster.csv")
    release("week1", [100, 48, 100])
    release("week2", [50, 20])
    table("student_id,score", "00417,13", '00418,"9,6"', "00419,6", name="oral.csv")
    Path("course.toml").write_text(COURSE)


@pytest.fixture
def export(run):
    """What the command prints, and the file's columns."""

    def export(to="csv", *options, status=0):
        told = run(
            "gradebook", "course.toml", "--to", to, "--out", "out.csv", "--jobs", 1, *options, status=status
        )
        if status:
            return told
        with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
            return told, {header: cells for header, *cells in zip(*csv.reader(file))}

    return export


def test_a_spreadsheet_shows_how_each_grade_was_made(export, run):
    told, columns = export()
    assert list(columns.items())[3:-1] == [
        ("grade", ["8", "4.5", "3"]),
        ("week1 (%, weight 1 in homework)", ["100", "48", "100"]),
        ("week2 (%, weight 1 in homework)", ["50", "20", "0"]),
        ("Oral (%, weight 1 in exam)", ["65", "48", "30"]),
        ("homework (%, weight 40)", ["100", "48", "100"]),
        ("exam (%, weight 60)", ["65", "48", "30"]),
        ("dropped", ["week2"] * 3),
        ("percentage", ["79", "48", "58"]),
        ("passed", ["yes", "no", "no"]),
    ]
    assert "round_up_to_pass = true): 00418." in told and "under 40% in exam: 00419." in told
    assert "Missing from week2, and zero: 00419." in told
    assert columns["note"][2] == "Did not pass, with under 40% in exam; Missing: week2"
    run("gradebook", "course.toml", "--to", "xlsx", "--out", "out.xlsx", "--jobs", 1)
    assert [row[3] for row in openpyxl.load_workbook("out.xlsx").active.values] == ["grade", 8, 4.5, 3]


def test_a_percentage_just_below_the_pass_is_not_shown_as_the_pass(export):
    edit("out_of = 20", "out_of = 1000000")
    table("student_id,score", "00417,399999.9", name="oral.csv")
    assert export()[1]["exam (%, weight 60)"][0] == "39.9999"


def worksheet(header, cell):
    rows = (f'Participant 9{id},s{id}@example.org,,"{cell}",-' for id in IDS)
    return (
        "moodle-worksheet",
        "--into",
        table(f"Identifier,Email address,Grade,{header},Last modified (grade)", *rows),
    )


def canvas(points):
    rows = (f",9{id},{id}," for id in IDS)
    return (
        "canvas",
        "--into",
        table("Student,ID,SIS User ID,Course (7)", f"Points Possible,,,{points}", *rows),
    )


def test_an_lms_gets_the_grade_and_never_scales_it(export):
    edit(HALVES, POLISH)
    assert export("moodle")[1]["Course"] == ["4", "2", "2"]
    assert export("canvas")[1]["Course"] == export(*canvas(5))[1]["Course (7)"] == ["5", "4", "2", "2"]
    assert export(*worksheet("Maximum Grade", "5.00"))[1]["Grade"] == ["4", "2", "2"]
    assert export(*worksheet("Scale", "2.0\n3.0\n4.0"))[1]["Grade"] == ["4.0", "2.0", "2.0"]
    assert "never scaled" in export(*worksheet("Maximum Grade", "100"), status=2)
    assert "never scaled" in export(*canvas(100), status=2)
    assert "--out-of: the course's [scale]" in export("csv", "--out-of", 100, status=2)


def test_letters_go_only_where_they_can_be_imported(export):
    edit(HALVES, LETTERS)
    letters = ["B+", "F", "F"]
    assert export()[1]["grade"] == export("moodle")[1]["Course"] == letters
    assert export(*canvas(4))[1]["Course (7)"] == ["4", *letters]
    assert export(*worksheet("Scale", "F\n C\n B+\n A"))[1]["Grade"] == letters
    assert "row 2: the assignment's scale (F, B) lacks the grade B+" in export(
        *worksheet("Scale", "F\nB"), status=2
    )
    assert "takes points" in export(*worksheet("Maximum Grade", "100"), status=2)
    assert "--into: Canvas takes letters only" in export("canvas", status=2)


@pytest.mark.parametrize(
    ("change", "message", "so_far"),
    [
        (lambda: shutil.rmtree("week1"), "'week1' has not been generated yet", ["59", "36.8", "18"]),
        (lambda: release("week1", []), "Nobody has been graded in 'week1' yet", ["59", "36.8", "18"]),
        (lambda: release("week1", [100], due=3), "week1 may still come in", ["59", "36.8", "18"]),
        (lambda: Path("oral.csv").rename("orals.csv"), "did you mean 'orals.csv'", ["100", "48", "100"]),
        (lambda: table("id,score", "00417,", name="oral.csv"), "has no marks yet", ["100", "48", "100"]),
    ],
)
def test_unfinished_work_gives_a_standing_and_no_grade(export, change, message, so_far):
    change()
    assert message in export("moodle", status=2) and not Path("out.csv").exists()
    told, columns = export()
    assert message in told and (columns["grade"], columns["percentage"]) == ([""] * 3, so_far)


def test_an_extension_holds_back_only_that_students_grade(export):
    release("week2", [50, 20], due=-3)
    api.extend("week2", "00419", days=10)
    told, columns = export("moodle")
    assert columns["Course"] == ["8", "4.5"] and "still to come: 00419." in told


def test_work_in_error_is_neither_a_zero_nor_dropped(export):
    Path("in").mkdir()
    Path("in/00419.txt").write_text("%PDF")
    api.grade("week2", "in", "results")
    told, columns = export()
    assert columns["grade"] == ["8", "4.5", ""] and "in error: 00419." in told


def test_an_excused_category_shares_out_its_weight(export):
    table("Email;Βαθμός", "s00417@example.org;ΕΧ", "s00418@example.org;75%", name="oral.csv")
    edit('table = "oral.csv"', 'table = "oral.csv"\nexcused = ["00419"]')
    assert export()[1]["percentage"] == ["100", "64.2", "100"]


RESIT = '[[outside]]\ntitle = "Resit"\ntable = "resit.csv"\nout_of = 10\nresit_of = "Oral"\n'


def test_nobody_passes_without_the_exam_and_a_resit_makes_up_for_it(export):
    table("id,score", "00417,13", "00418,EX", name="oral.csv")
    table("id,score", name="resit.csv")
    Path("course.toml").write_text(COURSE + RESIT)
    told, columns = export()
    assert (columns["grade"], columns["Resit (%, resit of Oral)"]) == (["8", "", "0"], ["not taken"] * 3)
    assert "until they have a mark in exam, which has a minimum: 00418." in told
    assert "Resit has no marks yet" in told and "Missing from Oral, and zero: 00419." in told
    assert export("registry")[1] == {
        "student_id": [*IDS],
        "name": [""] * 3,
        "grade": ["8", "absent", "absent"],
    }

    table("id,score", "00418,0", "00419,5", name="resit.csv")
    told, columns = export("registry")
    assert columns["grade"] == ["8", "0", "7"]
    assert "from Oral" not in told and "the higher mark counts: 00418, 00419." in told


def test_a_resit_that_is_not_made_yet_changes_no_grade_but_a_lost_one_does(export):
    Path("again.toml").write_text('[[exercise]]\nid = "vectors"\n')
    Path("course.toml").write_text(f'{COURSE}[[release]]\nassignment = "again.toml"\nresit_of = "Oral"\n')
    assert export()[1]["grade"] == ["8", "4.5", "3"]
    api.generate("again.toml", "roster.csv", "again", jobs=1)
    api.generate("course.toml", jobs=1)
    shutil.rmtree("again")
    assert export()[1]["grade"] == [""] * 3


def test_a_student_who_is_only_in_the_roster_is_named(export):
    edit("missing =", 'roster = "roster.csv"\nmissing =')
    api.unenrol("course.toml", "00419")
    table("student_id", *IDS, "00500", name="roster.csv")
    told, columns = export()
    assert (columns["student_id"], columns["grade"]) == (["00417", "00418", "00500"], ["8", "4.5", ""])
    assert "not in the course yet (run stepmark generate): 00500." in told
    table("no header", name="roster.csv")
    told, columns = export()
    assert columns["grade"] == ["8", "4.5"] and "The roster was not checked for new students" in told


def test_a_mistyped_excuse_is_refused_by_generate(run):
    edit('assignment = "week1.toml"', 'assignment = "week1.toml"\nexcused = ["417"]')
    assert "line 15, release 1: unknown student '417'" in run("generate", "course.toml", status=2)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("id,score 00417,1 417,2", "row 3: unknown student '417'; '00417' is a near match"),
        (
            "student_id,email,score 00417,s00418@example.org,1",
            "row 2: '00417' and 's00418@example.org' disagree",
        ),
        ("id,score 00417,20.5", "row 2: the score 20.5 is more than the 20"),
        ("id,score 00417,-1", "row 2: the score '-1' must be points"),
        ("id,score 00417,1 00418,1 00417,", "row 4: repeats what row 2 sets"),
        ("id,points,grade 00417,1,2", "header: the marks could be under 'points' or 'grade'"),
        ("id,result 00417,1", "header: no column is headed score"),
    ],
)
def test_a_doubtful_table_is_refused(export, rows, message):
    table(*rows.split(), name="oral.csv")
    assert f"oral.csv, {message}" in export(status=2)


def test_the_output_never_replaces_a_table_of_marks(run):
    before = Path("oral.csv").read_bytes()
    assert "is the table that is read" in run(
        "gradebook", "course.toml", "--to", "csv", "--out", "oral.csv", status=2
    )
    assert Path("oral.csv").read_bytes() == before
    table("student_id,time", "00417,2027-03-01 10:00", name="times.csv")
    assert "not a gradebook" in run("gradebook", "course.toml", "--to", "csv", "--out", "times.csv", status=2)


def test_students_who_left_are_passed_over():
    table(
        "email,score", "s00417@example.org,13", "s00419@example.org,?", "gone@example.org,3", name="oral.csv"
    )
    left = ["00419", Student("00500", columns={"email": "gone@example.org"})]
    book = course_gradebook(read_course_file(Path("course.toml")), current_results, left)
    assert [(student.id, grade) for student, grade in book.scored()] == [("00417", 8), ("00418", 0)]
    assert "Passed over in oral.csv, as they have left the course: 00419, 00500." in book.notes


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('category = "exam"', 'category = "homework"', "line 6: nothing is in the category 'exam'"),
        ('category = "exam"', "", "line 19, outside 1: needs a category"),
        ("out_of = 20", 'out_of = 20\nexcused = ["417"]', "line 23, outside 1: unknown student '417'"),
        (f"[scale]\n{HALVES}", "", "line 8: a minimum needs a [scale]"),
        ("minimum = 40", "minimum = 0.4", "line 8: a minimum is a percentage"),
        ("minimum = 40", "minimum = 5", "line 8: a minimum is a percentage"),
        ("out_of = 20", "out_of = 20\nexcused = [417]", "line 23, outside 1: put each id in quotes"),
    ],
)
def test_rules_that_give_no_grade_are_refused(export, old, new, message):
    edit(old, new)
    assert f"course.toml, {message}" in export(status=2)
