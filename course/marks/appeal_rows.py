"""A student's objection to the mark of a step, and the instructor's reply."""

from dataclasses import asdict, dataclass
from datetime import datetime

from sqlalchemy import select

from ..releases.record import Record
from ..store.schema import appeals


@dataclass(frozen=True, slots=True)
class Appeal:
    id: str
    student_id: str
    sheet: int
    item: str
    step: str
    raised: datetime
    text: str
    answered: datetime | None = None
    reply: str = ""
    is_upheld: bool = False  # the reply came with a new mark for the step


def appeals_in(record: Record, student_id: str | None = None) -> list[Appeal]:
    """Oldest first."""
    query = select(*(appeals.c[name] for name in Appeal.__slots__)).where(
        appeals.c.release == record.release.id
    )
    if student_id is not None:
        query = query.where(appeals.c.student_id == student_id)
    with record.database.transaction(write=False) as connection:
        return [Appeal(*row) for row in connection.execute(query.order_by(appeals.c.raised, appeals.c.id))]


def save_appeal(record: Record, appeal: Appeal) -> None:
    record.database.upsert(appeals, [asdict(appeal) | {"release": record.release.id}])
