"""The export as a whole: what it takes from the assignment, its secret, its files and its refusals."""

import re
import stat
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from common import ENGLISH, snapshot
from hypothesis import given
from hypothesis import strategies as st
from lms_students import Export
from lms_targets import READERS, canvas_documents, cloze_alternatives, parsed, read_moodle, readable, unzipped

from stepmark import api
from stepmark.integrations.moodle.questions import in_gap
from stepmark.templates.language import language_for
from stepmark.templates.lms import tex_html

AWKWARD = '/]]> #import Café, group "B" <b>&amp;</b> {1:SA:=x} {#1} \\(x\\) $$y$$ (y) a/b/'
POOLED = """title = "Pooled"
pools = { warm = 2 }
[[exercise]]
id = "backprop-step"
points = 4
steps = ["u_hidden", "delta_*"]
""" + "".join(
    f'[[exercise]]\nid = "{id}"\npool = "warm"\npoints = 1.5\n'
    for id in ("vectors", "ga-decode", "synapse-count")
)


@pytest.mark.parametrize("to", READERS)
def test_the_command_reports_its_changes_and_how_to_hide_solutions(to, course, run):
    printed = run("export", "week.toml", "--to", to, "--variants", 3, "--out", "new/bank", "--jobs", 1)
    assert len(READERS[to]("new/bank")) == 6
    assert "Wrote 6 questions" in printed and "follow-through" in printed
    setting = {"moodle": "General feedback", "canvas": "See The Correct Answers", "qti21": "showSolution"}[to]
    assert setting in printed
    if sys.platform != "win32":
        assert stat.S_IMODE(Path("new/bank").stat().st_mode) == 0o600
    assert [each.name for each in Path("new").iterdir()] == ["bank"]


@pytest.mark.parametrize("to", READERS)
def test_only_the_secret_decides_the_package(to, course):
    def exported(**options):
        return api.export("week.toml", "bank", to=to, variants=12, **options).file.read_bytes()

    def pages():
        exported(jobs=1)
        return {question.page for question in READERS[to]("bank")}

    assert exported(secret_file="secret.txt", jobs=1) == exported(secret_file="secret.txt", jobs=2)
    first = pages()
    assert len(first) == 24 and not first & pages()
    assert b"a secret for tests" not in exported(secret_file="secret.txt", jobs=1)


def test_a_releases_secret_exports_none_of_its_sheets(course):
    Path("roster.csv").write_text("student_id\n1\n001\nexport\n")
    api.generate("week.toml", "roster.csv", "release", secret_file="secret.txt")
    export = Export(course, Path("week.toml").read_text(), "moodle", 2)
    exported = [sitting.key.as_json(ENGLISH)["params"] for sitting in export.sittings()]
    issued = [item["params"] for student in ("1", "001", "export") for item in api.key("release", student)]
    assert not [params for params in exported if params in issued]


def test_moodle_draws_from_piles_that_share_no_exercise(tmp_path):
    export = Export(tmp_path, POOLED, "moodle", 2)
    assert Counter(question.group for question in export.questions) == {
        "Pooled > backprop-step": 2,
        "Pooled > warm, draw 1 > vectors": 2,
        "Pooled > warm, draw 1 > synapse-count": 2,
        "Pooled > warm, draw 2 > ga-decode": 2,
    }
    assert [line.rpartition(": ")[2] for line in export.result.steps if "Pooled /" in line] == [
        "4",
        "1.5",
        "1.5",
    ]
    assert "vectors, synapse-count | ga-decode" in export.notes
    assert [step.name for step in next(export.sittings()).steps] == [
        "u_hidden",
        "delta_output",
        "delta_hidden",
    ]
    assert all(each.question.score(each.right()) == 1 for each in export.sittings())


def test_canvas_has_a_group_for_each_step_named_and_each_draw_from_a_pool(tmp_path):
    quiz, settings, _files = canvas_documents(Export(tmp_path, POOLED, "canvas", 2).file)
    groups = [
        (
            each.get("title"),
            each.findtext(".//selection_number"),
            each.findtext(".//points_per_item"),
            len(each) - 1,
        )
        for each in quiz.findall("assessment/section/section")
    ]
    assert groups == [
        ("backprop-step: u_hidden", "1", "2", 2),
        ("backprop-step: delta_*", "1", "2", 2),
        ("warm, draw 1", "1", "1.5", 4),
        ("warm, draw 2", "1", "1.5", 2),
    ]
    names = ("points_possible", "hide_results", "show_correct_answers", "allowed_attempts")
    assert [settings.findtext(name) for name in names] == ["7", "always", "false", "1"]


def test_canvas_never_gives_one_student_a_concept_question_twice(tmp_path):
    export = Export(
        tmp_path, '[[exercise]]\nid = "concept-quiz"\npoints = 3\nparams.count = 6\n', "canvas", 25
    )
    [group] = canvas_documents(export.file)[0].findall("assessment/section/section")
    assert (group.findtext(".//selection_number"), group.findtext(".//points_per_item")) == ("6", "0.5")
    asked = [(each.steps[0].label, each.steps[0].kind.options) for each in export.sittings()]
    different = {repr([label, sorted(repr(option.text) for option in options)]) for label, options in asked}
    assert 6 < len(different) == len(asked) < 150


def test_qti_selects_exercises_from_a_pool_and_a_variant_of_each(tmp_path):
    files, _manifest = unzipped(Export(tmp_path, POOLED, "qti21", 2).file)
    test = parsed(files["test.xml"])
    single, pool = test.findall("testPart/assessmentSection/assessmentSection")
    assert [each.get("select") for each in single.iter("selection")] == ["1"]
    assert [each.get("select") for each in pool.iter("selection")] == ["2", "1", "1", "1"]
    for section, points in ((single, "4"), (pool, "1.5")):
        item = parsed(files[section.find(".//assessmentItemRef").get("href")])
        assert item.findtext("outcomeDeclaration[@identifier='MAXSCORE']//value") == points
    control = test.find(".//itemSessionControl").attrib
    assert control.items() >= {"maxAttempts": "1", "showFeedback": "false", "showSolution": "false"}.items()


@pytest.mark.parametrize("to", READERS)
def test_fixed_numbers_are_used_and_repeats_are_reported(to, tmp_path):
    toml = '[[exercise]]\nid = "vectors"\nsteps = ["inner"]\nparams = { x = [1, 2, 3], y = [5, 6, 7] }\n'
    export = Export(tmp_path, toml, to, 2)
    assert [question.score(["38"]) for question in export.questions] == [1, 1]
    assert "2 variants hold only 1 different" in export.notes


@pytest.mark.parametrize("to", READERS)
@pytest.mark.parametrize("code", ["el", "pl"])
def test_the_page_is_in_the_assignments_language_and_the_key_keeps_its_point(code, to, tmp_path):
    toml = '[[exercise]]\nid = "backprop-step"\nsteps = ["u_hidden"]\n'
    [english] = Export(tmp_path, toml, to).sittings()
    [question] = Export(tmp_path, f'language = "{code}"\n{toml}', to).questions
    assert language_for(code).translate(english.key.exercise.title.message) in readable(question.page)
    assert "±0,00" in readable(question.page)
    assert question.score(english.right()) == 1


def test_awkward_names_stay_text(tmp_path):
    toml = f"title = '{AWKWARD}'\ninstructions = '{AWKWARD}'\n[[exercise]]\nid = 'vectors'\n"
    moodle = Export(tmp_path, toml, "moodle")
    assert moodle.questions[0].group == f"{AWKWARD} > vectors"
    description = ElementTree.parse(moodle.file).findtext("question[@type='description']/questiontext/text")
    quiz, settings, _files = canvas_documents(Export(tmp_path, toml, "canvas").file)
    assert quiz[0].get("title") == settings.findtext("title") == AWKWARD
    for html in (description, settings.findtext("description")):
        assert readable(html) == AWKWARD
        assert not re.search(r"<b>|\{|\\\(|\$\$|\(y\)", html)
    test = parsed(unzipped(Export(tmp_path, toml, "qti21").file)[0]["test.xml"])
    assert test.get("title") == test.findtext(".//rubricBlock/p") == AWKWARD


def test_moodle_xml_has_no_space_between_entities_which_moodle_would_drop(tmp_path):
    xml = Export(
        tmp_path, "title = '<a> <b>'\n[[exercise]]\nid = 'concept-quiz'\n", "moodle"
    ).file.read_text()
    assert "&" in xml and "&" not in re.sub(r"<!\[CDATA\[.*?\]\]>", "", xml, flags=re.DOTALL)


@pytest.mark.parametrize("to", READERS)
def test_a_control_character_does_not_spoil_the_package(to, tmp_path):
    assert Export(tmp_path, 'title = "a\\u0001b"\n[[exercise]]\nid = "vectors"\n', to).questions


@given(st.text("ab \\{}#~&;=%<>$@()-'\"1", min_size=1).filter(str.strip))
def test_any_text_survives_in_a_moodle_gap(text):
    written = in_gap(tex_html(ENGLISH).prose(text))
    assert not re.search(r"(?<!\\)\}|\\$", written)
    [(_, answer, feedback), _other] = cloze_alternatives(f"%0%{written}#{written}~=right")
    assert readable(answer) == readable(feedback) == " ".join(text.split())


def test_an_exercise_of_open_answers_is_left_out_unless_its_pool_needs_it(tmp_path):
    items = '[[exercise]]\nid = "vectors"\n{0}[[exercise]]\nid = "logic-gate-design"\n{0}'
    export = Export(tmp_path, items.format(""), "canvas")
    assert "logic-gate-design: the whole exercise and its points are left out" in export.notes
    assert canvas_documents(export.file)[1].findtext("points_possible") == "1"
    with pytest.raises(api.InputError, match="the pool 'p' has too few exercises"):
        Export(tmp_path, "pools.p = 2\n" + items.format('pool = "p"\n'), "moodle")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["weak.toml", "--out", "bank.xml"], "did you mean 'week.toml'"),
        ([".", "--out", "bank.xml"], "made from the assignment's .toml file"),
        (["week.toml", "--out", "week.toml"], "is an input of this export"),
        (["week.toml", "--out", "secret.txt", "--secret-file", "secret.txt"], "is an input of this export"),
        (["week.toml", "--out", "."], "is a folder"),
        (["week.toml", "--out", "roster.csv/bank.xml"], "is a file, and a folder is needed"),
        (["week.toml", "--out", "bank.xml", "--variants", 5001], "must be from 1 to 5,000"),
        (["week.toml", "--out", "bank.xml", "--variants", 0], "--variants"),
        (["week.toml", "--out", "bank.xml", "--secret-file", "none.txt"], "no such file"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(arguments, message, course, run):
    api.export("week.toml", "bank.xml", to="moodle", variants=1)
    before = snapshot(course)
    assert message in run("export", *arguments, "--to", "moodle", "--jobs", 1, status=2)
    assert snapshot(course) == before and read_moodle("bank.xml")


def test_an_unknown_target_is_refused(course):
    with pytest.raises(api.InputError, match="did you mean 'moodle'"):
        api.export("week.toml", "bank.xml", to="moddle")


def test_gradescope_takes_a_release_and_no_variants(course, run):
    Path("roster.csv").write_text("student_id,email\n1,synthetic@example.org\n")
    api.generate("week.toml", "roster.csv", "release")
    arguments = ["export", "release", "--to", "gradescope", "--out", "autograder.zip"]
    assert "drop --variants" in run(*arguments, "--variants", 3, status=2)
    assert "an autograder for 1 student" in run(*arguments)
    assert "run_autograder" in ZipFile("autograder.zip").namelist()
