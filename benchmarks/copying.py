"""Evidence of copying on synthetic classes: who is flagged, and what the class report costs.

Honest students slip, round and make the named mistakes. Each planted copier takes one classmate's answers.
"""

import re
import sys
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from timing import seconds, show

from stepmark.course.assignments.assignment import Assignment
from stepmark.course.assignments.assignment_file import read_assignment
from stepmark.course.marks.digest import digest
from stepmark.course.reports.class_report.analysis import analyse
from stepmark.exercises.authoring.draws import Draw
from stepmark.exercises.library import Library
from stepmark.generator.documents.pages import SheetItem
from stepmark.generator.synthetic.slips import SLIPS
from stepmark.generator.synthetic.students import attempt, typical_student
from stepmark.generator.variants import draw_variant, personal_seed
from stepmark.grader.key import UNWORKABLE, Key
from stepmark.grader.marking import mark
from stepmark.grader.solving import solve
from stepmark.support.errors import StepmarkError
from stepmark.support.workers import each_result
from stepmark.templates.language import language_for

ASSIGNMENT = Path(__file__).with_name("reference.toml")
Answers = dict[str, dict[str, str]]


def sheet(assignment: Assignment, student: int) -> list[SheetItem]:
    return [
        assignment.draw(item, Library(None), personal_seed("benchmark", item.name, str(student)))
        for item in assignment.chosen(lambda item: personal_seed("pool", item.name, str(student)))
    ]


def own_work(student: int, items: list[SheetItem]) -> Answers:
    """Beside the usual habits, one in five slips in every item, and one in ten misreads a given in each."""
    draw, answers = Draw(student), {}
    for item in items:
        key, habits = item.key, typical_student(item.key, draw, language_for("en"))
        if student % 5 == 1:
            habits = replace(habits, slip=(draw.integers(0, len(key.steps) - 1), draw.choice([*SLIPS])))
        with suppress(*UNWORKABLE):
            if student % 10 == 2:
                key = misread(item, draw)
            answers[item.name] = attempt(key, habits, draw).answers
    return answers


def misread(item: SheetItem, draw: Draw) -> Key:
    """The key with one of the variant's parameters as another variant has it."""
    other = draw_variant(item.key.exercise, draw.integers(0, 10**9))
    name = draw.choice(list(item.key.params))
    with suppress(StepmarkError):
        key = solve(item.key.exercise, item.key.params | {name: other.params[name]})
        key.asked = [
            at for at, step in enumerate(key.steps) if step.name in {q.step.name for q in item.questions}
        ]
        return key
    return item.key


def _each_number(answers: Answers, change: Callable[[float], str]) -> Answers:
    return {
        item: {step: re.sub(r"\d+\.\d+", lambda n: change(float(n[0])), text) for step, text in steps.items()}
        for item, steps in answers.items()
    }


STYLES: dict[str, Callable[[Answers, Answers, Draw], Answers]] = {
    "as it is": lambda own, taken, draw: taken,
    "rounded to two decimals": lambda own, taken, draw: _each_number(taken, lambda n: f"{n:.2f}"),
    "last digits altered": lambda own, taken, draw: _each_number(
        taken, lambda n: f"{abs(n + draw.integers(-1, 1) / 1000):.3f}"
    ),
    "half of the items": lambda own, taken, draw: (
        own | {item: taken[item] for item in draw.sample(list(taken))[: (len(taken) + 1) // 2]}
    ),
    "one item": lambda own, taken, draw: own | {item: taken[item] for item in draw.sample(list(taken))[:1]},
}


def student_digest(assignment: Assignment, task: tuple[int, int | None, str]) -> tuple[str, str]:
    student, source, style = task
    items = sheet(assignment, student)
    answers = own_work(student, items)
    if source is not None:
        answers = STYLES[style](answers, own_work(source, sheet(assignment, source)), Draw(student))
    return str(student), digest(
        items, [mark(item.key, answers.get(item.name, {}), item.rules) for item in items]
    )


def main(path: Path = ASSIGNMENT, honest: int = 1000, per_style: int = 40) -> None:
    assignment = read_assignment(path)
    pools = {item.name: item.pool for item in assignment.exercise}
    copiers = [(honest + n, 7 * n % honest, style) for n, style in enumerate(per_style * [*STYLES])]
    tasks = [*((student, None, "") for student in range(honest)), *copiers]
    digests = list(each_result(partial(student_digest, assignment), tasks, None, None))

    print(f"{len(analyse(digests[:honest], pools).copying)} of {honest:,} honest students flagged")
    small = [analyse(digests[at : at + 25], pools).copying for at in range(0, honest - 24, 25)]
    print(f"{sum(map(len, small))} flagged when they are split into {len(small)} classes of 25")
    flagged = {int(case.student): int(case.classmate) for case in analyse(digests, pools).copying}
    print(f"{sum(student < honest for student in flagged)} flagged with {len(copiers)} copiers among them")
    caught = Counter(style for student, source, style in copiers if flagged.get(student) == source)
    in_small = Counter(
        style
        for student, source, style in copiers
        if (at := source - source % 25) + 25 <= honest
        and analyse([*digests[at : at + 25], digests[student]], pools).copying
    )
    for style in STYLES:
        print(f"Copied {style}: {caught[style]} of {per_style} traced; in a class of 25, {in_small[style]}")
    show(f"analyse {honest:,}", seconds(lambda: analyse(digests[:honest], pools), 3), honest)


if __name__ == "__main__":
    main(*(read(argument) for read, argument in zip((Path, int, int), sys.argv[1:])))
