"""The time, and dates as people write them. A zone of None is that of this machine."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from persv.errors import PersvError

MAX_LENGTH = 60
YEARS = range(1970, 2200)
_NUMERIC_DATE = re.compile(r"(?<!\d)(\d\d?)[-/](\d\d?)[-/]\d{4}")
_NO_DEFAULTS = datetime(2001, 1, 1), datetime(2004, 3, 2, 1)  # whatever differs between them was not in the text


def now() -> datetime:
    return datetime.now(UTC)


def parse_moment(
    text: str, zone: tzinfo | None, what: str, end_of_day: bool = False, day_first: bool | None = None
) -> datetime:
    """A date with or without a time. A date alone means its start or, with `end_of_day`, its end.

    01/02/2027 is an error unless `day_first` says how to read it.
    """
    moment, has_time = _parse(text, what, day_first)
    if end_of_day and not has_time:
        moment += timedelta(days=1)
    return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC)


def parse_time(text: str, zone: tzinfo | None, what: str) -> datetime:
    """A date that must have a time."""
    if not _parse(text, what)[1]:
        raise PersvError(f"{what} needs a time as well, such as {parse_day(text, what)} 17:00")
    return parse_moment(text, zone, what)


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


def show_second(moment: datetime, zone: tzinfo | None) -> str:
    return moment.astimezone(zone).isoformat(" ")[:19]


def day_comes_first(dates: Iterable[str]) -> bool | None:
    """What dates such as 31/03/2027 show of the order of the rest. None if nothing, or if they disagree."""
    pairs = [(int(found[1]), int(found[2])) for text in dates if (found := _NUMERIC_DATE.search(text))]
    orders = {first > 12 for first, second in pairs if (first > 12) != (second > 12)}
    return orders.pop() if len(orders) == 1 else None


def _parse(text: str, what: str, day_first: bool | None = None) -> tuple[datetime, bool]:
    from dateutil import parser

    text = " ".join(text.split())
    unreadable = PersvError(f"{what} must be a date such as 2027-03-31 or 2027-03-31 17:00, not {text[:MAX_LENGTH]!r}")
    if len(text) > MAX_LENGTH or not re.search(r"\d{4}", text):  # with two digits, any number might be the year
        raise unreadable
    # dateutil would swap a day and a month that do not fit, and take UTC+2 for two hours behind.
    swapped = day_first is not None and day_comes_first([text]) not in (None, day_first)
    if swapped or re.search(r"(?i)(utc|gmt|z) ?[-+]", text):
        raise unreadable
    year_first, dotted = re.match(r"\d{4}", text), re.match(r"\d+\.\d+\.", text)
    orders = [False] if year_first else [True] if dotted else [False, True] if day_first is None else [day_first]
    try:
        readings = [
            [parser.parse(text, default=each, dayfirst=order, tzinfos=_offset) for each in _NO_DEFAULTS]
            for order in orders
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


def _offset(name: str | None, seconds: int | None) -> int | None:
    if name and seconds is None:  # EST, say, which is not the same everywhere
        raise ValueError(name)
    return seconds
