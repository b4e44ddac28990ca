"""Personal links, and the logins that they are exchanged for. Only hashes of either are stored."""

import hashlib
import secrets
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import bindparam, select

from ..store import schema
from ..store.course_record import CourseRecord
from ..store.entries import now
from ..store.events import Actor, Event, Kind, Role
from ..store.rows import Rows

LOGIN_LIFETIME = timedelta(days=30)
LMS_LOGIN_LIFETIME = timedelta(hours=12)  # the LMS is not asked again until it ends
MOST_LOGINS = 20  # per link; the oldest gives way

INSTRUCTOR = Actor(Role.INSTRUCTOR)  # of a course that lists no staff


@dataclass(frozen=True, slots=True)
class Link:
    digest: str
    role: Role
    person: str
    only_release: str  # for which it was made, before that joined the course
    made: datetime
    is_from_lms: bool = False  # nobody has its token: it only carries the logins of launches

    @property
    def holder(self) -> Actor:
        return Actor(self.role, self.person)

    def opens(self, release_id: str) -> bool:
        """A staff link that was made for one release opens only that one, since it may have been lent."""
        return self.role is Role.STUDENT or self.only_release in ("", release_id)


@dataclass(frozen=True, slots=True)
class _Login:
    digest: str
    link: str
    expires: datetime


_links, _logins = schema.links.c, schema.logins.c
_LINK_OF_LOGIN = select(*(_links[name] for name in Link.__slots__)).where(
    _logins.course == bindparam("course"),
    _logins.digest == bindparam("digest"),
    _logins.expires > bindparam("time"),
    _links.course == _logins.course,
    _links.digest == _logins.link,
)


def new_token() -> str:
    return secrets.token_hex(20)  # no signs that a mail program would take for the link's end


def _digest(token: str) -> str:
    """A fast hash is enough for 160 random bits."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


@dataclass(frozen=True)
class Links:
    course: CourseRecord

    @property
    def rows(self) -> Rows[Link]:
        return self.course.rows(schema.links, Link)

    @property
    def logins(self) -> Rows[_Login]:
        return self.course.rows(schema.logins, _Login)

    def make(self, holders: Iterable[Actor], *, replacing: bool = True) -> dict[Actor, str]:
        """A new token for each. Their earlier links and logins stop working, unless not `replacing`."""
        tokens = {holder: new_token() for holder in holders}
        self.store(tokens, Kind.LINK_MADE, replacing=replacing)
        return tokens

    def store(self, tokens: Mapping[Actor, str], kind: Kind, *, replacing: bool, **details: str) -> None:
        time = now()
        with self.course.transaction():
            if replacing:
                self._remove(tokens)
            self.rows.add(
                Link(_digest(token), each.role, each.id, "", time) for each, token in tokens.items()
            )
            self.course.log(self.event(kind, each, **details) for each in tokens)

    def has(self, holder: Actor) -> bool:
        return self.rows.first(role=holder.role, person=holder.id, is_from_lms=False) is not None

    def holders(self) -> set[Actor]:
        return {each.holder for each in self.rows.read()}

    def revoke(self, holders: Collection[Actor], *, keep_lms_logins: bool = False) -> int:
        """Returns how many had a link. A login lasts only as long as its link."""
        with self.course.transaction():
            revoked = self._remove(set(holders), is_from_lms=False if keep_lms_logins else None)
            self.course.log(self.event(Kind.LINK_REVOKED, each) for each in revoked)
        return len(revoked)

    def _remove(self, holders: Collection[Actor], is_from_lms: bool | None = None) -> set[Actor]:
        theirs = [each for each in self.rows.read(is_from_lms=is_from_lms) if each.holder in holders]
        for link in theirs:
            self.rows.remove(digest=link.digest)
        return {each.holder for each in theirs}

    def event(self, kind: Kind, holder: Actor, **details: str) -> Event:
        if holder.role is Role.STUDENT:
            return self.course.event(kind, holder.id, **details)
        return self.course.event(kind, person=f"for {holder.id or 'the instructor'}", **details)

    def take_newer(self, other: "Links") -> None:
        """Takes a person's links from another copy of the record, if they changed there more recently."""
        holders = self.holders() | other.holders()
        ours, theirs = self._last_changes(holders), other._last_changes(holders)
        newer = {each for each, time in theirs.items() if each not in ours or time > ours[each]}
        self._remove(newer)
        self.rows.add(each for each in other.rows.read() if each.holder in newer)

    def _last_changes(self, holders: Iterable[Actor]) -> dict[Actor, datetime]:
        def subject(event: Event) -> tuple[str, str]:
            return event.student_id, event.details.get("person", "")

        named = {subject(self.event(Kind.LINK_REVOKED, each)): each for each in holders}
        revoked = self.course.events.read(kind=Kind.LINK_REVOKED)
        changes = [(named[subject(each)], each.time) for each in revoked if subject(each) in named]
        changes += [(each.holder, each.made) for each in self.rows.read(is_from_lms=False)]
        return dict(sorted(changes, key=lambda change: change[1]))

    def with_token(self, token: str) -> Link | None:
        return self.rows.first(digest=_digest(token))

    def log_in(self, link_token: str, time: datetime) -> str:
        """The token for a cookie."""
        return self._log_in(_digest(link_token), time + LOGIN_LIFETIME)

    def log_in_from_lms(self, holder: Actor, time: datetime) -> str:
        with self.course.transaction():
            if not (link := self.rows.first(role=holder.role, person=holder.id, is_from_lms=True)):
                link = Link(_digest(new_token()), holder.role, holder.id, "", now(), is_from_lms=True)
                self.rows.add([link])
            return self._log_in(link.digest, time + LMS_LOGIN_LIFETIME)

    def _log_in(self, link: str, expires: datetime) -> str:
        token = new_token()
        with self.course.transaction():
            newest = sorted(self.logins.read(link=link), key=lambda each: each.expires, reverse=True)
            for surplus in newest[MOST_LOGINS - 1 :]:
                self.logins.remove(digest=surplus.digest)
            self.logins.add([_Login(_digest(token), link, expires)])
        return token

    def of_login(self, token: str, time: datetime) -> Link | None:
        wanted = {"course": self.course.id, "digest": _digest(token), "time": time}
        with self.course.database.transaction(write=False) as connection:
            row = connection.execute(_LINK_OF_LOGIN, wanted).first()
        return None if row is None else Link(*row)

    def log_out(self, token: str) -> None:
        self.logins.remove(digest=_digest(token))
