"""When work in the browser was last saved."""

from datetime import UTC, datetime

from alembic import op
from sqlalchemy import JSON, Column, DateTime, column, select, table, update

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("sittings", Column("saved", DateTime))
    names = ("release", "student_id", "sheet")
    sittings = table("sittings", *map(column, names), column("draft", JSON), column("saved", DateTime))
    connection, now = op.get_bind(), datetime.now(UTC).timestamp()
    # For work that is saved already, the browser's stamp on its last edit is all there is.
    for row in connection.execute(select(sittings)).mappings().all():
        if row["draft"]:
            seconds = min(now, max(typed["at"] for typed in row["draft"].values()) / 1000)
            theirs = update(sittings).where(*(sittings.c[name] == row[name] for name in names))
            connection.execute(theirs.values(saved=datetime.fromtimestamp(seconds, UTC).replace(tzinfo=None)))
