"""Reading and comparing one answer, beside math-verify, and the slowest verdict on hostile text."""

import gc
import random
import time
from collections.abc import Callable
from functools import partial
from statistics import median

import math_verify

from stepmark.exercises import Work, exercise
from stepmark.grader.key import Key
from stepmark.grader.marking import mark
from stepmark.grader.reading import Conventions, read
from stepmark.grader.replay import matches_key
from stepmark.grader.solving import solve
from stepmark.templates.language import language_for

ANSWERS = 40
ROUNDS = 5  # one round of decimals takes us a millisecond, which any hiccup doubles
TARGETS = {"decimal": 200, "3×3 matrix": 350, "formula": 170}
HOSTILE = [
    *["9^9^9", "(y+1)^99999", "(" * 10_000, "9" * 10**6, "1," * 990, "1 " * 990, "[" * 990 + "]" * 990],
    *[
        "9^99*" * 79 + "9",
        "y" * 399,
        "a" * 1990,
        " " * 1990 + "x",
        "1" + " " * 1990 + "1",
        "1=" * 990,
        "½" * 1990,
        "ﷺ" * 1990,
        "x²+" * 660,
        "(1 1) " * 330,
    ],
]
CONVENTIONS = Conventions(language_for("en"))

Case = tuple[Key, str, str, str]  # the key, the typed text, and both as LaTeX for math-verify


def one_step(record: Callable[[Work], object]) -> Key:
    return solve(exercise("one", "One", topic="benchmarks", draw=dict)(lambda work: record(work)), {})


def decimal(rng: random.Random) -> Case:
    value = rng.choice([1, -1]) * rng.uniform(0.1, 9)  # a smaller one would be asked to more decimals
    return (
        one_step(lambda work: work.number("a", "", "a", value)),
        f"{value:.3f}",
        f"{value:.3f}",
        f"{value:.3f}",
    )


def matrix(rng: random.Random) -> Case:
    rows = [[round(rng.uniform(-9, 9), 3) for _ in range(3)] for _ in range(3)]
    typed = "[" + "; ".join(" ".join(map(str, row)) for row in rows) + "]"
    latex = r"\begin{pmatrix}" + typed[1:-1].replace("; ", r"\\").replace(" ", "&") + r"\end{pmatrix}"
    return one_step(lambda work: work.number("a", "", "a", rows)), typed, latex, latex


def formula(rng: random.Random) -> Case:
    a = rng.randrange(2, 10**4)
    key = one_step(lambda work: work.formula("a", "", "a", lambda y: a * y * (1 - y), {"y": (0, 1)}))
    return key, f"{a}y - {a}y^2", f"{a}y(1-y)", f"{a}y - {a}y^2"


def ours(key: Key, typed: str) -> bool:
    step = key.steps[0]
    return all(matches_key(key, 0, read(typed, step.kind, step.shape, CONVENTIONS).cells))


def theirs(gold: object, latex: str) -> bool:
    return math_verify.verify(gold, math_verify.parse(f"${latex}$"))


def mean_seconds(jobs: list[Callable[[], bool]]) -> float:
    """The first job warms up. Every answer is a new one, so that no cache can answer it."""
    jobs[0]()
    start = time.process_time()
    accepted = [job() for job in jobs[1:]]
    elapsed = time.process_time() - start
    assert all(accepted)
    return elapsed / len(accepted)


def timed_round(make: Callable[[random.Random], Case], rng: random.Random) -> tuple[float, float]:
    cases = [make(rng) for _ in range(10 * ANSWERS)]
    fast = mean_seconds([partial(ours, key, typed) for key, typed, _gold, _latex in cases])
    # The key is parsed beforehand for both.
    golds = [(math_verify.parse(f"${gold}$"), latex) for *_, gold, latex in cases[:ANSWERS]]
    return fast, mean_seconds([partial(theirs, *each) for each in golds])


def main() -> None:
    rng, samples = random.Random(), []
    for (name, target), make in zip(TARGETS.items(), (decimal, matrix, formula)):
        fast, slow = map(median, zip(*(timed_round(make, rng) for _ in range(ROUNDS))))
        print(
            f"{name:<12}{fast * 1000:8.4f} ms, math-verify {slow * 1000:6.2f} ms:"
            f" {slow / fast:5.0f}× (target {target}×)"
        )
        samples.append(make(rng)[0])

    samples += [
        one_step(lambda work: work.bits("a", "", "a", ["01", "10"])),
        one_step(lambda work: work.index("a", "", "a", [0, 1], 3)),
        one_step(lambda work: work.choices("a", "", ["x", "y", "z"], [1])),
    ]
    gc.freeze()  # or a search through all that math-verify has left would count against one verdict
    slowest = max(
        (mean_seconds([lambda key=key, text=text: mark(key, {"a": text}).score < 1] * 2), text[:12])
        for key in samples
        for text in HOSTILE
    )
    print(f"slowest verdict on hostile text: {slowest[0] * 1000:.1f} ms, for {slowest[1]!r}… (target 50 ms)")


if __name__ == "__main__":
    main()
