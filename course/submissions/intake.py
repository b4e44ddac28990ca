"""Reading a batch of uploads as submissions. Every file gets an outcome."""

import hashlib
import json
from dataclasses import dataclass, field
from datetime import datetime

from ...grader.answer_file import read_header
from ...support.errors import InputError
from ...support.phrases import listed
from ..people.lookup import People
from ..releases.release import Release
from ..store.entries import Submission, digest_of, pack
from .owners import Matcher, account_in
from .sources import Source, Upload
from .texts import is_synthetic, looks_answered, text_of
from .timetable import Timetable

MOST_KEPT_BYTES = 150_000_000  # compressed
NOBODY = ""  # the student of a file that is unmatched


@dataclass(frozen=True, slots=True)
class Arrival:
    submission: Submission
    is_work: bool  # a student's, with answers in it
    is_synthetic: bool
    is_unconfirmed: bool
    is_vouched: bool  # Moodle's worksheet says who uploaded it
    states_sheet: bool
    code_page: str | None  # if it was not Unicode


@dataclass
class Batch:
    origin: str = ""
    arrivals: list[Arrival] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def is_trial(self) -> bool:
        synthetic = any(each.is_synthetic for each in self.arrivals)
        return synthetic and not any(each.is_work and not each.is_synthetic for each in self.arrivals)


def receipt_for(release: Release, *facts: str | datetime | None) -> str:
    """The same on every run, so that a file is recorded once however often it is graded."""
    return hashlib.sha256(json.dumps([release.id, *facts], default=str).encode()).hexdigest()[:12]


def read_batch(source: Source, release: Release, people: People, timetable: Timetable) -> Batch:
    origin = str(source.path.resolve()).encode(errors="replace").decode()
    batch, matcher, kept = Batch(origin, notes=list(timetable.notes)), Matcher(people, timetable), 0
    for upload in source:
        batch.arrivals.append(_arrival(upload, origin, release, matcher, timetable))
        kept += len(batch.arrivals[-1].submission.packed)
        if kept > MOST_KEPT_BYTES:
            raise InputError(
                f"holds more than the limit of {MOST_KEPT_BYTES:,} bytes of compressed text", source.path
            )
    if legacy := [each.submission.name for each in batch.arrivals if each.code_page]:
        batch.notes.append(f"These were read as {release.language.code_page}: {listed(legacy)}.")
    if source.hidden:
        batch.notes.append(f"Hidden and system files were passed over: {listed(source.hidden)}.")
    if unused := timetable.unused():
        batch.notes.append(f"The table gives times for files that are not here: {listed(unused)}.")
    return batch


def _arrival(
    upload: Upload, origin: str, release: Release, matcher: Matcher, timetable: Timetable
) -> Arrival:
    try:
        (text, encoding), unreadable = text_of(upload, release.language.code_page), None
    except InputError as error:
        text, encoding, unreadable = "", "utf-8", error.cause
    header, account = read_header(text), account_in(upload.name)
    match = matcher.match(upload.name, account, header["student"])
    student_id = match.student.id if match.student else NOBODY
    sheet, problem = release.sheet_number(student_id), unreadable or match.problem
    for code in header["release"] if match.student else ():
        if stated := release.sheet_of(student_id, code):
            sheet = min(sheet, stated)
        else:
            problem = problem or f"is for the release {code[:40]}, and this is {release.id}"
    time = timetable.time_of(student_id, upload.name, account and account.number)
    digest = digest_of(text) if text else hashlib.sha256(upload.data).hexdigest()[:32]
    receipt = receipt_for(release, student_id, upload.name, digest, time, problem)
    source = account.lms if account else "folder"
    return Arrival(
        Submission(
            receipt, student_id, source, upload.name, time, pack(text), digest, sheet, 0, origin, problem
        ),
        not problem and looks_answered(text),
        is_synthetic(text),
        match.is_unconfirmed,
        bool(account and account.number in timetable.participants),
        bool(header["release"]),
        None if "utf" in encoding else encoding,
    )
