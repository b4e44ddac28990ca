"""The course: people with roles, what changes in a release, stored step marks, and events as data.

Each release becomes a course of its own, with the release's id. Its people and settings are in its folder, so
they are taken in when it is next opened.
"""

from collections.abc import Callable
from typing import Any

from alembic import op
from sqlalchemy import JSON, Boolean, Column, DateTime, Integer, LargeBinary, MetaData, Table, Text, select

revision = "0006"
down_revision = "0005"

Row = dict[str, Any]

# How each routine sentence began, with its kind and who did it.
_ROUTINE = {
    "a link was made": ("link_made", "unknown"),
    "a link was revoked": ("link_revoked", "unknown"),
    "started the quiz": ("quiz_started", "student"),
    "time ran out, and the saved work was handed in": ("time_ran_out", "clock"),
    "opened the worked solutions": ("saw_results", "student"),
}


def _create(name: str, key: dict[str, Any], required: dict[str, Any], optional: dict[str, Any]) -> Table:
    return op.create_table(
        name,
        *(Column(each, kind, primary_key=True) for each, kind in key.items()),
        *(Column(each, kind, nullable=each in optional) for each, kind in (required | optional).items()),
    )


def _texts(names: str) -> dict[str, Any]:
    return dict.fromkeys(names.split(), Text)


def _rows(name: str) -> list[Row]:
    table = Table(name, MetaData(), autoload_with=op.get_bind())
    return [dict(row) for row in op.get_bind().execute(select(table)).mappings()]


def _remake(name: str, convert: Callable[[Row], Row], *columns: dict[str, Any]) -> None:
    """SQLite cannot alter a primary key."""
    rows = _rows(name)
    op.drop_table(name)
    table = _create(name, *columns)
    op.bulk_insert(
        table, [{each.name: row[each.name] for each in table.columns} for row in map(convert, rows)]
    )


def _event(row: Row) -> Row:
    start = next(filter(row["text"].startswith, _ROUTINE), "")
    kind, role = _ROUTINE.get(
        start, ("note", "student" if row["text"].startswith("appealed ") else "unknown")
    )
    details = {"time_ran_out": {"receipt": row["text"].split()[-1]}, "note": {"text": row["text"]}}.get(
        kind, {}
    )
    actor = row["student_id"] if role == "student" else ""
    return row | {"kind": kind, "role": role, "actor_id": actor, "details": details}


def _setting(row: Row) -> Row:
    if row["name"] != "published":
        return row
    return row | {"name": "results", "value": {"state": "published" if row["value"] else "waiting"}}


def upgrade() -> None:
    _create("courses", _texts("course"), {"revision": Integer, "has_moved": Boolean}, {})
    _create("releases", _texts("course release"), {"settings": JSON}, {})
    _create(
        "people",
        _texts("course id"),
        _texts("role name") | {"columns": JSON, "position": Integer, "groups": JSON},
        {"left": DateTime},
    )
    _create(
        "arrangements",
        _texts("course student_id"),
        {"days": Integer, "extra_minutes": Integer} | _texts("extra_share reason"),
        {},
    )
    _create("sheets", _texts("release student_id"), {"sheet": Integer, "first": Integer}, {})
    _create(
        "markings",
        _texts("release student_id") | {"sheet": Integer, "digest": Text},
        _texts("summary version")
        | {"packed_steps": LargeBinary, "packed_traits": LargeBinary, "issued": DateTime},
        {},
    )
    _create("held_marks", _texts("release student_id"), _texts("receipt share_lost"), {"deadline": DateTime})
    op.add_column("submissions", Column("packed_answers", LargeBinary))
    op.add_column("submissions", Column("received", DateTime))
    op.add_column("marks", Column("stamp", Text, nullable=False, server_default=""))

    sightings = _create(
        "sightings", _texts("release student_id") | {"sheet": Integer}, {"time": DateTime}, {}
    )
    op.bulk_insert(
        sightings,
        [
            {name: row[name] for name in ("release", "student_id", "sheet")} | {"time": row["saw_solutions"]}
            for row in _rows("sittings")
            if row["saw_solutions"]
        ],
    )
    with op.batch_alter_table("sittings") as sittings:
        sittings.drop_column("saw_solutions")

    _remake("settings", _setting, _texts("release name"), {"value": JSON}, {})
    _remake(
        "overrides",
        lambda row: row | {"sheet": 1 if row["item"] else 0},
        _texts("release student_id item step") | {"sheet": Integer},
        _texts("score out_of reason"),
        {},
    )
    _remake(
        "events",
        _event,
        _texts("release student_id id"),
        _texts("kind role actor_id") | {"time": DateTime, "details": JSON},
        {},
    )
    _remake(
        "links",
        lambda row: row | {"course": row["release"], "person": row["student_id"], "only_release": ""},
        _texts("course digest"),
        _texts("role person only_release") | {"made": DateTime},
        {},
    )
    _remake(
        "logins",
        lambda row: row | {"course": row["release"]},
        _texts("course digest"),
        {"link": Text, "expires": DateTime},
        {},
    )
    op.create_index("logins_by_link", "logins", ["link"])
