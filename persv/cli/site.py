"""Commands that make a site and manage its people."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from persv.access.people import Person
from persv.text import printable
from persv.verdict import Channel

if TYPE_CHECKING:
    from persv.office import Office
    from persv.site import Site

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
channel_option = click.option(
    "--channel",
    type=click.Choice(Channel, case_sensitive=False),
    default="door",
    show_default=True,
    help="Whose threshold applies.",
)
replace_option = click.option("--replace", is_flag=True, help="Allow an earlier enrolment to be replaced.")


def open_site() -> "Site":
    """The site that `--site` names, open until the command ends."""
    from persv.site import Site

    ctx = click.get_current_context()
    return ctx.with_resource(Site(ctx.obj))


def open_office() -> "Office":
    from persv.office import Office, shell_operator

    return Office(open_site(), shell_operator())


def columns(rows: Sequence[Sequence[str]]) -> str:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


@click.command()
@click.pass_obj
def init(folder: Path | None) -> None:
    """Make a site: settings, a database and a key.

    On a site that exists, it changes nothing.
    """
    from persv.site import CONFIG, KEY, Site

    with Site.create(folder) as site:
        click.echo(printable(f"The site in {site.folder} is ready. Its settings are in {CONFIG}."))
    click.echo(f"Keep a copy of {KEY} somewhere safe: without it, everyone must enrol again.")


@click.group()
def people() -> None:
    """Add, list and remove people, and undo refreshes."""


@people.command()
@click.argument("person_id", metavar="ID")
@click.option("--name", required=True, help="The name that lists show.")
@click.option("--keypad", metavar="NUMBER", help="The number they key in. Default: ID if it is digits, else random.")
def add(person_id: str, name: str, keypad: str | None) -> None:
    """Add a person, who can then enrol."""
    person = open_office().people.add(person_id, name, keypad)
    click.echo(f"Added {person.id}, with the keypad number {person.keypad}.")


@people.command("list")
@json_option
def list_people(as_json: bool) -> None:
    """List everyone, with their keypad number and enrolment."""
    everyone = open_site().store.people.all()
    if as_json:
        click.echo(json.dumps([asdict(person) for person in everyone], indent=2, default=str))
    elif not everyone:
        click.echo("Nobody yet. Add someone with `persv people add`.", err=True)
    else:
        rows = [(each.id, each.keypad, _enrolment(each), str(each.refreshes), each.name) for each in everyone]
        click.echo(columns([("ID", "KEYPAD", "ENROLLED", "REFRESHES", "NAME"), *rows]))


@people.command()
@click.argument("person_id", metavar="ID")
def remove(person_id: str) -> None:
    """Erase a person, their recordings and their voiceprint."""
    open_office().people.remove(person_id)
    click.echo(f"Removed {person_id}, with their recordings and voiceprint.")


@people.command("undo-refreshes")
@click.argument("person_ids", metavar="[ID]...", nargs=-1)
@click.option("--all", "everyone", is_flag=True, help="Undo everyone's.")
def undo_refreshes(person_ids: tuple[str, ...], everyone: bool) -> None:
    """Put voiceprints back as they were enrolled."""
    from persv.voices import Voices

    if everyone == bool(person_ids):
        raise click.UsageError("give either IDs or --all")
    site = open_site()
    chosen = site.store.people.all() if everyone else [site.store.people.get(person_id) for person_id in person_ids]
    refreshed = [person for person in chosen if person.refreshes]
    if not refreshed:
        click.echo("There are no refreshes to undo.")
        return
    voices = Voices(site)
    for person in refreshed:
        voices.undo_refreshes(person.id)
        click.echo(f"The voiceprint of {person.id} is as enrolled again.")


def _enrolment(person: Person) -> str:
    if not person.enrolled:
        return "no"
    return "name and digits" if person.spoken_name else "digits only"
