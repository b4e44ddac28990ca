"""A submission's state, fault and LMS account as data. They were read from its sentence and its name."""

import re
from typing import Any

from alembic import op
from sqlalchemy import Boolean, Column, DateTime, Text, bindparam, column, select, table, update

revision = "0005"
down_revision = "0004"

WITHDRAWN = "was withdrawn by the instructor"
FAULTS = {
    "misnamed": r"names the student '(.*)' but was handed in as '",
    "several_students": r"names more than one student",
    "outsider": r"was uploaded by '.*', whom the worksheet shows not to be in the release",
    "unmatched": r"names the student |names no student|could be from ",
    "other_release": r"is for the release ",
    "unreadable": r"",
}
ACCOUNTS = {
    "moodle": r"_(\d+)_assignsubmission_",
    "canvas": r"(?:^|/)[^/_\sA-Z]*(?:_LATE|_late)?_(\d+)_(?:\d+_[^/]|(?:text|link)\.html$)",
}
KEY = ("release", "student_id", "receipt")


def upgrade() -> None:
    op.add_column("submissions", Column("state", Text, nullable=False, server_default="handed_in"))
    for name in ("fault", "named", "account"):
        op.add_column("submissions", Column(name, Text))
    op.add_column("submissions", Column("dated", DateTime))
    old = [*map(column, (*KEY, "source", "name", "problem")), column("accepted", Boolean)]
    submissions = table("submissions", *old, *map(column, ("state", "fault", "named", "account")))
    connection = op.get_bind()
    if rows := connection.execute(select(*old)).mappings().all():
        each_row = update(submissions).where(
            *(submissions.c[name] == bindparam(f"of_{name}") for name in KEY)
        )
        connection.execute(
            each_row, [{f"of_{name}": row[name] for name in KEY} | _as_data(row) for row in rows]
        )
    op.drop_column("submissions", "accepted")


def _as_data(row: Any) -> dict[str, str | None]:
    problem, state, fault, named = row["problem"], "handed_in", None, None
    if problem and problem.startswith(WITHDRAWN):
        state, problem = "withdrawn", None if row["accepted"] else problem
    elif problem:
        found = ((name, re.match(pattern, problem)) for name, pattern in FAULTS.items())
        fault, named = next((name, match[1] if match.groups() else None) for name, match in found if match)
    account = re.search(ACCOUNTS[row["source"]], row["name"]) if row["source"] in ACCOUNTS else None
    return {
        "state": "accepted" if row["accepted"] else state,
        "problem": problem,
        "fault": fault,
        "named": named,
        "account": account[1] if account else None,
    }
