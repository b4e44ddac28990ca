"""`generate` on a course file: every release and every sheet that the course still lacks."""

from contextlib import ExitStack
from pathlib import Path

from ..support.errors import InputError
from ..support.files import staging_folder
from ..support.text_files import missing
from ..templates.language import language_for
from .assignments.assignment import Assignment
from .course_file import CourseFile, Listed
from .courses import course_record, generated_folders, private_folder, releases_outside
from .listed_exams import awaits_printing, candidates, how_to_print, is_on_paper
from .membership import people_after_joining
from .people.enrolment import enrol, refuse_shared_emails, save_students
from .people.lookup import People
from .people.roster import Student, read_roster
from .people.staff import notes_on_groups, refuse_students_on_staff
from .releases.edits import TO_REPLACE, edited_files, needs_new_sheets
from .releases.generation import Existing, Plan, install, plan_continued, plan_new, stage
from .releases.record import Record
from .releases.release import (
    MANIFEST,
    held,
    held_release,
    open_release,
    with_settings,
)
from .releases.replacement import holds_work, students_with_work
from .releases.request import Generated, Request, read_wanted
from .store.course_record import CourseRecord
from .store.home import Home, read_home


def generate_course(file: CourseFile, request: Request) -> Generated:
    exams = {at: how_to_print(file, each) for at, each in enumerate(file.release) if _is_withheld(file, each)}
    assignments = {
        at: _assignment_of(file, at, request) for at in range(len(file.release)) if at not in exams
    }
    if not assignments:
        raise file.refusal(("release",), next(iter(exams.values()), "lists no release to make"))
    outside = releases_outside(file)
    students, left = people_after_joining(read_home(private_folder(file)), outside)
    notes: list[str] = []
    with ExitStack() as stack:
        with ExitStack() as locks:
            for folder in generated_folders(file):
                locks.enter_context(held(folder))
            replaced = _to_replace(file, assignments) if request.replace else []
            planned = {
                at: _plan(file, at, each, request.secret, at in replaced) for at, each in assignments.items()
            }
        _refuse_twins(file, planned)
        _refuse_second_draws(file, planned, read_home(private_folder(file)), request.replace)
        plans = list(planned.values())
        if file.roster:
            roster = _listed_file(file, ("roster",), file.roster)
            language = language_for(file.language) if file.language else plans[0].release.language
            listed = read_roster(roster, request.code_page or language.code_page)
            students, _added, notes = enrol(students, listed.students, roster, left)
            notes = listed.notes + notes
            refuse_shared_emails(students, roster)
        if not students:
            raise file.refusal(("roster",), 'has no students; name their table with roster = "roster.csv"')
        refuse_students_on_staff(file, students)
        _check_excused(file, students, left)
        notes += [*notes_on_groups(file, students), *exams.values()]

        stagings = [stack.enter_context(staging_folder(plan.release.folder)) for plan in plans]
        for plan, staging in zip(plans, stagings):
            had = plan.existing[1] if plan.existing else []
            plan.students = candidates(file, plan.release, had, students)
            stage(plan, staging, request.output)

        course = stack.enter_context(course_record(file))
        if save_students(course, students):
            course.revise()
        for plan, staging in zip(plans, stagings):
            _install_in_turn(plan, staging, course)
    course_record(file).close()  # the new releases join
    made = [Generated(each.release, each.students, each.added, each.notes) for each in plans]
    added = {each.id: each for plan in plans for each in plan.added}
    return Generated(made[-1].release, students, list(added.values()), notes, made)


def _is_withheld(file: CourseFile, listed: Listed) -> bool:
    return bool(listed.assignment) and awaits_printing(file, listed)


def _check_excused(file: CourseFile, students: list[Student], left: set[str]) -> None:
    """Otherwise a mistyped id would come to light only with the final grades."""
    people = People([*students, *map(Student, left)])
    for location, part in file.parts():
        for name in part.excused:
            # Only the id of one who has left is at hand, and the name may be their email.
            if not (people.find(name.strip()) or (left and not name.strip().isdigit())):
                raise file.refusal((*location, "excused"), people.unknown(name))


def _install_in_turn(plan: Plan, staging: Path, course: CourseRecord) -> None:
    if not plan.existing:
        install(plan, staging, None)
        return
    folder = plan.release.folder
    with held_release(folder) as (present, _students):
        before = plan.existing[0]
        if (present.id, present.sheets, present.settings()) != (before.id, before.sheets, before.settings()):
            raise InputError("was changed by another command in the meantime; run this one again", folder)
        install(plan, staging, course)


def _listed_file(file: CourseFile, location: tuple[str | int, ...], name: str) -> Path:
    if not (path := file.folder / name).is_file():
        raise file.refusal(location, f"'{name}': {missing(path, 'file').cause}")
    return path


def _assignment_of(file: CourseFile, at: int, request: Request) -> Assignment | None:
    listed = file.release[at]
    if listed.on_paper and (file.folder / listed.path / MANIFEST).is_file() and not is_on_paper(file, listed):
        cause = (
            f"'{listed.path}' was not made by stepmark exam, so the server shows it as homework."
            " Make the exam in a new folder, and list only that folder"
        )
        raise file.refusal(("release", at, "on_paper"), cause)
    if listed.assignment:
        path = _listed_file(file, ("release", at, "assignment"), listed.assignment)
        return read_wanted(path, file.folder / listed.path, request, file)
    if not (file.folder / listed.path / MANIFEST).is_file():
        cause = (
            f"'{listed.path}' is not a release. If it is an exam on paper, first make it with stepmark exam."
            ' If students may open it now, add assignment = "….toml"'
        )
        raise file.refusal(("release", at, "path"), cause)
    return None


def _to_replace(file: CourseFile, assignments: dict[int, Assignment | None]) -> list[int]:
    """The positions of the releases that --replace draws again: those whose assignment was edited.

    If there is none, it takes the releases without work whose exercise or style was edited.
    """
    made = [
        (at, open_release(folder)[0], wanted)
        for at, wanted in assignments.items()
        if wanted and ((folder := file.folder / file.release[at].path) / MANIFEST).exists()
    ]
    edited = [at for at, release, wanted in made if needs_new_sheets(release, wanted)]
    return edited or [
        at
        for at, release, wanted in made
        if (edited_files(release) or wanted.course_style != release.assignment.course_style)
        and not (release.is_exam or holds_work(release))
    ]


def _plan(file: CourseFile, at: int, wanted: Assignment | None, secret: str | None, replace: bool) -> Plan:
    listed = file.release[at]
    out, own = file.folder / listed.path, (file.folder / (listed.assignment or "")).parent
    if not (out / MANIFEST).exists():
        assert wanted
        return plan_new(wanted, own, out, secret, None)
    existing: Existing = open_release(out)
    if wanted and replace and existing[0].is_exam:
        cause = (
            f"'{listed.path}' is an exam on paper, whose copies may be printed. Make the changed exam in a"
            " new folder with stepmark exam, and name that folder as its path"
        )
        raise file.refusal(("release", at, "assignment"), cause)
    if wanted and replace:
        return plan_new(wanted, own, out, secret, existing)
    release = existing[0]
    return plan_continued(
        existing, wanted or release.assignment.composed(), own if wanted else release.source_folder, None
    )


def _refuse_second_draws(file: CourseFile, plans: dict[int, Plan], home: Home | None, replace: bool) -> None:
    """A release whose folder has moved must not give way to an empty one, with other numbers."""
    new = {each.release.assignment.title: at for at, each in plans.items() if not each.existing}
    if not (home and new):
        return
    present = {each.existing[0].id for each in plans.values() if each.existing}
    with CourseRecord(home.open(), home, home.course_id or "") as course:
        for state in course.releases.read():
            at = new.get(state.settings["assignment"]["title"])
            if at is None or state.release in present:
                continue
            old = with_settings(plans[at].release.folder, state.release, state.settings, {})
            has_work = bool(students_with_work(Record(old, course)))
            if has_work or not replace:
                raise file.refusal(
                    ("release", at, "assignment"),
                    f"{old.assignment.title} was generated before, but is not in '{file.release[at].path}'."
                    ' If its folder has moved, name it with path = "…"; if it is lost, restore a backup. '
                    + ("It holds work, so a new release needs another title" if has_work else TO_REPLACE),
                )


def _refuse_twins(file: CourseFile, plans: dict[int, Plan]) -> None:
    first: dict[str, int] = {}
    for at, plan in plans.items():
        if (twin := first.setdefault(plan.release.id, at)) != at:
            cause = f"would have the same numbers as '{file.release[twin].path}'; give it another title"
            raise file.refusal(("release", at, "assignment"), cause)
