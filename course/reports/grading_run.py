"""`grade` marks the work that is new, and `regrade` all of it again. Both write the class's results.

An unreadable file, or a fault that it exposes, stops nobody else.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ...support.errors import InputError
from ...support.folders import publish, replacement_folder, require_publishable
from ...support.headers import Headers, check_headers
from ...support.phrases import command_advice, large, phrase
from ...support.times import zone_named
from ...support.workers import Progress, collecting_seldom, each_result, meanwhile
from ..marks import keys
from ..marks.assessment import Assessment, assess
from ..marks.cases import Case, WorkId, read_cases, work_of
from ..marks.issue import Marker, save_issued, unmarked
from ..marks.results import SubmittedFile
from ..marks.step_marks import code_version, not_run
from ..people.lookup import People
from ..people.roster import Student
from ..releases.release import Release, held_release
from ..store.entries import HeldMark, Mark, Marking, now
from ..store.events import Actor, Event, Kind
from ..submissions.accounts import AccountReader
from ..submissions.bundles import bundled
from ..submissions.intake import NOBODY, Batch, read_batch
from ..submissions.merge import Merged, merge
from ..submissions.sources import UploadSource
from ..submissions.timetable import Timetable, read_timetable
from .class_marks import digests, empty_results, is_only_tried
from .class_report.analysis import Analysis
from .class_report.page import class_analysis
from .details_file import holds_marks
from .graded_student import Graded, as_it_stands, grade_student, stamp_of
from .results import Results
from .results_folder import EarlierResults, StudentOutput, start_folder, write_details, write_summaries

if TYPE_CHECKING:
    from ..releases.record import Record

LARGE_CLASS, FEW_FILES = 500, 20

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
    """Adds a folder, zip or file of answers to the record, and marks them. Earlier marks stand."""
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
        batch = read_batch(UploadSource(path, skip), opened, people, timetable, readers)
        run = _Run(opened, students, out, key, dry_run, jobs, progress, bool(key), batch, retime)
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
    actor: Actor | None = None,
) -> Results:
    """Marks all that is on record with today's code. `moves` says what has changed since the last grading."""
    with held_release(Path(release)) as (opened, students):
        out = None if out is None else Path(out)
        return _Run(opened, students, out, key, dry_run, jobs, progress, again=True, actor=actor).finish(
            trial
        )


@dataclass
class _Run:
    release: Release
    students: list[Student]
    out: Path | None
    key: KeyChoices
    dry_run: bool
    jobs: int | None
    progress: Progress | None
    again: bool  # whether work that has its marks is marked anew
    batch: Batch = field(default_factory=Batch)
    retime: bool = False
    actor: Actor | None = None  # where it is not whoever runs the command
    started: datetime = field(default_factory=now)
    marks: list[Mark] = field(default_factory=list)
    issued: list[Marking] = field(default_factory=list)
    held: list[HeldMark] = field(default_factory=list)
    counting: list[Marking | None] = field(default_factory=list)
    waited: set[tuple[str, WorkId]] = field(default_factory=set)  # for a sandbox
    witnesses: dict[str, Student] = field(default_factory=dict)  # by item, a student whose key has changed

    def finish(self, trial: bool | None) -> Results:
        """The record changes in one transaction, after all output is built and before any is replaced."""
        from ..releases.record import open_record
        from ..submissions.browser_work import collect_overdue

        release, out = self.release.for_one_run(), None if self.dry_run else self.out
        given = keys.read_choices(self.key, release)
        if out:
            release.keep_out_of_handouts(out)
        with collecting_seldom(), open_record(release) as real, ExitStack() as stack:
            if out and not real.has_submissions() and holds_marks(out, release.id):
                raise real.course.home.lost()
            collect_overdue(real, self.students, now())  # the server may have stopped before a quiz's end
            record = real.trial() if (is_only_tried(real) if trial is None else trial) else real
            results = empty_results(record, self.students, out)
            cases, merged = self._with_batch(record)
            results.notes.extend(merged.notes)

            choices = keys.standing_choices(record.setting(keys.SETTING), release) | given
            marker = Marker(release, choices, code_version(release))
            staging = stack.enter_context(replacement_folder(out)) if out else None
            earlier = EarlierResults(out) if out else None
            if staging:
                start_folder(staging)
            settled = [
                None if self.again or unmarked(release, each) else assess(release, each) for each in cases
            ]
            outputs = self._grade_class(record, marker, cases, settled, staging, earlier, results, merged)
            if staging and earlier:
                with self._analysis(marker, cases, settled) as analysis:
                    write_details(staging, results, outputs, earlier)
                    write_summaries(staging, results, analysis)
                require_publishable(staging, earlier.folder)
            else:
                for _output in outputs:
                    pass
            if not self.dry_run:
                self._find_witnesses(release, given)
                self._record(record.acting_as(self.actor or record.course.actor), merged, results, choices)
            if staging and out and earlier:
                publish(staging, out)
                earlier.remove_pages_but(results.students)
        return results

    def _analysis(
        self, marker: Marker, cases: list[Case], settled: list[Assessment | None]
    ) -> AbstractContextManager[Callable[[], Analysis]]:
        """Where a few files join a large class, its report is most of the work, and starts now."""
        release = marker.release
        if len(cases) < LARGE_CLASS or sum(not each for each in settled) > FEW_FILES:
            return nullcontext(lambda: class_analysis(release, digests(self.counting)))
        counting = (
            (assessed or assess(release, marker.issue(case).case)).marking
            for case, assessed in zip(cases, settled)
        )
        return meanwhile(lambda: class_analysis(release, digests(counting)), self.jobs)

    def _with_batch(self, record: "Record") -> tuple[list[Case], Merged]:
        """The cases as they will be once the files are on record."""
        arrivals = [
            replace(each, submission=replace(each.submission, received=self.started))
            for each in self.batch.arrivals
            if record.is_trial or not each.is_synthetic
        ]
        with record.database.transaction(write=False):
            cases, unclaimed = read_cases(record, self.students), record.submissions(NOBODY)
        recorded = [*unclaimed, *(each for case in cases for each in case.submissions)]
        arrivals = bundled(self.release, arrivals, recorded)
        merged = merge(recorded, arrivals, self.batch.origin, self.retime)
        for case in cases:
            case.submissions[:] = merged.by_student[case.student.id]
        if self.release.assignment.programs:
            self._prepare_programs(cases)
        return cases, merged

    def _prepare_programs(self, cases: list[Case]) -> None:
        """Programs that have waited for a sandbox count as new work, once there is one."""
        from ...support.sandbox.calls import why_no_sandbox

        if cause := why_no_sandbox():
            self.batch.notes.append(
                f"No program is run here, since {cause}. New ones are pending, and earlier marks stand. Run"
                " this command on Linux with bubblewrap 0.7 or later."
            )
            return
        for case in cases:
            for work in [work for work, each in case.markings.items() if not_run(each)]:
                del case.markings[work]
                self.waited.add((case.student.id, work))

    def _grade_class(
        self,
        record: "Record",
        marker: Marker,
        cases: list[Case],
        settled: list[Assessment | None],
        staging: Path | None,
        earlier: EarlierResults | None,
        results: Results,
        merged: Merged,
    ) -> Iterator[StudentOutput]:
        """Fills in the results as it goes. `settled` has those students whose work needs no marking."""
        release, reported = marker.release, {each.student_id: each for each in record.marks.read()}
        settings = json.dumps([release.id, release.assignment.model_dump(), release.points, release.credit])

        def standing(assessed: Assessment | None) -> Graded | None:
            if not assessed or assessed.result.id not in reported:
                return None
            stamp = stamp_of(settings, assessed)
            is_known = stamp == reported[assessed.result.id].stamp and (
                not earlier or earlier.has(assessed.result, stamp)
            )
            return as_it_stands(assessed, StudentOutput(assessed.result, stamp)) if is_known else None

        stood = list(map(standing, settled))
        tasks = [(case, reported.get(case.student.id)) for case, known in zip(cases, stood) if not known]
        job = partial(grade_student, marker, self.again, settings, staging)
        with closing(each_result(job, tasks, self.jobs, self.progress)) as fresh:
            for student, known in zip(self.students, stood):
                graded = known or next(fresh)
                self._take(student, graded, results)
                yield graded.output
        results.notes.extend(self.batch.notes)
        self._account_for_synthetic(results)
        results.close(merged.by_student[NOBODY])
        if older := sum(each.version != marker.version for each in self.counting if each):
            results.notes.append(
                phrase("The marks of @n of the students stand as earlier code gave them.", n=large(older))
                + command_advice(" To see who would move: stepmark regrade --dry-run.")
            )

    def _take(self, student: Student, graded: Graded, results: Results) -> None:
        results.add(graded.output.result, graded.files, graded.keys)
        results.moves.extend(filter(None, [graded.move]))
        self.marks.extend(filter(None, [graded.mark]))
        self.issued.extend(graded.issued)
        self.held.extend(filter(None, [graded.held]))
        self.counting.append(graded.marking)
        for name in graded.keys:
            self.witnesses.setdefault(name, student)

    def _find_witnesses(self, release: Release, items: Iterable[str]) -> None:
        """Looks for a changed key among the sheets with no work yet, so that the choice holds for them."""
        waiting = [
            student
            for student, marking in zip(self.students, self.counting)
            if not marking or marking.sheet != release.sheet_number(student.id)
        ]
        for name in items:
            if name not in self.witnesses and (found := keys.first_with_changed_key(release, waiting, name)):
                self.witnesses[name] = found

    def _record(
        self, record: "Record", merged: Merged, results: Results, choices: Mapping[str, keys.KeyChoice]
    ) -> None:
        setting = record.setting(keys.SETTING) or {}
        chosen = {
            name: keys.remembered(choices[name], self.release, student, name)
            for name, student in self.witnesses.items()
            if name in choices
        }
        events: list[Event] = [
            *(record.event(Kind.REFILED, each["uploader"], **each) for each in merged.refilings),
            *(
                record.event(Kind.FILE_RECORDED, each.student_id, receipt=each.receipt)
                for each in merged.changed
                if each.student_id and each.received == self.started
            ),
            *(
                record.event(Kind.KEY_CHOSEN, item=name, choice=each["choice"])
                for name, each in chosen.items()
                if setting.get(name, {}).get("choice") != each["choice"]
            ),
            *(record.event(Kind.MARK_MOVED, each.student_id, **each.as_details()) for each in results.moves),
        ]
        with record.transaction():
            record.remove_submissions(merged.removed)
            record.add_submissions(merged.changed)
            if self.again:
                record.markings.save(self.issued)
                record.held_marks.remove()
            else:
                record.markings.save(
                    [each for each in self.issued if (each.student_id, work_of(each)) in self.waited]
                )
                save_issued(record, self.issued, self.held)
            record.marks.save(self.marks)
            record.save_setting(keys.SETTING, setting | chosen)
            record.log(events)

    def _account_for_synthetic(self, results: Results) -> None:
        synthetic = [each.submission for each in self.batch.arrivals if each.is_synthetic]
        if results.trial:
            results.notes.append(
                phrase("This is a trial. Its answers and marks are no part of the class's record.")
            )
        elif synthetic:
            cause = phrase("is synthetic, and never counts beside real work")
            results.files.extend(
                SubmittedFile(each.name, "superseded", each.student_id or None, cause) for each in synthetic
            )
            results.notes.append(
                phrase("Synthetic files were left out, as real work is here too.")
                + command_advice(" --trial marks them all as a trial.")
            )
