"""A student's feedback. Its verdicts and marks are the stored ones.

The working beside them comes from running the grader again, and is shown only where that run agrees.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from ...generator.documents.pages import FinalScore, Heading, SheetItem, feedback_page, unmarked_page
from ...grader.answer_file import Problem
from ...grader.marking import StepMark, mark
from ...support.errors import ExerciseFault, StepmarkError
from ...templates.notations.plain import plain_text
from ...templates.text import Text, _
from ..store.entries import ON_PAPER
from . import keys
from .assessment import Assessment
from .explanation import final_score
from .issue import answers_in
from .keys import MarkedItem
from .programs import without_running
from .results import StudentResult
from .step_marks import StoredStep


def _verbatim(text: str) -> Text:
    return Text("@text", {"text": text})


@dataclass
class Feedback:
    assessment: Assessment
    just_marked: Sequence[MarkedItem] = ()

    @property
    def result(self) -> StudentResult:
        return self.assessment.result

    @property
    def heading(self) -> Heading:
        return self.assessment.release.heading(self.assessment.case.student)

    @cached_property
    def outcome(self) -> FinalScore | None:
        """None where there is no mark."""
        assessment = self.assessment
        if self.result.score is None:
            return None
        return final_score(assessment.release, self.result, assessment.names, assessment.passed_over)

    @property
    def told(self) -> Text:
        """Why there is no mark."""
        if self.assessment.is_our_fault:
            return _("Marking failed, through no fault of yours.")
        if self.result.status == "pending":
            return _("Marking is not finished yet.")
        if self.result.status == "error":
            return _("Your answer file could not be used.")
        if self.result.saved:
            return _("You saved answers but did not hand them in, so they were not marked.")
        return _("No answer file was found for you.")

    @property
    def problems(self) -> list[Problem]:
        summary = self.assessment.summary
        return [Problem(line, _verbatim(message)) for line, message in (summary.problems if summary else ())]

    @cached_property
    def items(self) -> list[MarkedItem]:
        """Empty unless a submission was marked."""
        release = self.assessment.release
        items = []
        for each in self.just_marked or self._marked_again():
            if stored := self.assessment.steps(each.item.name):
                by_name = {step["name"]: step for step in stored}
                steps = [
                    _as_stored(step, by_name[step.name], each.item.rules.is_program)
                    for step in each.marked.steps
                ]
                steps = list(map(self._without_scan_ids, steps))
                item = SheetItem(each.item.name, each.item.key, release.rules(each.item.name))
                items.append(MarkedItem(item, replace(each.marked, steps=steps), each.key_used))
        return items

    def _without_scan_ids(self, step: StepMark) -> StepMark:
        work = self.assessment.submission
        if not (work and work.source == "paper" and step.typed.startswith(ON_PAPER)):
            return step
        return replace(step, typed=plain_text(self.assessment.release.language).text(_("Written on paper")))

    def _marked_again(self) -> list[MarkedItem]:
        assessment = self.assessment
        if not (assessment.submission and assessment.summary):
            return []
        release, student = assessment.release, assessment.case.student
        answers, used = answers_in(release, student, assessment.submission).answers, assessment.summary.keys

        def again(stored: dict[str, Any]) -> MarkedItem:
            name = stored["item"]
            if release.rules(name).is_program:  # its stored marks say all, and no page runs a program
                item = release.item(student, stored)
                return MarkedItem(item, without_running(item, answers.get(name, {})))
            try:
                choice = "new" if used.get(name) == "new" else "old"
                return keys.mark_item(release, student, stored, answers.get(name, {}), choice)
            except StepmarkError:
                item = release.item(student, stored)
                return MarkedItem(item, mark(item.key, {}, item.rules))

        return [again(stored) for stored in release.stored_key(student) if release.is_marked(stored["item"])]

    @cached_property
    def _page(self) -> tuple[str, ExerciseFault | None]:
        return (
            self._working(embedded=False) if self.outcome else (unmarked_page(self.heading, self.told), None)
        )

    def _working(self, embedded: bool) -> tuple[str, ExerciseFault | None]:
        page = partial(
            feedback_page, self.heading, problems=self.problems, outcome=self.outcome, embedded=embedded
        )
        try:
            return page([each.item for each in self.items], [each.marked for each in self.items]), None
        except ExerciseFault as fault:
            return page([], []), fault

    @property
    def embedded(self) -> str:
        """The page's main part, for a server's own layout. Empty unless a submission was marked."""
        return self._working(embedded=True)[0] if self.items else ""

    @property
    def page(self) -> str:
        return self._page[0]

    @property
    def fault(self) -> ExerciseFault | None:
        """The fault, if an exercise's working cannot be typeset. The page then gives the mark alone."""
        return self._page[1]


def _as_stored(step: StepMark, stored: StoredStep, is_program: bool) -> StepMark:
    points = {"score": stored["score"], "max_score": stored["max_score"]}
    said = {name: stored[name] for name in ("verdict", "mistake", "typed", "read_as")}
    if "rubric" in stored:  # a person marked it
        return StepMark(
            step.position, step.name, **points, **said, rubric=stored["rubric"], comments=stored["comments"]
        )
    if (
        stored["feedback"]
        and not is_program
        and all(getattr(step, name) == value for name, value in said.items())
    ):
        return replace(step, **points)
    notes: list[Text | str] = [_verbatim(stored["feedback"])] if stored["feedback"] else []
    return StepMark(step.position, step.name, notes=notes, **points, **said)
