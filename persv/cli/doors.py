"""Commands for doors, lockdown and lockouts."""

from typing import TYPE_CHECKING

import click

from persv import clock
from persv.access.lockouts import Scope, Strikes
from persv.cli.inputs import people_argument
from persv.cli.output import print_list, remark, say
from persv.cli.site import json_option, open_office, open_site
from persv.formats.json_text import to_json

if TYPE_CHECKING:
    from persv.office.doors import DoorState

LOCKDOWN_ON, LOCKDOWN_OFF = "The site is in lockdown: nobody is admitted.", "The site is not in lockdown."
_SCOPES = {
    Scope.DOOR: "person, at the door",
    Scope.PHONE: "person, by phone",
    Scope.DOOR_PAUSE: "door, for every voice",
    Scope.PHONE_PAUSE: "door, for every caller",
    Scope.CONSOLE: "operator",
}


@click.group()
def doors() -> None:
    """See the doors, and unlock one."""


@doors.command("list")
@json_option
def list_doors(as_json: bool) -> None:
    """List the doors, as the audit trail shows them."""
    from persv.office import Office, shell_operator

    site = open_site()
    zone = site.settings.zone

    def cells(door: "DoorState") -> list[str]:
        notes = [f"paused until {clock.show_second(door.paused_until, zone)}"] if door.paused_until else []
        notes += [door.fault] if door.fault else []
        opened = clock.show_second(door.opened_at, zone) if door.opened_at else "never"
        state = "fault" if door.fault else "unlocked" if door.unlocked else "locked"
        return [door.name, door.kind, state, opened, "; ".join(notes)]

    print_list(Office(site, shell_operator()).doors.states(), as_json, vars, "DOOR KIND STATE OPENED NOTE", cells, "")
    if site.store.rules.lockdown():
        remark(LOCKDOWN_ON)


@doors.command()
@click.argument("name", metavar="DOOR")
@click.option("--despite-lockdown", is_flag=True, help="Unlock it even in a lockdown.")
def unlock(name: str, despite_lockdown: bool) -> None:
    """Unlock a door for its usual few seconds."""
    door = open_office().doors.unlock(name, despite_lockdown)
    simulated = " It is simulated, so no lock moved." if door.kind == "simulated" else ""
    say(f"Unlocked {door.name} for {door.unlock_seconds:g} s.{simulated}")


@doors.command("release")
@click.argument("name", metavar="DOOR")
def release_door(name: str) -> None:
    """End the pause that follows many failures at a door."""
    say(f"Released {name}." if open_office().doors.release(name) else f"{name} has no failures to forget.")


@click.group()
def lockdown() -> None:
    """Keep everyone out, until further notice."""


@lockdown.command()
def on() -> None:
    """Admit nobody, at any door, from the very next attempt."""
    open_office().doors.set_lockdown(True)
    say(LOCKDOWN_ON)


@lockdown.command()
def off() -> None:
    """Let the rules apply again."""
    open_office().doors.set_lockdown(False)
    say(LOCKDOWN_OFF)


@lockdown.command()
@json_option
def status(as_json: bool) -> None:
    """Tell whether the site is in lockdown."""
    locked = open_site().store.rules.lockdown()
    say(to_json({"lockdown": locked}) if as_json else LOCKDOWN_ON if locked else LOCKDOWN_OFF)


@click.group()
def lockouts() -> None:
    """See who must wait after failures, and release them."""


@lockouts.command("list")
@click.option("--all", "with_failures", is_flag=True, help="Also those with failures who need not wait now.")
@json_option
def list_lockouts(with_failures: bool, as_json: bool) -> None:
    """List the people, doors and operators that are locked out."""
    from persv.office.directory import Directory

    site, now = open_site(), clock.now()

    def cells(strikes: Strikes) -> list[str]:
        until = strikes.locked_until if strikes.locked(now) else None
        wait = clock.show_second(until, site.settings.zone) if until else ""
        return [strikes.subject, _SCOPES[strikes.scope], str(strikes.failures), wait]

    print_list(
        Directory(site).lockouts(with_failures),
        as_json,
        lambda strikes: vars(strikes) | {"locked": strikes.locked(now)},
        "WHO WHAT FAILURES UNTIL",
        cells,
        "Nobody is locked out.",
    )


@lockouts.command("release")
@people_argument
def release_people(person_ids: tuple[str, ...]) -> None:
    """Forget people's failures, at the door and by phone.

    For a door, use `persv doors release`, and for an operator, `persv operators passwd`.
    """
    office = open_office()
    with office.site.store.transaction():
        released = {person_id: office.people.release(person_id) for person_id in dict.fromkeys(person_ids)}
    for person_id, had_any in released.items():
        say(f"Released {person_id}." if had_any else f"{person_id} has no failures to forget.")
