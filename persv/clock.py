"""The time, and dates as people write them. A zone of None is that of this machine."""

import re
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from persv.errors import PersvError

MAX_LENGTH = 60
YEARS = range(1970, 2200)
_NO_DEFAULTS = datetime(2001, 1, 1), datetime(2004, 3, 2, 1)  # whatever differs between them was not in the text


def now() -> datetime:
    return datetime.now(UTC)


def parse_moment(text: str, zone: tzinfo | None, what: str, end_of_day: bool = False) -> datetime:
    """A date with or without a time. A date alone means its start or, with `end_of_day`, its end."""
    moment, has_time = _parse(text, what)
    if end_of_day and not has_time:
        moment += timedelta(days=1)
    return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC)


def parse_day(text: str, what: str) -> date:
    return _parse(text, what)[0].date()


def show_moment(moment: datetime | None, zone: tzinfo | None, end_of_day: bool = False) -> str:
    """What `parse_moment` reads back, to the minute."""
    if moment is None:
        return ""
    local = moment.astimezone(zone)
    if local.time() != time.min:
        return f"{local:%Y-%m-%d %H:%M}"
    return (local.date() - timedelta(days=end_of_day)).isoformat()


def _parse(text: str, what: str) -> tuple[datetime, bool]:
    from dateutil import parser

    text = " ".join(text.split())
    unreadable = PersvError(f"{what} must be a date such as 2027-03-31 or 2027-03-31 17:00, not {text[:MAX_LENGTH]!r}")
    if len(text) > MAX_LENGTH or not re.search(r"\d{4}", text):  # with two digits, any number might be the year
        raise unreadable
    year_first, dotted = re.match(r"\d{4}", text), re.match(r"\d+\.\d+\.", text)
    try:
        readings = [
            [parser.parse(text, default=default, dayfirst=day_first) for default in _NO_DEFAULTS]
            for day_first in ([False] if year_first else [True] if dotted else [False, True])
        ]
        first, second = readings[0]
        first.utcoffset()  # raises for an offset of a day or more
    except (ValueError, ArithmeticError) as error:
        raise unreadable from error
    if first.date() != second.date() or first.year not in YEARS:
        raise unreadable
    if (other := readings[-1][0]) != first:
        raise PersvError(f"{what} is ambiguous: write {text!r} as {first:%Y-%m-%d} or as {other:%Y-%m-%d}")
    return first, first.hour == second.hour
