"""One student's mark, from the stored step marks alone. Every page, file and export gets it from here."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property, partial
from typing import Any

from ...engine.arithmetic import Fraction
from ...support.phrases import command_advice, joined, phrase
from ..releases.release import Release
from ..store.entries import Marking, Submission
from ..submissions.saved_work import SavedWork, saved_work
from . import scores
from .cases import Case, WorkId, work_of
from .choice import Choice, choose
from .late_work import earlier_choices, never_lower
from .results import Problems, StudentResult, SubmittedFile
from .scores import NOTHING, Score
from .step_marks import Content, StoredStep, Summary, not_run, share, steps_of, summary_of
from .written.settlement import settled


@dataclass
class Assessment:
    release: Release  # as of the sheet whose work counts
    case: Case
    result: StudentResult
    files: list[SubmittedFile]
    names: list[str] = field(default_factory=list)  # the sheet's items, if there is a mark
    submission: Submission | None = None  # the one that counts
    marking: Marking | None = None
    summary: Summary | None = None
    share_lost: Fraction = NOTHING
    passed_over: list[Submission] = field(default_factory=list)  # faulty, and not older than what counts
    is_our_fault: bool = False  # there is no mark because a key is lost or an exercise failed
    unfinished: Marking | None = None  # of the work that will count, while some step is pending

    @property
    def sheet(self) -> int:
        return self.release.sheet_number(self.result.id)

    @property
    def handed_in(self) -> int:
        """How many submissions answer a sheet that counts, and are not withdrawn."""
        sheets = self.release.counting_sheets(self.result.id)
        return sum(each.sheet in sheets and not each.is_withdrawn for each in self.case.submissions)

    @cached_property
    def _stored(self) -> dict[str, dict[str, Any]]:
        return steps_of(self.marking) if self.marking else {}

    def steps(self, item: str) -> list[StoredStep]:
        """The item's stored steps, with `score` and `max_score` in points and after overrides."""
        worth = self.release.worth(item)
        given = {each.step: each.score for each in self.result.overrides if each.item == item}
        return [
            step
            | {"score": given.get(step["name"], share(step["score"]) * worth)}
            | {"max_score": share(step["max_score"]) * worth}
            | _rubric_in_points(step, worth)
            for step in (self._stored[item]["steps"] if item in self._stored else ())
            if self.release.is_marked(item)
        ]

    @cached_property
    def item_details(self) -> list[dict[str, Any]]:
        """The items with their steps, as results.json has them."""
        if self.unfinished:
            return _unfinished_details(self.release, self.unfinished)
        exercises = {item.name: item.id for item in self.release.assignment.exercise}
        keys = self.summary.keys if self.summary else {}
        return [
            {"item": name, "exercise": exercises[name], "score": float(self.result.item_scores[name])}
            | {"max_score": float(self.release.worth(name)), "steps": list(map(_in_floats, self.steps(name)))}
            | ({"key": keys[name]} if name in keys and self.release.is_marked(name) else {})
            for name in self.names
            if name in self.result.item_scores
        ]

    def report(self, problem: str) -> None:
        self.result.remarks.append((None, problem))

    def as_json(self) -> dict[str, Any]:
        return self.result.as_json(self.release.max_score, self.item_details)


def _rubric_in_points(step: StoredStep, worth: Fraction) -> StoredStep:
    if "rubric" not in step:
        return {}
    return {"rubric": [line | {"points": float(share(line["points"]) * worth)} for line in step["rubric"]]}


def _in_floats(step: StoredStep) -> StoredStep:
    return step | {"score": float(step["score"]), "max_score": float(step["max_score"])}


def _unfinished_details(release: Release, marking: Marking) -> list[dict[str, Any]]:
    """Verdicts without scores, since the pending steps can still change what the later ones earn."""
    return [
        {"item": name, "exercise": item["exercise"], "score": None, "max_score": float(worth)}
        | {
            "steps": [
                step
                | {"score": None, "max_score": float(share(step["max_score"]) * worth)}
                | _rubric_in_points(step, worth)
                for step in item["steps"]
            ]
        }
        for name, item in steps_of(marking).items()
        if release.is_marked(name) and (worth := release.worth(name))
    ]


def assess(release: Release, case: Case) -> Assessment:
    """Where an extension came with a fresh sheet, the better sheet counts."""
    options = [sheet.assess() for sheet in _sheets(release, case)]
    if len(options) == 1:
        return options[0]
    best = max(options, key=_merit)
    cause = phrase("answers another of the student's sheets, which earns no more")
    for other in (each for each in options if each is not best):
        best.files += [
            replace(file, status="superseded", cause=cause) if file.status == "graded" else file
            for file in other.files
        ]
    best.result.saved = options[0].result.saved
    return best


def contenders(release: Release, case: Case) -> list[Submission]:
    """The submissions that count, or that may count once every step has its mark."""
    choices = (choice for sheet in _sheets(release, case) for choice in sheet.choices())
    return [each.submission for each in choices if each.submission]


def _sheets(release: Release, case: Case) -> list["_Sheet"]:
    *earlier, present = release.counting_sheets(case.student.id)
    if not earlier:
        return [_Sheet(release, case, case.submissions)]
    return [
        _Sheet(release.on_sheet(case.student.id, sheet), case, theirs)
        for sheet in (present, *reversed(earlier))
        for theirs in [[each for each in case.submissions if _home_of(each, earlier, present) == sheet]]
    ]


def _home_of(submission: Submission, earlier: list[int], present: int) -> int:
    return submission.sheet if submission.sheet in earlier else present


def _merit(assessment: Assessment) -> tuple[bool, bool, bool, Fraction, bool]:
    """A sheet whose marking failed or is unfinished comes first, because it may yet be the better one."""
    score = assessment.result.score
    is_unknown = assessment.is_our_fault, bool(assessment.unfinished)
    return *is_unknown, score is not None, score or NOTHING, bool(assessment.files)


def _passed_over(unused: Submission, counting: Submission) -> str:
    if unused.label == counting.label:
        return phrase("the new @work could not be used, so the earlier one counts", work=unused.label)
    return phrase("@work could not be used, so @other counts", work=unused.label, other=counting.label)


def _waiting_steps(count: int) -> str:
    return (
        phrase("1 step waits for a person") if count == 1 else phrase("@n steps wait for a person", n=count)
    )


class _Sheet:
    """The work on one sheet of a student's."""

    def __init__(self, release: Release, case: Case, submissions: list[Submission]) -> None:
        self.release, self.case, self.student = release, case, case.student
        self.submissions, self.late = submissions, release.assignment.late
        self.number = release.sheet_number(case.student.id)
        self.overrides = [
            each
            for each in case.overrides
            if not each.item or (each.sheet == self.number and release.is_marked(each.item))
        ]
        sitting = case.sitting if case.sitting and case.sitting.sheet == self.number else None
        self.saved = saved_work(release, case.student, sitting, submissions)
        self.markings = {
            work: settled(each, case.written_marks, case.rubrics) for work, each in case.markings.items()
        }
        self.summaries: dict[WorkId, Summary] = {
            work: summary_of(each) for work, each in self.markings.items()
        }
        self.held = case.held if case.held and case.held.deadline == case.deadline else None

    def choices(self) -> list[Choice]:
        """The latest work comes last, after what counted before each late hand-in."""
        choice = self._latest(self.submissions)
        if self.held and choice.submission and choice.submission.receipt == self.held.receipt:
            return [choice]
        late = [
            each
            for each in self.submissions
            if each.was_late or self.late.lateness(each.time, self.case.deadline)
        ]
        return [*earlier_choices(choice, self.submissions, late, self._latest), choice]

    def assess(self) -> Assessment:
        *earlier, latest = self.choices()
        choice = never_lower(latest, earlier, self._total)
        for rival in (each.submission for each in earlier):  # one with no mark may yet earn more
            if rival and (failed := self._failed(latest, rival)):
                return failed
            if rival and (waiting := self._waiting(rival)):
                return self._pending(latest, _waiting_steps(waiting), rival)
        if choice.submission:
            return self._of_submission(choice, choice.submission)
        errors = [file for file in choice.files if file.status == "error"]
        if not (self.overrides or errors) and self.case.is_awaited:
            return self._pending(choice, phrase("some work has yet to be matched to its student"))
        if not self.overrides:
            return self._without_mark(
                choice, joined(" ", [errors[0].name, errors[0].cause]) if errors else None
            )
        names = self.release.item_names(self.student)
        unmarked = scores.left_unmarked(self.release, names, self._blank_steps, self.overrides)
        # A few overrides must not turn work that is waiting to be read into a near zero.
        if errors and unmarked:
            return self._without_mark(choice, joined(" ", [errors[0].name, errors[0].cause]), unmarked)
        time = max((file.time for file in errors if file.time), default=None)
        share_lost = self.late.share_lost(time, self.case.deadline)
        score = scores.score(
            self.release, dict.fromkeys(names), self._blank_steps, self.overrides, share_lost
        )
        told = phrase(
            "marked by hand; what has no override earns nothing, in @names", names=", ".join(unmarked)
        )
        assessment = self._graded(choice, score, time, [(None, told)] if unmarked else [], self.saved)
        assessment.names, assessment.share_lost = names, share_lost
        return assessment

    def _latest(self, submissions: list[Submission]) -> Choice:
        is_closed = partial(self.late.is_closed, deadline=self.case.deadline)
        return choose(submissions, self.number, is_closed, self._content, self.case.seen.get(self.number))

    def _content(self, submission: Submission) -> Content:
        summary = self.summaries.get(work_of(submission))
        return summary.content if summary else Content.ANSWERS

    def _share_lost(self, submission: Submission) -> Fraction:
        if self.held and self.held.receipt == submission.receipt:
            return self.held.share_lost
        return self.late.share_lost(submission.time, self.case.deadline)

    def _score(self, submission: Submission) -> Score:
        work = work_of(submission)
        shares, steps = self.summaries[work].shares, self._steps_in(self.markings[work])
        return scores.score(self.release, shares, steps, self.overrides, self._share_lost(submission))

    def _total(self, submission: Submission) -> Fraction | None:
        is_marked = work_of(submission) in self.summaries and not self._faulty(submission)
        return self._score(submission).total if is_marked and not self._waiting(submission) else None

    def _waiting(self, submission: Submission) -> int:
        """How many steps that count are pending. An override settles one."""
        pending = self.summaries[work_of(submission)].pending
        return sum(
            not scores.is_overridden(self.overrides, item, step)
            for item in filter(self.release.is_marked, pending)
            for step in pending[item]
        )

    def _faulty(self, submission: Submission) -> list[str]:
        """The items whose exercise failed on this work, and that still need a mark."""
        faults = self.summaries[work_of(submission)].faults
        return (
            scores.left_unmarked(self.release, [*faults], self._blank_steps, self.overrides) if faults else []
        )

    def _steps_in(self, marking: Marking) -> scores.StepShares:
        def step_shares(item: str) -> dict[str, tuple[Fraction, Fraction]]:
            if not (stored := steps_of(marking).get(item)):
                return self._blank_steps(item)
            return {
                each["name"]: (share(each["score"]), share(each["max_score"])) for each in stored["steps"]
            }

        return step_shares

    def _blank_steps(self, item: str) -> dict[str, tuple[Fraction, Fraction]]:
        stored = next(each for each in self.release.stored_key(self.student) if each["item"] == item)
        issued, worth = self.release.item(self.student, stored), self.release.worth(item)
        return {each.step.name: (NOTHING, each.points / worth) for each in issued.questions}

    def _of_submission(self, choice: Choice, counting: Submission) -> Assessment:
        if failed := self._failed(choice, counting):
            return failed
        if waiting := self._waiting(counting):
            cause = not_run(self.markings[work_of(counting)]) or _waiting_steps(waiting)
            return self._pending(choice, cause, counting)

        summary = self.summaries[work_of(counting)]
        is_blank = summary.content is Content.BLANK
        problems: Problems = [(line, message) for line, message in summary.problems]
        problems += [(None, _passed_over(each, counting)) for each in choice.passed_over]
        if is_blank:
            problems.append((None, phrase("@work has no step filled in", work=counting.label)))
        problems += [(None, each) for item, each in summary.caveats.items() if self.release.is_marked(item)]
        saved = self.saved if is_blank else self._saved_since(counting.time)
        assessment = self._graded(choice, self._score(counting), counting.time, problems, saved)
        result = assessment.result
        result.file, result.receipt, result.is_blank = counting.name or None, counting.receipt, is_blank
        result.lacks_time = not counting.time and counting.source != "paper"
        assessment.names, assessment.share_lost = list(summary.shares), self._share_lost(counting)
        assessment.submission, assessment.passed_over = counting, choice.passed_over
        assessment.marking, assessment.summary = self.markings[work_of(counting)], summary
        return assessment

    def _graded(
        self, choice: Choice, score: Score, time: datetime | None, problems: Problems, saved: SavedWork | None
    ) -> Assessment:
        result = StudentResult(
            self.student.id,
            self.student.name,
            "graded",
            score=score.total,
            item_scores=score.items,
            remarks=problems,
            submitted_at=time,
            deadline=self.case.deadline,
            late_by=self.late.lateness(time, self.case.deadline),
            penalty=score.penalty,
            overrides=score.overrides,
            saved=saved,
        )
        return Assessment(self.release, self.case, result, choice.files)

    def _pending(self, choice: Choice, cause: str, counting: Submission | None = None) -> Assessment:
        assessment = self._without_mark(choice, cause)
        result = assessment.result
        result.status = "pending"
        if counting:
            result.file, result.receipt = counting.name or None, counting.receipt
            result.submitted_at, assessment.unfinished = counting.time, self.markings[work_of(counting)]
        return assessment

    def _saved_since(self, time: datetime | None) -> SavedWork | None:
        """A later file makes the saved work unimportant, unless that file came after closing."""
        is_overtaken = self.saved and time and time >= self.saved.time
        return None if is_overtaken and not self.late.is_closed(time, self.case.deadline) else self.saved

    def _failed(self, choice: Choice, submission: Submission) -> Assessment | None:
        """An assessment with no mark, if a lost key or a fault in an exercise kept this work unmarked."""
        summary, unmarked = self.summaries.get(work_of(submission)), []
        if summary is None:
            key = self.release.key_file(self.student)
            fault = phrase("@key cannot be read", key=key) + command_advice("; run stepmark generate again")
        elif unmarked := self._faulty(submission):
            fault = summary.faults[unmarked[0]]
        else:
            return None
        cause = phrase("met a fault that is not the student's: @fault", fault=fault)
        choice.files = [
            replace(file, status="error", cause=cause) if file.receipt == submission.receipt else file
            for file in choice.files
        ]
        return replace(
            self._without_mark(choice, phrase("marking @cause", cause=cause), unmarked), is_our_fault=True
        )

    def _without_mark(
        self, choice: Choice, cause: str | None, unmarked: list[str] | None = None
    ) -> Assessment:
        status = "error" if cause else "missing"
        result = StudentResult(self.student.id, self.student.name, status, cause, deadline=self.case.deadline)
        result.saved = self.saved
        if self.overrides and unmarked:
            told = phrase(
                "the overrides do not count yet, as they leave out @names", names=", ".join(unmarked)
            )
            result.remarks.append((None, told))
        return Assessment(self.release, self.case, result, choice.files)
