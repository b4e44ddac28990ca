"""A change that can cost a mark shows its effect first, and is made only while that is still its effect."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from flask import g, request

from ...course.marks.issue import assess_student
from ...course.people.roster import Student
from ...engine.arithmetic import Fraction
from ...templates.text import Text
from .view import blueprint, staff_page


@dataclass
class Unconfirmed(Exception):
    """Raised within the change's transaction, which it undoes."""

    student: Student
    question: Text
    before: Fraction | None
    after: Fraction | None

    @property
    def effect(self) -> str:
        return f"{self.before} {self.after}"


@blueprint.errorhandler(Unconfirmed)
def _ask(change: Unconfirmed) -> tuple[str, int]:
    return staff_page("instructor-confirm", change=change, address=request.full_path), 200


def require_confirmed(
    student: Student, question: Text, before: Fraction | None, after: Fraction | None
) -> None:
    change = Unconfirmed(student, question, before, after)
    if request.form.get("effect") != change.effect:
        raise change


@contextmanager
def confirmed(student: Student, question: Text) -> Iterator[None]:
    with g.record.transaction(student.id):
        before = assess_student(g.record, student).result.score
        yield
        require_confirmed(student, question, before, assess_student(g.record, student).result.score)
