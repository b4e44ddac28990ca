from collections import Counter
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from common import ENGLISH
from scipy import stats

from stepmark import api
from stepmark.course.marks.digest import digest, read_digest
from stepmark.course.reports.class_report.analysis import analyse
from stepmark.exercises.authoring.draws import Draw
from stepmark.exercises.catalogue import exercise_ids
from stepmark.generator.documents.pages import SheetItem
from stepmark.generator.synthetic.students import Student, attempt, typical_student
from stepmark.grader.marking import Rules, mark

SHEET = ("vectors", "backprop-step", "ga-decode")
NO_POOLS = dict.fromkeys(SHEET)


@cache
def key(exercise, student):
    return api.solve(exercise, seed=student)


def right(exercise, student):
    return key(exercise, student).answers(ENGLISH)


@cache
def typical(exercise, student):
    draw = Draw(student * 100 + len(exercise))
    return attempt(
        key(exercise, student), typical_student(key(exercise, student), draw, ENGLISH), draw
    ).answers


def work(student, answer=typical, exercises=SHEET):
    items = [SheetItem(each, key(each, student), Rules(Fraction(2))) for each in exercises]
    return str(student), digest(
        items, [mark(each.key, answer(each.name, student), each.rules) for each in items]
    )


@pytest.fixture(scope="module")
def honest():
    return [work(student) for student in range(40)]


def test_item_figures_with_a_pool():
    sheets = [("vectors", SHEET[1 + student % 2]) for student in range(30)]
    found = analyse(
        [work(student, exercises=sheet) for student, sheet in enumerate(sheets)],
        {"vectors": None, "backprop-step": "pool", "ga-decode": "pool"},
    )
    scores = np.array(
        [
            [float(mark(key(each, n), typical(each, n)).score) for each in sheet]
            for n, sheet in enumerate(sheets)
        ]
    )
    assert [item.asked for item in found.items] == [30, 15, 15]
    assert found.items[2].mean == pytest.approx(scores[1::2, 1].mean())
    assert found.items[1].discrimination == pytest.approx(stats.pearsonr(*scores[::2].T).statistic)
    # For two parts, alpha is the Flanagan-Rulon coefficient.
    assert found.alpha == pytest.approx(1 - np.diff(scores).var() / scores.sum(axis=1).var())


def test_a_step_counts_only_the_students_who_had_it():
    items = [SheetItem("vectors", api.solve("vectors", seed=student), Rules()) for student in range(6)]
    for item in items[:4]:
        item.key.asked = item.key.asked[1:]
    digests = [
        (str(n), digest([each], [mark(each.key, each.key.answers(ENGLISH))])) for n, each in enumerate(items)
    ]
    first, second, *_others = analyse(digests, NO_POOLS).items[0].steps
    assert (first.asked, first.mean, second.asked) == (2, 1, 6)


def test_a_quiz_is_counted_by_question():
    [quiz] = analyse([work(n, right, ["concept-quiz"]) for n in range(9)], {"concept-quiz": None}).items
    asked = Counter(each for n in range(9) for each in key("concept-quiz", n).params["questions"])
    assert {step.name: step.asked for step in quiz.steps} == asked


def test_a_mistake_counts_once_for_each_student_who_made_it():
    mistake = next(iter(key("backprop-step", 0).work.mistakes))

    def answer(exercise, student):
        return attempt(
            key(exercise, student), Student(mistake=mistake if student < 4 else None), Draw(0)
        ).answers

    [found] = analyse([work(n, answer, ["backprop-step"]) for n in range(10)], NO_POOLS).mistakes
    assert (found.name, found.students, found.share) == (mistake, 4, 0.4) and len(found.description) > 20


def test_the_same_unexplained_error_is_seen_across_different_numbers():
    def answer(exercise, student):
        answers = right(exercise, student)
        return answers | ({"inner": f"7*({answers['inner']})"} if student < 5 else {})

    [found] = analyse([work(n, answer, ["vectors"]) for n in range(12)], NO_POOLS).unexplained
    assert (found.name, found.description, found.students) == ("inner", "the right value times 7", 5)


def test_a_harder_kind_of_variant_is_found(honest):
    def inputs(student):
        return key("backprop-step", student).params["eta"]

    def answer(exercise, student):
        return {} if inputs(student) == inputs(0) else right(exercise, student)

    found = analyse([work(n, answer, ["backprop-step"]) for n in range(90)], NO_POOLS)
    assert [(gap.variants, gap.mean) for gap in found.harder] == [(f"eta = {float(inputs(0)):g}", 0)]
    assert not analyse(honest, NO_POOLS).harder


def test_a_harder_item_of_a_pool_is_found():
    def answer(exercise, student):
        return right(exercise, student) if exercise == "vectors" else {}

    pools = {"vectors": "mixed", "ga-decode": "mixed"}
    [gap] = analyse([work(n, answer, [[*pools][n % 2]]) for n in range(20)], pools).harder
    assert (gap.item, gap.variants, gap.others) == ("pool mixed", "ga-decode", 1)


def test_only_the_copiers_are_listed_with_whom_they_copied(honest):
    assert not analyse(honest, NO_POOLS).copying
    sources = {100 + n: n % 5 for n in range(10)}  # two copy from each
    copiers = [work(n, lambda exercise, student: typical(exercise, sources[student])) for n in sources]
    found = analyse(honest + copiers, NO_POOLS).copying
    assert {int(case.student): int(case.classmate) for case in found} == sources


def test_the_key_of_a_variant_that_nobody_holds_is_no_evidence(honest):
    stranger = work(100, lambda exercise, student: right(exercise, 200))
    assert not analyse([*honest, stranger], NO_POOLS).copying


def test_few_possible_variants_make_a_fit_a_coincidence():
    def few(exercise, student):
        return right(exercise, 1 if student == 0 else student)

    digests = [(str(n), work(n if n == 0 else 1 + n % 6, few)[1]) for n in range(60)]
    assert not analyse(digests, NO_POOLS).copying


def test_nobody_graded():
    assert analyse([], NO_POOLS).items == []


@pytest.mark.parametrize("exercise", exercise_ids())
def test_every_exercise_has_a_digest_that_knows_anothers_answers(exercise):
    own, copied = work(0, right, [exercise]), work(1, lambda each, _student: right(each, 0), [exercise])
    [source], [copy] = read_digest(own[1]), read_digest(copied[1])
    prints = dict(zip(source.steps, source.prints))
    strays = [miss for miss in copy.misses if miss.print and prints.get(copy.steps[miss.at])]
    # A value on the edge between two hundredths may round across it.
    assert sum(miss.print != prints[copy.steps[miss.at]] for miss in strays) <= len(strays) / 2
    assert analyse([own, copied], {exercise: None}).items[0].mean == pytest.approx((2 + copy.score) / 4)
