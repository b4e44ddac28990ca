import pytest

from stepmark.course.course_file import read_course_file
from stepmark.support.errors import InputError

COURSE = """\
title = "Computational Intelligence"
roster = "roster.csv"
missing = "zero"

[category.homework]
weight = 40
drop_lowest = 1

[category.exam]
weight = 60

[[release]]
assignment = "week1.toml"
path = "week1"
category = "homework"

[[release]]
assignment = "sets/week2.toml"
category = "homework"

[[staff]]
email = "lead@example.edu"
role = "instructor"

[[staff]]
email = "lab@example.edu"
groups = ["A"]
"""


def read(folder, text):
    (folder / "course.toml").write_text(text, encoding="utf-8")
    return read_course_file(folder / "course.toml")


def test_a_course_file_is_read_without_the_files_that_it_lists(tmp_path):
    course = read(tmp_path, COURSE)
    assert [each.path for each in course.release] == ["week1", "week2"]
    assert [(each.role, each.groups) for each in course.staff] == [("instructor", []), ("assistant", ["A"])]
    assert course.folder == tmp_path


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("roster =", "rooster =", "line 2: unknown key 'rooster'; did you mean 'roster'?"),
        ("drop_lowest", "drop_low", "line 7: unknown key 'drop_low'; did you mean 'drop_lowest'?"),
        ("weight = 60", "weight = -1", "line 10: weight = -1: input should be greater"),
        ("weight = 60", "", "line 9: 'weight' is missing"),
        ("weight = 60", "weight = 60\nout_of = 10", "line 11: 'out_of' belongs at the top"),
        ("[category.exam]", "[category]", "line 10: give each category its own line"),
        (
            "[category.homework]",
            "[category.homeworks]",
            "line 15, release 1: unknown category 'homework'; did",
        ),
        ("sets/week2", "sets/week1", "line 17, release 2: lists 'week1' twice"),
        ('"week1"', '"week2/a"', "line 14, release 1: 'week2/a' is inside 'week2'"),
        ('"week1"', '"."', "line 14, release 1: a release needs a folder of its own"),
        ('"week1"', r'"a\tb"', r"line 14, release 1: 'a\tb' is not a file's name"),
        ('assignment = "sets/week2.toml"', "", "line 17, release 2: name its assignment file"),
        (
            '.toml"\ncategory = "homework"',
            '.toml"\nresit_of = "week2"',
            "line 19, release 2: resit_of = 'week2' is not",
        ),
        ('.toml"\ncategory', '.toml"\nresit_of = "week1"\ncategory', "line 20, release 2: a resit counts in"),
        ("lab@", "Lead@", "line 26, staff 2: staff 1 has the email 'Lead@example.edu' too"),
        ("lab@", "lab ", "line 26, staff 2: 'lab example.edu' is not one email address"),
        ('"instructor"', '"teacher"', "line 23, staff 1: role = 'teacher': input should be 'instructor' or"),
        ("groups", "group", "line 27, staff 2: unknown key 'group'; did you mean 'groups'?"),
    ],
)
def test_a_fault_is_refused_with_its_line_and_cause(tmp_path, old, new, message):
    with pytest.raises(InputError) as raised:
        read(tmp_path, COURSE.replace(old, new))
    assert f"course.toml, {message}" in str(raised.value)


def test_a_category_is_found_however_its_accent_was_typed(tmp_path):
    text = COURSE.replace(".homework", '."\u0107wiczenia"').replace("homework", "c\u0301wiczenia")
    course = read(tmp_path, text)
    assert course.category[course.release[0].category].weight == 40


def test_a_running_total_may_list_a_release_inside_another(tmp_path):
    assert len(read(tmp_path, '[[release]]\npath = "."\n[[release]]\npath = "resit"').release) == 2


@pytest.mark.parametrize(
    ("scale", "message"),
    [
        ("out_of = 10; step = 0.5", "line 1: a scale needs out_of, step and pass"),
        ("out_of = 10; step = 0.3; pass = 6", "line 3: steps of 0.3 do not end at 10"),
        ("out_of = 1000000; step = 0.0001; pass = 6", "line 3: a scale may have at most 1,001 grades"),
        ("out_of = 10; step = 0.5; pass = 50", "line 4: pass must be one of the scale's grades"),
        ("out_of = 10; step = 0.5; pass = 0", "line 4: the lowest grade cannot be the pass"),
        ("out_of = 10; step = 0.5; pas = 5", "line 4: unknown key 'pas'; did you mean 'pass'?"),
        ("grades = [2, 3, 3,5]; thresholds = [0, 50, 60]", "line 2: there are 4 grades and 3 thresholds"),
        ("grades = [2, 3]; thresholds = [0, 50]; step = 1", "line 4: 'step' is for a scale in even steps"),
        ("grades = [2, 3]; thresholds = [10, 50]", "line 3: the lowest grade needs the threshold 0"),
        ("grades = [2, 3]; thresholds = [0, 0.5]", "line 3: thresholds are percentages"),
        ("grades = [2, 3, 4]; thresholds = [0, 60, 50]", "line 3: each threshold must be higher"),
        ("grades = [3, 2]; thresholds = [0, 50]", "line 2: a higher threshold needs a higher grade"),
        ("grades = ['F', 3]; thresholds = [0, 50]", "line 2: the grades must differ, and be all numbers or"),
        ("grades = [true, 3]; thresholds = [0, 50]", "line 2: grades = True: a grade is a number"),
        ("grades = ['F', 'A']; thresholds = [0, 50]; pass = 'B'", "line 4: unknown grade 'B'"),
    ],
)
def test_a_doubtful_scale_is_refused(tmp_path, scale, message):
    with pytest.raises(InputError) as raised:
        read(tmp_path, "[scale]\n" + scale.replace("; ", "\n") + '\n[[release]]\npath = "a"')
    assert f"course.toml, {message}" in str(raised.value)
