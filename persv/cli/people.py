"""Commands that add, change and erase people."""

from datetime import tzinfo
from typing import Any

import click

from persv import clock
from persv.access.people import Person
from persv.cli import codes, lookup, roster
from persv.cli.inputs import NONE, moment, names, people_argument, person_argument
from persv.cli.output import remark, say
from persv.cli.sections import Sections
from persv.cli.site import open_office


@click.group(cls=Sections)
def people() -> None:
    """Add, import and look up people; give out PINs and codes."""


@click.command()
@person_argument
@click.option("--name", required=True, help="The name that lists show.")
@click.option("--keypad", metavar="NUMBER", help="The number they key in. Default: ID if it is digits, else random.")
@click.option("--group", "groups", metavar="NAME", multiple=True, help="Repeat it for several. Default: default.")
@click.option("--from", "start", metavar="DATE", help="Their first day, or a date and time.")
@click.option("--until", metavar="DATE", help="Their last day, or a date and time.")
def add(
    person_id: str, name: str, keypad: str | None, groups: tuple[str, ...], start: str | None, until: str | None
) -> None:
    """Add a person, who can then enrol."""
    office = open_office()
    period = _period(start, until, office.site.settings.zone)
    person = office.people.add(person_id, name, keypad, names(groups) if groups else None, **period)
    say(f"Added {person.id}, with the keypad number {person.keypad}.")
    _warn_if_shut_out(person)


@click.command()
@person_argument
@click.option("--name", help="The name that lists show.")
@click.option("--keypad", metavar="NUMBER", help="The number they key in.")
@click.option("--group", "groups", metavar="NAME", multiple=True, help="Their only group. Repeat it for several.")
@click.option("--join", metavar="GROUP", multiple=True, help="A group to add to theirs.")
@click.option("--leave", metavar="GROUP", multiple=True, help="A group to take them out of.")
@click.option("--from", "start", metavar="DATE", help=f"Their first day, a date and time, or {NONE}.")
@click.option("--until", metavar="DATE", help=f"Their last day, a date and time, or {NONE}.")
def edit(
    person_id: str,
    name: str | None,
    keypad: str | None,
    groups: tuple[str, ...],
    join: tuple[str, ...],
    leave: tuple[str, ...],
    start: str | None,
    until: str | None,
) -> None:
    """Change a person's details. What is not given stays."""
    from persv.office.people import describe_change

    office = open_office()
    zone = office.site.settings.zone
    given = {"name": name, "keypad": keypad, "groups": names(groups) if groups else None}
    details = {field: value for field, value in given.items() if value is not None} | _period(start, until, zone)
    if not (details or join or leave):
        raise click.UsageError("say what to change")
    with office.site.store.transaction():
        before = office.site.store.people.get(person_id)
        office.people.change(person_id, **details)
        after = office.people.regroup(person_id, names(join), names(leave))
    say(f"{person_id}: {describe_change(before, after, zone) or 'nothing changed'}.")
    _warn_if_shut_out(after)


@click.command()
@people_argument
def suspend(person_ids: tuple[str, ...]) -> None:
    """Keep people out, from the very next attempt. Nothing is erased."""
    for person in _set_suspended(person_ids, True):
        say(f"{person.id} is suspended.")


@click.command()
@people_argument
def resume(person_ids: tuple[str, ...]) -> None:
    """End a suspension."""
    for person in _set_suspended(person_ids, False):
        say(f"{person.id} is not suspended.")
        _warn_if_shut_out(person)


@click.command()
@person_argument
def remove(person_id: str) -> None:
    """Erase a person with their recordings and voiceprint."""
    open_office().people.remove(person_id)
    say(f"Removed {person_id}, with their recordings and voiceprint.")


@click.command("erase-voice")
@person_argument
def erase_voice(person_id: str) -> None:
    """Erase the voice of someone who stays, but withdraws consent."""
    open_office().people.erase_voice(person_id)
    say(f"Erased the recordings and voiceprint of {person_id}.")
    remark(f"For a way in without voice, run `persv people issue pass {person_id}`.")


@click.command("undo-refreshes")
@click.argument("person_ids", metavar="[ID]...", nargs=-1)
@click.option("--all", "everyone", is_flag=True, help="Undo everyone's.")
def undo_refreshes(person_ids: tuple[str, ...], everyone: bool) -> None:
    """Put voiceprints back as they were enrolled."""
    if everyone == bool(person_ids):
        raise click.UsageError("give either IDs or --all")
    undone = open_office().people.undo_refreshes(None if everyone else person_ids)
    lines = [f"The voiceprint of {person_id} is as enrolled again." for person_id in undone]
    say("\n".join(lines) or "There are no refreshes to undo.")


def _period(start: str | None, until: str | None, zone: tzinfo | None) -> dict[str, Any]:
    given = {"starts_at": (start, "--from"), "expires_at": (until, "--until")}
    return {field: moment(text, zone, option) for field, (text, option) in given.items() if text is not None}


def _set_suspended(person_ids: tuple[str, ...], suspended: bool) -> list[Person]:
    office = open_office()
    with office.site.store.transaction():
        return [office.people.change(person_id, suspended=suspended) for person_id in person_ids]


def _warn_if_shut_out(person: Person) -> None:
    if not person.groups:
        remark(f"{person.id} is in no group, so no door opens for them.")
    if person.expires_at and person.expires_at <= clock.now():
        remark(f"The access of {person.id} has ended already.")


people.add_section("Look up", lookup.list_people, lookup.show, lookup.check)
people.add_section("Change", add, edit, suspend, resume, remove, erase_voice, undo_refreshes)
people.add_section("PINs and codes", codes.invite, codes.issue, codes.revoke)
people.add_section("Files", roster.import_people, roster.export, roster.export_data)
