"""Times as people type them, and as Moodle writes them in English, Greek and Polish."""

import re
from collections.abc import Iterable
from datetime import datetime, time, tzinfo
from functools import cache
from typing import Any

from ...exercises.errors import InputError
from .deadlines import in_zone

END_OF_DAY = time(23, 59)  # what a deadline means by a day alone

_MONTHS = (
    "Ιανουαρίου Ιανουάριος Ιαν stycznia styczeń sty, Φεβρουαρίου Φεβρουάριος Φεβ lutego luty lut,"
    " Μαρτίου Μάρτιος Μαρ marca marzec, Απριλίου Απρίλιος Απρ kwietnia kwiecień kwi,"
    " Μαΐου Μάιος Μάϊος Μαΐ maja maj, Ιουνίου Ιούνιος Ιουν czerwca czerwiec cze,"
    " Ιουλίου Ιούλιος Ιουλ lipca lipiec lip, Αυγούστου Αύγουστος Αυγ sierpnia sierpień sie,"
    " Σεπτεμβρίου Σεπτέμβριος Σεπ września wrzesień wrz,"
    " Οκτωβρίου Οκτώβριος Οκτ października październik paź,"
    " Νοεμβρίου Νοέμβριος Νοε listopada listopad lis, Δεκεμβρίου Δεκέμβριος Δεκ grudnia grudzień gru"
)
_REWRITES = (
    (r"^[^\W\d]+,", ""),  # the day of the week
    (r"(?i)π\.?\s?μ\.?$", "AM"),
    (r"(?i)μ\.?\s?μ\.?$", "PM"),
    ("−", "-"),
    (r"(?:UTC|GMT)\s*(?=[+-])", ""),  # the parser would take UTC+2 for two hours behind
    (r"\s+", " "),
)


def is_day_first(column: Iterable[str]) -> bool | None:
    """How a table orders its dates, if one such as 14/03/2027 shows it and none contradicts that."""
    pairs = [
        (int(found[1]), int(found[2]))
        for text in column
        if (found := re.match(r"(\d\d?)[/-](\d\d?)[/-]", text))
    ]
    orders = {first > second for first, second in pairs if max(first, second) > 12}
    return orders.pop() if len(orders) == 1 else None


def read_time(given: datetime | str, zone: tzinfo | None, day_alone: time = time(0, 0)) -> datetime:
    return in_zone(read_local_time(str(given), day_alone), zone)


def read_local_time(text: str, day_alone: time = time(0, 0), day_first: bool | None = None) -> datetime:
    """With a zone only if the text states one. Without `day_first`, 01/02/2027 is refused."""
    text = text.strip()[:100]
    try:
        found = datetime.fromisoformat(text) if ":" in text else _parsed(text, day_alone, day_first)
    except ValueError:
        found = _parsed(text, day_alone, day_first)
    if not 1990 < found.year < 2200:
        raise InputError(f"the year of '{text}' is not plausible")
    return found


def _parsed(text: str, day_alone: time, day_first: bool | None) -> datetime:
    from dateutil import parser

    tidied = text
    for pattern, replacement in _REWRITES:
        tidied = re.sub(pattern, replacement, tidied).strip()
    if re.match(r"\d{4}", tidied):
        day_first = False
    elif re.match(r"\d\d?\.\d", tidied):
        day_first = True
    orders = (False, True) if day_first is None else (day_first, day_first)
    clock = time(0, 0) if re.search(r"(?i):|\d ?[ap]m|\dT\d", tidied) else day_alone
    try:
        # Two readings with different defaults agree only if the text leaves nothing open.
        first, second = (
            parser.parse(
                tidied,
                _vocabulary(),
                default=datetime.combine(default, clock),
                dayfirst=dayfirst,
                tzinfos=_offset,
            )
            for default, dayfirst in zip((datetime(2000, 1, 1), datetime(2004, 3, 3)), orders)
        )
        if first == second and not re.match(r"\d\d-\d\d-\d\d\b", tidied):  # which is the year?
            return first
        problem = "is incomplete or has two readings"
    except (ValueError, OverflowError):
        problem = "cannot be read"
    raise InputError(f"the time '{text}' {problem}; write it as 2027-03-01 23:59")


def _offset(name: str | None, seconds: int | None) -> int | None:
    if name and seconds is None:
        raise ValueError("abbreviations such as CST stand for several zones")
    return seconds


@cache
def _vocabulary() -> Any:
    from dateutil.parser import parserinfo

    months = [(*english, *others.split()) for english, others in zip(parserinfo.MONTHS, _MONTHS.split(","))]
    return type("Vocabulary", (parserinfo,), {"MONTHS": months})()
