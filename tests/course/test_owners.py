"""Nothing that a student types or names puts work on a classmate's record."""

import io
from pathlib import Path

import pytest
from classroom import full, grade, nameless, outcomes, partial, put, regrade, scores, set_rules, table, zipped
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from stepmark import api

ROSTER = """ID number,Name,Email address,ID
00417,Synthetic One,one@example.org,71
00418,Synthetic Two,two@example.org,72
00419,Synthetic Three,three@example.org,73
"""
ONES = [
    "00417.zip",
    "one@example.org.zip",
    "Synthetic One.zip",
    "homework_00417_final.zip",
    "onesynthetic_71_900_work.zip",
    "onesynthetic_71_900_Synthetic Two_6_assignsubmission_file_a.zip",
    "Synthetic One_5_assignsubmission_file/work.zip",
    "Synthetic One_5_assignsubmission_file_twosynthetic_72_901_a.zip",
]
TWOS = [
    "00418/answers.txt",
    "00418.txt",
    "../00418/answers.txt",
    "Synthetic Two_6_assignsubmission_file/answers.txt",
    "twosynthetic_72_901_answers.txt",
    "x" * 250 + "/" + "y" * 250 + "/00418/answers.txt",
]


@pytest.fixture
def release(course):
    Path("roster.csv").write_text(ROSTER, encoding="utf-8")
    set_rules()
    grade(put("first", {"00418.txt": full("00418")}))
    return course / "release"


def packed(files):
    return zipped(io.BytesIO(), files).getvalue()


def moodle(name, number, file="answers.txt"):
    return f"{name}_{number}_assignsubmission_file/{file}"


@pytest.mark.parametrize("outer", ONES)
def test_the_outermost_name_decides(release, outer):
    texts = [partial("00418"), nameless(partial("00418")), partial("00417")]
    for inner, text in zip(TWOS, texts * 2):
        put("in", {outer: packed({inner: text})})
        for given_path in ("in", f"in/{outer}"):
            assert scores(grade(given_path, dry_run=True)) == ["error", 6, "missing"], (inner, given_path)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(ONES), st.lists(st.sampled_from([*TWOS[:-1], "work", "two@example.org"]), max_size=3))
def test_no_path_within_an_upload_reaches_a_classmate(release, outer, inner):
    files = {outer: packed({"/".join([*inner, "a.txt"]): partial("00418")})}
    assert scores(grade(zipped("in.zip", files), dry_run=True)) == ["error", 6, "missing"]


@pytest.mark.parametrize("given_path", ["in", "in/00417"])
def test_an_unpacked_upload(release, given_path):
    put("in", {"00417/00418/answers.txt": partial("00418")})
    assert scores(grade(given_path)) == ["error", 6, "missing"]


@pytest.mark.parametrize(
    "name",
    [
        moodle("Synthetic Oney", 901),
        moodle("Participant", 9, "00418.txt"),
        "Default team_assignsubmission_file/00418.txt",
        "visitor_99_900_00418.txt",
        "anon_x7Qp2_900_00418.txt",
    ],
)
def test_an_account_that_is_nobodys_waits_for_the_instructor(release, name):
    results = grade(zipped("in.zip", {name: partial("00418")}))
    assert scores(results) == ["missing", 6, "missing"]
    [file] = [each for each in results.files if each.status == "unmatched"]
    assert "fits nobody in the roster" in file.cause
    api.accept("release", "00418", file.receipt)
    assert scores(regrade())[1] == 2


def test_an_account_renamed_as_a_classmate(release):
    own = {moodle("Synthetic Three", 7): full("00419")}
    grade(zipped("a.zip", own))
    results = grade(zipped("b.zip", own | {moodle("Synthetic Three", 5): partial("00419")}))
    assert scores(results)[2] == 6
    assert [name for name, status in outcomes(results).items() if status == "unmatched"] == [
        moodle("Synthetic Three", 5)
    ]


@pytest.mark.parametrize(
    "name", ["answers (1).txt", "answers_2027_11_20.txt", "week_3_12_2027.txt", "late/work.txt"]
)
def test_a_name_that_says_nothing_leaves_it_to_the_file(release, name):
    assert scores(grade(put("in", {name: full("00417")}))) == [6, 6, "missing"]


@pytest.mark.parametrize("inner", ["early.txt", "participant 9"])
def test_a_file_takes_no_time_that_was_given_for_another(release, inner):
    put("in", {"00417.zip": packed({inner: full("00417")}), "early.txt": full("00419")})
    times = table(
        "Identifier,student_id,file,time",
        ",,early.txt,2027-03-01 12:00",
        "Participant 9,,,2027-03-01 12:00",
        ",00417,,2027-03-02 12:00",
    )
    assert scores(grade(times=times)) == [4.5, 6, 6]


def test_a_zip_takes_its_own_time(release):
    put("in", {"00417/a.txt": partial("00417"), "00417/b.zip": packed({"a.txt": full("00417")})})
    times = table("student_id,file,time", "00417,a.txt,2027-03-01 12:00", "00417,b.zip,2027-03-02 12:00")
    assert scores(grade(times=times))[0] == 4.5


def test_a_canvas_number_is_no_participant_number(release):
    put("in", {"onesynthetic_71_900_a.txt": full("00417")})
    times = table("Identifier,student_id,time", "Participant 71,,2027-03-01 12:00", ",00417,2027-03-02 12:00")
    assert scores(grade(times=times))[0] == 4.5


def test_the_worksheet_moves_work_that_a_name_had_placed(release):
    zipped("in.zip", {moodle("Synthetic Three", 5): nameless(full("00417"))})
    assert grade("in.zip").students[2].status == "graded"
    for times in (table("Identifier,student_id,time", "Participant 5,00417,2027-03-01 12:00"), None):
        assert scores(grade("in.zip", times=times)) == [6, 6, "missing"]


def test_a_copy_of_a_classmates_upload_does_not_take_it_away(release):
    for student in ("00419", "00417"):
        results = grade(zipped(f"{student}.zip", {"answers.txt": full("00419")}))
    assert scores(results) == ["error", 6, 6]
