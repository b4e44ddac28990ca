import subprocess
import sys
from pathlib import Path

import pytest
from common import key_as_answers, snapshot
from pdf_pages import flaws, page_size, page_texts

from stepmark import api
from stepmark.paper import print_room

GENERATE = ["generate", "week.toml", "--roster", "roster.csv", "--out", "release", "--jobs", 1]
STUDENTS = ["00417", "00418", "00419"]


def owners(pdf):
    return [next(each for each in STUDENTS if f"Student {each}" in page) for page in page_texts(pdf)]


def test_pdfs_added_later_replace_nothing_and_match_those_made_at_once(release, run):
    before = snapshot(release)
    run(*GENERATE, "--format", "html,pdf")
    after = snapshot(release)
    assert before.items() <= after.items()
    assert {path.as_posix() for path in after.keys() - before.keys() if "layouts" not in path.parts} == {
        name for each in STUDENTS for name in (f"students/{each}/sheet.pdf", f"private/solutions/{each}.pdf")
    }
    api.generate(
        "week.toml", "roster.csv", "fresh", formats=["html", "pdf"], secret_file="secret.txt", jobs=3
    )
    assert all(data == after[path] for path, data in snapshot("fresh").items() if path.suffix == ".pdf")
    run(*GENERATE, "--format", "html,pdf", "--paper", "letter")
    assert snapshot(release) == after


def test_a_large_class_after_a_pdf_was_made(release):
    """Typst would hang in a process forked from this one."""
    api.print_release(release, "keys")
    Path("many.csv").write_text("student_id\n" + "".join(f"s{n}\n" for n in range(25)))
    Path("short.toml").write_text('title = "T"\n[[exercise]]\nid = "vectors"\n')
    api.generate("short.toml", "many.csv", "large", formats=["html", "pdf"], jobs=2)
    for n in range(25):
        assert f"Student s{n} " in page_texts(Path(f"large/students/s{n}/sheet.pdf"))[0]


def test_several_processes_print_what_one_does(course):
    Path("many.csv").write_text("student_id\n" + "".join(f"s{n}\n" for n in range(25)))
    Path("short.toml").write_text('title = "T"\n[[exercise]]\nid = "vectors"\n')
    script = """
import sys
from stepmark import api
for jobs in (2, 1):
    api.generate("short.toml", "many.csv", f"by{jobs}", formats=["pdf"], secret_file="secret.txt", jobs=jobs)
    api.simulate(f"by{jobs}", f"in{jobs}")
    api.grade(f"by{jobs}", f"in{jobs}")
    api.print_release(f"by{jobs}", "feedback", f"by{jobs}/feedback", separate=True, trial=True, jobs=jobs)
    assert ("typst" in sys.modules) == (jobs == 1)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    one, two = (
        {path: data for path, data in snapshot(each).items() if path.suffix == ".pdf"}
        for each in ("by1", "by2")
    )
    assert len(one) == 75 and one == two


def test_a_redraw_renews_the_pdfs(course, run):
    run(*GENERATE, "--format", "html,pdf", "--paper", "letter")
    run("redraw", "release", "00417")
    for path in (Path("release/students/00417/sheet.pdf"), Path("release/private/solutions/00417.pdf")):
        assert page_size(path) == (612, 792)
        assert "-2 1 / " in page_texts(path)[0]


def test_no_two_students_share_a_leaf(release, run):
    Path("short.toml").write_text('title = "T"\n[[exercise]]\nid = "vectors"\n')
    api.generate("short.toml", "roster.csv", "short")
    run("print", "short")
    assert owners(Path("short/private/print/sheets.pdf")) == [each for each in STUDENTS for _side in (1, 2)]
    run("print", "short", "--single-sided", "--student", "00419", "--student", "00417", "--out", "two.pdf")
    assert owners(Path("two.pdf")) == ["00419", "00417"]
    pages = owners(api.print_release(release, "solutions").files[0])
    assert pages[::2] == pages[1::2]


def test_a_file_that_would_be_too_large_is_split(release, monkeypatch):
    monkeypatch.setattr(print_room, "MOST_IN_A_FILE", 2)
    api.print_release(release, "keys", students=STUDENTS[:1])
    first, second = api.print_release(release, "keys").files
    assert sorted(first.parent.iterdir()) == [first, second]  # the earlier file could be printed by mistake
    assert (first, second.name) == (release / "private/print/keys-1.pdf", "keys-2.pdf")
    assert (owners(first), owners(second)) == (STUDENTS[:2], STUDENTS[2:])


def test_an_exam_hall(course, run):
    run("exam", "week.toml", "--out", "hall", "--variants", 3, "--copies", 7)
    pages = page_texts(Path("hall/private/print/sheets.pdf"))
    fronts = [page for page in pages if "Full name" in page]
    assert "".join(page.split("Variant ")[1][0] for page in fronts) == "ABCABCA"
    assert all(pages.index(page) % 2 == 0 for page in fronts)
    assert all("Student number" in page and "Variant" in page and "answers.txt" not in page for page in pages)
    for letter, key in zip("ABC", page_texts(Path("hall/private/print/keys.pdf")), strict=True):
        assert f"Variant {letter}" in key
        assert api.key("hall", letter)[0]["steps"][2]["answer"] in key
    assert api.key("hall", "A") != api.key("hall", "B")


def test_an_exam_reads_its_roster_in_the_code_page_of_its_language(course, run):
    Path("greek.toml").write_text('language = "el"\n[[exercise]]\nid = "synapse-count"\n')
    Path("roster.csv").write_bytes("ΑΜ,Ονοματεπώνυμο\n00417,Συνθετικός Ένας\n".encode("cp1253"))
    told = run("exam", "greek.toml", "--roster", "roster.csv", "--out", "hall", "--jobs", 1)
    assert "was read as cp1253, which gives the name 'Συνθετικός Ένας'" in told


def test_a_forgotten_roster_does_not_settle_the_kind_of_exam(course, run):
    Path("short.toml").write_text('[[exercise]]\nid = "vectors"\n')
    exam = ("exam", "short.toml", "--out", "hall", "--jobs", 1)
    assert "run this again with --roster" in run(*exam)
    assert "named copies" in run(*exam, "--roster", "roster.csv")
    assert owners(Path("hall/private/print/keys.pdf")) == STUDENTS
    assert sorted(each.stem for each in Path("hall/private/solutions").iterdir()) == STUDENTS


def test_feedback_follows_the_record(release, run):
    assert "grade it first" in run("print", release, "feedback", status=2)
    answers = key_as_answers(release, "00417").replace("inner = ", "inner = #panic()]]>" + "9" * 300)
    Path("in/00417.txt").write_text(answers.replace("#panic", "x#panic") + "[vectors]\nstray = 1\n")
    Path("in/00418.txt").write_text(key_as_answers(release, "00418"))
    api.grade(release, "in", "results", jobs=1)
    run("override", release, "00418", "--item", "vectors", "--score", "1", "--reason", "#import $x$")
    Path("taken.pdf").mkdir()
    for out in (["taken.pdf"], ["roster.csv", "--separate"]):
        assert "is needed" in run("print", release, "feedback", "--out", *out, status=2)
    assert not [each for each in api.history(release).events if each.kind == "saw_results"]
    run("print", release, "feedback", "--separate")
    files = [release / f"private/print/feedback/{each}.pdf" for each in STUDENTS]
    slipped, overridden, absent = (" ".join(page_texts(each)) for each in files)
    assert all(
        each in slipped for each in ("5.5 / 6", "x#panic()]]>", "unreadable", "The worked step", "stray")
    )
    assert "5 / 6" in overridden and "#import $x$" in overridden
    assert "No mark yet" in absent and "Inner product" not in absent
    assert not any(map(flaws, files))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["print", "release", "keys", "--out", "release/students/keys.pdf"], "students are given"),
        (["print", "release", "--out", "roster.csv"], "must end in .pdf"),
        (["print", "release", "--student", "417"], "'00417' is a near match"),
        (["print", "release", "--copies", 5], "anonymous variants"),
        (["exam", "week.toml", "--out", "release"], "named students"),
        (["exam", "week.toml", "--out", "hall", "--variants", 27], "from 1 to 26"),
        (["exam", "week.toml", "--out", "hall", "--copies", 0], "from 1 to 5,000"),
    ],
)
def test_refusals_write_nothing(release, run, arguments, cause):
    before = snapshot(".")
    assert cause in run(*arguments, status=2)
    assert snapshot(".") == before


def test_feedback_puts_the_instructors_mark_in_place_of_the_verdict(release, run):
    answers = key_as_answers(release, "00417").replace("inner = ", "inner = about about ")
    Path("in/00417.txt").write_text(answers.replace("distance = ", "distance = 14/15 # "))
    api.grade(release, "in", "results", jobs=1)
    step = ("--item", "vectors", "--step", "inner")
    run("override", release, "00417", *step, "--score", "100%", "--reason", "Clear enough")
    api.grade(release, "in", "results", jobs=1)
    run("print", release, "feedback", "--separate")
    page = Path("results/feedback/00417.html").read_text(encoding="utf-8").partition("<main>")[2]
    for text in (page, " ".join(page_texts(release / "private/print/feedback/00417.pdf"))):
        assert "set by instructor" in text and "unreadable" not in text and "could not be read" not in text
        assert text.count("read as") == 1 and "0.933333…" in text
