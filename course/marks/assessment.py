"""One student's mark and feedback, from all that the record holds on them. Commands and servers share it."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ...generator.documents.pages import Heading, Outcome, feedback_page, unmarked_page
from ...grader.answer_file import AnswerFile, Problem, read_answers
from ...support.errors import ExerciseFault
from ...templates.notations.plain import plain_text
from ...templates.text import Text, _
from ..people.roster import Student
from ..releases.release import Release, asked_steps
from ..store.entries import Mark, Override, Submission
from ..submissions.saved_work import SavedWork, saved_work
from . import keys, scores
from .choice import Choice, Reading, choose
from .explanation import outcome
from .keys import KeyChoice, MarkedItem
from .mark_changes import basis_of
from .results import StudentResult, SubmittedFile

if TYPE_CHECKING:
    from ..releases.record import Record
    from ..releases.sittings import Sitting

Work = tuple[AnswerFile, list[MarkedItem]]


@dataclass(frozen=True)
class Case:
    student: Student
    submissions: list[Submission]
    deadline: datetime | None
    overrides: list[Override]
    sitting: "Sitting | None" = None  # if it was edited since the student last handed in


def class_cases(
    record: "Record", students: Iterable[Student], submissions: Iterable[Submission]
) -> list[Case]:
    from ..releases.sittings import unfinished_sittings

    handed_in, overrides = defaultdict(list), defaultdict(list)
    for submission in submissions:
        handed_in[submission.student_id].append(submission)
    for override in record.overrides():
        overrides[override.student_id].append(override)
    due = record.deadline_with([])
    extended = {student_id: record.deadline_with([each]) for student_id, each in record.extensions().items()}
    sittings = unfinished_sittings(record)
    return [
        Case(each, handed_in[each.id], extended.get(each.id, due), overrides[each.id], sittings.get(each.id))
        for each in students
    ]


@dataclass
class Assessment:
    result: StudentResult
    files: list[SubmittedFile] = field(default_factory=list)
    items: list[MarkedItem] = field(default_factory=list)  # empty unless a submission was marked
    detail: dict[str, Any] = field(default_factory=dict)  # the student's object in results.json
    basis: str = ""
    heading: Heading | None = None
    outcome: Outcome | None = None  # None where there is no mark
    told: Text | str = ""  # why there is none, for the student
    problems: list[Problem] = field(default_factory=list)

    @cached_property
    def page(self) -> str:
        assert self.heading
        if not self.outcome:
            return unmarked_page(self.heading, self.told)
        items, marks = [each.item for each in self.items], [each.marked for each in self.items]
        return feedback_page(self.heading, items, marks, self.problems, self.outcome)

    @property
    def changed_keys(self) -> list[str]:
        return [each.item.name for each in self.items if each.key_used]

    @property
    def mark(self) -> Mark:
        result = self.result
        return Mark(result.id, result.status, result.score, result.receipt, self.basis)


def assess_student(record: "Record", student: Student) -> Assessment:
    """As the record stands now. Nothing is written."""
    from ..releases.sittings import unfinished_sittings

    with record.database.transaction(write=False):
        case = Case(
            student,
            record.submissions(student.id),
            record.deadline(student.id),
            record.overrides(student.id),
            unfinished_sittings(record, student.id).get(student.id),
        )
        setting = record.setting(keys.SETTING)
    return assess(record.release, case, keys.standing_choices(setting, record.release))


def recorded_cases(record: "Record", students: Iterable[Student]) -> tuple[list[Case], dict[str, KeyChoice]]:
    """All that `assess` needs for these students, as the record stands now."""
    with record.database.transaction(write=False):
        cases, setting = class_cases(record, students, record.submissions()), record.setting(keys.SETTING)
    return cases, keys.standing_choices(setting, record.release)


def assess(
    release: Release, case: Case, choices: Mapping[str, KeyChoice], with_page: bool = True
) -> Assessment:
    assessor = _Assessor(release, case, choices)
    try:
        assessment = assessor.assess()
        if with_page:  # now, since typesetting can meet a fault too
            _page = assessment.page
        return assessment
    except ExerciseFault as fault:
        return assessor.after_fault(fault)


class _Assessor:
    def __init__(self, release: Release, case: Case, choices: Mapping[str, KeyChoice]) -> None:
        case = replace(
            case, overrides=[each for each in case.overrides if not each.item or release.is_marked(each.item)]
        )
        self.release, self.case, self.choices = release, case, choices
        self.student, self.late = case.student, release.assignment.late
        self.stored = release.stored_key(case.student) if case.submissions or case.overrides else []
        self.steps = {item["item"]: [step["name"] for step in asked_steps(item)] for item in self.stored}
        self.unmarked = scores.left_unmarked(release, self.steps, case.overrides)
        self.saved = saved_work(release, case.student, case.sitting, case.submissions)

    def assess(self) -> Assessment:
        sheet = self.release.sheet_number(self.student.id)
        choice = choose(
            self.case.submissions,
            sheet,
            lambda time: self.late.is_closed(time, self.case.deadline),
            self._read,
        )
        errors = [file for file in choice.files if file.status == "error"]
        # A few overrides must not turn work that is waiting to be read into a near zero.
        if choice.submission or (self.case.overrides and not (errors and self.unmarked)):
            return self._graded(choice)
        if not errors:
            told = (
                _("You saved answers but did not hand them in, so they were not marked.")
                if self.saved
                else _("No answer file was found for you.")
            )
            return self._without_mark(choice.files, None, told)
        return self._without_mark(
            choice.files, f"{errors[0].name} {errors[0].cause}", _("Your answer file could not be used.")
        )

    def after_fault(self, fault: ExerciseFault) -> Assessment:
        cause = f"met a fault that is not the student's: {fault}"
        files = [
            SubmittedFile(
                each.label, "error", each.student_id, each.problem or cause, each.time, each.receipt
            )
            for each in self.case.submissions
        ]
        if not self.unmarked and not any(each.step for each in self.case.overrides):
            return self._graded(Choice(files=files))
        return self._without_mark(files, f"marking {cause}", _("Marking failed, through no fault of yours."))

    def _mark(self, wanted: Container[str], answers: Mapping[str, Any]) -> list[MarkedItem]:
        return [
            keys.mark_item(self.release, self.student, item, answers.get(name, {}), self.choices.get(name))
            for item in self.stored
            if self.release.is_marked(name := item["item"]) and name in wanted
        ]

    def _read(self, submission: Submission) -> Reading[Work] | None:
        answered = read_answers(submission.text, self.steps)
        if not answered.lines:
            return None
        items = self._mark(self.steps, answered.answers)
        verdicts = (step.verdict for each in items for step in each.marked.steps)
        return Reading((answered, items), any(verdict not in ("blank", "unreadable") for verdict in verdicts))

    def _without_mark(self, files: list[SubmittedFile], cause: str | None, told: Text) -> Assessment:
        status = "error" if cause else "missing"
        result = StudentResult(self.student.id, self.student.name, status, cause, deadline=self.case.deadline)
        if self.saved:
            result.saved = self.saved
            result.problems.append(self.saved.describe(self.release))
        if self.case.overrides:
            result.problems.append(
                f"the overrides do not count yet, as they leave out {', '.join(self.unmarked)}"
            )
        detail = result.as_json(self.release.max_score, [(None, each) for each in result.problems], [])
        return Assessment(result, files, [], detail, "{}", self.release.heading(self.student), told=told)

    def _graded(self, choice: Choice[Work]) -> Assessment:
        release, case, counting = self.release, self.case, choice.submission
        answered, items = choice.value or (AnswerFile({}), [])
        # Work that was marked by hand is marked blank here, which gives each step's worth.
        scored = items or self._mark({each.item for each in case.overrides if each.step}, {})
        uploads = [file.time for file in choice.files if file.time and file.status == "error"]
        time = counting.time if counting else max(uploads, default=None)
        share_lost = self.late.share_lost(time, case.deadline)
        marks = {each.item.name: each.marked for each in scored}
        score = scores.score(release, list(self.steps), marks, case.overrides, share_lost)
        is_blank = bool(counting) and not any(any(each.values()) for each in answered.answers.values())
        saved = self.saved if is_blank else self._saved_since(counting)
        problems = self._problems(choice, answered) + [(None, each.caveat) for each in items if each.caveat]
        if counting and is_blank:
            problems.append((None, f"{counting.label} has no step filled in"))
        if saved:
            problems.append((None, saved.describe(release)))
        result = StudentResult(
            self.student.id,
            self.student.name,
            "graded",
            score=score.total,
            item_scores=score.items,
            problems=[f"line {line}: {message}" if line else message for line, message in problems],
            file=(counting.name or None) if counting else None,
            receipt=counting and counting.receipt,
            submitted_at=time,
            deadline=case.deadline,
            late_by=self.late.lateness(time, case.deadline),
            penalty=score.penalty,
            overrides=score.overrides,
            is_blank=is_blank,
            saved=saved,
        )
        details = self._item_details(result, items, answered)
        return Assessment(
            result,
            choice.files,
            items,
            result.as_json(release.max_score, problems, details),
            basis_of(release, result, details, counting, share_lost),
            release.heading(self.student),
            outcome(release, result, list(self.steps), choice.passed_over),
            problems=answered.problems,
        )

    def _saved_since(self, counting: Submission | None) -> SavedWork | None:
        """A later file makes the saved work unimportant, unless that file came after closing."""
        time = counting and counting.time
        is_overtaken = self.saved and time and time >= self.saved.time
        return None if is_overtaken and not self.late.is_closed(time, self.case.deadline) else self.saved

    def _problems(self, choice: Choice[Work], answered: AnswerFile) -> list[tuple[int | None, str]]:
        write = plain_text(self.release.language)
        problems: list[tuple[int | None, str]] = [
            (each.line, write.text(each.message)) for each in answered.problems
        ]
        if choice.submission:
            used = choice.submission.label
            problems += [
                (None, f"{each.label} could not be used, so {used} counts") for each in choice.passed_over
            ]
        elif self.unmarked:
            problems.append(
                (None, f"marked by hand; what has no override earns nothing, in {', '.join(self.unmarked)}")
            )
        return problems

    def _item_details(
        self, result: StudentResult, items: list[MarkedItem], answered: AnswerFile
    ) -> list[dict[str, Any]]:
        marked, details = {each.item.name: each for each in items}, []
        for item in self.stored:
            if (name := item["item"]) not in result.item_scores:
                continue
            each = marked.get(name)
            steps = each.marked.as_json()["steps"] if each else []
            for step in steps:
                step["line"] = answered.lines.get((name, step["name"]))
            details.append(
                {"item": name, "exercise": item["exercise"], "score": float(result.item_scores[name])}
                | {"max_score": float(self.release.worth(name)), "steps": steps}
                | ({"key": each.key_used} if each and each.key_used else {})
            )
        return details
