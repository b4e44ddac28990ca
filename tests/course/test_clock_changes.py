"""Days late are days on the wall clock, though one of them has 23 or 25 hours."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from classroom import full, grade, put, scores, set_rules, table
from hypothesis import given
from hypothesis import strategies as st

from stepmark import api
from stepmark.course.assignments.deadlines import LateRules

ATHENS = ZoneInfo("Europe/Athens")


@pytest.mark.parametrize("is_extended", [False, True])
@pytest.mark.parametrize(
    ("late", "due", "sent", "score"),
    [
        ("penalty = 0.25", "2026-10-24 23:59", "2026-10-25 23:30", 4.5),
        ("penalty = 0.25", "2026-10-24 23:59+03:00", "2026-10-25 23:59", 4.5),
        ("penalty = 0.25", "2027-03-27 23:59", "2027-03-29 00:29", 3),
        ("closes_after_hours = 24", "2026-10-24 23:59", "2026-10-25 23:30", 6),
        ("closes_after_hours = 24", "2027-03-27 23:59", "2027-03-29 00:29", 0),
        ("penalty = 0.25, grace_minutes = 1440", "2026-10-24 23:59", "2026-10-25 23:30", 6),
        ("penalty = 0.25, period_hours = 2", "2027-03-27 23:59", "2027-03-28 04:30", 3),
    ],
)
def test_lateness_across_a_change(release, late, due, sent, score, is_extended):
    set_rules(
        f'due = "{"2026-01-01" if is_extended else due}"\ntimezone = "Europe/Athens"\nlate = {{ {late} }}'
    )
    if is_extended:
        api.extend("release", "00417", due)
    put("in", {"a.txt": full("00417")})
    assert scores(grade(times=table("student_id,time", f"00417,{sent}")))[0] == score


@given(st.sampled_from([(2026, 10, 22), (2027, 3, 25)]), st.integers(1, 9 * 48))
def test_days_begun_are_dates_on_the_calendar(day, half_hours):
    due = datetime(*day, 23, 59, tzinfo=ATHENS)
    sent = due.astimezone(UTC) + timedelta(minutes=30 * half_hours)
    days = (sent.astimezone(ATHENS).date() - due.date()).days
    rules = LateRules(penalty=0.01, closes_after_hours=240)
    assert 100 * rules.share_lost(sent, due) == days
    assert f"{rules.closing(due).astimezone(ATHENS):%H:%M}" == "23:59"
