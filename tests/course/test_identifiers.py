"""Rosters and tables whose ids, emails and names do not belong together."""

from pathlib import Path

import pytest
from classroom import full, grade, put, scores, set_rules, table
from common import snapshot

from stepmark import api

HEADER = "student_id,name,email"
ONE, TWO, THREE = (f"Synthetic {word},{word.lower()}@example.org" for word in ("One", "Two", "Three"))


def enrol(*rows, header=HEADER):
    table(header, *rows, name="roster.csv")
    return set_rules()


@pytest.fixture
def release(course):
    enrol(f"00417,{ONE}", f"00418,{TWO}", f"00419,{THREE}")
    return course / "release"


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        (HEADER, [f"00417,{TWO}", f"00418,{THREE}", f"00419,{ONE}"]),
        (HEADER, [f"00417,{TWO}"]),
        (HEADER, ["00419,Synthetic New,new@example.org", f"00420,{THREE}"]),
        ("student_id,name", ["00417,Synthetic Two", "00418,One Synthetic"]),
        ("student_id,name", ["00419,Synthetic New", "00420,Synthetic Three"]),
        ("student_id,Email address", ["00417,TWO@example.org", "00418,one@example.org"]),
        (HEADER, ["00417,Synthetic One,two@example.org", f"00418,{TWO}"]),
    ],
)
def test_a_shifted_roster_is_refused(release, header, rows):
    before = snapshot(release)
    with pytest.raises(
        api.InputError, match=r"roster\.csv: gives '004\d\d' the (email|name) .* of '004\d\d'"
    ):
        enrol(*rows, header=header)
    assert snapshot(release) == before


@pytest.mark.parametrize(
    "rows",
    [
        ["00417,Synthetic Married,married@example.org"],
        ["00417,Synthetic Two,one@example.org", f"00418,{TWO}"],
        ["00420,Synthetic Two,namesake@example.org"],
    ],
)
def test_corrections_and_namesakes_are_taken(release, rows):
    assert rows[0] in [f"{each.id},{each.name},{each.email}" for each in enrol(*rows).students]


def test_a_swap_that_is_meant_takes_two_runs(release):
    enrol("00417,Unknown A,a@example.org", "00418,Unknown B,b@example.org")
    assert enrol(f"00417,{TWO}", f"00418,{ONE}").students[0].email == "two@example.org"


TABLES = {
    "overrides": ("score,reason", "1,Oral", lambda path: api.import_overrides("release", path)),
    "extensions": ("days", "2", lambda path: api.import_extensions("release", path)),
    "times": ("time", "2027-03-01 12:00", lambda path: grade(times=path)),
    "worksheet": ("Identifier,time", "Participant 5,2027-03-01 12:00", lambda path: grade(times=path)),
}


@pytest.mark.parametrize("kind", TABLES)
def test_a_row_about_two_people_is_refused(release, kind):
    titles, cells, take = TABLES[kind]
    put("in", {"a.txt": full("00417")})
    for who in [
        "00417,,two@example.org",
        "00417,Synthetic Two,",
        ",Synthetic Two,one@example.org",
        "00417,,visitor@example.org",
        "00999,,one@example.org",
    ]:
        with pytest.raises(api.InputError, match=r"table\.csv.*row 2: .* disagree"):
            take(table(f"{HEADER},{titles}", f"{who},{cells}"))
    assert {each.kind for each in api.history("release").events} == {"joined"} and not Path(
        "results"
    ).exists()
    assert take(table(f"{HEADER},{titles}", f"417,Synthetic O.,ONE@example.org,{cells}"))


def test_a_row_with_an_email_alone_times_only_that_students_file(release):
    put("in", {"a.txt": full("00417")})
    times = table("student_id,email,file,time", ",two@example.org,a.txt,2027-03-02 12:00")
    assert scores(grade(times=times))[0] == 6
