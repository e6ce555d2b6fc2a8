"""The options that choose audit records."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from persv.access.records import ALARMS, Topic
from persv.cli.inputs import moment
from persv.formats.text import printable

if TYPE_CHECKING:
    from persv.site import Site
    from persv.store import AuditFilter


def filter_options(command: Callable[..., None]) -> Callable[..., None]:
    kinds = click.Choice([topic.value for topic in Topic], case_sensitive=False)
    for option in (
        click.option("--until", metavar="DATE", help="The last day, or a date and time."),
        click.option("--since", metavar="DATE", help="The first day, such as today, or a date and time."),
        click.option("--alarms", is_flag=True, help="Duress, lockouts, pauses, door faults and the like."),
        click.option("--admitted/--refused", default=None, help="What opened a door, or attempts that did not."),
        click.option("--kind", "kinds", type=kinds, metavar="KIND", multiple=True, help=f"{', '.join(Topic)}."),
        click.option("--by", "--operator", "operator", metavar="OPERATOR", help="What they did; or shell:USER."),
        click.option("--door", metavar="NAME"),
        click.option("--person", metavar="ID", help="Also of someone who has been removed."),
    ):
        command = option(command)
    return command


def chosen_filter(
    site: "Site",
    person: str | None,
    door: str | None,
    operator: str | None,
    kinds: tuple[str, ...],
    admitted: bool | None,
    alarms: bool,
    since: str | None,
    until: str | None,
) -> "AuditFilter":
    """A person, door or operator may be long gone, so an unknown one is no error."""
    from persv.office.desk import spelled
    from persv.store import AuditFilter

    zone = site.settings.zone
    return AuditFilter(
        (*kinds, *ALARMS) if alarms else kinds,
        person and printable(person),
        door and (spelled(door, site.settings.doors) or printable(door)),
        operator and (spelled(operator, site.store.operators.names()) or printable(operator)),
        admitted,
        since=moment(since, zone, "--since"),
        until=moment(until, zone, "--until"),
    )
