"""A student's documents: the sheet, its answer file, the worked solution and the feedback."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase
from typing import Any

from ..engine.arithmetic import Fraction
from ..exercises.authoring import kinds
from ..exercises.authoring.steps import Step
from ..grader.answer_file import Problem
from ..grader.key import Key
from ..grader.marking import Marked, Rules
from ..grader.precision import Precision
from ..templates.environment import render
from ..templates.language import Language
from ..templates.text import Text, _
from .working import remarks, worked


@dataclass(frozen=True)
class Heading:
    """Whose document it is, and for which assignment."""

    title: str
    language: Language
    student_id: str
    student_name: str = ""
    release: str = ""
    instructions: str = ""


@dataclass(frozen=True)
class Question:
    """A step as the sheet asks it."""

    step: Step
    precision: Precision | None
    points: Fraction

    @property
    def expectation(self) -> Text:
        return self.step.kind.expectation(self.step.shape)

    @property
    def options(self) -> list[tuple[str, Any]]:
        return list(zip(ascii_uppercase, getattr(self.step.kind, "options", ())))

    @property
    def box_width(self) -> int:
        """In rem. It follows from the kind alone, so that it says nothing about the answer."""
        kind = self.step.kind
        if kind.is_decision and self.step.shape:
            return 2
        return 13 if isinstance(kind, kinds.Symbolic) else 8 if isinstance(kind, kinds.Digits) else 4

    def precision_text(self, language: Language) -> Text | None:
        if not self.precision:
            return None
        decimals = self.precision.decimals
        tolerance = language.number(
            Fraction(int(2 * self.precision.tolerance), 2 * 10**decimals), decimals + 1
        )
        return _("**Round to @n decimals** (±@tolerance)", n=decimals, tolerance=tolerance)


@dataclass(frozen=True)
class SheetItem:
    name: str
    key: Key
    rules: Rules

    @cached_property
    def questions(self) -> list[Question]:
        return [
            Question(self.key.steps[position], self.key.precisions[position], points)
            for position, points in self.rules.step_points(self.key).items()
        ]


def _render(template: str, heading: Heading, **context: Any) -> str:
    return render(template, heading.language, heading=heading, worked=worked, remarks=remarks, **context)


def sheet_page(heading: Heading, items: Sequence[SheetItem]) -> str:
    return _render("sheet.html.jinja", heading, items=items)


def solution_page(heading: Heading, items: Sequence[SheetItem]) -> str:
    return _render("solution.html.jinja", heading, items=items)


def feedback_page(
    heading: Heading, items: Sequence[SheetItem], marks: Sequence[Marked], problems: Sequence[Problem]
) -> str:
    return _render(
        "feedback.html.jinja",
        heading,
        marked_items=list(zip(items, marks)),
        problems=problems,
        score=sum(marked.score for marked in marks),
        max_score=sum(marked.max_score for marked in marks),
    )


def unmarked_page(heading: Heading, cause: Text | str) -> str:
    """Stands in for the feedback where there is no mark. It shows nothing of the key."""
    return _render("unmarked.html.jinja", heading, cause=cause)


def answer_file(
    heading: Heading, items: Sequence[SheetItem], answers: dict[str, dict[str, str]] | None = None
) -> str:
    return _render("answers.txt.jinja", heading, items=items, answers=answers or {})


def solution_text(key: Key, language: Language) -> str:
    return render("solution.txt.jinja", language, key=key, worked=worked, remarks=remarks)
