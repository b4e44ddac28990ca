"""Personal links, and the logins that they are exchanged for. Only hashes of either are stored."""

import hashlib
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from sqlalchemy import bindparam, delete, insert, select

from ..releases.record import Record
from ..store.entries import now
from ..store.schema import links, logins

LOGIN_LIFETIME = timedelta(days=30)
MOST_LOGINS = 20  # per link; the oldest gives way

_HOLDER_OF_LOGIN = (
    select(links.c.role, links.c.student_id)
    .join_from(logins, links, logins.c.link == links.c.digest)
    .where(
        logins.c.release == bindparam("release"),
        logins.c.digest == bindparam("digest"),
        logins.c.expires > bindparam("time"),
    )
)


@dataclass(frozen=True, slots=True)
class Holder:
    role: Literal["student", "instructor"]
    student_id: str = ""


INSTRUCTOR = Holder("instructor")


def _new_token() -> str:
    return secrets.token_hex(20)  # no signs that a mail program would take for the link's end


def _digest(token: str) -> str:
    """A fast hash is enough for 160 random bits."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


@dataclass(frozen=True)
class Links:
    record: Record

    def make(self, holders: Iterable[Holder]) -> dict[Holder, str]:
        """A new token for each. Their earlier links and logins stop working."""
        tokens = {holder: _new_token() for holder in holders}
        shared = {"release": self.record.release.id, "made": now()}
        rows = [
            shared | {"role": holder.role, "student_id": holder.student_id, "digest": _digest(token)}
            for holder, token in tokens.items()
        ]
        self.record.database.upsert(links, rows)
        return tokens

    def holders(self) -> set[Holder]:
        query = select(links.c.role, links.c.student_id).where(links.c.release == self.record.release.id)
        with self.record.database.transaction(write=False) as connection:
            return {Holder(*row) for row in connection.execute(query)}

    def revoke(self, holders: Iterable[Holder]) -> int:
        """Returns how many had a link. A login lasts only as long as its link."""
        ours = delete(links).where(links.c.release == self.record.release.id)
        with self.record.transaction() as connection:
            return sum(
                connection.execute(
                    ours.where(links.c.role == holder.role, links.c.student_id == holder.student_id)
                ).rowcount
                for holder in holders
            )

    def holder_of_link(self, token: str) -> Holder | None:
        query = select(links.c.role, links.c.student_id).where(
            links.c.release == self.record.release.id, links.c.digest == _digest(token)
        )
        with self.record.database.transaction(write=False) as connection:
            row = connection.execute(query).first()
        return None if row is None else Holder(*row)

    def log_in(self, link_token: str, time: datetime) -> str:
        """The token for a cookie."""
        token, link = _new_token(), _digest(link_token)
        newest = select(logins.c.digest).where(logins.c.link == link).order_by(logins.c.expires.desc())
        with self.record.transaction() as connection:
            if surplus := connection.scalars(newest).all()[MOST_LOGINS - 1 :]:
                connection.execute(delete(logins).where(logins.c.link == link, logins.c.digest.in_(surplus)))
            row = {"release": self.record.release.id, "digest": _digest(token), "link": link}
            connection.execute(insert(logins), row | {"expires": time + LOGIN_LIFETIME})
        return token

    def holder_of_login(self, token: str, time: datetime) -> Holder | None:
        wanted = {"release": self.record.release.id, "digest": _digest(token), "time": time}
        with self.record.database.transaction(write=False) as connection:
            row = connection.execute(_HOLDER_OF_LOGIN, wanted).first()
        return None if row is None else Holder(*row)

    def log_out(self, token: str) -> None:
        with self.record.transaction() as connection:
            connection.execute(
                delete(logins).where(
                    logins.c.release == self.record.release.id, logins.c.digest == _digest(token)
                )
            )
