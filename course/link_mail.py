"""Personal links by email. A link is stored only once the mail server has taken its email."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from ..support.errors import InputError
from ..support.phrases import command_advice, one_line, phrase
from ..support.workers import Progress
from ..templates.notations.plain import plain_text
from ..templates.text import _
from .course_file import CourseFile
from .courses import Course, open_course
from .mail import Cause, Failure, Letter, Outbox
from .mail_settings import PASSWORD_VARIABLE, Mail
from .people.links import Links, new_token
from .people.roster import Student, folded
from .personal_links import link_address, mail_of, recipients
from .store.course_record import CourseRecord
from .store.events import Actor, Kind, Role

# For one student, whoever asks.
MINUTES_BETWEEN_REQUESTS = 15
MOST_REQUESTS_A_DAY = 3
MOST_REQUESTS_IN_30_DAYS = 10


class EmailedLink(NamedTuple):
    student_id: str  # empty for staff
    name: str
    email: str
    failure: Failure | None  # None if it was sent


def _settings(course: Course) -> tuple[CourseFile, Mail]:
    if not course.file:
        course.require_whole("links --email")
        raise InputError(
            phrase("email needs a course file with a [mail] table") + command_advice("; or use --out"),
            course.folders[0],
        )
    if not course.file.mail:
        cause = phrase("has no [mail] table with host, from and url") + command_advice(
            ". Without one, use --out for a mail merge"
        )
        raise InputError(cause, course.file.path)
    return course.file, course.file.mail


def lacks_password(course_file: Path) -> bool:
    mail = mail_of(course_file)
    return bool(mail and mail.username and not os.environ.get(PASSWORD_VARIABLE))


def email_links(
    release: Path | str,
    students: Iterable[str] = (),
    *,
    staff: bool = False,
    url: str | None = None,
    password: str | None = None,
    progress: Progress | None = None,
) -> list[EmailedLink]:
    """Emails a link to everyone for whom `make_links` would make one. `release` is a course file."""
    with open_course(release, may_be_empty=True) as course:
        return send_links(course, students, staff=staff, url=url, password=password, progress=progress)


def send_links(
    course: Course,
    names: Iterable[str] = (),
    *,
    staff: bool = False,
    url: str | None = None,
    password: str | None = None,
    progress: Progress | None = None,
) -> list[EmailedLink]:
    file, mail = _settings(course)
    record, links, done = course.record, Links(course.record), []
    address, shared = link_address(record, url or mail.url), _shared_emails(course.people.students)
    with _only_sender(record), Outbox(mail, password) as outbox:
        named, lacking = recipients(course, names, staff=staff)
        for holder, person in (named | lacking).items():
            token, student_id = new_token(), person.id if holder.role is Role.STUDENT else ""
            if folded(person.email or "") in shared:
                failure = Failure(Cause.SHARED_ADDRESS)
            else:
                failure = outbox.send(_letter(course, file, person, address + token, is_requested=False))
            if failure:
                _log_failure(record, holder, person, failure)
            else:
                links.store({holder: token}, Kind.LINK_EMAILED, replacing=holder in named)
            done.append(EmailedLink(student_id, person.name, person.email or "", failure))
            if progress:
                progress(len(done), len(named) + len(lacking))
    return done


@contextmanager
def _only_sender(record: CourseRecord) -> Iterator[None]:
    try:
        lock = FileLock(record.home.folder / "mail.lock").acquire(timeout=0)
    except Timeout:
        raise InputError(
            phrase("this course's links are being sent already; try again when that ends")
        ) from None
    with lock:
        yield


def _shared_emails(students: Iterable[Student]) -> set[str]:
    counts = Counter(folded(each.email) for each in students if each.email)
    return {email for email, count in counts.items() if count > 1}


def _letter(course: Course, file: CourseFile, person: Student, link: str, is_requested: bool) -> Letter:
    say, title = plain_text(course.language).text, one_line(file.title)
    paragraphs = [
        say(
            _(
                "This is the personal link of @name to @course:",
                name=one_line(person.name or person.id),
                course=title,
            )
        ),
        link,
        say(
            _(
                "It signs you in for the whole term. Anyone who has it can act in your name,"
                " so do not pass it on."
            )
        ),
        say(
            _(
                "Somebody asked for this link on the course's server. If it was not you, do nothing:"
                " your earlier link still works."
            )
            if is_requested
            else _("If you get more than one of these emails, use the newest.")
        ),
    ]
    subject = say(_("Your personal link to @course", course=title))
    return Letter(person.email or "", title, subject, "\n\n".join(paragraphs) + "\n")


def _log_failure(record: CourseRecord, holder: Actor, person: Student, failure: Failure) -> None:
    with record.transaction():
        record.log(
            [Links(record).event(Kind.LINK_NOT_SENT, holder, email=person.email or "", **failure._asdict())]
        )


def last_failures(record: CourseRecord, students: Iterable[Student]) -> Mapping[str, Failure]:
    """Why the last email to each student failed, unless they have a link or another address since."""
    kinds = (Kind.LINK_NOT_SENT, Kind.LINK_EMAILED, Kind.LINK_MADE)
    events = [each for kind in kinds for each in record.events.read(kind=kind) if each.student_id]
    latest = {each.student_id: each for each in sorted(events, key=lambda each: each.time)}
    emails = {each.id: each.email or "" for each in students}
    return {
        student_id: Failure(Cause(event.details["cause"]), event.details["detail"])
        for student_id, event in latest.items()
        if event.kind is Kind.LINK_NOT_SENT and event.details.get("email") in (None, emails.get(student_id))
    }


def send_another_link(course: Course, email: str, time: datetime) -> Failure | None:
    """For a student who has lost theirs. Anyone can ask, so no earlier link or login is touched.

    One who has no link gets none, since the instructor may have revoked it.
    """
    file, mail = _settings(course)
    owners = [each for each in course.people.students if each.email and folded(each.email) == folded(email)]
    if len(owners) != 1:
        return None
    record, links, holder = course.record, Links(course.record), Actor(Role.STUDENT, owners[0].id)
    with record.transaction(lock=f"{record.id} link request"):
        if not (links.has(holder) and _may_request(record, holder.id, time)):
            return None
        record.log([record.event(Kind.LINK_REQUESTED, holder.id, time)])
    token = new_token()
    with Outbox(mail) as outbox:
        link = link_address(record, mail.url) + token
        failure = outbox.send(_letter(course, file, owners[0], link, is_requested=True))
    if failure:
        _log_failure(record, holder, owners[0], failure)
        return failure
    with record.transaction():
        if links.has(holder):
            links.store({holder: token}, Kind.LINK_EMAILED, replacing=False, requested=time.isoformat())
    return None


def _may_request(record: CourseRecord, student_id: str, time: datetime) -> bool:
    """Only emails that were sent count for long, so that a broken mail server locks nobody out."""
    events, pause = record.events.read(student_id=student_id), timedelta(minutes=MINUTES_BETWEEN_REQUESTS)
    if any(each.kind is Kind.LINK_REQUESTED and time - each.time < pause for each in events):
        return False
    sent = [each.details.get("requested") for each in events if each.kind is Kind.LINK_EMAILED]
    days_ago = [(time - datetime.fromisoformat(each)).days for each in sent if each]
    return (
        sum(days < 1 for days in days_ago) < MOST_REQUESTS_A_DAY
        and sum(days < 30 for days in days_ago) < MOST_REQUESTS_IN_30_DAYS
    )
