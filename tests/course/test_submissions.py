import io
import shutil
import zipfile
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest
from classroom import (
    feedback,
    full,
    grade,
    nameless,
    outcomes,
    partial,
    put,
    scores,
    set_rules,
    table,
    zipped,
)
from common import snapshot, symlink
from hypothesis import given
from hypothesis import strategies as st

from stepmark import api
from stepmark.course.submissions import sources
from stepmark.support.times import read_time

ROSTER = """ID number,Name,Email address,ID
00417,Synthetic Ωμέγα,one@example.org,71
00418,Synthetic Twin,two@example.org,72
00419,Synthetic Twin,three@example.org,73
"""
WORKSHEET = (
    "\ufeffIdentifier,Full name,Email address,Status,Grade,Last modified (submission),Last modified (grade)"
)


@pytest.fixture
def release(course):
    Path("roster.csv").write_text(ROSTER, encoding="utf-8")
    set_rules()
    return course / "release"


def moodle(name, number, file="answers.txt"):
    return f"{name}_{number}_assignsubmission_file/{file}"


def worksheet():
    return table(
        WORKSHEET,
        'Participant 5,Synthetic Ωμέγα,one@example.org,Submitted,,"Monday, 1 March 2027, 11:59 PM",-',
        'Participant 6,Synthetic Twin,two@example.org,Submitted,,"Tuesday, 2 March 2027, 12:01 AM",-',
        "Participant 7,Synthetic Twin,three@example.org,No submission,,-,-",
        'Participant 8,Synthetic Visitor,visitor@example.org,Submitted,,"Monday, 1 March 2027, 9:00 AM",-',
    )


@pytest.mark.parametrize("pack", [lambda files: zipped("in.zip", files), lambda files: put("in", files)])
@pytest.mark.parametrize(
    "name",
    [
        "00417.txt",
        "one@example.org/answers (1).txt",
        "Ωμεγα, Synthetic.txt",
        "homework_00417_final.txt",
        "Synthetic Ωμέγα_5_assignsubmission_file/answers.txt",
        "download/Synthetic Ωμέγα_5_assignsubmission_file_/answers.txt",
        "Synthetic Ωμέγα_5_assignsubmission_file_my_answers.txt",
        "whoever_71_900_answers-1.txt",
        "ωμέγαsynthetic_71_900_answers.txt",
    ],
)
def test_a_file_that_names_nobody_is_placed_by_its_path(release, pack, name):
    assert scores(grade(pack({name: nameless(full("00417"))}))) == [6, "missing", "missing"]


def test_the_worksheet_gives_owners_and_times(release):
    files = {
        moodle("Synthetic Ωμέγα", 5): full("00417"),
        moodle("Synthetic Twin", 6): nameless(full("00418")),
        moodle("Synthetic Visitor", 8): full("00419"),
    }
    unaided = grade(zipped("in.zip", files), dry_run=True)
    assert "who share a name" in next(file.cause for file in unaided.files if "Twin" in file.name)
    results = grade("in.zip", times=worksheet())
    assert scores(results) == [6, 4.5, "missing"]
    assert outcomes(results)[moodle("Synthetic Visitor", 8)] == "unmatched"


def test_a_worksheet_given_later_adds_the_times(release):
    zipped("in.zip", {moodle("Synthetic Twin", 6): full("00418")})
    assert scores(grade("in.zip"))[1] == "missing"
    results = grade("in.zip", times=worksheet())
    assert (scores(results)[1], len(results.files)) == (4.5, 1)
    assert scores(grade("in.zip"))[1] == 4.5


@pytest.mark.parametrize("name", [moodle("Synthetic Ωμέγα", 5), "x_71_900_answers.txt"])
def test_nobody_hands_in_for_another(release, name):
    assert scores(grade(zipped("in.zip", {name: full("00418")}))) == ["error", "missing", "missing"]


def test_text_typed_into_the_lms_and_a_students_own_zip(release):
    page = "<!DOCTYPE html><html><body><p>" + full("00417").replace("\n", "<br>\n") + "</p></body></html>"
    inner = Path(zipped("mine.zip", {"work/answers.txt": full("00418"), "__MACOSX/._a": "x"})).read_bytes()
    files = {"Synthetic Ωμέγα_5_assignsubmission_onlinetext/onlinetext.html": page, "x_72_1_mine.zip": inner}
    assert scores(grade(zipped("in.zip", files))) == [6, 6, "missing"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode("utf-16"),
        lambda text: text.upper().replace(" = ", ": ").encode(),
        lambda text: ("# café\n" + text.replace("00417", "00417  # me")).encode("cp1252"),
        lambda text: text.replace("00417", "One@example.org").replace("; ", "\n").encode(),
    ],
)
def test_an_answer_file_as_editors_save_it(release, save):
    assert scores(grade(put("in", {"answers (1).txt": save(full("00417"))})))[0] == 6


def test_a_misspelt_or_doubled_step_costs_only_itself(release):
    text = full("00417").replace("inner =", "iner =").replace("[backprop", "distance = 0\n[backprop")
    student = grade(put("in", {"a.txt": text})).students[0]
    assert 4 < student.score < 6
    assert "line 3: There is no step iner. Did you mean inner?" in student.problems
    assert "given twice" in student.problems[1]


def test_every_entry_of_a_hostile_zip_is_accounted_for_and_none_is_written(release, course):
    link = zipfile.ZipInfo("link.txt")
    link.external_attr = 0o120777 << 16
    nested = io.BytesIO()
    zipped(nested, {"deeper.zip": b"PK\x03\x04"})
    files = {
        "../../escaped.txt": full("00417"),
        str(course / "absolute.txt"): "inner = 1",
        "<b>{{ 7*7 }}\x1b.txt": "student = <i>=1+1\ninner = 1",
        "bomb.txt": "0" * 2_000_001,
        "nested.zip": nested.getvalue(),
        "broken.zip": "no",
        link: "/etc/passwd",
    }
    zipped("in.zip", files)
    before = snapshot(course)
    results = grade("in.zip")
    assert len(results.files) == len(files) and scores(results)[0] == 6
    new = snapshot(course).keys() - before.keys()
    assert all(path.parts[0] == "results" or path.parts[:2] == ("release", "private") for path in new)
    report = Path("results/report.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;{{ 7*7 }}" in report and "<i>=1+1" not in report and "\x1b" not in report


def test_one_damaged_entry_stops_nobody_else(release):
    data = bytearray(
        Path(zipped("in.zip", {"00417.txt": full("00417"), "00418.txt": full("00418")})).read_bytes()
    )
    data[60:70] = bytes(10)
    Path("in.zip").write_bytes(data)
    assert scores(grade("in.zip")) == ["error", 6, "missing"]
    Path("in.zip").write_bytes(data[:100])
    with pytest.raises(api.InputError, match=r"in\.zip: is a damaged zip"):
        grade("in.zip")


@pytest.mark.parametrize(
    ("limit", "value"), [("MOST_FILES", 2), ("MOST_UNPACKED_BYTES", 20), ("MOST_INDEX_BYTES", 99)]
)
def test_an_archive_past_a_limit_is_refused(release, monkeypatch, limit, value):
    monkeypatch.setattr(sources, limit, value)
    with pytest.raises(api.InputError, match="the limit of"):
        grade(zipped("in.zip", {f"{n}.txt": "inner = 1" for n in range(3)}))
    assert not Path("results").exists()


def test_links_are_reported_and_not_followed(release, course):
    put("in", {".DS_Store": "x"})
    symlink("in/00417.txt", release / "private/secret")
    symlink("in/folder", release)
    results = grade()
    assert outcomes(results) == {"00417.txt": "error", "folder": "error"}
    assert ".DS_Store" in results.notes[0]


def test_the_latest_upload_counts_and_the_same_work_keeps_its_first_time(release):
    files = {"a": partial("00417"), "b": full("00417"), "c": full("00418"), "d": partial("00418")}
    put("in", files | {"e": full("00418").replace("\n", "\r\n")})
    days = {"a": "02-27", "b": "03-02", "c": "02-27", "d": "02-28", "e": "03-09"}
    results = grade(times=table("file,time", *(f"{file},2027-{day} 12:00" for file, day in days.items())))
    assert scores(results) == [4.5, 6, "missing"]
    assert [file for file, status in outcomes(results).items() if status == "graded"] == ["b", "c"]


@pytest.mark.parametrize("later", [b"%PDF-1.7", b"", b"Dear tutor", b"inner =\n", b"inner = ???\n"])
def test_an_unreadable_later_upload_leaves_the_good_one_and_says_so(release, later):
    grade(put("in", {"00417.txt": full("00417")}), times=table("student_id,time", "00417,2027-03-01 12:00"))
    results = grade(
        put("later", {"00417/again.txt": later}), times=table("student_id,time", "00417,2027-03-03 12:00")
    )
    assert (scores(results)[0], outcomes(results)["00417/again.txt"]) == (6, "error")
    assert "again.txt could not be used" in results.students[0].problems[0]
    assert "again.txt" in feedback("00417")


def test_work_with_no_time_is_never_late_and_never_displaces_timed_work(release):
    put("in", {"00417.txt": partial("00417"), "00418.txt": full("00418")})
    results = grade(times=table("email,time", "one@example.org,2027-03-02T04:30Z"))
    assert scores(results) == [2, 6, "missing"] and "never late" in results.notes[0]
    results = grade(put("fixed", {"new.txt": full("00417")}))
    assert (scores(results)[0], outcomes(results)["new.txt"]) == (2, "error")


def test_a_second_run_on_late_files_keeps_the_earlier_marks(release):
    grade(put("in", {"a.txt": full("00417"), "00419.txt": b"", "stray.txt": "inner = 1"}))
    shutil.rmtree("in")
    results = api.grade("release", put("late", {"b.txt": partial("00418")}), "elsewhere")
    assert scores(results) == [6, 2, "error"] and outcomes(results)["stray.txt"] == "unmatched"
    assert "6 / 6" in Path("elsewhere/feedback/00417.html").read_text(encoding="utf-8")


def test_a_corrected_file_counts_and_old_files_given_again_do_not_undo_it(release):
    grade(put("in", {"a.txt": partial("00417")}))
    assert scores(grade(put("fixed", {"b.txt": full("00417")}) + "/b.txt"))[0] == 6
    assert scores(grade())[0] == 6
    assert scores(grade(shutil.copytree("in", "copy")))[0] == 6


def test_a_file_edited_in_place_counts_each_time(release):
    for text, score in [(partial, 2), (full, 6), (partial, 2), (partial, 2), (full, 6)]:
        assert scores(grade(put("in", {"a.txt": text("00417")})))[0] == score


@pytest.mark.parametrize(("removed", "score"), [("a.txt", 6), ("b.txt", 2)])
def test_removing_one_of_two_rivals_settles_it(release, removed, score):
    grade(put("in", {"a.txt": partial("00417")}))
    assert scores(grade(put("in", {"b.txt": full("00417")})))[0] == "error"
    assert scores(grade())[0] == "error"
    Path("in", removed).unlink()
    assert scores(grade())[0] == score


def test_a_mended_file_clears_its_error(release):
    grade(put("in", {"a.txt": full("00417", as_student="417"), "00418.txt": b"%PDF"}))
    results = grade(put("in", {"a.txt": full("00417"), "00418.txt": full("00418")}))
    assert [file.status for file in results.files] == ["graded", "graded"]


def test_wrong_times_can_be_corrected(release):
    grade(
        put("in", {"a.txt": full("00417")}),
        times=table("student_id,time", "00417,2027-03-01 22:00"),
        timezone="UTC",
    )
    later = table("student_id,time", "00417,2027-03-02 22:00")
    kept = grade(times=later)
    assert scores(kept)[0] == 6 and "00417. To use the times in the table" in kept.notes[0]
    assert scores(grade(times=later, retime=True))[0] == 4.5


def test_a_new_file_at_the_old_files_time_is_pointed_out(release):
    times = table("student_id,time", "00417,2027-03-01 22:00")
    assert not grade(put("in", {"a.txt": partial("00417")}), times=times, timezone="UTC").notes
    [note] = grade(put("in", {"a.txt": full("00417")}), times=times, timezone="UTC").notes
    assert "their times have not: 00417" in note


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("417,2027-03-01 12:00", "row 2: unknown student '417'; '00417' is a near match"),
        ("00417,01/02/2027 12:00", "two readings"),
        ("00417,12:00", "incomplete"),
        ("00417,27-03-01 12:00", "two readings"),
        ("00417,01/03/2027 12:00\n00418,13/03/2027 1:00\n00419,03/13/2027 1:00", "row 2: .*two readings"),
        ("00417,1 March 2027 12:00 CST", "cannot be read"),
        ("00417,2027-03-01 12:00\n00417,2027-03-02 12:00", "row 3: has two rows for '00417'"),
    ],
)
def test_a_doubtful_table_of_times_is_refused(release, row, message):
    with pytest.raises(api.InputError, match=message):
        grade(put("in", {"a.txt": ""}), times=table("student_id,time", row))


@pytest.mark.parametrize(
    "text",
    [
        "Saturday, 13 March 2027, 11:59 PM",
        "Σάββατο, 13 Μαρτίου 2027, 11:59 μμ",
        "sobota, 13 marca 2027, 23:59",
        "March 13, 2027 11:59pm",
        "13/03/2027 23:59",
        "3/13/2027 11:59 PM",
        "13.03.2027 23:59",
        "2027-03-13 23:59 UTC+2",
        "2027-03-13 21:59 UTC",
        "2027-03-13 16:59 −05:00",
    ],
)
def test_times_as_people_and_moodle_write_them(text):
    assert read_time(text, timezone(timedelta(hours=2))) == datetime.fromisoformat("2027-03-13T21:59Z")


@given(
    st.datetimes(datetime(2000, 1, 1), datetime(2060, 1, 1)),
    st.sampled_from(
        ["%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M %p", "%d.%m.%Y %H:%M", "%Y/%m/%d %H:%M", "%d/%m/%y %H:%M"]
    ),
)
def test_a_time_is_read_rightly_or_refused(time, form):
    try:
        found = read_time(time.strftime(form), timezone(timedelta(0)))
    except api.InputError:
        assert form[1] != "Y" and form[2] == "/"
    else:
        assert found.replace(tzinfo=None) == time.replace(second=0, microsecond=0)


def test_a_file_mended_in_the_download_counts_at_the_uploads_time(release):
    name = moodle("Synthetic Twin", 6)
    for text, score in [(b"%PDF", "error"), (partial("00418"), 1.5), (full("00418"), 4.5)]:
        results = grade(put("in", {name: text}), times=worksheet())
        assert scores(results)[1] == score and not results.students[1].problems
    assert scores(grade(zipped("in.zip", {name: partial("00418")}), times=worksheet()))[1] == 4.5


def test_what_the_worksheet_said_is_remembered(release):
    zipped(
        "in.zip",
        {moodle("Synthetic Visitor", 8): full("00419"), moodle("Synthetic Twin", 6): nameless(full("00418"))},
    )
    assert scores(grade("in.zip")) == ["missing"] * 3
    for times in (worksheet(), None):
        results = grade("in.zip", times=times)
        assert scores(results) == ["missing", 4.5, "missing"] and len(results.files) == 2


@pytest.mark.parametrize(("day", "other"), [("02/03/2027", "14/02/2027"), ("3/2/2027", "2/14/2027")])
def test_one_row_shows_the_order_of_day_and_month_for_all(release, day, other):
    put("in", {"a": full("00417"), "b": full("00418")})
    assert scores(grade(times=table("file,time", f"a,{day} 12:00", f"b,{other} 12:00")))[:2] == [4.5, 6]
