"""Students' appeals."""

from alembic import op
from sqlalchemy import Boolean, Column, DateTime, Integer, Text

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "appeals",
        *(Column(name, Text, primary_key=True) for name in ("release", "student_id", "id")),
        Column("sheet", Integer, nullable=False),
        Column("item", Text, nullable=False),
        Column("step", Text, nullable=False),
        Column("raised", DateTime, nullable=False),
        Column("text", Text, nullable=False),
        Column("answered", DateTime),
        Column("reply", Text, nullable=False),
        Column("is_upheld", Boolean, nullable=False),
    )
