"""The tables as the latest migration leaves them. One database can hold many courses."""

import json
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    DateTime,
    Dialect,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    false,
)

from ...engine.arithmetic import Fraction
from ...support.phrases import Phrase, from_stored, joined, to_stored
from .entries import Fault, State
from .events import Kind, Role
from .papers import Match, PageState


class Instant(TypeDecorator[datetime]):
    """Stored in UTC, since SQLite keeps no zone."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value and not value.tzinfo:
            raise ValueError("a time in the record needs its zone")
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: Any, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Exact(TypeDecorator[Fraction]):
    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Fraction | None, dialect: Dialect) -> str | None:
        return None if value is None else str(value)

    def process_result_value(self, value: Any, dialect: Dialect) -> Fraction | None:
        return None if value is None else Fraction(value)


class Phrased(TypeDecorator[str]):
    """A phrase as JSON. Earlier records hold just its English, which never begins with a bracket."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and json.dumps(to_stored(value if isinstance(value, Phrase) else joined("", [value])))

    def process_result_value(self, value: Any, dialect: Dialect) -> str | None:
        return from_stored(json.loads(value)) if value and value.startswith("[") else value


class Named(TypeDecorator[StrEnum]):
    """Plain text, so that a new member needs no migration."""

    impl = Text
    cache_ok = True

    def __init__(self, members: type[StrEnum]) -> None:
        super().__init__()
        self.members = members

    def process_bind_param(self, value: StrEnum | None, dialect: Dialect) -> str | None:
        return value and value.value

    def process_result_value(self, value: Any, dialect: Dialect) -> StrEnum | None:
        return value and self.members(value)


metadata = MetaData()


def _table(name: str, key: list[str], *columns: Column[Any] | Index) -> Table:
    keys = (Column(each, Integer if each == "sheet" else Text, primary_key=True) for each in key)
    return Table(name, metadata, *keys, *columns)


def release_table(name: str, key: list[str], *columns: Column[Any] | Index) -> Table:
    """A table whose primary key is the release and the given columns."""
    return _table(name, ["release", *key], *columns)


def course_table(name: str, key: list[str], *columns: Column[Any] | Index) -> Table:
    return _table(name, ["course", *key], *columns)


courses = course_table(
    "courses", [], Column("revision", Integer, nullable=False), Column("has_moved", Boolean, nullable=False)
)
releases = course_table("releases", ["release"], Column("settings", JSON, nullable=False))
people = course_table(
    "people",
    ["id"],
    Column("role", Named(Role), nullable=False),
    Column("name", Text, nullable=False),
    Column("columns", JSON, nullable=False),
    Column("position", Integer, nullable=False),
    Column("groups", JSON, nullable=False),
    Column("left", Instant),
)
arrangements = course_table(
    "arrangements",
    ["student_id"],
    Column("days", Integer, nullable=False),
    Column("extra_minutes", Integer, nullable=False),
    Column("extra_share", Exact, nullable=False),
    Column("reason", Text, nullable=False),
)
links = course_table(
    "links",
    ["digest"],
    Column("role", Named(Role), nullable=False),
    Column("person", Text, nullable=False),
    Column("only_release", Text, nullable=False),
    Column("made", Instant, nullable=False),
    Column("is_from_lms", Boolean, nullable=False, server_default=false()),
)
logins = course_table(
    "logins",
    ["digest"],
    Column("link", Text, nullable=False),
    Column("expires", Instant, nullable=False),
    Index("logins_by_link", "link"),
)


def _texts(names: str) -> list[Column[str]]:
    return [Column(name, Text, nullable=False) for name in names.split()]


lti_platforms = course_table(
    "lti_platforms",
    [],
    *_texts("issuer client_id deployment_id context_id auth_url token_url jwks_url context_title"),
    *_texts("members_url columns_url sync_failure sync_detail draw_failure"),
    Column("origins", JSON, nullable=False),
    Column("offers", JSON, nullable=False),
    Column("synced", Instant),
)
lti_invitations = course_table(
    "lti_invitations", [], *_texts("digest lms server"), Column("expires", Instant, nullable=False)
)
lti_accounts = course_table(
    "lti_accounts",
    ["issuer", "subject"],
    Column("role", Named(Role), nullable=False),
    *_texts("name email number student_id staff_id doubt"),
    Column("is_member", Boolean, nullable=False),
)
lti_columns = course_table("lti_columns", ["url"], *_texts("assignment"))
lti_deliveries = course_table(
    "lti_deliveries",
    ["url", "subject"],
    *_texts("failure detail"),
    Column("held", Text),
    Column("stamp", Instant),
    Column("tries", Integer, nullable=False),
    Column("retry", Instant),
)
lti_nonces = course_table("lti_nonces", ["nonce"], Column("expires", Instant, nullable=False))

sheets = release_table(
    "sheets",
    ["student_id"],
    Column("sheet", Integer, nullable=False),
    Column("first", Integer, nullable=False),
)
sightings = release_table("sightings", ["student_id", "sheet"], Column("time", Instant, nullable=False))
markings = release_table(
    "markings",
    ["student_id", "sheet", "digest"],
    Column("summary", Text, nullable=False),
    Column("version", Text, nullable=False),
    Column("packed_steps", LargeBinary, nullable=False),
    Column("packed_traits", LargeBinary, nullable=False),
    Column("issued", Instant, nullable=False),
)
held_marks = release_table(
    "held_marks",
    ["student_id"],
    Column("receipt", Text, nullable=False),
    Column("share_lost", Exact, nullable=False),
    Column("deadline", Instant),
)
submissions = release_table(
    "submissions",
    ["student_id", "receipt"],
    Column("source", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("time", Instant),
    Column("digest", Text, nullable=False),
    Column("sheet", Integer, nullable=False),
    Column("batch", Integer, nullable=False),
    Column("origin", Text, nullable=False),
    Column("problem", Phrased),
    Column("packed", LargeBinary, nullable=False),
    Column("state", Named(State), nullable=False),
    Column("fault", Named(Fault)),
    Column("named", Text),
    Column("account", Text),
    Column("dated", Instant),
    Column("packed_answers", LargeBinary),
    Column("received", Instant),
    Column("was_late", Boolean, nullable=False),
)
marks = release_table(
    "marks",
    ["student_id"],
    Column("status", Text, nullable=False),
    Column("score", Exact),
    Column("receipt", Text),
    Column("basis", Text, nullable=False),
    Column("stamp", Text, nullable=False),
)
extensions = release_table(
    "extensions",
    ["student_id"],
    Column("until", Instant),
    Column("extra_minutes", Integer, nullable=False),
    Column("reason", Text, nullable=False),
    Column("extra_attempts", Integer, nullable=False, server_default="0"),
)
overrides = release_table(
    "overrides",
    ["student_id", "item", "step", "sheet"],
    Column("score", Exact, nullable=False),
    Column("out_of", Exact, nullable=False),
    Column("reason", Text, nullable=False),
)
settings = release_table("settings", ["name"], Column("value", JSON, nullable=False))
# Those of a whole course stand under its id.
events = release_table(
    "events",
    ["student_id", "id"],
    Column("kind", Named(Kind), nullable=False),
    Column("role", Named(Role), nullable=False),
    Column("actor_id", Text, nullable=False),
    Column("time", Instant, nullable=False),
    Column("details", JSON, nullable=False),
)
sittings = release_table(
    "sittings",
    ["student_id"],
    Column("sheet", Integer, nullable=False),
    Column("draft", JSON, nullable=False),
    Column("started", Instant),
    Column("collected", Instant),
    Column("free_attempts", Integer, nullable=False),
    Column("saved", Instant),
)
appeals = release_table(
    "appeals",
    ["student_id", "id"],
    Column("sheet", Integer, nullable=False),
    Column("item", Text, nullable=False),
    Column("step", Text, nullable=False),
    Column("raised", Instant, nullable=False),
    Column("text", Text, nullable=False),
    Column("answered", Instant),
    Column("reply", Text, nullable=False),
    Column("is_upheld", Boolean, nullable=False),
    Column("receipt", Text),
)
papers = release_table(
    "papers",
    ["id"],
    Column("variant", Text, nullable=False),
    Column("sheet", Integer, nullable=False),
    Column("copy", Integer, nullable=False),
    Column("match", Named(Match), nullable=False),
    Column("student_id", Text, nullable=False),
    Column("number", Text, nullable=False),
    Column("is_number_sure", Boolean, nullable=False),
    Column("confirmed", JSON, nullable=False),
    Column("boxes", JSON, nullable=False),
    Column("to_review", JSON, nullable=False),
    Column("is_settled", Boolean, nullable=False),
    Column("reviewer", Text, nullable=False),
    Column("held_until", Instant),
)
scanned_pages = release_table(
    "scanned_pages",
    ["id"],
    Column("file", Text, nullable=False),
    Column("place", Integer, nullable=False),
    Column("time", Instant, nullable=False),
    Column("state", Named(PageState), nullable=False),
    Column("cause", Text, nullable=False),
    Column("paper", Text, nullable=False),
    Column("page", Integer, nullable=False),
    Column("layout", Text, nullable=False),
    Column("readings", JSON, nullable=False),
)
rubrics = release_table("rubrics", ["item", "step"], Column("lines", JSON, nullable=False))
comments = release_table(
    "comments", ["item", "step", "id"], *_texts("text author"), Column("time", Instant, nullable=False)
)
written_marks = release_table(
    "written_marks",
    ["student_id", "sheet", "item", "step", "digest"],
    Column("lines", JSON, nullable=False),
    Column("comments", JSON, nullable=False),
    *_texts("note marker"),
    Column("time", Instant, nullable=False),
)
holds = release_table(
    "holds", ["marker", "item", "step"], *_texts("answer"), Column("until", Instant, nullable=False)
)
