"""A change that can cost a mark shows its effect first, and is made only while that is still its effect."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from flask import g, request, url_for

from ...course.marks.mark_watch import MarkChange, MarkWatch
from ...course.people.roster import Student
from ...course.setup.changes import stamp_of
from ...templates.text import Text
from .view import blueprint, staff_page


@dataclass
class _Unconfirmed(Exception):
    """Raised within the change's transaction, which it undoes."""

    student: Student
    question: Text
    changes: list[MarkChange]
    back: str
    notes: Sequence[Text]  # what else the change does

    @property
    def effect(self) -> str:
        moves = ", ".join(f"{each.before} {each.after}" for each in self.changes)
        return f"{moves} {stamp_of(self.notes)}" if self.notes else moves


@blueprint.errorhandler(_Unconfirmed)
def _ask(asked: _Unconfirmed) -> tuple[str, int]:
    return staff_page("instructor-confirm", asked=asked, address=request.full_path), 200


def require_confirmed(
    student: Student, question: Text, changes: list[MarkChange], back: str = "", notes: Sequence[Text] = ()
) -> None:
    back = back or url_for("instructor.student", student=student.id)
    asked = _Unconfirmed(student, question, changes, back, notes)
    if request.form.get("effect") != asked.effect:
        raise asked


@contextmanager
def confirmed(student: Student, question: Text, *, only_if_lower: bool = False) -> Iterator[list[Text]]:
    """Yields a list, to which the change may add notes for the question."""
    with g.record.transaction(student.id):
        watch, notes = MarkWatch(student, lambda: [g.record]), list[Text]()
        yield notes
        [change] = watch.changes()
        if not only_if_lower or change.is_lower:
            require_confirmed(student, question, [change], notes=notes)
