"""Weekly opening hours, such as "Mon-Fri 08:00-18:00; Sat 22:00-06:00; Hol 10:00-14:00"."""

import re
from collections.abc import Container
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import groupby

from persv.errors import PersvError

DAY_NAMES = ("mondays", "tuesdays", "wednesdays", "thursdays", "fridays", "saturdays", "sundays", "holidays")
HOLIDAY = 7  # an eighth kind of day, whose hours replace those of the weekday
DAY_SETS = {"daily": range(7), "weekdays": range(5), "weekends": range(5, 7)}
MINUTES_A_DAY = 24 * 60
MAX_LENGTH = 1000
EXAMPLE = "Mon-Fri 08:00-18:00; Sat 09:00-12:00"

_TIME = r"\d{1,2}(?:[:.]\d\d)?(?: ?[ap]m\b)?"
_TOKEN = re.compile(rf"(?P<start>{_TIME})-(?P<end>{_TIME})|(?P<first>[a-z]+)(?:-(?P<last>[a-z]+))?|[^ ,;:]+", re.ASCII)


@dataclass(frozen=True, order=True)
class Window:
    day: int  # on which it opens: 0 is Monday
    start: int  # minutes after that day's midnight, by the clock on the wall
    end: int  # past a day's worth if it runs overnight


@dataclass(frozen=True)
class Hours:
    windows: frozenset[Window]

    def include(self, local: datetime, holidays: Container[date] = ()) -> bool:
        """A night belongs to the day on which it begins."""
        minute = 60 * local.hour + local.minute
        for days_ago in (0, 1):
            began = local.date() - timedelta(days_ago)
            day, elapsed = HOLIDAY if began in holidays else began.weekday(), minute + days_ago * MINUTES_A_DAY
            if any(window.day == day and window.start <= elapsed < window.end for window in self.windows):
                return True
        return False

    def __str__(self) -> str:
        def times(day: int) -> str:
            windows = sorted(window for window in self.windows if window.day == day)
            return ", ".join(f"{_clock(window.start)}-{_clock(window.end)}" for window in windows)

        parts = []
        for (text, _), run in groupby(range(len(DAY_NAMES)), lambda day: (times(day), day == HOLIDAY)):
            names = [DAY_NAMES[day][:3].title() for day in run]
            if text:
                parts.append(f"{names[0]}-{names[-1]} {text}" if names[1:] else f"{names[0]} {text}")
        return "; ".join(parts)


def parse_hours(text: str) -> Hours:
    if len(text) > MAX_LENGTH:
        raise PersvError(f"hours can be {MAX_LENGTH} characters long at most")
    tidy = re.sub(r" ?[-\N{EN DASH}\N{EM DASH}] ?| to ", "-", " ".join(text.lower().split()))
    windows: set[Window] = set()
    days: list[int] = []
    timed = False  # whether those days have been given times
    for token in _TOKEN.finditer(tidy):
        if token["first"]:
            days, timed = ([] if timed else days) + _days(token["first"], token["last"]), False
        elif token["start"] and days:
            windows |= {Window(day, *_span(token["start"], token["end"])) for day in days}
            timed = True
        else:
            raise PersvError(f"cannot read {token[0]!r} in the hours; write days and then times, like {EXAMPLE}")
    if not timed:
        raise PersvError(f"every day in the hours needs times after it, like {EXAMPLE}")
    return Hours(frozenset(windows))


def _days(first: str, last: str | None) -> list[int]:
    if last is None:
        return list(DAY_SETS[first]) if first in DAY_SETS else [_day(first)]
    start, end = _day(first), _day(last)
    if HOLIDAY in (start, end):
        raise PersvError("Hol cannot be part of a range of days; list it after a comma")
    return [(start + step) % 7 for step in range((end - start) % 7 + 1)]


def _day(word: str) -> int:
    for day, name in enumerate(DAY_NAMES):
        if len(word) > 1 and name.startswith(word):
            return day
    raise PersvError(f"{word!r} is not a day; use Mon to Sun, Hol, {', '.join(DAY_SETS)}")


def _span(start_text: str, end_text: str) -> tuple[int, int]:
    start, end = _minutes(start_text), _minutes(end_text)
    if start in (end, MINUTES_A_DAY):
        raise PersvError(f"{start_text}-{end_text} is no time at all; a whole day is 00:00-24:00")
    # Read literally, 9-5 would open the door all night, and 2-6pm from the small hours.
    unsure_night = end < start and not re.fullmatch(r"\d\d[:.]\d\d|.*m", end_text)
    unsure_start = end_text.endswith("pm") and not start_text.endswith("m") and start + 12 * 60 < end
    if unsure_night or unsure_start:
        raise PersvError(f"{start_text}-{end_text} is ambiguous; use the 24-hour clock, as in 09:00-17:00")
    return start, end if end > start else end + MINUTES_A_DAY


def _minutes(text: str) -> int:
    hour, minute, *_ = map(int, [*re.findall(r"\d+", text), 0])
    twelve_hour = text.endswith("m")
    if minute > 59 or 60 * hour + minute > MINUTES_A_DAY or (twelve_hour and not 1 <= hour <= 12):
        raise PersvError(f"{text} is not a time of day")
    if twelve_hour:
        hour = hour % 12 + 12 * text.endswith("pm")
    return 60 * hour + minute


def _clock(minutes: int) -> str:
    hour, minute = divmod(minutes if minutes <= MINUTES_A_DAY else minutes - MINUTES_A_DAY, 60)
    return f"{hour:02}:{minute:02}"
