"""A gradebook in the format that a system imports."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..course.course_file import CourseFile, read_course_file
from ..course.courses import generated_folders, is_course_file, open_course, private_folder
from ..course.people.enrolment import as_student
from ..course.people.roster import PEOPLE_COLUMNS, Student, read_roster
from ..course.reports.class_marks import current_results
from ..course.reports.course_gradebook import course_gradebook
from ..course.reports.gradebook import (
    REGISTRY_HEADER,
    Download,
    Gradebook,
    Missing,
    registry_list,
    release_gradebook,
    spreadsheet,
)
from ..course.reports.results import Results
from ..engine.arithmetic import Fraction
from ..support.errors import InputError, unknown
from ..support.files import save
from ..support.headers import Headers, check_headers
from ..support.tables import parse_table
from ..support.text_files import read_bytes
from .canvas.gradebook import HEADER as CANVAS_HEADER
from .canvas.gradebook import canvas_gradebook, canvas_into_export
from .moodle.gradebook import moodle_gradebook
from .moodle.worksheet import moodle_worksheet

SPREADSHEETS = ("xlsx", "csv")
FORMATS = ("moodle", "moodle-worksheet", "canvas", "registry", *SPREADSHEETS)


def gradebook(
    source: Path | str,
    to: str,
    out: Path | str,
    *,
    into: Path | str | None = None,
    headers: Headers | None = None,
    missing: Missing | None = None,
    out_of: float | None = None,
    column: str | None = None,
    trial: bool | None = None,
    jobs: int | None = None,
) -> Download:
    """Of a release, or of a course file. The marks are the record's as they stand now."""
    source, out = Path(source), Path(out)
    _check_request(to, into is not None)
    check_headers(headers, into)
    is_workbook = to == "xlsx" or (to == "registry" and out.suffix.lower() == ".xlsx")
    check_out(out, ".xlsx" if is_workbook else ".csv", into)
    if out_of is not None and into:
        raise InputError("the LMS's table sets the maximum", place="--out-of")
    if out_of is not None and not 0 < out_of <= 1_000_000:
        raise InputError("must be above 0, and at most 1,000,000", place="--out-of")
    if missing not in (None, "blank", "zero"):
        raise InputError(unknown("choice", str(missing), ["blank", "zero"]), place="--missing")
    table = read_bytes(Path(into)) if into else None

    def results_of(folder: Path) -> Results:
        results = current_results(folder, trial, jobs)
        results.release.keep_out_of_handouts(out)
        refuse_roster(out, results.roster, results.release.language.code_page)
        if to not in SPREADSHEETS:
            refuse_unasked_trial(results, trial)
        return results

    if is_course_file(source):
        if missing:
            raise InputError("a course says what missing work counts as in its own file", place="--missing")
        course = read_course_file(source)
        if out_of and course.scale:
            raise InputError("the course's [scale] sets the highest grade", place="--out-of")
        for name in filter(None, (course.roster, *(each.table for each in course.outside))):
            check_out(out, out.suffix.lower(), course.folder / name)
        book = course_gradebook(course, results_of, _leavers(course))
        if to not in SPREADSHEETS and not course.is_running_total and not any(book.scored()):
            cause = "nobody has a final grade yet; --to xlsx shows how each student stands so far."
            raise InputError("\n  ".join([cause, *book.notes]), source)
    else:
        book = release_gradebook(results_of(source), missing or "blank")
    book = replace(book.out_of(Fraction(str(out_of))) if out_of else book, title=column or book.title)
    try:
        download = gradebook_file(book, to, table, headers, is_workbook=is_workbook)
    except InputError as error:
        raise error.within(into) from None
    _refuse_other_table(out, download, book.code_page)
    save(out, [download.data])
    return download


def _leavers(course: CourseFile) -> list[Student]:
    """A file with no roster only adds up marks, so its releases stay in whatever course they are."""
    if not ((course.roster and generated_folders(course)) or private_folder(course).exists()):
        return []
    with open_course(course.path) as opened:
        return [as_student(each) for each in opened.record.students() if each.left]


def refuse_unasked_trial(results: Results, trial: bool | None) -> None:
    """For files that go to students or to an LMS, where synthetic marks would pass for real ones."""
    if results.trial and not trial:
        raise InputError(
            "has only the marks of a trial. Grade the class's work first, or add --trial to try this out",
            results.release.folder,
        )


def check_out(out: Path, suffix: str, given: Path | str | None) -> None:
    if out.suffix.lower() != suffix:
        raise InputError(f"must end in {suffix}", out)
    if given and out.resolve() == Path(given).resolve():
        raise InputError("is the table that is read; choose another name, so that it stays as it was", out)


def refuse_roster(out: Path, students: list[Student], code_page: str) -> None:
    """A release does not know its roster's file, but it does know its rows."""
    try:
        found = read_roster(out, code_page).students if out.suffix.lower() != ".zip" and out.exists() else []
    except InputError:
        return
    own = {each.id: each.columns for each in students}
    if any(own.get(each.id) == each.columns for each in found):
        raise InputError("is the roster; choose another name, so that it stays as it was", out)


def _refuse_other_table(out: Path, download: Download, code_page: str) -> None:
    """Only an earlier gradebook is replaced. Any other table may be the instructor's only copy."""

    def header_of(data: bytes) -> list[str]:
        with suppress(InputError):
            return parse_table(data, PEOPLE_COLUMNS, code_page=code_page).header
        return []

    if not (out.is_file() and (header := header_of(read_bytes(out)))):
        return
    own = (
        header == list(REGISTRY_HEADER)
        or header[: len(CANVAS_HEADER)] == CANVAS_HEADER
        or (header[:3] == ["student_id", "name", "email"] and header[3:4] in (["grade"], ["score"]))
        or header[-2:-1] == ["Full name"]  # for Moodle
        or ("Grade" in header[1:] and header[0] == "Identifier")  # Moodle's worksheet
    )
    if not (own or header == header_of(download.data)):
        raise InputError(
            "holds a table that is not a gradebook; choose another name, or delete it first", out
        )


def _check_request(to: str, has_table: bool) -> None:
    if to not in FORMATS:
        raise InputError(unknown("format", to, FORMATS), place="--to")
    if to == "moodle-worksheet" and not has_table:
        raise InputError("name the grading worksheet that you downloaded from Moodle", place="--into")
    if has_table and to not in ("moodle-worksheet", "canvas"):
        raise InputError("is only for moodle-worksheet and canvas", place="--into")


def gradebook_file(
    book: Gradebook,
    to: str,
    table: bytes | None = None,
    headers: Headers | None = None,
    *,
    is_workbook: bool = False,
) -> Download:
    """Writes nothing. `table` is Moodle's worksheet, or Canvas's own export of the gradebook."""
    _check_request(to, table is not None)
    if table is not None:
        return (canvas_into_export if to == "canvas" else moodle_worksheet)(book, table, headers)
    if to in ("moodle", "canvas"):
        return (canvas_gradebook if to == "canvas" else moodle_gradebook)(book)
    if to == "registry":
        return registry_list(book, ".xlsx" if is_workbook else ".csv")
    return spreadsheet(book, f".{to}")
