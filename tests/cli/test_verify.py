import re
from pathlib import Path

GUESSABLE = """
from stepmark.exercises import exercise, numbers

@exercise("coin", "Coin", topic="own", draw=lambda draw: {"a": draw.integers(-9, 9, nonzero=True)}, DECLARED)
def coin(work, a=numbers()):
    work.state("positive", "Is it positive?", "y", int(a > 0), (0, 1))
"""
LOST_WORKING = """
from stepmark.exercises import exercise, numbers

@exercise("lost", "Lost", topic="own", draw=lambda draw: {"a": draw.integers(100, 9000)})
def lost(work, a=numbers()):
    b = work.number("b", "B", "b", a / 7)
    work.number("c", "C", "c", 40 * float(b))
"""


def test_a_miss_exits_1_with_a_seed_that_reproduces_it(run, course):
    Path("coin.py").write_text(GUESSABLE.replace("DECLARED", ""))
    printed = run("verify", "coin.py", "--seeds", 60, status=1)
    assert "different keys: 2 in 60 seeds" in printed
    seed = re.search(r"missed: zeros.*seed (\d+)", printed)[1]
    assert "missed: zeros: 100.00%" in run("verify", "coin.py", "--first-seed", seed, "--seeds", 1, status=1)


def test_a_small_exercise_is_held_to_what_it_declares(run, course):
    Path("coin.py").write_text(GUESSABLE.replace("DECLARED", "chance=0.55, variants=2"))
    assert "coin: passed" in run("verify", ".", "--seeds", 60)


def test_an_error_in_the_file_names_its_line(run, course):
    Path("broken.py").write_text("import math\nmath.tau()\n")
    assert "broken.py, line 2: TypeError" in run("verify", "broken.py", status=1)
    assert "did you mean 'vectors'" in run("verify", "vector", status=2)


def test_each_miss_names_its_step_and_never_advises_accepting_it(run, course):
    Path("coin.py").write_text(GUESSABLE.replace("DECLARED", ""))
    printed = run("verify", "coin.py", "--seeds", 60, status=1)
    assert "The step 'positive' can be guessed" in printed
    assert not re.search("accept|declare|chance=|variants=", printed)


def test_miscopiers_two_slips_and_a_lazy_student_are_played(run, course):
    printed = run("verify", "vectors", "--seeds", 12)
    for rate in ("miscopies charged more than once", "two slips not costing two steps", "a lazy student"):
        assert re.search(rate + r" +[\d.]+% of [1-9]", printed)


def test_a_pass_that_leans_on_sampling_error_says_so(run, course):
    Path("coin.py").write_text(GUESSABLE.replace("DECLARED", "chance=0.48, variants=3"))
    printed = run("verify", "coin.py", "--seeds", 60)
    assert "only by allowing for sampling error; run --seeds 1000" in printed
    assert "over the limit of 48.0%" in printed and "in doubt: different keys: 2 in 60" in printed


def test_a_value_that_lost_its_working_points_to_float(run, course):
    Path("lost.py").write_text(LOST_WORKING)
    printed = run("verify", "lost.py", "--seeds", 30, status=1)
    assert "The step 'c' has lost its working" in printed and "float()" in printed
