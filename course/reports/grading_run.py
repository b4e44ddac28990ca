"""Grading a class from its record. An unreadable file, or a fault that it exposes, stops nobody else."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from ...support.errors import InputError
from ...support.files import write_text
from ...support.folders import publish, replacement_folder, require_publishable
from ...support.headers import Headers, check_headers
from ...support.times import zone_named
from ...support.workers import Progress, each_result
from ..marks import keys
from ..marks.assessment import Assessment, Case, assess, class_cases
from ..marks.mark_changes import move_between
from ..marks.results import DETAILS, Move, Results, StudentResult, SubmittedFile
from ..people.lookup import People
from ..people.roster import Student
from ..releases.release import Release, held_release, open_release
from ..store.entries import Event, Mark, Submission, now
from ..submissions.accounts import AccountReader
from ..submissions.intake import NOBODY, Batch, read_batch
from ..submissions.merge import merge
from ..submissions.sources import Source
from ..submissions.timetable import Timetable, read_timetable

if TYPE_CHECKING:
    from ..releases.record import Record

KeyChoices = str | Mapping[str, str] | None


def grade(
    release: Path | str,
    submissions: Path | str,
    out: Path | str | None = None,
    *,
    times: Path | str | None = None,
    headers: Headers | None = None,
    timezone: str | None = None,
    retime: bool = False,
    key: KeyChoices = None,
    trial: bool = False,
    dry_run: bool = False,
    jobs: int | None = None,
    progress: Progress | None = None,
    readers: Sequence[AccountReader] = (),
) -> Results:
    """Adds a folder, zip or file of answers to the record, and marks the whole class."""
    path, out = Path(submissions), None if out is None else Path(out)
    if out and out.resolve() == path.resolve():
        raise InputError("is the folder of submissions; results need a folder of their own", out)
    check_headers(headers, times)
    with held_release(Path(release)) as (opened, students):
        people, zone = People(students), zone_named(timezone) if timezone else opened.assignment.zone
        timetable = (
            read_timetable(Path(times), people, zone, opened.language.code_page, headers)
            if times
            else Timetable()
        )
        skip = [Path(each) for each in (out, times, release, opened.folder / "private") if each]
        batch = read_batch(Source(path, skip), opened, people, timetable, readers)
        run = _Run(opened, students, out, key, dry_run, jobs, progress, batch, retime)
        return run.finish(trial or batch.is_trial)


def regrade(
    release: Path | str,
    out: Path | str | None = None,
    *,
    key: KeyChoices = None,
    trial: bool | None = None,
    dry_run: bool = False,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Results:
    """Marks what is on record under today's extensions, overrides and weights. `moves` says what changed."""
    with held_release(Path(release)) as (opened, students):
        out = None if out is None else Path(out)
        return _Run(opened, students, out, key, dry_run, jobs, progress).finish(trial)


def current_results(release: Path | str, trial: bool | None = None, jobs: int | None = None) -> Results:
    """The marks as the record stands. Nothing is written, and no other command is waited for."""
    return _Run(*open_release(Path(release)), None, None, True, jobs, None).finish(trial)


@dataclass(frozen=True)
class _Graded:
    result: StudentResult
    files: list[SubmittedFile]
    mark: Mark | None  # if it differs from the recorded one
    move: Move | None
    changed_keys: list[str]
    detail: str = ""
    digest: str | None = None


def digest_of(assessed: Assessment) -> str | None:
    """What the class report needs of one student."""
    from ..marks.digest import digest

    items = assessed.items
    return digest([each.item for each in items], [each.marked for each in items]) if items else None


def _grade_student(
    release: Release, choices: dict[str, keys.KeyChoice], staging: Path | None, task: tuple[Case, Mark | None]
) -> _Graded:
    case, before = task
    assessed = assess(release, case, choices, with_page=staging is not None)
    result, mark = assessed.result, assessed.mark
    outcome = (
        result,
        assessed.files,
        None if mark == before else mark,
        move_between(before, mark, result.cause),
        assessed.changed_keys,
    )
    if staging is None:
        return _Graded(*outcome)
    write_text(staging / result.feedback, assessed.page)
    return _Graded(*outcome, json.dumps(assessed.detail), digest_of(assessed))


@dataclass
class _Run:
    release: Release
    students: list[Student]
    out: Path | None
    key: KeyChoices
    dry_run: bool
    jobs: int | None
    progress: Progress | None
    batch: Batch = field(default_factory=Batch)
    retime: bool = False
    marks: list[Mark] = field(default_factory=list)
    witnesses: dict[str, Student] = field(default_factory=dict)  # by item, a student whose key has changed

    def finish(self, trial: bool | None) -> Results:
        """The record changes in one transaction, after all output is built and before any is replaced."""
        from ..releases.record import open_record

        release, out = self.release, None if self.dry_run else self.out
        given = keys.read_choices(self.key, release)
        if out:
            release.keep_out_of_handouts(out)
        with open_record(release) as real, ExitStack() as stack:
            if release.assignment.minutes and not self.dry_run:
                from ..submissions.browser_work import collect_overdue

                collect_overdue(real, self.students, now())  # the server may have stopped before a quiz's end
            record = real.trial() if (_is_only_tried(real) if trial is None else trial) else real
            results = Results(out, release, self.students, record.is_trial, record.last_deadline())
            recorded, setting = record.submissions(), record.setting(keys.SETTING) or {}
            arrivals = [each for each in self.batch.arrivals if record.is_trial or not each.is_synthetic]
            merged = merge(recorded, arrivals, self.batch.origin, self.retime)
            results.notes.extend(merged.notes)
            staging = stack.enter_context(replacement_folder(out)) if out else None
            choices = keys.standing_choices(setting, release) | given
            graded = self._mark_class(record, merged.by_student, choices, staging, results)
            if staging and out:
                _write_results(staging, results, graded)
                require_publishable(staging, out)
            else:
                for _each in graded:
                    pass
            if not self.dry_run:
                chosen = {
                    name: keys.remembered(choices[name], release, each, name)
                    for name, each in self.witnesses.items()
                }
                with record.transaction():
                    record.remove_submissions(merged.removed)
                    record.add_submissions(merged.changed)
                    record.save_marks(self.marks)
                    record.save_setting(keys.SETTING, setting | chosen)
                    record.log([*merged.events, *map(_event, results.moves)])
            if staging and out:
                publish(staging, out)
        return results

    def _mark_class(
        self,
        record: "Record",
        submissions: dict[str, list[Submission]],
        choices: dict[str, keys.KeyChoice],
        staging: Path | None,
        results: Results,
    ) -> Iterator[_Graded]:
        """Fills in the results as it goes."""
        before = record.marks()
        cases = class_cases(record, self.students, chain.from_iterable(submissions.values()))
        tasks = [(case, before.get(case.student.id)) for case in cases]
        job = partial(_grade_student, self.release.for_one_run(), choices, staging)
        for graded, student in zip(
            each_result(job, tasks, self.jobs, self.progress), self.students, strict=True
        ):
            results.students.append(graded.result)
            results.files.extend(graded.files)
            results.moves.extend(filter(None, [graded.move]))
            self.marks.extend(filter(None, [graded.mark]))
            self.witnesses = dict.fromkeys(graded.changed_keys, student) | self.witnesses
            yield graded
        results.notes.extend(self.batch.notes)
        self._account_for_synthetic(results)
        results.close(submissions[NOBODY], {name: choices[name] for name in self.witnesses})

    def _account_for_synthetic(self, results: Results) -> None:
        synthetic = [each.submission for each in self.batch.arrivals if each.is_synthetic]
        if results.trial:
            results.notes.append("This is a trial. Its answers and marks are no part of the class's record.")
        elif synthetic:
            cause = "is synthetic, and never counts beside real work"
            results.files.extend(
                SubmittedFile(each.name, "superseded", each.student_id or None, cause) for each in synthetic
            )
            results.notes.append(
                "Synthetic files were left out, as real work is here too. --trial marks them all as a trial."
            )


def _is_only_tried(record: "Record") -> bool:
    if record.has_submissions() or not record.trial().has_submissions() or record.marks():
        return False
    if record.overrides():
        raise InputError(
            "has a trial and overrides, but no real submission. Use --trial to go on with the trial,"
            " or --no-trial for a class that is marked on paper",
            record.release.folder,
        )
    return True


def _event(move: Move) -> Event:
    return Event(now(), move.student_id, f"mark {move.summary}: {'; '.join(map(str, move.changes))}")


def _write_results(staging: Path, results: Results, graded: Iterator[_Graded]) -> None:
    """Student by student, so that memory hardly grows with the class."""
    from .class_report.page import report_page

    (staging / "feedback").mkdir()
    write_text(staging / "feedback/.gitignore", "*\n")  # the pages hold worked solutions
    with (
        (staging / DETAILS).open("w", encoding="utf-8", newline="\n") as details,
        (staging.parent / "digests").open("w+", encoding="utf-8") as digests,
    ):
        details.write(results.details_opening())
        for at, each in enumerate(graded):
            details.write(("," if at else "") + "\n" + each.detail)
            digests.write(f"{each.digest or ''}\n")
        details.write(results.details_closing())
        digests.seek(0)
        marked = ((student.id, line) for student, line in zip(results.students, digests) if line.strip())
        write_text(staging / "report.html", report_page(results.release, results, marked))
    write_text(staging / "grades.csv", results.grades_csv())
