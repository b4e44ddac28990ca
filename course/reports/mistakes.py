"""The named mistakes in marked work, so that they can be followed from one assignment to the next."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...exercises.library import SHIPPED
from ...grader.explanations import GENERIC_MISTAKES
from ...support.errors import StepmarkError
from ...templates.notations.notation import NO_SCOPE, Scope
from ...templates.text import Code, Text
from ..marks.assessment import Assessment
from ..marks.digest import read_digest
from ..marks.step_marks import digest_in
from ..people.roster import Student
from ..releases.release import Release


class Mistake(NamedTuple):
    """Two exercises may give one name to different mistakes."""

    name: str
    exercise: str  # empty for one that can be made anywhere, such as a sign error


@dataclass(frozen=True, slots=True)
class Occurrence:
    """A mistake in one item of one student's work, at however many of its steps."""

    mistake: Mistake
    assessment: Assessment
    item: str
    exercise: str

    def description(self) -> tuple[Text | Code | str, Scope]:
        return describe_mistake(
            self.assessment.release, self.assessment.case.student, self.item, self.mistake.name
        )


def describe_mistake(
    release: Release, student: Student, item: str, name: str
) -> tuple[Text | Code | str, Scope]:
    """As the student was told it, with the scope that typesets it."""
    if name in GENERIC_MISTAKES:
        return GENERIC_MISTAKES[name], NO_SCOPE
    try:
        stored = next(each for each in release.stored_key(student) if each["item"] == item)
        key = release.item(student, stored).key
        return key.work.mistakes[name].description, key.scope
    except (StepmarkError, KeyError, StopIteration):  # the exercise or the sheet has changed since
        return Code(name), NO_SCOPE


def occurrences_in(assessment: Assessment) -> Iterator[Occurrence]:
    """Yields the mistakes in the work that counts, except where an override has given full marks."""
    summary = assessment.summary
    if not (assessment.marking and summary) or all(each == 1 for each in summary.shares.values()):
        return
    forgiven = {(each.item, each.step) for each in assessment.result.overrides if each.score == each.out_of}
    release = assessment.release
    for item in read_digest(digest_in(assessment.marking)):  # a third as long as the steps
        if not (item.mistakes and release.is_marked(item.name)):
            continue
        exercise = next(each.id for each in release.assignment.exercise if each.name == item.name)
        exercise, misses = exercise.removeprefix(f"{SHIPPED}."), item.misses
        if forgiven:
            parts = [
                [("", ""), (item.name, ""), (item.name, step["name"])] for step in assessment.steps(item.name)
            ]
            misses = [each for each in misses if forgiven.isdisjoint(parts[each.at])]
        for name in dict.fromkeys(each.mistake for each in misses if each.mistake):
            mistake = Mistake(name, "" if name in GENERIC_MISTAKES else exercise)
            yield Occurrence(mistake, assessment, item.name, exercise)


def repeated_mistakes(assessments: Iterable[Assessment]) -> list[list[Occurrence]]:
    """Those that one student made in two items or more, the commonest first."""
    by_mistake = defaultdict(list)
    for assessment in assessments:
        for each in occurrences_in(assessment):
            by_mistake[each.mistake].append(each)
    return sorted((each for each in by_mistake.values() if len(each) > 1), key=len, reverse=True)


@dataclass(frozen=True)
class Persistence:
    example: Occurrence
    students: list[int]  # who made it, in each assignment
    repeaters: list[str]  # who made it in more than one


def persistent_mistakes(assignments: Sequence[Iterable[Assessment]]) -> list[Persistence]:
    """Those made in two assignments or more. First come those that the most students made again."""
    examples: dict[Mistake, Occurrence] = {}
    makers: dict[Mistake, list[set[str]]] = defaultdict(lambda: [set() for _each in assignments])
    for at, assessments in enumerate(assignments):
        for assessment in assessments:
            for each in occurrences_in(assessment):
                examples[each.mistake] = each
                makers[each.mistake][at].add(assessment.result.id)
    found = []
    for mistake, weeks in makers.items():
        if sum(map(bool, weeks)) > 1:
            times = Counter(student for week in weeks for student in week)
            repeaters = sorted(
                (each for each in times if times[each] > 1), key=lambda each: (-times[each], each)
            )
            found.append(Persistence(examples[mistake], list(map(len, weeks)), repeaters))
    return sorted(found, key=lambda each: (-len(each.repeaters), -sum(each.students)))
