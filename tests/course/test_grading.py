import json
from pathlib import Path

import pytest
from common import grades, key_as_answers, snapshot

from stepmark import api


def submit(name, data):
    path = Path("in", name)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(data if isinstance(data, bytes) else data.encode())


def graded():
    results = api.grade("release", "in", "results")
    return grades(), {file.name: file for file in results.files}


def test_ones_own_key_earns_everything_and_a_classmates_does_not(release):
    submit("answers (1).txt", key_as_answers(release, "00417"))
    submit("00418/answers.txt", key_as_answers(release, "00417", as_student="00418"))
    rows, _files = graded()
    assert list(rows["00417"].items()) == [
        ("student_id", "00417"),
        ("name", "Synthetic One"),
        ("score", "6"),
        ("max_score", "6"),
        ("status", "graded"),
        ("vectors", "2"),
        ("backprop-step", "4"),
    ]
    assert float(rows["00418"]["score"]) < 0.6
    assert (rows["00419"]["status"], rows["00419"]["score"]) == ("missing", "")
    assert "<math" not in Path("results/feedback/00419.html").read_text(), "no key for work not yet handed in"
    details = json.loads(Path("results/results.json").read_text())
    assert [student["score"] for student in details["students"]][::2] == [6, None]


@pytest.mark.parametrize(
    "data",
    [b"", b"\x89PNG\0\0\xff", b"%PDF inner = 3", b"Dear tutor, sorry.", b"9" * 2_000_001],
    ids=range(5),
)
def test_one_unreadable_file_stops_nobody_else(release, data):
    submit("00417.txt", data)
    submit("00418.txt", key_as_answers(release, "00418").encode("utf-16"))
    rows, files = graded()
    assert (rows["00417"]["status"], rows["00417"]["score"], rows["00418"]["score"]) == ("error", "", "6")
    assert files["00417.txt"].status == "error" and files["00417.txt"].cause


def test_doubtful_files_are_never_guessed_at(release):
    submit("00417.txt", key_as_answers(release, "00418"))
    submit("00418.txt", "release = ffffff\n" + key_as_answers(release, "00418"))
    submit("stray.txt", key_as_answers(release, "00419", as_student="419"))
    rows, files = graded()
    assert [row["status"] for row in rows.values()] == ["error", "error", "missing"]
    assert "'00419' is a near match" in files["stray.txt"].cause


def test_two_files_count_only_if_they_agree(release):
    for name in ("a.txt", "b.txt"):
        submit(name, key_as_answers(release, "00417"))
    submit("c.txt", key_as_answers(release, "00418"))
    submit("d.txt", key_as_answers(release, "00417", as_student="00418"))
    rows, files = graded()
    assert [file.status for file in files.values()] == ["graded", "superseded", "error", "error"]
    assert (rows["00417"]["score"], rows["00418"]["status"]) == ("6", "error")


def test_typed_markup_stays_text(release):
    submit("00417.txt", "[vectors]\ninner = <script>alert(1)</script> $x$ @x\n")
    graded()
    page = Path("results/feedback/00417.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;alert(1)&lt;/script&gt; $x$ @x" in page


def test_grading_stops_if_a_key_would_differ(release):
    submit("00417.txt", key_as_answers(release, "00417"))
    path = release / "private/keys/00417.json"
    stored = json.loads(path.read_text())
    stored["items"][0]["steps"][0]["value"] += 1
    path.write_text(json.dumps(stored))
    with pytest.raises(api.InputError, match="another key"):
        graded()
    assert not Path("results").exists()


@pytest.mark.parametrize(
    ("form", "is_same"), [("(-1)·(0 - ({}))", True), ("{} + 0.001", False), ("{} +", False)]
)
def test_a_stored_formula_is_compared_by_its_value_and_not_its_spelling(course, form, is_same):
    Path("week.toml").write_text("language = 'el'\n[[exercise]]\nid = 'gradient-descent'")
    api.generate("week.toml", "roster.csv", "release", secret_file="secret.txt")
    submit("00417.txt", key_as_answers("release", "00417"))
    path = Path("release/private/keys/00417.json")
    stored = json.loads(path.read_text())
    step = next(each for each in stored["items"][0]["steps"] if each["kind"] == "formula")
    step["value"] = form.format(step["value"])
    path.write_text(json.dumps(stored))
    if is_same:
        assert graded()[0]["00417"]["score"] == "1"
    else:
        with pytest.raises(api.InputError, match="is damaged" if form.endswith("+") else "another key"):
            graded()


def test_results_never_go_among_the_handouts(release):
    with pytest.raises(api.InputError, match="students are given"):
        api.grade(release, "in", release / "students/results")


def test_simulating_never_touches_real_work(release):
    submit("00417.txt", "real work")
    with pytest.raises(api.InputError, match="may be real work"):
        api.simulate(release, "in")
    assert snapshot("in") == {Path("00417.txt"): b"real work"}
