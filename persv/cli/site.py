"""Commands that make a site and manage its people."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from persv.access.people import Person, new_person
from persv.text import printable

if TYPE_CHECKING:
    from persv.site import Site

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
replace_option = click.option("--replace", is_flag=True, help="Allow an earlier enrolment to be replaced.")


def open_site() -> "Site":
    """The site that `--site` names, open until the command ends."""
    from persv.site import Site

    ctx = click.get_current_context()
    return ctx.with_resource(Site(ctx.obj))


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
    """Add, list and remove people."""


@people.command()
@click.argument("person_id", metavar="ID")
@click.option("--name", required=True, help="The name that lists show.")
@click.option("--keypad", metavar="NUMBER", help="The number they key in. Default: ID if it is digits, else random.")
def add(person_id: str, name: str, keypad: str | None) -> None:
    """Add a person, who can then enrol."""
    person = new_person(person_id, name, keypad)
    open_site().store.add_person(person)
    click.echo(f"Added {person.id}, with the keypad number {person.keypad}.")


@people.command("list")
@json_option
def list_people(as_json: bool) -> None:
    """List everyone, with their keypad number and enrolment."""
    everyone = open_site().store.people()
    if as_json:
        click.echo(json.dumps([asdict(person) for person in everyone], indent=2))
    elif not everyone:
        click.echo("Nobody yet. Add someone with `persv people add`.", err=True)
    else:
        rows = [("ID", "KEYPAD", "ENROLLED", "NAME")]
        rows += [(person.id, person.keypad, _enrolment(person), printable(person.name)) for person in everyone]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        click.echo("\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows))


@people.command()
@click.argument("person_id", metavar="ID")
def remove(person_id: str) -> None:
    """Erase a person, their recordings and their voiceprint."""
    open_site().store.remove_person(person_id)
    click.echo(f"Removed {person_id}, with their recordings and voiceprint.")


def _enrolment(person: Person) -> str:
    if not person.enrolled:
        return "no"
    return "name and digits" if person.spoken_name else "digits only"
