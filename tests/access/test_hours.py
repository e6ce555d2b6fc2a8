from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from persv.access.hours import parse_hours
from persv.errors import PersvError

MONDAY = datetime(2030, 1, 7)
DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("mon - fri 8:00 \N{EN DASH} 18:00", "Mon-Fri 08:00-18:00"),
        ("Monday to Friday: 8am to 6 PM", "Mon-Fri 08:00-18:00"),
        ("weekdays 08.00-18.00", "Mon-Fri 08:00-18:00"),
        (
            "Tues, Thurs 9-12, 13-17\nsat 12am-12pm",
            "Tue 09:00-12:00, 13:00-17:00; Thu 09:00-12:00, 13:00-17:00; Sat 00:00-12:00",
        ),
        ("Sat-Mon 22:00-06:00", "Mon 22:00-06:00; Sat-Sun 22:00-06:00"),
        ("Fri 18:00-00:00", "Fri 18:00-24:00"),
        ("daily, holidays 0-24", "Mon-Sun 00:00-24:00; Hol 00:00-24:00"),
    ],
)
def test_hours_are_read_as_people_write_them(typed, meant):
    assert str(parse_hours(typed)) == meant


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("Mon-Fri 9-5", "ambiguous"),
        ("Mon-Fri 9:00-5:30", "ambiguous"),
        ("Mon 2-6pm", "ambiguous"),
        ("Mon 08:00-08:00", "a whole day is"),
        ("Mon 08:00-25:00", "not a time of day"),
        ("Mon 08:60-10:00", "not a time of day"),
        ("Mon-Fri 8-18; Sat", "needs times"),
        ("", "needs times"),
        ("08:00-18:00", "write days and then times"),
        ("Mon 0800-1800", "cannot read"),
        ("Mon-Fri 8-18 except Wed 8-12", "'except' is not a day"),
        ("Mon-Hol 8-18", "Hol cannot be part of a range"),
    ],
)
def test_hours_that_could_mean_something_else_are_refused(typed, message):
    with pytest.raises(PersvError, match=message):
        parse_hours(typed)


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 23), st.integers(1, 23)), min_size=1, max_size=6))
def test_hours_agree_with_a_week_marked_hour_by_hour(shifts):
    marked = {(24 * day + start + hour) % 168 for day, start, length in shifts for hour in range(length)}
    text = "; ".join(f"{DAYS[day]} {start:02}:00-{(start + length) % 24:02}:00" for day, start, length in shifts)
    hours = parse_hours(text)
    assert parse_hours(str(hours)) == hours
    for minute in (0, 59):
        assert {hour for hour in range(168) if hours.include(MONDAY + timedelta(hours=hour, minutes=minute))} == marked


@given(
    st.lists(st.sampled_from([*DAYS, "hol", "daily", *"-:;,. 019", "24", "pm", "am", " to ", "é", "٣"])).map("".join)
)
def test_any_text_gives_hours_that_read_back_or_a_clear_error(text):
    with suppress(PersvError):
        hours = parse_hours(text)
        assert parse_hours(str(hours)) == hours


def test_a_night_belongs_to_the_day_on_which_it_begins():
    hours, holidays = parse_hours("Mon-Fri 22:00-06:00; Hol 10:00-14:00"), {date(2030, 1, 8)}
    open_hours = [hour for hour in range(24, 60) if hours.include(MONDAY + timedelta(hours=hour), holidays)]
    assert open_hours == [24, 25, 26, 27, 28, 29, 34, 35, 36, 37]  # Monday's night, then the holiday's own hours


@pytest.mark.parametrize(("saturday", "length"), [(date(2030, 3, 30), 7), (date(2030, 10, 26), 9)])
def test_a_night_shift_follows_the_wall_clock_when_it_changes(saturday, length):
    hours, noon = parse_hours("Sat 22:00-06:00"), datetime(*saturday.timetuple()[:3], 12, tzinfo=UTC)
    moments = [(noon + timedelta(hours=hour)).astimezone(ZoneInfo("Europe/Stockholm")) for hour in range(24)]
    assert sum(map(hours.include, moments)) == length
