"""The command that makes a site, and what the commands that work on one share."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from persv.cli.inputs import own_password
from persv.formats.text import one_line, printable
from persv.verdict import Channel

if TYPE_CHECKING:
    from persv.office import Office
    from persv.site import Site

_ONE_PLACE_EACH = re.compile("[ -~\u00c0-\u024f]*")  # in a terminal, as Latin letters take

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
    """For the operator that `--operator` names, once they have signed in, or else for the shell's user."""
    from persv.office import Office, shell_operator, sign_in

    site, name = open_site(), click.get_current_context().find_root().params.get("operator")
    return Office(site, sign_in(site, name, own_password(name)) if name else shell_operator())


def columns(rows: Sequence[Sequence[str]]) -> str:
    padded = map(_padded, zip(*rows, strict=True))
    return "\n".join("  ".join(row).rstrip() for row in zip(*padded, strict=True))


def _padded(cells: Sequence[str]) -> list[str]:
    if _ONE_PLACE_EACH.fullmatch("".join(cells)):
        widest = max(map(len, cells))
        return [cell.ljust(widest) for cell in cells]
    from rich.cells import cell_len

    cells = [one_line(cell) for cell in cells]
    widths = [len(cell) if cell.isascii() else cell_len(cell) for cell in cells]
    widest = max(widths)
    return [cell + " " * (widest - width) for cell, width in zip(cells, widths, strict=True)]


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
