"""Submissions, marks, extensions, overrides, settings and events."""

from typing import Any

from alembic import op
from sqlalchemy import JSON, Boolean, Column, DateTime, Integer, LargeBinary, Text

revision = "0001"
down_revision = None


def _create(name: str, key: list[str], required: dict[str, Any], optional: dict[str, Any]) -> None:
    op.create_table(
        name,
        *(Column(each, Text, primary_key=True) for each in ("release", *key)),
        *(Column(each, kind, nullable=each in optional) for each, kind in (optional | required).items()),
    )


def upgrade() -> None:
    texts = dict.fromkeys(["source", "name", "digest", "origin"], Text)
    _create(
        "submissions",
        ["student_id", "receipt"],
        texts | {"sheet": Integer, "batch": Integer, "accepted": Boolean, "packed": LargeBinary},
        {"time": DateTime, "problem": Text},
    )
    _create("marks", ["student_id"], {"status": Text, "basis": Text}, {"score": Text, "receipt": Text})
    _create("extensions", ["student_id"], {"extra_minutes": Integer, "reason": Text}, {"until": DateTime})
    _create("overrides", ["student_id", "item", "step"], {"score": Text, "out_of": Text, "reason": Text}, {})
    _create("settings", ["name"], {"value": JSON}, {})
    _create("events", ["student_id", "id"], {"time": DateTime, "text": Text}, {})
