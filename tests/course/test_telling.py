"""What the instructor is told: suggestions, confirmations, warnings and the history."""

import csv
from pathlib import Path

import pytest
from classroom import feedback, full, grade, partial, put, set_rules
from hypothesis import given
from hypothesis import strategies as st

from stepmark import api
from stepmark.course.people.lookup import People
from stepmark.course.people.roster import Student
from stepmark.exercises.catalogue import exercise_ids
from stepmark.support.errors import similar, unknown

NAMES = {
    "000101": "Synthetic Álvarez",
    "000102": "Synthetic Twin",
    "000128": "Other Twin",
    "ab7731": "Nobody",
}


@pytest.mark.parametrize(
    ("typed", "valid", "ending"),
    [
        ("gray", ["ranges", "bits"], "choose from 'ranges', 'bits'."),
        ("rnages", ["ranges", "bits"], "did you mean 'ranges'?"),
        ("som", ["som-winner", "chromosome"], "did you mean 'som-winner'?"),
        ("fuzzy", exercise_ids(), "none has a similar name."),
        ("x", [], "there are none."),
    ],
)
def test_a_suggestion_needs_a_likeness(typed, valid, ending):
    assert unknown("name", typed, valid).endswith(ending)


@given(st.text("abcdef", min_size=1), st.lists(st.text("uvwxyz", min_size=1)))
def test_names_with_no_letter_in_common_are_never_suggested(typed, valid):
    assert similar(typed, valid) is None


@given(st.sampled_from(exercise_ids()), st.data())
def test_a_dropped_letter_always_gets_a_suggestion(name, data):
    at = data.draw(st.integers(0, len(name) - 1))
    assert similar(name[:at] + name[at + 1 :], exercise_ids())


@pytest.mark.parametrize(
    ("typed", "ending"),
    [
        *(
            (each, "mean 000101 (Synthetic Álvarez)?")
            for each in ("Álvarez", "alvares", "Alvarez, Synthetic")
        ),
        ("twin", "one of 000102 (Synthetic Twin), 000128 (Other Twin)?"),
        ("ab7713", "mean ab7731 (Nobody)?"),
        *((each, "is like it") for each in ("000109", "Unheard", "", "?")),
    ],
)
def test_a_name_suggests_its_id_and_is_never_taken_for_it(typed, ending):
    with pytest.raises(api.InputError) as error:
        People([Student(*each) for each in NAMES.items()]).require(typed)
    assert str(error.value).endswith(ending)


def test_changes_are_confirmed_by_name(release, run):
    set_rules()
    receipt = grade(put("in", {"00418.txt": full("00418")})).students[1].receipt
    for command, *rest in (
        ("extend", "--days", 2),
        ("extend", "--remove"),
        ("override", "--score", 1, "--reason", "Oral"),
        ("override", "--remove"),
        ("accept", receipt),
        ("withdraw", receipt, "--reason", "Copied"),
        ("revoke",),
        ("redraw", "--set-aside-work"),
    ):
        assert "00418 (Synthetic Two)" in run(command, "release", "00418", *rest), command


def test_an_untouched_form_is_flagged(release, run):
    blank = Path("release/students/00417/answers.txt").read_text()
    put("in", {"00417.txt": blank, "00418.txt": partial("00418")})
    warning = "no step filled in, perhaps the wrong copy: 00417."
    assert warning in run("grade", "release", "in", "--out", "results", "--jobs", 1)
    assert warning in Path("results/report.html").read_text()
    assert warning in run("gradebook", "release", "--to", "moodle", "--out", "g.csv", "--jobs", 1)
    assert ["No step was filled in" in feedback(each) for each in ("00417", "00418")] == [True, False]


def test_a_spreadsheet_explains_its_overrides(release):
    grade(put("in", {"00417.txt": partial("00417"), "00418.txt": full("00418"), "00419.txt": ""}))
    api.override("release", "00417", "50%", "Appeal", item="vectors")
    api.override("release", "00417", 5.5, "Oral check")
    api.gradebook("release", "csv", "g.csv")
    assert [row["note"] for row in csv.DictReader(Path("g.csv").read_text("utf-8-sig").splitlines())] == [
        "vectors set to 1 of 2: Appeal; the total set to 5.5 of 6: Oral check",
        "",
        "00419.txt is empty",
    ]


@pytest.mark.parametrize("trial", [False, True])
def test_only_real_work_needs_a_time(release, trial):
    set_rules()
    notes = grade(put("in", {"00417.txt": full("00417")}), trial=trial).notes
    assert any("never late: 00417" in note for note in notes) != trial


def test_routine_events_take_one_line(release, run):
    api.make_links("release")
    for student in ("00417", "00418"):
        api.override("release", student, 1, "Oral")
    told = run("history", "release")
    assert told.count("link was") == 1 and "3 students: a link was made" in told and told.count("Oral") == 2
    assert "00419  a link was made" in run("history", "release", "00419")
