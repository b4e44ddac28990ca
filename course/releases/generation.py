"""Making one release, or completing it: a plan, then its files in a hidden folder, then all in place."""

import dataclasses
import json
import secrets
import shutil
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ...exercises.authoring.params import params_json
from ...exercises.library import OWN_FOLDERS, Library
from ...generator.variants import personal_seed
from ...support.errors import InputError
from ...support.files import move_missing, write_text
from ...support.times import written_time
from ...support.workers import Progress, each_result
from ..assignments.assignment import Assignment
from ..people.roster import Student
from ..store.entries import now
from ..store.events import Kind
from .edits import change_notes, marking_changes, with_new_rubrics
from .kept_code import COURSE_COPY
from .release import HANDOUTS, LOCK, MANIFEST, PRIVATE, SECRET, Release
from .retired import bring_back_sheet
from .rubrics import follow_file
from .sheets import draw_items, files_of, install_handouts, secret_of, stage_folders, stage_student

if TYPE_CHECKING:
    from ..store.course_record import CourseRecord

PROBES = 3  # variants of each item whose numbers go into the release's id, so that it follows the draw's code

# Of an item. With more, the same secret would no longer give an earlier release its id again.
_DRAWING_KEYS = {"id", "name", "difficulty", "params", "sizes", "steps", "multiple_choice", "pool"}

Existing = tuple[Release, list[Student]]


@dataclass(frozen=True)
class Output:
    paper: str | None = None  # the size of the PDFs, if any are wanted
    jobs: int | None = None
    progress: Progress | None = None


@dataclass
class Plan:
    release: Release  # as it will be
    secret: str
    existing: Existing | None = None  # what is in its folder now
    is_new: bool = True  # and so replaces anything that exists
    changes: dict[str, object] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    students: list[Student] = field(default_factory=list)  # all who will have a sheet

    @property
    def added(self) -> list[Student]:
        had = {each.id for each in self.existing[1]} if self.existing and not self.is_new else set()
        return [each for each in self.students if each.id not in had]


def plan_new(
    wanted: Assignment, source_folder: Path, out: Path, secret: str | None, existing: Existing | None
) -> Plan:
    if not existing and any((out / name).exists() for name in (HANDOUTS, PRIVATE)):
        raise InputError(f"holds handouts or keys but no {MANIFEST.as_posix()}; choose another folder", out)
    secret, library = secret or secrets.token_hex(32), Library(source_folder)
    sources = {item.id: library.source_of(item.id) for item in wanted.exercise if item.sets_exercise}
    wanted = wanted.model_copy(update={"sources": sources})
    plan = Plan(
        Release(out, _release_id(wanted, source_folder, secret), wanted, source_folder), secret, existing
    )
    if wanted.deadline and wanted.deadline < now():
        plan.notes.append(
            f"The deadline of {wanted.title} is in the past: {written_time(wanted.deadline, wanted.zone)}."
            " If that is a mistake, correct `due` and generate with --replace."
        )
    if existing:
        from .replacement import check_replaceable

        plan.notes += check_replaceable(*existing, plan.release)
    return plan


def plan_continued(existing: Existing, wanted: Assignment, source_folder: Path, secret: str | None) -> Plan:
    release = existing[0]
    if secret not in (None, stored := secret_of(release)):
        raise InputError(
            "was generated with another secret, which its students' numbers depend on", release.folder
        )
    changes = marking_changes(release, wanted)
    revised, notes = with_new_rubrics(release, wanted)
    updated = dataclasses.replace(
        release, source_folder=source_folder, assignment=revised.model_copy(update=changes)
    )
    notes += change_notes(updated, changes)
    if wanted.minutes and (release.folder / HANDOUTS).exists():
        notes.append(
            f"This is a timed quiz, so its sheets have moved to {updated.handouts}. If they were already"
            " handed out, add --replace for new numbers."
        )
    return Plan(updated, stored, existing, False, changes, notes)


def _release_id(assignment: Assignment, source_folder: Path, secret: str) -> str:
    """Other numbers get another id even under one secret, so old answers are never marked on them."""
    library = Library(source_folder)
    probes = [
        params_json(assignment.draw_key(item, library, seed).params)
        for item in assignment.exercise
        for seed in range(PROBES)
    ]
    items = [item.model_dump(include=_DRAWING_KEYS) for item in assignment.exercise]
    drawing = json.dumps([items, assignment.pools, assignment.difficulty, assignment.conventions, probes])
    return f"{personal_seed(secret, 'release', assignment.title, drawing):064x}"[:6]


def stage(plan: Plan, staging: Path, output: Output) -> None:
    """The newcomers' files, and those that anyone else lacks. An earlier key is used again."""
    release = plan.release
    _stage_private(plan, staging)
    tasks = [(each, False) for each in plan.students] if plan.is_new else _lacking(plan, bool(output.paper))
    job = partial(_stage_one, release.for_one_run(), staging, plan.secret, output.paper)
    for _done in each_result(job, tasks, output.jobs, output.progress, makes_pdfs=bool(output.paper)):
        pass


def _stage_private(plan: Plan, staging: Path) -> None:
    release = plan.release
    stage_folders(release, staging)
    write_text(staging / "private/.gitignore", "*\n")
    write_text(staging / LOCK, "")
    # A later exercise file could stop the copy from loading. Later questions can be on a newcomer's sheet.
    for name in OWN_FOLDERS if plan.is_new else ("questions",):
        if own := release.library.own_folder(name):
            shutil.copytree(
                own, staging / COURSE_COPY / name, ignore=shutil.ignore_patterns(".*", "__pycache__")
            )
    if plan.is_new:
        write_text(staging / SECRET, plan.secret + "\n")
        write_text(staging / MANIFEST, release.manifest_text(plan.students))


def _lacking(plan: Plan, with_pdfs: bool) -> list[tuple[Student, bool]]:
    """The students who lack some file, each with whether their key is there."""
    release = plan.release
    lacking = [
        each for each in plan.students if not all(map(Path.exists, files_of(release, each, with_pdfs)))
    ]
    for student in lacking:
        bring_back_sheet(release, student)
    return [(each, release.key_file(each).exists()) for each in lacking]


def _stage_one(
    release: Release, staging: Path, secret: str, paper: str | None, task: tuple[Student, bool]
) -> None:
    student, has_key = task
    items = release.items(student) if has_key else draw_items(release, secret, student)
    stage_student(release, staging, student, items, paper)


def install(plan: Plan, staging: Path, course: "CourseRecord | None") -> None:
    """A new release appears at once. In an old one keys go first, so that no sheet lacks its key.

    `course` is the record of the release that exists, if anything is to change there.
    """
    release, out = plan.release, plan.release.folder
    if not plan.existing and (out / MANIFEST).exists():
        raise InputError("was generated by another command in the meantime", out)
    if not out.exists():
        move_missing(staging, out)
        return
    if plan.existing and plan.is_new:
        from .replacement import replace_release

        plan.notes.append(replace_release(plan.existing[0], release, plan.students, staging, course))
    move_missing(staging / PRIVATE, out / PRIVATE)
    if course and not plan.is_new:
        _record_changes(plan, course)
    install_handouts(release, staging)


def has_changes(plan: Plan) -> bool:
    """Whether the plan changes the release's students or settings, which the record must then be told."""
    before = plan.existing
    return bool(before and (plan.students != before[1] or plan.release.settings() != before[0].settings()))


def _record_changes(plan: Plan, course: "CourseRecord") -> None:
    from .publication import closing_note
    from .record import Record

    if not (plan.existing and has_changes(plan)):
        return
    record, values = Record(plan.release, course), plan.release.assignment.model_dump()
    with record.transaction():
        record.add_sheets(plan.added)
        record.save_settings()
        follow_file(record, plan.existing[0].assignment)
        record.log(record.event(Kind.SETTING_CHANGED, name=name, value=values[name]) for name in plan.changes)
    if plan.added or plan.changes:
        plan.notes += closing_note(record, [each.id for each in plan.added])
