"""Commands for groups, schedules and holidays."""

from datetime import date, timedelta
from typing import TYPE_CHECKING

import click

from persv import clock
from persv.cli.inputs import dated, names
from persv.cli.output import print_list, say
from persv.cli.site import json_option, open_office, open_site
from persv.errors import PersvError
from persv.formats.text import counted
from persv.wording.records import group_words

if TYPE_CHECKING:
    from persv.office import Office

MAX_HOLIDAY_DAYS = 366

last_day_option = click.option("--until", metavar="DATE", help="The last of several days.")


@click.group()
def groups() -> None:
    """Say who may use which doors, and when."""


@groups.command("set")
@click.argument("name")
@click.option("--door", "doors", metavar="NAME", multiple=True, help="A door that it opens. Repeat it for several.")
@click.option("--every-door", is_flag=True, help="Also those that are added later.")
@click.option("--no-door", is_flag=True, help="Shut its members out for now.")
@click.option("--schedule", metavar="NAME", help="When it opens them.")
@click.option("--any-time", is_flag=True, help="Also on holidays.")
def set_group(
    name: str, doors: tuple[str, ...], every_door: bool, no_door: bool, schedule: str | None, any_time: bool
) -> None:
    """Make a group, or change one.

    What is not given stays as it is. A new group starts with every door, at any time.
    """
    if bool(doors) + every_door + no_door > 1 or (schedule is not None and any_time):
        raise click.UsageError("give one of --door, --every-door and --no-door, and one of --schedule and --any-time")
    details: dict[str, object] = {"schedule": schedule} if schedule is not None or any_time else {}
    if doors or every_door or no_door:
        details["doors"] = None if every_door else names(doors)
    group = open_office().rules.change_group(name, **details)
    say(f"{group.name}: {'; '.join(group_words(group))}.")


@groups.command("list")
@json_option
def list_groups(as_json: bool) -> None:
    """List the groups."""
    rules = open_site().store.rules
    members = rules.members()
    print_list(
        list(rules.groups().values()),
        as_json,
        lambda group: vars(group) | {"people": members.get(group.name, 0)},
        "GROUP PEOPLE DOORS SCHEDULE",
        lambda group: [group.name, str(members.get(group.name, 0)), *group_words(group)],
        "There are no groups, so no door opens. Make one with `persv groups set`.",
    )


@groups.command("remove")
@click.argument("name")
def remove_group(name: str) -> None:
    """Remove a group that is empty."""
    open_office().rules.remove_group(name)
    say(f"Removed the group {name}.")


@click.group()
def schedules() -> None:
    """Name weekly hours, for groups to use."""


@schedules.command("set")
@click.argument("name")
@click.argument("hours", nargs=-1, required=True)
def set_schedule(name: str, hours: tuple[str, ...]) -> None:
    """Make a schedule, or replace its hours.

    HOURS are in the site's time zone, such as "Mon-Fri 08:00-18:00; Sat 22:00-06:00; Hol 10:00-14:00". With no Hol,
    it is closed on holidays.
    """
    say(f"{name}: {open_office().rules.set_schedule(name, ' '.join(hours))}")


@schedules.command("list")
@json_option
def list_schedules(as_json: bool) -> None:
    """List the schedules."""
    rows = [{"name": name, "hours": str(hours)} for name, hours in open_site().store.rules.schedules().items()]
    print_list(rows, as_json, dict, "SCHEDULE HOURS", lambda row: list(row.values()), "There are no schedules.")


@schedules.command("remove")
@click.argument("name")
def remove_schedule(name: str) -> None:
    """Remove a schedule that no group uses."""
    open_office().rules.remove_schedule(name)
    say(f"Removed the schedule {name}.")


@click.group()
def holidays() -> None:
    """Set days on which schedules are closed."""


@holidays.command("add")
@click.argument("day", metavar="DATE")
@click.argument("name", default="Holiday")
@last_day_option
def add_holiday(day: str, name: str, until: str | None) -> None:
    """Make a day a holiday, or several in a row."""
    office = open_office()
    days = _days(office, day, until)
    with office.site.store.transaction():
        for each in days:
            office.rules.set_holiday(each, name)
    say(f"Added {counted(len(days), 'holiday')}: {_span(days)}.")


@holidays.command("list")
@json_option
def list_holidays(as_json: bool) -> None:
    """List the holidays."""
    print_list(
        list(open_site().store.rules.holidays().items()),
        as_json,
        lambda holiday: {"day": holiday[0], "name": holiday[1]},
        "DATE DAY NAME",
        lambda holiday: [str(holiday[0]), f"{holiday[0]:%a}", holiday[1]],
        "There are no holidays.",
    )


@holidays.command("remove")
@click.argument("day", metavar="DATE")
@last_day_option
def remove_holiday(day: str, until: str | None) -> None:
    """Make a holiday an ordinary day again."""
    office = open_office()
    days = _days(office, day, until)
    with office.site.store.transaction():
        days = sorted(office.site.store.rules.holidays().keys() & days) or days
        for each in days:
            office.rules.remove_holiday(each)
    say(f"Removed {counted(len(days), 'holiday')}: {_span(days)}.")


def _days(office: "Office", day: str, until: str | None) -> list[date]:
    zone = office.site.settings.zone
    first = clock.parse_day(dated(day, zone), "a holiday")
    last = first if until is None else clock.parse_day(dated(until, zone), "--until")
    if not 0 <= (last - first).days < MAX_HOLIDAY_DAYS:
        raise PersvError(f"--until must be {first} or later, and within a year of it")
    return [first + timedelta(number) for number in range((last - first).days + 1)]


def _span(days: list[date]) -> str:
    return f"{days[0]} to {days[-1]}" if days[1:] else str(days[0])
