"""Getting each student their own sheet or feedback, and nobody else's."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from ..course.people.roster import Student
from ..course.releases.record import open_record
from ..course.releases.release import Release, open_release
from ..course.reports.class_marks import current_results
from ..course.reports.details_file import student_details
from ..course.reports.gradebook import Download, caveats, note_on
from ..course.reports.results import Results
from ..course.store.entries import now
from ..course.submissions.sightings import note_handed_back
from ..support.errors import InputError, unknown
from ..support.files import save
from ..support.headers import Headers, check_headers
from ..support.text_files import read_bytes
from ..support.times import written_time
from .gradebooks import check_out, refuse_roster, refuse_unasked_trial
from .mail_merge import mail_merge
from .moodle.feedback_files import moodle_zip
from .parcels import Parcel

WAYS = ("moodle", "mail-merge")
ATTACHMENTS = Path("private/attachments")


def deliver(
    release: Path | str,
    to: str,
    out: Path | str,
    *,
    feedback: Path | str | None = None,
    worksheet: Path | str | None = None,
    headers: Headers | None = None,
    early: bool = False,
    trial: bool | None = None,
    jobs: int | None = None,
) -> Download:
    """Packs each student's sheet. If `feedback` names a results folder, it packs their feedback instead."""
    out = Path(out)
    if to not in WAYS:
        raise InputError(unknown("way", to, WAYS), place="--to")
    if (to == "moodle") != bool(worksheet):
        cause = "is only for moodle" if worksheet else "name the assignment's grading worksheet from Moodle"
        raise InputError(cause, place="--worksheet")
    check_headers(headers, worksheet)
    check_out(out, ".zip" if worksheet else ".xlsx" if out.suffix.lower() == ".xlsx" else ".csv", worksheet)
    opened, students = open_release(Path(release))
    opened.keep_out_of_handouts(out)
    refuse_roster(out, students, opened.language.code_page)
    results = current_results(release, trial, jobs) if feedback else None
    if results:
        refuse_unasked_trial(results, trial)
    parcels = (
        _feedback_parcels(results, Path(feedback), early)
        if results and feedback
        else _sheet_parcels(opened, students, early)
    )
    if results and not worksheet:
        parcels = [_copied(each, opened.folder / ATTACHMENTS / ("trial" * results.trial)) for each in parcels]
    try:
        download = (
            moodle_zip(parcels, read_bytes(Path(worksheet)), opened.language.code_page, headers)
            if worksheet
            else mail_merge(parcels, opened.assignment.title, out.suffix.lower())
        )
    except InputError as error:
        raise error.within(worksheet) from None
    if results and not results.trial:
        marked = {each.id for each in results.students if each.receipt}
        with open_record(opened) as record:
            note_handed_back(record, [each for each in download.recipients if each.id in marked], now())
    save(out, [download.data])
    if not results:
        return download
    waiting = note_on("Left out, as they still have time", [] if early else [*results.working])
    pending = [each.id for each in results.students if each.status == "pending"]
    waiting += note_on("Left out, as their work is pending", pending)
    return replace(download, notes=[*caveats(results), *waiting, *download.notes])


def _copied(parcel: Parcel, folder: Path) -> Parcel:
    """Before the mail is sent, the results folder may be filled with another release's solutions."""
    folder.mkdir(parents=True, exist_ok=True)
    copies = {name: shutil.copyfile(path, folder / path.name) for name, path in parcel.files.items()}
    return Parcel(parcel.student, copies)


def _sheet_parcels(release: Release, students: Sequence[Student], early: bool) -> list[Parcel]:
    assignment = release.assignment
    if assignment.minutes:
        raise InputError(
            "is a timed quiz, so only the server shows its sheets; see stepmark links and stepmark serve",
            release.folder,
        )
    if release.is_exam:
        raise InputError(
            "is an exam, whose sheets are handed out on paper; see stepmark print", release.folder
        )
    if not early and assignment.opening and now() < assignment.opening:
        opens = written_time(assignment.opening, assignment.zone)
        raise InputError(f"does not open until {opens}; wait, or use --early", release.folder)
    parcels = []
    for student in students:
        folder = release.handout_folder(student)
        files = {name: folder / name for name in ("sheet.html", "sheet.pdf", "answers.txt")}
        files = {name: path for name, path in files.items() if path.is_file()}
        if len(files) < 2 or "answers.txt" not in files:
            raise InputError("lacks the sheet or its answer file; run stepmark generate again", folder)
        files |= {path.name: path for path in sorted(folder.glob("*.py"))}
        parcels.append(Parcel(student, files))
    return parcels


def _feedback_parcels(results: Results, folder: Path, early: bool) -> list[Parcel]:
    """`results` are the record's, with which the pages in the folder must agree.

    A student with an extension or with pending work is left out, and holds up nobody else.
    """
    if not early and len(results.working) == len(results.students):
        until = written_time(min(results.working.values()), results.release.assignment.zone)
        raise InputError(
            f"work is taken until {until}, and feedback shows the solution; wait, or use --early"
        )
    students, parcels = {student.id: student for student in results.roster}, []
    for result, written in zip_longest(results.students, student_details(folder)):
        stored = written and [written[name] for name in ("student_id", "status", "receipt", "score")]
        if not result or stored != [
            result.id,
            result.status,
            result.receipt,
            None if result.score is None else float(result.score),
        ]:
            raise InputError("does not have the present marks of this release; run stepmark regrade", folder)
        if not (folder / result.feedback).is_file():
            raise InputError("is missing; run stepmark regrade", folder / result.feedback)
        if result.status != "pending" and (early or result.id not in results.working):
            parcels.append(Parcel(students[result.id], {"feedback.html": folder / result.feedback}))
    return parcels
