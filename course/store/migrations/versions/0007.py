"""Attempts that come with an extension, and the submission that an appeal is about."""

from alembic import op
from sqlalchemy import Column, Integer, Text

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("extensions", Column("extra_attempts", Integer, nullable=False, server_default="0"))
    op.add_column("appeals", Column("receipt", Text))
