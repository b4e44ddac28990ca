"""Written answers: from the assignment file to the gradebook."""

import csv
import json
import shutil
from contextlib import chdir
from datetime import UTC, datetime
from pathlib import Path

import pytest
from classroom import DEADLINE, feedback, grade, moves, put, regrade, scores, table
from pdf_pages import page_texts
from served_course import ROSTER
from written_class import ITEMS, answer_file, give

from stepmark import api
from stepmark.course.assignments.assignment_file import parse_assignment
from stepmark.course.marks.digest import read_digest
from stepmark.course.releases.record import class_record
from stepmark.course.releases.release import open_release
from stepmark.course.reports.class_marks import class_results, digests
from stepmark.course.submissions.sightings import note_seen
from stepmark.course.submissions.texts import looks_answered


def generate(items=ITEMS, rules=""):
    Path("week.toml").write_text(f'title = "Week 3"\n{rules}\n{items}', encoding="utf-8")
    return api.generate("week.toml", "roster.csv", "release", secret_file="secret.txt", jobs=1)


def now():
    return scores(api.current_results("release", jobs=1))


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """00417 has written both answers, 00418 the essay alone, and 00419 neither."""
    with chdir(folder := tmp_path_factory.mktemp("written")):
        put(".", {"roster.csv": ROSTER, "secret.txt": "for tests only"})
        generate()
        texts = {"00417": ("Shapes.", "No line."), "00418": ("", "Too slow."), "00419": ("", "")}
        put("in", {f"{who}.txt": answer_file(who, *prose) for who, prose in texts.items()})
        return folder, grade(jobs=1)


@pytest.fixture
def graded(made, course):
    shutil.copytree(made[0], course, dirs_exist_ok=True)
    return made[1]


@pytest.fixture
def marked(graded):
    give("Shapes.", 1)
    give("No line.", 1, 2, comment="Well <put> #here")
    give("Too slow.", 2, 3)
    assert scores(results := grade(jobs=1)) == [9.5, 4, 4]
    assert moves(results)[0] == "00417 no step waits for its mark any more"


def test_an_answer_is_pending_and_never_a_zero(graded, run):
    assert scores(graded) == ["pending", "pending", 4]
    rows = list(csv.DictReader(Path("results/grades.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [(row["score"], row["essay"]) for row in rows] == [("", ""), ("", ""), ("4", "0")]
    assert [[check.state for check in each.checks] for each in api.outcomes("results")][:2] == [
        ["skipped"]
    ] * 2
    assert "not finished" in feedback("00417")
    give("No line.", 1)
    assert now() == ["pending", "pending", 4]
    listed = run("written", "release")
    assert "2 written answers waiting" in listed and "0041" not in listed and "No line" not in listed
    [answer] = json.loads(run("written", "release", "--json"))[0]["answers"]
    assert "earns 0." in run("mark-written", "release", answer["id"], 0)
    assert now() == [7, "pending", 4]
    with pytest.raises(api.InputError, match="no line 3"):
        give("Shapes.", 3)


def test_the_feedback_and_the_report_have_what_was_given(marked, run):
    page = feedback("00417")
    assert "✓ Gives the shapes" in page and "Not given: Names the sum" in page
    assert "Well &lt;put&gt; #here" in page and "<strong>one</strong> entry" in page
    assert [check.state for check in next(api.outcomes("results")).checks][-2:] == ["failed", "passed"]
    with class_record("release") as (record, people):
        assessed = class_results(record, people.students)[1]
    items = [read_digest(text) for _who, text in digests(each.marking for each in assessed)]
    assert [[item.score for item in each] for each in items] == [[5.5, 4], [4, 0], [4, 0]]
    assert [(miss.verdict, miss.share) for item in items[0] for miss in item.misses] == [("partial", 0.75)]
    run("print", "release", "keys", "--out", "paper/keys.pdf", "--jobs", 1)
    assert "A row times a column" in page_texts(Path("paper/keys.pdf"))[0]
    run("print", "release", "feedback", "--out", "paper/feedback.pdf", "--jobs", 1)
    printed = " ".join(" ".join(page_texts(Path("paper/feedback.pdf"))).split())
    assert all(each in printed for each in ("No line.", "Gives the four points", "Well <put> #here"))


def test_marks_outlast_a_regrade_and_the_same_words_but_not_other_words(marked):
    assert scores(results := regrade(jobs=1)) == [9.5, 4, 4] and not results.moves
    again = answer_file("00417", "Shapes.", "No\n  line.").replace("\ninner =", "\ninner = 1 +")
    put("later", {"00417.txt": again, "00418.txt": answer_file("00418", "", "Too slow!")})
    first, second, _third = grade("later", jobs=1).students
    assert (first.item_scores["essay"], second.status) == (4, "pending") and first.score < 9.5


def test_an_edited_rubric_moves_everyone_who_got_the_line(marked):
    generate(edited := ITEMS.replace('1, text = "Gives the four points"', '2.5, text = "Lists the points"'))
    assert scores(results := grade(jobs=1)) == [9.5, 4.5, 4]  # a question never earns more than it is worth
    assert moves(results) == [
        "00418 essay answer: 0 → 0.5, it was marked anew, or its rubric changed (wrong → partial)"
    ]
    assert "✓ Lists the points" in feedback("00417")
    blame = '  { points = -2, text = "Blames the learning rate" },\n'
    generate(moved := edited.replace(blame, "").replace("  { points = 3", blame + "  { points = 3"))
    assert now() == [9.5, 4.5, 4]
    generate(without := moved.replace(blame, ""))
    assert now() == [9.5, 6.5, 4]
    generate(moved)  # the line comes back as a new one, which nobody has
    assert now() == [9.5, 6.5, 4]
    with pytest.raises(api.InputError, match="not clear which lines"):
        generate(without.replace("Lists", "Names"))
    told = [each.text for each in api.history("release").events]
    assert (
        "in the rubric of essay answer, 'Gives the four points' (+1) is now 'Lists the points' (+2.5)" in told
    )
    assert "a written answer was marked: vectors why, 1.5 of 2" in told


def test_weights_and_overrides_apply(graded):
    api.override("release", "00418", "1", "Seen in person", item="essay", step="answer")
    give("No line.", 1)
    assert now() == ["pending", 5, 4] and [each.waiting for each in api.written_answers("release")] == [1, 0]
    api.drop("release", "vectors")
    assert now() == [3, 1, 0]
    api.reweight("release", "essay", 8)
    generate(
        ITEMS.replace("points = 4", "points = 8")
        .replace("= 3,", "= 6,")
        .replace("= 1,", "= 2,")
        .replace("-2", "-4")
    )
    assert now() == [6, 2, 0] and not [
        each for each in api.history("release").events if "rubric" in each.text
    ]


def test_a_concept_quiz_may_have_a_written_question(course):
    put(".", {"roster.csv": "student_id\n00417\n"})
    generate(ITEMS.replace('id = "vectors"', 'id = "concept-quiz"'))
    put("in", {"00417.txt": answer_file("00417", "Shapes.")})
    assert scores(grade(jobs=1)) == ["pending"]
    give("Shapes.", 1)
    assert scores(grade(jobs=1)) == [5.5]


def test_late_work_does_not_count_while_earlier_work_may_earn_more(course):
    generate(rules=DEADLINE)
    for folder, essay, time in (
        ("in", "In time.", "2027-03-01 12:00"),
        ("late", "Late.", "2027-03-02 12:00"),
    ):
        put(folder, {"00417.txt": answer_file("00417", "", essay)})
        grade(folder, times=table("student_id,time", f"00417,{time}"), jobs=1)
    give("Late.", 2)
    assert now()[0] == "pending"
    give("In time.", 1)
    assert now()[0] == 7


def test_whoever_has_seen_the_rubric_gets_no_fresh_sheet(course, run):
    generate(rules='due = "2020-03-01 12:00Z"')
    with class_record("release") as (record, people):
        note_seen(record, people.students[:1], datetime(2020, 3, 2, tzinfo=UTC))
    assert "the same written question" in run("extend", "release", "00417", "--until", "2090-01-01 12:00Z")
    assert open_release(Path("release"))[0].sheet_number("00417") == 1


def test_a_backup_holds_the_marking(marked):
    api.backup("release", "copy.zip")
    give("No line.", 3)
    generate(ITEMS.replace("1.5", "2"))
    assert now() == [6, 4, 4]
    api.restore("copy.zip", "release")
    assert now() == [9.5, 4, 4]


def test_exports_say_what_they_cannot_hold(graded):
    exported = api.export("week.toml", "bank.xml", to="moodle", variants=1, jobs=1)
    assert [note.partition(", since")[0] for note in exported.notes if "written" in note] == [
        "vectors (why): left out with its 2 points",
        "essay (answer): left out with its 4 points",
    ]
    assert "perceptron" not in Path("bank.xml").read_text(encoding="utf-8")
    with pytest.raises(api.InputError, match=r"written answers \(vectors why, essay answer\)"):
        api.export_gradescope("release", "grader.zip")


def test_nothing_that_is_handed_out_holds_the_rubric_or_the_solution(graded):
    given = "".join(file.read_text(encoding="utf-8") for file in Path("release/students/00417").iterdir())
    assert not looks_answered(Path("release/students/00417/answers.txt").read_text(encoding="utf-8"))
    assert "perceptron" in given and not [
        each for each in ("Gives the", "Blames", "row times") if each in given
    ]


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("points = 6", "points = 2", "line 4, exercise 1: .*leaves none for the exercise"),
        ("points = 4\n", "", "exercise 2: 'points' is missing"),
        ('name = "why"', 'name = "inner"', "line 7, .*has a step 'inner'"),
        ('name = "why"', 'name = "Why not"', "line 7, .*lower-case"),
        ("points = 1.5", "pts = 1.5", "line 11, .*unknown key 'pts'.*points"),
        ("points = 1.5", "points = 1", "gives 1.5 of the 2 points at most"),
        ("points = 1.5", "points = 15", "more than the question's 2 points"),
        ("solution =", "soluton =", "line 10, .*'solution'"),
        ("$x^T y$", r"$\theta$", "line 8, .*between single quotes"),
        ("$x^T y$", "@nothing", "line 8, .*placeholder 'nothing'"),
        ('{ points = 0.5, text = "Names the sum" }', '"Names the sum"', "write the rubric as a list"),
        ("Names the sum", "Gives the shapes", "twice"),
        ('name = "essay"', 'id = "vectors"\nname = "essay"', r"under its own \[\[exercise.written"),
        ('name = "essay"', 'name = "essay"\nsteps = ["a"]', "takes no 'steps'"),
        ("[[exercise.written]]", "[exercise.written]", r"under its own \[\[exercise.written"),
    ],
)
def test_a_fault_in_the_file_is_named_with_its_line(tmp_path, old, new, told):
    with pytest.raises(api.InputError, match=told):
        parse_assignment(ITEMS.replace(old, new), tmp_path / "week.toml")
