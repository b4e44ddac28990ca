"""The paths in Moodle's "Download all submissions", with or without folders."""

import re

from ...course.submissions.accounts import Account

# The default team has no number.
_START = re.compile(r"([^/]*?)(?:_(\d{1,20}))?_assignsubmission_")


def read_account(path: str) -> Account | None:
    if not (start := _START.match(path)):
        return None
    is_typed = path.endswith("onlinetext.html")
    return Account("moodle", start[1], start[2] or "", "participant", start.end(), is_typed=is_typed)
