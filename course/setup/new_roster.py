"""An uploaded roster: whom it would bring in, correct or leave out, and then doing so."""

from contextlib import ExitStack
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from ...support.errors import InputError
from ...support.files import save, staging_folder
from ...support.phrases import MOST_NAMED, phrase
from ...support.tables import parse_table
from ...templates.text import Text, _
from ..course_file import CourseFile, parse_course_file, read_course_file
from ..courses import Course
from ..leavers import set_enrolment
from ..listed_exams import candidates
from ..people.enrolment import enrol, has_lost_email, refuse_shared_emails, save_students
from ..people.links import Links
from ..people.roster import (
    PEOPLE_COLUMNS,
    Student,
    column_meaning,
    folded,
    id_column,
    is_student,
    students_in,
)
from ..people.staff import may_see, refuse_students_on_staff
from ..releases.generation import Output, Plan, install, plan_continued, stage
from ..releases.publication import publication
from ..releases.record import Record
from ..releases.release import open_release
from ..store.entries import now
from ..store.events import Actor, Kind, Role
from ..store.home import BACKUPS
from .changes import changing, file_of, require_unchanged, stamp_of, written
from .toml_edits import bytes_like, edited

UPLOAD = Path("roster")  # its name in messages
WORKBOOKS = (".xlsx", ".ods")
REGISTRY_DIGITS = 5  # shorter ids may simply count the class from 1


@dataclass(frozen=True)
class Comparison:
    students: list[Student]  # those who are enrolled and those in the roster, with its details
    joining: list[Student]
    returning: list[Student]  # in the roster, but unenrolled
    absent: list[Student]  # enrolled, but not in the roster
    corrected: list[tuple[Student, Student]]
    losing_links: set[str]  # the ids of those whose link went to an email that is no longer theirs
    notes: list[Text]
    stamp: str


def compare_roster(course: Course, data: bytes) -> Comparison:
    file, people, enrolled = file_of(course), course.record.students(), course.people.students
    table = parse_table(data, PEOPLE_COLUMNS, ["id"], course.language.code_page)
    rows = students_in(table)
    students, added, _notes = enrol(enrolled, rows, UPLOAD)
    refuse_shared_emails(students, UPLOAD)
    refuse_students_on_staff(file, students)
    listed, left = {each.id for each in rows}, {each.id for each in people if each.left}
    notes = _notes_on_assistants(course, enrolled, [each for each in students if each.id in listed])
    if added and (column := id_column([*filter(is_student, table.rows)])) != "number":
        notes.append(
            _(
                "No student numbers were found, so the ids come from the column @name.",
                name=table.title(column),
            )
        )
    if table.sheet:
        notes.append(_("Only the sheet @name was read.", name=table.sheet))
    if short := _short_ids(added, students):
        notes.append(
            _(
                "These ids are shorter than others: @ids. If a spreadsheet has dropped their leading zeros,"
                " cancel, and upload the roster as it was exported.",
                ids=", ".join(short[:MOST_NAMED]) + ", …" * (len(short) > MOST_NAMED),
            )
        )
    present = _roster_path(file)
    corrected = [
        (old, new) for old, new in zip(enrolled, students) if old.name != new.name or changed_cells(old, new)
    ]
    return Comparison(
        students,
        [each for each in added if each.id not in left],
        [each for each in added if each.id in left],
        [each for each in enrolled if each.id not in listed],
        corrected,
        _losing_links(course, corrected),
        notes,
        stamp_of(data, enrolled, sorted(left), file.roster, present and present.read_bytes()),
    )


def changed_cells(old: Student, new: Student) -> list[tuple[str, str, str]]:
    """Each header with its old and new cell. A header that is only spelt differently is no change."""
    before = {column_meaning(title): cell for title, cell in old.columns.items()}
    cells = ((title, before.get(column_meaning(title), ""), cell) for title, cell in new.columns.items())
    return [(title, was, cell) for title, was, cell in cells if was != cell and cell != new.name]


def _losing_links(course: Course, corrected: list[tuple[Student, Student]]) -> set[str]:
    linked = {each.person for each in Links(course.record).rows.read(role=Role.STUDENT, is_from_lms=False)}
    return {old.id for old, new in corrected if has_lost_email(old, new)} & linked


def _notes_on_assistants(course: Course, before: list[Student], after: list[Student]) -> list[Text]:
    """A group that is renamed in the roster keeps its old name in the course file."""
    old, new = ({folded(group) for each in students for group in each.groups} for students in (before, after))
    return [
        _(
            "This roster has nobody in the group @groups. The assistant @name would see @n of its students."
            " After you apply it, change the assistant's groups.",
            groups=", ".join(emptied),
            name=member.name or member.id,
            n=sum(may_see(member, each) for each in after),
        )
        for member in course.record.staff()
        if member.role is Role.ASSISTANT
        if (emptied := [each for each in member.groups if folded(each) in old - new])
    ]


def _short_ids(joining: list[Student], students: list[Student]) -> list[str]:
    """Returns the new ids that may have lost leading zeros. A registry's numbers all have one length."""
    longest = max((len(each.id) for each in students if each.id.isdecimal()), default=0)
    short = [each.id for each in joining if each.id.isdecimal() and len(each.id) < longest]
    return short if longest >= REGISTRY_DIGITS else []


def _roster_path(file: CourseFile) -> Path | None:
    return path if file.roster and (path := file.folder / file.roster).is_file() else None


def _files_for(file: CourseFile, data: bytes) -> dict[Path, bytes]:
    """The roster goes in place of the old one, or beside it if it is another kind of file."""
    suffix = (
        ".csv" if not data.startswith(b"PK\3\4") else ".ods" if b"opendocument" in data[:200] else ".xlsx"
    )
    present = _roster_path(file)
    if present and suffix == (present.suffix.lower() if present.suffix.lower() in WORKBOOKS else ".csv"):
        return {present: data}
    names = (f"roster{f'-{number}' if number > 1 else ''}{suffix}" for number in count(1))
    name = next(each for each in names if not (file.folder / each).exists())
    text = parse_course_file(edited(file.text, {("roster",): name}), file.path).text
    return {file.folder / name: data, file.path: bytes_like(file.path, text)}


def _plan(file: CourseFile, folder: Path, students: list[Student]) -> Plan:
    release, had = open_release(folder)
    plan = plan_continued((release, had), release.assignment.composed(), release.source_folder, None)
    plan.students = candidates(file, release, had, students)
    return plan


def _staged(course: Course, students: list[Student], stack: ExitStack) -> list[tuple[Plan, Path]]:
    plans = [_plan(file_of(course), folder, students) for folder in course.folders]
    staged = [(plan, stack.enter_context(staging_folder(plan.release.folder))) for plan in plans]
    for plan, staging in staged:
        stage(plan, staging, Output())
    return staged


def draw_missing_sheets(course_file: Path, actor: Actor) -> None:
    """Draws the sheets of students who were enrolled without a roster."""
    with changing(course_file, actor, hold=True) as course, ExitStack() as stack:
        for plan, staging in _staged(course, course.people.students, stack):
            install(plan, staging, course.record)


def apply_roster(
    course_file: Path, actor: Actor, data: bytes, stamp: str, *, unenrol_absent: bool, enrol_returning: bool
) -> list[Text]:
    with changing(course_file, actor, hold=True) as course, ExitStack() as stack:
        compared, record = compare_roster(course, data), course.record
        require_unchanged(stamp, compared.stamp)
        leaving = compared.absent if unenrol_absent else []
        out = {each.id for each in (*leaving, *(() if enrol_returning else compared.returning))}
        students = [each for each in compared.students if each.id not in out]
        if not students:
            raise InputError(phrase("The course would have no student left."))
        staged = _staged(course, students, stack)

        file = read_course_file(course_file)  # which may have been edited during the draw
        if old := _roster_path(file):
            copy = record.home.folder / BACKUPS / f"roster-before-{now():%Y%m%d-%H%M%S-%f}{old.suffix}"
            save(copy, [old.read_bytes()], private=True)
        files = _files_for(file, data)
        with written(files), record.transaction():
            save_students(record, students)
            record.log([record.event(Kind.ROSTER_UPLOADED, file=next(iter(files)).name)])
            record.revise()
        for plan, staging in staged:
            install(plan, staging, record)
        if leaving:
            set_enrolment(course, leaving, undo=False)

        joined = len(compared.joining) + (len(compared.returning) if enrol_returning else 0)
        notes = [_("The roster is saved. Joined: @joined. Left: @left.", joined=joined, left=len(leaving))]
        if compared.losing_links:
            notes.append(_("The students whose email changed need new links."))
        if joined:
            notes.append(_("The new students need their links."))
            notes += [
                _(
                    "The results of @title are out, so the new students cannot hand it in."
                    " Give each an extension, or excuse them on the page of their term.",
                    title=each.release.assignment.title,
                )
                for each, _staging in staged
                if publication(Record(each.release, record), now()).ends_work
            ]
        return notes
