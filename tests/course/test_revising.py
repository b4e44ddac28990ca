import json
import shutil
from pathlib import Path

import pytest
from classroom import feedback, full, grade, moves, partial, put, regrade, scores, table
from common import grades, snapshot

from stepmark import api

OWN = """from stepmark.exercises import exercise, numbers


def draw(random):
    return {"x": random.integers(11, 99)}


@exercise("tripling", "Tripling", topic="memory", draw=draw)
def tripling(work, x=numbers()):
    work.say("Triple $@x$, then add 7.")
    triple = work.whole("triple", "The triple", "t = 3x", FACTOR * x)
    work.whole("sum", "The sum", "s = t + 7", triple + 7)
"""


def handouts(but):
    return {
        path: data
        for path, data in snapshot("release").items()
        if but not in str(path) and len(path.parts) > 2
    }


def test_a_new_sheet_for_one_student(release, run):
    old, others = (release / "students/00417/answers.txt").read_text(), handouts(but="00417")
    old = "\n".join(line for line in old.splitlines() if line.startswith("release")) + "\n" + full("00417")
    grade(put("in", {"a.txt": old, "b.txt": full("00418")}))
    assert "--set-aside-work" in run("redraw", "release", "00417", status=2)
    before = api.key("release", "00417")
    run("redraw", "release", "00417", "--set-aside-work")
    assert api.key("release", "00417") != before and handouts(but="00417") == others
    assert scores(grade()) == ["error", 6, "missing"], "the old answers are not marked by the new key"
    form = (release / "students/00417/answers.txt").read_text()
    code = next(line for line in form.splitlines() if line.startswith("release"))
    assert code.endswith("-2")
    assert scores(grade(put("in", {"c.txt": f"{code}\n{full('00417')}"}))) == [6, 6, "missing"]

    whole = handouts(but="record")
    shutil.rmtree(release / "students/00417")
    (release / "private/keys/00417.json").unlink()
    api.generate("week.toml", "roster.csv", "release")
    assert handouts(but="record") == whole


def test_a_new_sheet_replaces_the_pdf_too(release):
    api.generate("week.toml", table("student_id", "00417"), "paper", formats=["html", "pdf"])
    old = Path("paper/students/00417/sheet.pdf").read_bytes()
    assert (api.redraw("paper", "00417") / "sheet.pdf").read_bytes() != old
    assert Path("paper/private/retired/00417-1/sheet.pdf").read_bytes() == old


def test_reweighting_and_dropping(release, run):
    sheets = snapshot(release / "students")
    grade(put("in", {"a": full("00417"), "b": partial("00418")}))
    run("reweight", "release", "vectors", 6)
    results = regrade()
    assert (scores(results), results.max_score) == ([10, 6, "missing"], 10)
    assert moves(results)[0] == "00417 vectors: 2 → 6, reweighted from 2 to 6 points"
    run("drop", "release", "vectors")
    assert scores(regrade()) == [4, 0, "missing"] and "vectors" not in grades()["00417"]
    assert not regrade().students[0].problems and "does not count" in feedback("00417")
    with pytest.raises(api.InputError, match="no item left"):
        api.drop("release", "backprop-step")
    api.reweight("release", "vectors", 2)
    api.drop("release", "backprop-step", "full")
    assert scores(regrade()) == [6, 6, "missing"]
    assert snapshot(release / "students") == sheets


def test_a_late_student_joins_a_reweighted_release(release):
    Path("week.toml").write_text(Path("week.toml").read_text().replace("= 2", "= 3"))
    late = table("student_id", "00500")
    with pytest.raises(api.InputError, match="stepmark reweight release vectors 3"):
        api.generate("week.toml", late, "release")
    api.reweight("release", "vectors", 3)
    api.generate("week.toml", late, "release")
    assert scores(grade(put("in", {"a": full("00500")})))[3] == 7


def test_totals_stay_equal_across_a_pool(course):
    pooled = "".join(
        f'[[exercise]]\nid = "{id}"\npool = "p"\npoints = 2\n' for id in ("ga-decode", "som-epoch")
    )
    Path("week.toml").write_text(f'pools = {{ p = 1 }}\n[[exercise]]\nid = "vectors"\n{pooled}')
    students = [f"s{n}" for n in range(8)]
    api.generate("week.toml", table("student_id", *students), "release", secret_file="secret.txt")
    has_it = [api.key("release", each)[1]["item"] == "ga-decode" for each in students]
    assert 0 < sum(has_it) < 8
    grade(put("in", {each: full(each).partition("[ga-decode]")[0] for each in students}))
    with pytest.raises(api.InputError, match="totals would differ"):
        api.drop("release", "ga-decode")
    api.reweight("release", "p", 3)
    assert scores(regrade()) == [1 if each else 4 for each in has_it]
    api.drop("release", "ga-decode", "average")
    api.override("release", students[has_it.index(True)], 0.25, "Appeal", item="vectors")
    results = regrade()
    assert sorted(scores(results)) == [1] + [4] * 7 and results.max_score == 4


def test_an_instructors_exercise_that_is_corrected_after_the_release(course):
    def write(factor):
        put("exercises", {"tripling.py": OWN.replace("FACTOR", str(factor))})

    write(4)
    Path("week.toml").write_text('[[exercise]]\nid = "tripling"\npoints = 2\n')
    api.generate("week.toml", "roster.csv", "release")
    x = api.key("release", "00418")[0]["params"]["x"]
    put("in", {"a": full("00417"), "00418": f"triple = {3 * x}\nsum = {3 * x + 7}"})
    assert scores(grade())[:2] == [2, 1]
    write(3)
    before = snapshot("results")
    with pytest.raises(api.InputError, match=r"triple was \d+ and is now .*--key better"):
        regrade()
    assert snapshot("results") == before
    chosen = {key: scores(regrade(key=key, dry_run=True))[:2] for key in ("old", "new", "better")}
    assert chosen == {"old": [2, 1], "new": [1, 2], "better": [2, 2]}
    assert moves(regrade(key="better")) == [
        "00418 tripling triple: 0 → 1, marked by the new key (wrong → correct)"
    ]
    assert scores(regrade())[:2] == [2, 2], "the choice is remembered"
    write(5)
    with pytest.raises(api.InputError, match="another key"):
        regrade()


def test_the_old_key_serves_without_the_old_code(release):
    by_new = full("00418")
    for student in ("00417", "00418"):  # as if an earlier version had released other values
        path = release / f"private/keys/{student}.json"
        stored = json.loads(path.read_text())
        step = stored["items"][0]["steps"][0]
        step["value"] += 100
        step["answer"] = str(step["value"])
        path.write_text(json.dumps(stored))
    put("in", {"a": full("00417"), "b": by_new})
    old, new, better = (scores(grade(key=key))[:2] for key in ("old", {"vectors": "new"}, "better"))
    assert old[0] == new[1] == 6 > old[1] == new[0] and better == [6, 6]


def test_an_override_of_a_dropped_item_gives_no_zero(release):
    api.override("release", "00417", 1, "Paper", item="vectors")
    api.drop("release", "vectors")
    assert scores(regrade())[0] == "missing"
