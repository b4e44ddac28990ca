"""From files to the record: `sources` → `texts` → `matching` and `timetable` → `intake` → `merging`."""

from .sources import MOST_SUBMISSION_BYTES
from .texts import answer_text

__all__ = ["MOST_SUBMISSION_BYTES", "answer_text"]
