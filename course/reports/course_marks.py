"""Each student's share of the marks in each part of a course, from its releases and its outside tables."""

import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from ...support.errors import InputError
from ...support.phrases import command_advice, joined, phrase
from ...support.settings import Location
from ...support.text_files import missing
from ..course_file import CourseFile, Listed, Outside, private_folder
from ..listed_exams import stated_title
from ..people.lookup import People
from ..people.roster import Student, folded
from ..store.course_record import CourseRecord
from ..store.home import read_home
from .final_grades import NoMark, Share, share_if_missing
from .gradebook import caveats, late_work_note, note_on
from .outside_marks import read_outside_marks
from .results import Results

Entry = TypeVar("Entry")


@dataclass
class PartMarks:
    title: str
    shares: dict[str, Share] = field(default_factory=dict)  # by student
    notes: list[str] = field(default_factory=list)
    absent: set[str] = field(default_factory=set)  # those whose share only stands for missing work
    results: Results | None = None  # of a release that has any marks


@dataclass(frozen=True)
class CourseMarks:
    students: list[Student]
    parts: list[PartMarks]  # beside the course's `parts()`
    code_page: str
    leavers: list[Student] = field(default_factory=list)


def course_marks(
    course: CourseFile, results_of: Callable[[Path], Results], left: Iterable[Student | str] = ()
) -> CourseMarks:
    """Those who have `left` get no marks. Given as a `Student`, they are known by their email too."""
    graded = [_results(course, listed, results_of) for listed in course.release]
    made = [results for results in graded if results]
    if not made:
        raise InputError(phrase("has no release yet, so there are no students to grade"), course.path)
    _check_trials(course, graded)
    leavers = [Student(each) if isinstance(each, str) else each for each in left]
    everyone = {each.id: each for each in leavers} | _everyone(course, made)
    gone = {each.id for each in leavers}
    students = [each for each in everyone.values() if each.id not in gone]
    people, code_page = People([*everyone.values()]), made[0].release.language.code_page

    parts = [_of_release(course, *pair, students) for pair in zip(course.release, graded)]
    parts += [_of_table(course, each, people, gone, code_page) for each in course.outside]
    for (location, part), marks in zip(course.parts(), parts):
        marks.shares |= dict.fromkeys(_excused(course, location, part, people), NoMark.EXCUSED)
        absent = [each.id for each in students if each.id not in marks.shares]
        share = share_if_missing(course, part)
        marks.shares |= dict.fromkeys(absent, share)
        marks.absent = set() if part.resit_of else set(absent)
    return CourseMarks(students, parts, code_page, leavers)


def recorded(file: CourseFile, read: Callable[[CourseRecord], list[Entry]]) -> list[Entry]:
    """Reads from the course's record without changing it. A course with no record yet gives nothing."""
    if not (home := read_home(private_folder(file))):
        return []
    with CourseRecord(home.open(), home, home.course_id or "") as record:
        return read(record)


def _results(course: CourseFile, listed: Listed, results_of: Callable[[Path], Results]) -> Results | None:
    folder = course.folder / listed.path
    return None if listed.assignment and not folder.exists() else results_of(folder)


def _check_trials(course: CourseFile, graded: list[Results | None]) -> None:
    kinds = {results.trial: at for at, results in enumerate(graded) if results and results.count("graded")}
    if len(kinds) > 1:
        cause = phrase(
            "'@path' has only synthetic answers, and others have real work",
            path=course.release[kinds[True]].path,
        )
        raise course.refusal(("release", kinds[True]), cause)


def _everyone(course: CourseFile, graded: list[Results]) -> dict[str, Student]:
    """Returns the students of all releases, each with their details from the last one.

    It refuses one person under two ids, who would lose half their marks.
    """
    students: dict[str, Student] = {}
    emails: dict[str, dict[str | None, None]] = {}
    releases_of: dict[str, set[int]] = {}
    for at, results in enumerate(graded):
        for student in results.roster:
            if students.get(student.id) != student:
                emails.setdefault(student.id, {})[student.email] = None
            students[student.id] = student
            releases_of.setdefault(student.id, set()).add(at)
    seen: dict[str, str] = {}
    for student_id, releases in releases_of.items():
        for alias in filter(None, (student_id.lstrip("0"), *emails[student_id])):
            other = seen.setdefault(folded(alias), student_id)
            if releases.isdisjoint(releases_of[other]):
                cause = phrase(
                    "'@other' in one release and '@student_id' in another seem one student",
                    other=other,
                    student_id=student_id,
                )
                raise InputError(cause, course.path)
    return students


def _excused(course: CourseFile, location: Location, part: Listed | Outside, people: People) -> list[str]:
    try:
        return [each.id for each in people.require_each(part.excused)]
    except InputError as error:
        raise course.refusal((*location, "excused"), error.cause) from None


def _awaited(title: str, students: list[Student], cause: str) -> PartMarks:
    return PartMarks(title, {each.id: NoMark.AWAITED for each in students}, [cause])


def _not_held_yet(title: str, warnings: Iterable[str] = ()) -> PartMarks:
    """A resit with no marks changes no grade. The first grades are what tells students to sit it."""
    note = phrase("The resit @title has no marks yet, so these grades do not include it.", title=title)
    return PartMarks(title, notes=[note, *warnings])


def _is_lost(course: CourseFile, listed: Listed) -> bool:
    """Whether the record may hold marks of this release, whose folder is not there."""
    title = stated_title(course, listed)
    made = {
        state.settings["assignment"]["title"] for state in recorded(course, lambda it: it.releases.read())
    }
    return not title or unicodedata.normalize("NFC", title) in made


def _of_release(
    course: CourseFile, listed: Listed, results: Results | None, students: list[Student]
) -> PartMarks:
    if not results:
        if listed.resit_of and not _is_lost(course, listed):
            return _not_held_yet(listed.path)
        return _awaited(
            listed.path, students, phrase("'@path' has not been generated yet, or is lost.", path=listed.path)
        )
    assignment = results.release.assignment
    if listed.resit_of and results.count("missing") == len(results.students):
        return _not_held_yet(assignment.title, results.warnings())
    if not (results.count("graded") or results.count("pending") or listed.resit_of):
        if course.is_running_total:
            cause = phrase("nobody has been graded in '@path'; grade it or leave it out", path=listed.path)
            raise course.refusal(("release", course.release.index(listed)), cause)
        cause = joined(
            " ", [phrase("Nobody has been graded in '@path' yet.", path=listed.path), *results.warnings()]
        )
        return _awaited(assignment.title, students, cause)
    # By each student's own time, so that one extension holds up nobody else's grade.
    is_final = not (course.is_running_total or results.trial)
    working = results.working | results.late_until if is_final else {}
    marks = PartMarks(assignment.title, notes=caveats(results, named=True), results=results)
    marks.notes += late_work_note(results) if is_final else []
    max_score = results.max_score
    for each in results.students:
        if each.status == "pending":
            marks.shares[each.id] = NoMark.PENDING
        elif each.status != "missing" and each.score is None:
            marks.shares[each.id] = NoMark.ERROR
        elif each.id in working:
            marks.shares[each.id] = NoMark.AWAITED
        elif each.score is not None:
            marks.shares[each.id] = each.score / max_score
    in_error = [id for id, share in marks.shares.items() if share is NoMark.ERROR]
    marks.notes += note_on(
        phrase("In error in '@path'", path=listed.path)
        + command_advice(", for a cause that stepmark history shows"),
        in_error,
    )
    enrolled = {each.id for each in results.roster}
    joiners = sorted({each.id for each in students} - enrolled - set(listed.excused))
    if listed.resit_of:
        return marks
    if len(working) == len(enrolled):
        marks.shares |= dict.fromkeys(joiners, NoMark.AWAITED)
    else:
        marks.notes += note_on(phrase("Not in '@path', which counts as missing", path=listed.path), joiners)
    return marks


def _of_table(
    course: CourseFile, outside: Outside, people: People, left: set[str], code_page: str
) -> PartMarks:
    path = course.folder / outside.table
    if not path.exists():
        cause = phrase(
            "@title has no marks yet (@cause).", title=outside.title, cause=missing(path, "file").told
        )
        return _awaited(outside.title, people.students, cause)
    marks = read_outside_marks(path, outside, people, left, code_page)
    if all(each is NoMark.EXCUSED for each in marks.shares.values()):
        awaited = _awaited(outside.title, people.students, phrase("@path has no marks yet.", path=path))
        part = _not_held_yet(outside.title) if outside.resit_of else awaited
    else:
        part = PartMarks(outside.title)
    part.shares |= marks.shares
    part.notes += note_on(
        phrase("Passed over in @path, as they have left the course", path=path), marks.passed_over
    )
    return part
