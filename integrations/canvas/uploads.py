"""The file names in Canvas's "Download Submissions"."""

import re

from ...course.submissions.accounts import Account

_ENTRY = r"(?:\d+_(?=[^/])|(?=(?P<page>text|link)\.html$))"
_NAMED = re.compile(rf"(?P<name>[^/_\sA-Z]*)(?P<late>_LATE|_late)?_(?P<number>[1-9]\d{{0,19}})_{_ENTRY}")
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<name>anon)_(?P<number>[A-Za-z0-9]{{5}})_{_ENTRY}")
# As in answers_2027_11_20.txt, which is no user and attachment.
_DATED = re.compile(r"[^/_]*_(?:20\d\d|[12]?\d|3[01])_\d\d?_")


def read_account(path: str) -> Account | None:
    anonymous = _ANONYMOUS.match(path)
    start = anonymous or _NAMED.match(path)
    if not start or _DATED.match(path):
        return None
    return Account(
        "canvas",
        start["name"],
        "" if anonymous else start["number"],
        "canvas_id",
        start.end(),
        is_certain=False,
        is_late=bool(start["late"]),
        is_typed=start["page"] == "text",
        heading="h1",
    )
