from contextlib import suppress
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from persv.clock import YEARS, parse_day, parse_moment, show_moment
from persv.errors import PersvError

STOCKHOLM = ZoneInfo("Europe/Stockholm")
days = st.dates(date(1971, 1, 1), date(2198, 1, 1))


@given(days, st.sampled_from(["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d.%m.%Y", "%d %B %Y", "%b %d, %Y", "%a %d-%b-%Y"]))
def test_dates_are_read_as_people_write_them(day, form):
    assert parse_day(day.strftime(form), "it") == day


@given(days, st.booleans())
def test_slashes_are_read_rightly_or_not_at_all(day, day_first):
    text = day.strftime("%d/%m/%Y" if day_first else "%m/%d/%Y")
    assert parse_moment(text, UTC, "it", day_first=day_first).date() == day
    if day.day > 12 or day.day == day.month:
        assert parse_day(text, "it") == day
    else:
        with pytest.raises(PersvError, match="ambiguous"):
            parse_day(text, "it")


@pytest.mark.parametrize(
    ("text", "utc"),
    [
        ("2027-03-27", "2027-03-27 23:00"),
        ("2027-03-28", "2027-03-28 22:00"),
        ("2027-03-28 5:30 pm", "2027-03-28 15:30"),
        ("2027-03-28 00:00", "2027-03-27 23:00"),
        ("2027-03-28T17:00Z", "2027-03-28 17:00"),
        ("2027-03-28 17:00 UTC", "2027-03-28 17:00"),
        ("2027-03-28T17:00-05:00", "2027-03-28 22:00"),
    ],
)
def test_a_last_day_runs_to_its_end_in_the_zone_of_the_site(text, utc):
    moment = parse_moment(text, STOCKHOLM, "it", end_of_day=True)
    assert moment == datetime.fromisoformat(f"{utc}Z")
    assert parse_moment(show_moment(moment, STOCKHOLM, True), STOCKHOLM, "it", True) == moment


@pytest.mark.parametrize(
    "text",
    [
        "",
        "2027",
        "March 2027",
        "Mon March 2027",
        "3/31/27",
        "46477",
        "2027-13-01",
        "2027-03-31 17:00 EST",
        "2027-03-31 17:00 UTC+2",
    ],
)
def test_what_is_not_a_whole_date_is_refused(text):
    with pytest.raises(PersvError, match="it must be a date"):
        parse_moment(text, UTC, "it")


def test_an_order_that_was_given_is_not_quietly_reversed():
    with pytest.raises(PersvError, match="must be a date"):
        parse_moment("03/31/2027", UTC, "it", day_first=True)


PIECES = [
    *"0123456789-/.:,+ TZhm\0²٣",
    "2027",
    "2027-03-31 ",
    "31",
    "March",
    "Mon",
    "pm",
    "UTC",
    "9" * 20,
    "1e9",
    "nan",
]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
@pytest.mark.filterwarnings("error")
def test_any_text_is_a_date_or_a_clear_error(text):
    with suppress(PersvError):
        assert YEARS.start - 1 <= parse_moment(text, STOCKHOLM, "it", end_of_day=True).year <= YEARS.stop
