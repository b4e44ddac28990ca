"""The server's links, logins and sittings."""

from typing import Any

from alembic import op
from sqlalchemy import JSON, Column, DateTime, Integer, Text

revision = "0002"
down_revision = "0001"


def _key(*names: str) -> list[Column[Any]]:
    return [Column(name, Text, primary_key=True) for name in ("release", *names)]


def upgrade() -> None:
    op.create_table(
        "links",
        *_key("role", "student_id"),
        Column("digest", Text, nullable=False),
        Column("made", DateTime, nullable=False),
    )
    op.create_index("links_by_digest", "links", ["digest"], unique=True)
    op.create_table(
        "logins",
        *_key("digest"),
        Column("link", Text, nullable=False),
        Column("expires", DateTime, nullable=False),
    )
    op.create_index("logins_by_link", "logins", ["link"])
    op.create_table(
        "sittings",
        *_key("student_id"),
        Column("sheet", Integer, nullable=False),
        Column("draft", JSON, nullable=False),
        Column("started", DateTime),
        Column("collected", DateTime),
        Column("free_attempts", Integer, nullable=False),
        Column("saw_solutions", DateTime),
    )
