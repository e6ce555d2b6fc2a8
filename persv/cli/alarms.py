"""Commands for the alarms that nobody has seen yet."""

from typing import TYPE_CHECKING

import click

from persv.access.records import Record
from persv.cli.inputs import RECORD_NUMBER
from persv.cli.output import print_list, say
from persv.cli.site import json_option, open_office, open_site
from persv.clock import show_second
from persv.wording.records import explain, record_as_json

if TYPE_CHECKING:
    from persv.site import Site


@click.group()
def alarms() -> None:
    """See the alarms that wait, and acknowledge them."""


@alarms.command("list")
@json_option
def list_alarms(as_json: bool) -> None:
    """List those that nobody has acknowledged, duress first."""
    from persv.office import Office, shell_operator

    site = open_site()
    _print(site, Office(site, shell_operator()).alarms.pending(), as_json)


@alarms.command()
@click.option("--up-to", metavar="NUMBER", type=RECORD_NUMBER, help="The last record that you have seen.")
def acknowledge(up_to: int | None) -> None:
    """Mark the alarms as seen, for every operator, and list them."""
    office = open_office()
    seen = [alarm for alarm in office.alarms.pending() if up_to is None or alarm.id <= up_to]
    _print(office.site, seen, as_json=False)
    if last := up_to or max((alarm.id for alarm in seen), default=0):
        office.alarms.acknowledge(last)
    if seen:
        say("These are now acknowledged.")


def _print(site: "Site", records: list[Record], as_json: bool) -> None:
    def cells(alarm: Record) -> list[str]:
        when = show_second(alarm.at, site.settings.zone)
        return [str(alarm.id), when, alarm.kind, alarm.person_id or "-", alarm.door or "-", explain(alarm)]

    print_list(records, as_json, record_as_json, "RECORD TIME WHAT PERSON DOOR DETAIL", cells, "No alarm waits.")
