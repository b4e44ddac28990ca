"""A course's gradebook: each student's final grade, and what it was made from."""

from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from ...engine.arithmetic import Fraction
from ...support.phrases import DECIMALS, number_text, phrase
from ..course_file import CourseFile
from ..grade_scale import as_written
from ..people.roster import Student
from .course_marks import CourseMarks, course_marks
from .final_grades import FinalGrade, NoMark, Scheme, Share
from .gradebook import Entry, Gradebook, note_on
from .results import Results

_CELLS = {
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
    NoMark.ABSENT: phrase("No grade, as nothing was handed in for a category that has a minimum"),
    NoMark.AWAITED: phrase("No grade yet, only the percentage of the work so far"),
}
_NOT_ROUNDED_UP = phrase("Just below the pass, and not rounded up to it without round_up_to_pass = true")


def course_gradebook(
    course: CourseFile, results_of: Callable[[Path], Results], left: Iterable[Student | str] = ()
) -> Gradebook:
    """Those who have `left` the course are not in it."""
    scheme = Scheme(course)
    marks = course_marks(course, results_of, left)
    titles, out_of = _titles(course, marks), as_written(course.out_of)
    entries, remarked = [], {}
    for student in marks.students:
        shares = [part.shares[student.id] for part in marks.parts]
        final = scheme.final_grade(shares)
        details: list[str | Fraction | None] = []
        details += [_CELLS[each] if isinstance(each, NoMark) else 100 * each for each in shares]
        remarks = _remarks(course, final)
        for remark in remarks:
            remarked.setdefault(remark, []).append(student.id)
        if not course.is_running_total:
            details += [_percentage(final.categories[name]) for name in course.category]
            details += ["; ".join(titles[at] for at in final.dropped)] if course.category else []
            details += [_percentage(final.share)]
            details += [{True: "yes", False: "no", None: ""}[final.is_pass]] if course.scale else []
            absent = [title for title, part in zip(titles, marks.parts) if student.id in part.absent]
            details += ["; ".join([*remarks, *(f"Missing: {title}" for title in absent)])]
        total = None if final.withheld or final.share is None else out_of * final.share
        grade = final.grade if course.scale else total
        score, letter = (None, grade) if isinstance(grade, str) else (grade, None)
        entries.append(Entry(student, score, details, letter))
    notes = [note for part in marks.parts for note in part.notes] + _weight_notes(course)
    notes += [note for remark, ids in remarked.items() for note in note_on(remark, ids)]
    top = course.scale.highest if course.scale else out_of
    return Gradebook(
        course.title,
        out_of if isinstance(top, str) else top,
        _columns(course, titles),
        entries,
        marks.code_page,
        notes,
        is_on_scale=bool(course.scale),
    )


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
    if final.withheld or final.share is None:
        return [_WITHHELD[final.withheld or NoMark.EXCUSED]]
    if final.below_minimum:
        return [
            phrase(
                "Failed, as @name is below its minimum of @minimum%",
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
