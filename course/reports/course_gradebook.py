"""A course's gradebook: each student's final grade, and what it was made from."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ...engine.arithmetic import Fraction
from ...support.errors import InputError
from ...support.phrases import DECIMALS, MOST_NAMED, command_advice, number_text, phrase
from ...templates.language import language_for
from ..course_file import CourseFile
from ..grade_scale import as_written
from ..people.lookup import People
from ..people.roster import Student, read_roster
from .course_marks import CourseMarks, course_marks, recorded
from .final_grades import FinalGrade, NoMark, Scheme, Share
from .gradebook import Entry, Gradebook, note_on, open_matters
from .results import Results

_CELLS = {
    NoMark.NOT_TAKEN: "not taken",
    NoMark.EXCUSED: "excused",
    NoMark.ABSENT: "excused",
    NoMark.AWAITED: "not yet",
    NoMark.PENDING: "pending",
    NoMark.ERROR: "error",
}
_WITHHELD = {
    NoMark.ERROR: phrase("No total, as some work is in error"),
    NoMark.PENDING: phrase("No total, as some work is pending"),
    NoMark.EXCUSED: phrase("No total, as all work is excused"),
    NoMark.AWAITED: phrase("No grade yet, as some work is still to come"),
}
_NOT_ROUNDED_UP = phrase("Just under the pass (to round them up, set round_up_to_pass = true)")
_NOT_ENROLLED = phrase("No grade, as they are in the roster but not in the course yet") + command_advice(
    " (run stepmark generate)"
)


def course_gradebook(
    course: CourseFile, results_of: Callable[[Path], Results], left: Iterable[Student | str] = ()
) -> Gradebook:
    """Those who have `left` the course are not in it."""
    scheme = Scheme(course)
    marks = course_marks(course, results_of, left)
    titles, out_of = _titles(course, marks), as_written(course.out_of)
    entries, remarked, on_parts = [], {}, {}
    for student in marks.students:
        shares = [part.shares[student.id] for part in marks.parts]
        final = scheme.final_grade(shares)
        details: list[str | Fraction | None] = []
        details += [_CELLS[each] if isinstance(each, NoMark) else 100 * each for each in shares]
        remarks, missed = _remarks(course, final), _missed(course, marks, student)
        for remark in remarks:
            remarked.setdefault(remark, []).append(student.id)
        if not course.is_running_total:
            details += [_percentage(final.categories[name]) for name in course.category]
            details += ["; ".join(titles[at] for at in final.dropped)] if course.category else []
            details += [_percentage(final.share)]
            details += [{True: "yes", False: "no", None: ""}[final.is_pass]] if course.scale else []
            details += ["; ".join([*remarks, *(f"Missing: {titles[at]}" for at in missed)])]
        for note in _part_remarks(course, marks, student, missed):
            on_parts.setdefault(note, []).append(student.id)
        total = None if final.withheld or final.share is None else out_of * final.share
        grade = final.grade if course.scale else total
        score, letter = (None, grade) if isinstance(grade, str) else (grade, None)
        entries.append(Entry(student, score, details, letter, _is_absent(course, marks, student, final)))
    notes = [note for part in marks.parts for note in part.notes]
    notes += [note for remark, ids in sorted(on_parts.items()) for note in _note_on(remark, ids, marks)]
    notes += [note for part in marks.parts if part.results for note in open_matters(part.results, named=True)]
    notes += _weight_notes(course)
    notes += [note for remark, ids in remarked.items() for note in _note_on(remark, ids, marks)]
    columns, joiners = _columns(course, titles), []
    try:
        joiners = _not_enrolled(course, marks)
    except InputError as error:  # no grade depends on the roster's file
        notes.append(phrase("The roster was not checked for new students: @cause", cause=error.told))
    entries += [Entry(each, None, [*[None] * (len(columns) - 1), _NOT_ENROLLED]) for each in joiners]
    notes += note_on(_NOT_ENROLLED, [each.id for each in joiners])
    top = course.scale.highest if course.scale else out_of
    return Gradebook(
        course.title,
        out_of if isinstance(top, str) else top,
        columns,
        entries,
        marks.code_page,
        notes,
        is_on_scale=bool(course.scale),
    )


def _note_on(remark: str, ids: list[str], marks: CourseMarks) -> list[str]:
    is_whole_class = MOST_NAMED < len(ids) == len(marks.students)
    return [remark + ": " + phrase("all students") + "."] if is_whole_class else note_on(remark, ids)


def _not_enrolled(course: CourseFile, marks: CourseMarks) -> list[Student]:
    """Those who were added to the roster after the last `generate`."""
    if not (course.roster and (path := course.folder / course.roster).exists()):
        return []
    known = People([*marks.students, *marks.leavers])
    code_page = language_for(course.language).code_page if course.language else marks.code_page
    if not (new := [each for each in read_roster(path, code_page).students if not known.find(each.id)]):
        return []
    left = People([Student(each.id) for each in recorded(course, lambda it: it.students()) if each.left])
    return [each for each in new if not left.find(each.id)]


def _resits_sat(course: CourseFile, marks: CourseMarks, student: Student) -> dict[int, int]:
    """Each resit in which the student has a mark, with the part that it repeats."""
    return {
        resit: first
        for resit, first in course.resits().items()
        if not isinstance(marks.parts[resit].shares[student.id], NoMark)
    }


def _missed(course: CourseFile, marks: CourseMarks, student: Student) -> list[int]:
    """The parts that the student missed, and did not make up for in a resit."""
    absent = [at for at, part in enumerate(marks.parts) if student.id in part.absent]
    made_up = _resits_sat(course, marks, student).values() if absent else ()
    return [at for at in absent if at not in made_up]


def _part_remarks(
    course: CourseFile, marks: CourseMarks, student: Student, missed: list[int]
) -> Iterator[str]:
    sat = _resits_sat(course, marks, student)
    for at, part in enumerate(marks.parts):
        share = part.shares[student.id]
        if at in missed and share is NoMark.ABSENT:
            yield phrase("Missing from @title, and left out of the mean", title=part.title)
        elif at in missed:
            yield phrase("Missing from @title, and zero", title=part.title)
        elif share is NoMark.PENDING:
            yield phrase("Pending in @title", title=part.title)
        elif share is NoMark.EXCUSED and at not in sat.values():
            yield phrase("Excused from @title", title=part.title)
        elif at in sat:
            yield phrase("Took the resit @title, and the higher mark counts", title=part.title)


def _is_absent(course: CourseFile, marks: CourseMarks, student: Student, final: FinalGrade) -> bool:
    """Whether the student did none of the work in a category that has a minimum, and none is awaited."""
    if final.withheld not in (None, NoMark.EXCUSED, NoMark.ABSENT):
        return False
    if not final.below_minimum:
        return bool(final.unproven)
    parts, firsts = course.parts(), course.resits()
    sat = {
        parts[firsts.get(at, at)][1].category
        for at, part in enumerate(marks.parts)
        if not (student.id in part.absent or isinstance(part.shares[student.id], NoMark))
    }
    return not sat.issuperset(final.below_minimum)


def _titles(course: CourseFile, marks: CourseMarks) -> list[str]:
    """Adds the file's name to a repeated title, so that the column `dropped` can tell them apart."""
    uses = Counter(part.title for part in marks.parts)
    files = [each.path for each in course.release] + [each.table for each in course.outside]
    return [
        f"{part.title}, {file}" if course.category and uses[part.title] > 1 else part.title
        for part, file in zip(marks.parts, files)
    ]


def _columns(course: CourseFile, titles: list[str]) -> list[str]:
    resits = course.resits()
    columns = [
        f"{title} (%, resit of {titles[resits[at]]})"
        if at in resits
        else f"{title} (%, weight {part.weight:g}{f' in {part.category}' if part.category else ''})"
        for at, (title, (_location, part)) in enumerate(zip(titles, course.parts()))
    ]
    if course.is_running_total:
        return columns
    columns += [f"{name} (%, weight {each.weight:g})" for name, each in course.category.items()]
    columns += ["dropped"] if course.category else []
    return [*columns, "percentage", *(["passed"] if course.scale else []), "note"]


def _percentage(share: Share | None) -> Fraction | str | None:
    """49.99999 is shown as 49.9999, since 50 beside a fail would look like a mistake."""
    if not isinstance(share, Fraction):
        return share and _CELLS[share]
    units, rest = divmod(share.numerator * 100 * 10**DECIMALS, share.denominator)
    return Fraction(units, 10**DECIMALS) if rest and units % 100 == 99 else 100 * share


def _remarks(course: CourseFile, final: FinalGrade) -> list[str]:
    if final.unproven and final.withheld in (NoMark.EXCUSED, NoMark.ABSENT):
        return [
            phrase("No grade until they have a mark in @name, which has a minimum", name=name)
            for name in final.unproven
        ]
    if final.withheld or final.share is None:
        return [_WITHHELD[final.withheld or NoMark.EXCUSED]]
    if final.below_minimum:
        return [
            phrase(
                "Did not pass, with under @minimum% in @name",
                name=name,
                minimum=course.category[name].minimum,
            )
            for name in final.below_minimum
        ]
    return [_NOT_ROUNDED_UP] if course.scale and course.scale.would_round_to_pass(final.share) else []


def _weight_notes(course: CourseFile) -> list[str]:
    """Weights need not add up to 100, but a sum of 90 is more often a slip."""
    weights = {name: as_written(each.weight) for name, each in course.category.items()}
    if (total := sum(weights.values())) in (0, 1, 100):
        return []
    shares = ", ".join(f"{name} {number_text(100 * each / total, 2)}%" for name, each in weights.items())
    return [
        phrase(
            "The categories' weights add up to @total, so they count as @shares.", total=total, shares=shares
        )
    ]
