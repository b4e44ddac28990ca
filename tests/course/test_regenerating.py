"""Generating again after an edit to the roster, the assignment or an exercise."""

import shutil
from pathlib import Path

import pytest
from common import grades, key_as_answers, snapshot
from pdf_pages import page_texts

from stepmark import api
from stepmark.course.releases.release import open_release

OWN = """
from stepmark.exercises import exercise, numbers

@exercise("double", "Double", topic="own", draw=lambda draw: {"a": draw.integers(2, 999)})
def double(work, a=numbers()):
    work.say("Double $@a$.")
    work.whole("twice", "Twice", "t", 2 * a)
"""


def generate(**options):
    return api.generate("week.toml", "roster.csv", "release", jobs=1, **options)


def edit(name, old, new):
    assert old in Path(name).read_text()
    Path(name).write_text(Path(name).read_text().replace(old, new, 1))


def hand_in(student):
    Path("in").mkdir(exist_ok=True)
    line = f"release = {open_release(Path('release'))[0].id}\n"
    Path(f"in/{student}.txt").write_text(line + key_as_answers("release", student))


@pytest.mark.parametrize(
    ("row", "cause"),
    [("7,x@example.org", "leading zeros from '007'"), ("8,A@example.org", "same email as '007'")],
)
def test_one_person_never_gets_a_second_sheet(course, row, cause):
    Path("roster.csv").write_text("student_id,email\n007,a@example.org\n")
    generate()
    before = snapshot("release")
    Path("roster.csv").write_text(f"student_id,email\n{row}\n")
    with pytest.raises(api.InputError, match=cause):
        generate()
    assert snapshot("release") == before
    Path("roster.csv").write_text(f"student_id,email\n007,a@example.org\n{row}\n")
    assert len(generate().added) == 1, "listed side by side, they are two people"


def test_a_corrected_name_reaches_the_grades_and_a_leaver_is_pointed_out(release):
    Path("roster.csv").write_text("student_id,name\n00417,Synthetic Möller\n", encoding="utf-8")
    notes = " ".join(generate().notes)
    assert "00417 is now Synthetic Möller" in notes and "still enrolled: 00418" in notes
    hand_in("00417")
    assert api.grade(release, "in").students[0].name == "Synthetic Möller"


def test_a_leaver_is_in_no_gradebook_and_can_return_to_the_same_numbers(release, run):
    key = api.key(release, "00418")
    run("unenrol", "release", "00418")
    hand_in("00417")
    api.grade(release, "in", "results")
    assert "00418" not in str(grades()) and not (release / "students/00418").exists()
    assert [student.id for student in generate().added] == ["00418"]
    assert api.key(release, "00418") == key


@pytest.mark.parametrize("secret_file", [None, "secret.txt"])
def test_answers_to_replaced_sheets_are_never_marked_on_the_new_numbers(release, secret_file):
    hand_in("00417")
    old = snapshot(release / "students")
    edit("week.toml", "[[exercise]]", 'difficulty = "hard"\n[[exercise]]')
    with pytest.raises(api.InputError, match="add --replace"):
        generate()
    generate(replace=True, secret_file=secret_file)
    [retired] = (release / "private/retired").iterdir()
    assert snapshot(retired / "students") == old != snapshot(release / "students")
    assert api.grade(release, "in").students[0].status == "error"
    for folder in (retired, release):
        Path("in/00417.txt").write_text(key_as_answers(folder, "00417"))
        results = api.grade(folder, "in")
        assert results.students[0].score == results.max_score


def test_a_replacement_equals_a_fresh_release(release):
    api.simulate(release, "trial")
    api.grade(release, "trial")
    edit("week.toml", "[[exercise]]", 'instructions = "Show your work."\n[[exercise]]')
    generate(replace=True, secret_file="secret.txt")
    api.generate("week.toml", "roster.csv", "fresh", secret_file="secret.txt")
    assert snapshot("fresh").items() <= snapshot(release).items()


def test_a_release_with_work_is_not_replaced(release):
    hand_in("00417")
    api.grade(release, "in")
    before = snapshot(release / "students"), api.key(release, "00417")
    with pytest.raises(api.InputError, match="holds work or overrides of 00417"):
        generate(replace=True)
    assert (snapshot(release / "students"), api.key(release, "00417")) == before


def test_a_replacement_that_was_cut_short_can_be_run_again(release):
    for lost in ("private/secret", "private/keys"):
        shutil.move(release / lost, Path(lost).name)
    assert len(generate(replace=True).added) == len(list((release / "students").iterdir()))


def test_an_edited_exercise_is_pointed_out_and_a_new_draw_is_a_new_release(course):
    Path("exercises").mkdir()
    Path("exercises/double.py").write_text(OWN)
    Path("week.toml").write_text('title = "T"\n[[exercise]]\nid = "double"\n')
    first = generate(secret_file="secret.txt")
    assert not generate().notes
    edit("exercises/double.py", "Double $", "Take twice $")
    assert "double.py has been edited" in generate().notes[0]
    assert generate(replace=True, secret_file="secret.txt").release.id == first.release.id
    assert "Take twice" in Path("release/students/00417/sheet.html").read_text(encoding="utf-8")
    edit("exercises/double.py", "999", "500")
    assert generate(replace=True, secret_file="secret.txt").release.id != first.release.id


def test_every_handout_shows_the_deadline(course):
    edit(
        "week.toml",
        "[[exercise]]",
        'due = "2027-03-01 23:59"\ntimezone = "Europe/Athens"\nlate = { penalty = 0.1 }\n[[exercise]]',
    )
    generate(formats=["pdf"])
    folder = Path("release/students/00417")
    texts = [(folder / name).read_text(encoding="utf-8") for name in ("sheet.html", "answers.txt")]
    printed = page_texts(folder / "sheet.pdf")[0]
    assert all("Due on 1 March 2027, 23:59 EET" in text for text in (*texts, printed))
    assert all("loses 10% of its mark" in text for text in (texts[0], printed))
    edit("week.toml", "03-01", "03-08")
    assert "so tell the class" in " ".join(generate().notes)
