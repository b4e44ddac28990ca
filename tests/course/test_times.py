from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from stepmark import api
from stepmark.support.times import read_time, written_time

ATHENS = ZoneInfo("Europe/Athens")
ZONES = [
    *map(
        ZoneInfo, ["Europe/London", "America/St_Johns", "Asia/Kathmandu", "America/Sao_Paulo", "Pacific/Guam"]
    ),
    *(timezone(timedelta(hours=hours)) for hours in (-9.5, 0, 10)),
    ATHENS,
    None,
]


@pytest.mark.parametrize(
    ("time", "zone", "language", "text"),
    [
        ("2027-03-01 21:59Z", ATHENS, "en", "1 March 2027, 23:59 EET"),
        ("2027-05-31 21:00:07Z", ATHENS, "el", "1 Ιουνίου 2027, 00:00:07 EEST"),
        ("2027-10-05 10:00Z", ZoneInfo("Europe/Warsaw"), "pl", "5 października 2027, 12:00 CEST"),
        ("2027-03-01 21:59Z", timezone(timedelta(hours=2)), "en", "1 March 2027, 23:59 UTC+2"),
        ("2027-03-01 23:59+02:00", None, "en", "1 March 2027, 21:59 UTC"),
    ],
)
def test_times_are_written_as_people_do(time, zone, language, text):
    assert written_time(datetime.fromisoformat(time), zone, language) == text


@given(
    st.datetimes(datetime(2020, 1, 1), datetime(2060, 1, 1)),
    st.sampled_from(ZONES),
    st.sampled_from(["en", "el", "pl"]),
)
@example(datetime(2027, 10, 31, 0, 30), ATHENS, "en")  # 03:30 comes twice that night
@example(datetime(2027, 10, 31, 1, 30), ATHENS, "en")
def test_a_written_time_is_read_back(time, zone, language):
    time = time.replace(microsecond=0, tzinfo=UTC)
    assert read_time(written_time(time, zone, language), zone).timestamp() == time.timestamp()


@pytest.mark.parametrize("text", ["1 March 2027, 23:59 CST", "1 July 2027, 23:59 EET"])
def test_an_abbreviation_that_the_courses_clocks_do_not_show_is_refused(text):
    with pytest.raises(api.InputError, match="cannot be read"):
        read_time(text, ATHENS)


@pytest.mark.parametrize("hour", range(24))
def test_polish_moodle_adds_am_or_pm_to_a_clock_of_24_hours(hour):
    text = f"poniedziałek, 1 marca 2027, {hour:02}:10 {'AM' if hour < 12 else 'PM'}"
    assert read_time(text, UTC) == datetime(2027, 3, 1, hour, 10, tzinfo=UTC)


def test_an_evening_hour_in_the_morning_is_refused():
    with pytest.raises(api.InputError, match="cannot be read"):
        read_time("1 marca 2027, 23:10 AM", UTC)


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Montag, 1. März 2027, 23:10", "03-01"),
        ("lundi 1 mars 2027, 23:10", "03-01"),
        ("lunes, 1 de marzo de 2027, 23:10", "03-01"),
        ("segunda-feira, 1 de março de 2027, 23:10", "03-01"),
        ("понеділок, 1 березня 2027, 11:10 PM", "03-01"),
        ("poniedziałek, 1 listopada 2027, 23:10", "11-01"),
        ("petak, 1. listopada 2027, 23:10", "10-01"),  # Polish has this word for November
    ],
)
def test_a_weekday_tells_the_language_of_the_month(text, day):
    assert read_time(text, UTC) == datetime.fromisoformat(f"2027-{day} 23:10Z")


def test_a_month_of_another_language_is_not_guessed():
    with pytest.raises(api.InputError, match="cannot be read"):
        read_time("1. März 2027, 23:10", UTC)
