"""The computation alone, against one that tries every choice of drops and rounds with decimals."""

import random
from collections import Counter
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Decimal
from fractions import Fraction
from itertools import combinations

import pytest

from stepmark.course.course_file import CourseFile
from stepmark.course.grade_scale import Scale
from stepmark.course.reports.final_grades import NoMark, Scheme

HALVES = {"out_of": 10, "step": 0.5, "pass": 5}
POLISH = {"grades": [2, 3, 3.5, 4, 4.5, 5], "thresholds": [0, 50, 60, 70, 80, 90]}
LETTERS = {
    "grades": ["A", "B", "C", "D", "E", "FX", "F"],
    "thresholds": [90, 80, 70, 60, 50, 40, 0],
    "pass": "E",
}
REASONS = [each for each in NoMark if each is not NoMark.NOT_TAKEN]  # that one is only for a resit
SCALES = [
    HALVES,
    HALVES | {"round_up_to_pass": True},
    HALVES | {"rounding": "up"},
    HALVES | {"rounding": "up", "round_up_to_pass": True},
    {"out_of": 20, "step": 0.1, "pass": 9.5, "rounding": "down"},
    POLISH,
    POLISH | {"must_exceed": True},
    LETTERS,
]


def exact(number):
    return number if isinstance(number, str) else Fraction(str(number))


def scheme(categories, releases, scale=HALVES):
    listed = [
        {"path": str(at), "category": name, "weight": weight} for at, (name, weight) in enumerate(releases)
    ]
    return Scheme(CourseFile(missing="zero", category=categories, release=listed, scale=scale))


@pytest.mark.parametrize(
    ("scale", "grades"),
    [
        (HALVES, {"0": 0, "47.5": 4.5, "49.999": 4.5, "50": 5, "72.499": 7, "72.5": 7.5, "97.5": 10}),
        (HALVES | {"round_up_to_pass": True}, {"47.499": 4.5, "47.5": 5}),
        (HALVES | {"rounding": "up"}, {"0": 0, "45.1": 4.5, "50": 5, "50.001": 5.5, "100": 10}),
        (HALVES | {"rounding": "down"}, {"99.999": 9.5, "100": 10}),
        (POLISH, {"0": 2, "49.999": 2, "50": 3, "60": 3.5, "89.999": 4.5, "90": 5}),
        (POLISH | {"must_exceed": True}, {"0": 2, "50": 2, "50.001": 3, "90": 4.5, "100": 5}),
        (LETTERS, {"39.9": "F", "40": "FX", "50": "E", "100": "A"}),
    ],
)
def test_the_boundaries_of_a_scale(scale, grades):
    assert not list(Scale(**scale).problems())
    assert {each: Scale(**scale).grade(Fraction(each) / 100)[0] for each in grades} == grades


def test_the_drop_is_the_one_that_helps_most_and_not_the_lowest():
    course = scheme({"a": {"weight": 1, "drop_lowest": 1}}, [("a", 1), ("a", 10), ("a", 1)])
    final = course.final_grade([Fraction(1, 5), Fraction(3, 10), Fraction(1)])
    assert (final.dropped, final.share) == ([1], Fraction(3, 5))


def test_a_minimum_fails_a_student_whose_total_would_pass():
    course = scheme({"a": {"weight": 60}, "b": {"weight": 40, "minimum": 50}}, [("a", 1), ("b", 1)])
    exams = [Fraction(3, 10), Fraction(499, 1000), Fraction(1, 2), NoMark.EXCUSED, NoMark.ABSENT]
    assert [course.final_grade([Fraction(1), each]).grade for each in exams] == [3, 4.5, 8, None, None]


@pytest.mark.parametrize(
    ("first", "resit", "grade"),
    [
        (Fraction(7, 10), NoMark.EXCUSED, 7),
        (Fraction(7, 10), NoMark.NOT_TAKEN, 7),
        (NoMark.EXCUSED, NoMark.NOT_TAKEN, None),
        (NoMark.EXCUSED, Fraction(6, 10), 6),
        (Fraction(1), NoMark.PENDING, 10),
        (Fraction(7, 10), Fraction(2, 10), 7),
        (Fraction(3, 10), Fraction(6, 10), 6),
        (NoMark.ABSENT, Fraction(6, 10), 6),
        (Fraction(3, 10), NoMark.PENDING, None),
        (NoMark.ERROR, Fraction(6, 10), None),
    ],
)
def test_the_better_sitting_counts(first, resit, grade):
    listed = [{"path": "exam", "category": "a"}, {"path": "resit", "resit_of": "exam"}]
    course = CourseFile(
        missing="zero", category={"a": {"weight": 1, "minimum": 50}}, release=listed, scale=HALVES
    )
    assert Scheme(course).final_grade([first, resit]).grade == grade


def mean(pairs):
    return sum(weight * share for weight, share in pairs) / sum(weight for weight, _ in pairs)


def by_hand(scale, share, has_failed):
    if "step" in scale:
        step, passing, points = exact(scale["step"]), exact(scale["pass"]), share * scale["out_of"]
        mode = {"up": ROUND_CEILING, "down": ROUND_FLOOR}.get(scale.get("rounding"), ROUND_HALF_UP)
        steps = points / step
        grade = step * int((Decimal(steps.numerator) / steps.denominator).quantize(Decimal(1), mode))
        if has_failed or (points < passing and not scale.get("round_up_to_pass")):
            grade = min(grade, passing - step)
        return grade, grade >= passing
    reached = [
        (threshold, exact(grade))
        for threshold, grade in zip(scale["thresholds"], scale["grades"])
        if not threshold
        or 100 * share > threshold
        or (100 * share == threshold and "must_exceed" not in scale)
        if threshold < 50 or not has_failed
    ]
    return max(reached)[1], max(reached)[0] >= 50


def brute_force(categories, releases, scale, shares):
    """The share and the grade, and each category's mean."""
    means, failed, is_final, has_error = {}, [], True, False
    for name, category in categories.items():
        own = [(exact(weight), share) for (each, weight), share in zip(releases, shares) if each == name]
        marks = [pair for pair in own if isinstance(pair[1], Fraction)]
        states, matters = {share for _, share in own}, category["weight"] or category["minimum"]
        has_error |= bool(matters and states & {NoMark.ERROR, NoMark.PENDING})
        is_final &= not (matters and NoMark.AWAITED in states)
        is_final &= not (category["minimum"] and not marks)
        if marks and not states & {NoMark.ERROR, NoMark.PENDING}:
            means[name] = max(map(mean, combinations(marks, max(1, len(marks) - category["drop_lowest"]))))
            failed += [means[name]] if 100 * means[name] < (category["minimum"] or 0) else []
    counted = [(exact(categories[name]["weight"]), each) for name, each in means.items()]
    if has_error or not any(weight for weight, _ in counted):
        return None, (None, None), means
    share = mean(counted)
    return share, by_hand(scale, min([share, *failed]), failed) if is_final else (None, None), means


def test_random_courses_agree_with_brute_force():
    draw, seen = random.Random(12), Counter()
    for _course in range(250):
        categories = {
            name: {
                "weight": draw.choice([0, 0.1, 25, 33.3, 60][name == "a" :]),
                "drop_lowest": draw.choice([0, 1, 2, 3, 9]),
                "minimum": draw.choice([None, None, 40, 50]),
            }
            for name in "abc"[: draw.randint(1, 3)]
        }
        weights = draw.choice([[1], [0.1, 0.3, 1, 2, 7, 50]])
        releases = [(name, draw.choice(weights)) for name in categories for _ in range(draw.randint(1, 7))]
        draw.shuffle(releases)
        scale = draw.choice(SCALES)
        course = scheme(categories, releases, scale)
        for _student in range(12):
            top = draw.choice([4, 20, 40, 231])
            gaps = draw.choice([[NoMark.EXCUSED], [NoMark.EXCUSED, NoMark.ABSENT], REASONS])
            rate = draw.choice([0, 0.2, 0.7])
            shares = [
                draw.choice(gaps) if draw.random() < rate else Fraction(draw.randint(0, top), top)
                for _ in releases
            ]
            final = course.final_grade(shares)
            means = {name: each for name, each in final.categories.items() if isinstance(each, Fraction)}
            expected = brute_force(categories, releases, scale, shares)
            assert (final.share, (final.grade, final.is_pass), means) == expected, (releases, shares)
            for name in means:  # the drops that it names are the ones that it made
                kept = [
                    (exact(weight), shares[at])
                    for at, (each, weight) in enumerate(releases)
                    if each == name and at not in final.dropped and isinstance(shares[at], Fraction)
                ]
                assert mean(kept) == means[name]
            assert all(isinstance(shares[at], Fraction) for at in final.dropped)
            seen[final.withheld or ("minimum" if final.below_minimum else final.is_pass)] += 1
    assert min(seen[each] for each in (*REASONS, "minimum", True, False)) > 20, seen
