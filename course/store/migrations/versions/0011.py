"""Whether a submission was late when it came."""

from alembic import op
from sqlalchemy import Boolean, Column, false

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("submissions", Column("was_late", Boolean, nullable=False, server_default=false()))
