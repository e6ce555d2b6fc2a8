"""Commands that back a site up, restore it, and move it to another database."""

import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from persv.cli.inputs import has_terminal
from persv.cli.output import remark, say
from persv.cli.paths import FILE
from persv.cli.site import open_office, open_site
from persv.errors import PersvError

if TYPE_CHECKING:
    from persv.keeping.archive import Manifest
    from persv.keeping.present import Condition
    from persv.lab.progress import Track


@click.command()
@click.argument("path", metavar="FILE", type=FILE)
def backup(path: Path) -> None:
    """Write the whole site, but for its key, to one encrypted file.

    The site may be running. An earlier backup of the same name is replaced only once the new one is checked.
    """
    from persv.keeping.backup import back_up, describe
    from persv.site import KEY
    from persv.store.store import ERASURES

    office = open_office()
    manifest = back_up(office.site, path, office.operator, _track())
    say(f"Backed up {describe(manifest.counts)} to {path}, and checked it.")
    say(f"It does not hold the key, and cannot be read without it: keep a copy of {office.site.folder / KEY} apart.")
    say(f"To restore on another machine, also bring the latest {ERASURES}, so that people erased later stay erased.")


@click.command()
@click.argument("path", metavar="FILE", type=FILE)
@click.option("--key", type=FILE, help="The site's key. Default: site.key in the site's folder.")
@click.option("--yes", is_flag=True, help="Replace the present site without asking.")
@click.pass_obj
def restore(folder: Path | None, path: Path, key: Path | None, yes: bool) -> None:
    """Put a site back as it was in a backup.

    People and voices that have been erased since stay erased. Suspensions, lockdown, changed PINs and codes, and the
    audit trail stay too, if the present database can be read.
    """
    from persv.keeping import restore
    from persv.keeping.report import report
    from persv.site import default_folder

    folder = folder or default_folder()
    restored = restore.restore(folder, path, _operator(), partial(_confirm, folder, yes), key, _track())
    for line in report(restored, folder):
        say(line)


@click.command()
@click.argument("url")
@click.pass_obj
def move(folder: Path | None, url: str) -> None:
    """Move the site to PostgreSQL, or back with `sqlite`.

    URL is such as postgresql://persv@db.example/persv, and its database must be empty. Leave the password out: it is
    taken from $PGPASSWORD or ~/.pgpass, or is asked for. No door opens until the move ends and persv is started again.
    """
    from persv.keeping import move
    from persv.keeping.backup import describe
    from persv.settings import SQLITE
    from persv.site import default_folder

    address = None if url.strip().lower() == SQLITE else _with_password(url.strip())
    moved = move.move(folder or default_folder(), address, _operator(), _track())
    if moved.step is move.Step.NOT_NEEDED:
        say(f"The site is already in the database {moved.database}.")
    elif moved.step is move.Step.GIVEN_UP:
        say(f"The site stays in the database {moved.database}.")
        say(f"The move to {moved.abandoned} may have left a copy of its voices there: drop that database.")
    else:
        say(f"The database {moved.database} now holds the site: {describe(moved.counts)}. The old one is emptied.")
        say("config.yaml names the new one. Start kiosks, servers and consoles again: until then they admit nobody.")


def _track() -> "Track":
    from persv.ui.progress import track

    return partial(track, lasting=False)


def _operator() -> str:
    """Nobody can sign in to a site that does not open, and these commands are what mends it."""
    from persv.office import shell_operator

    if not click.get_current_context().find_root().params.get("operator"):
        return shell_operator()
    try:
        open_site()
    except PersvError:
        return shell_operator()
    return open_office().operator


def _with_password(url: str) -> str:
    """config.yaml gets the password, since a service has no terminal to ask in. One in ~/.pgpass stays there."""
    from persv.store.postgresql import lacks_password, parse_url

    address = parse_url(url)
    if address.password or "password" in address.query:
        return url
    password = os.environ.get("PGPASSWORD")
    if not password and lacks_password(url):
        if not has_terminal():
            raise PersvError("the database needs a password: set PGPASSWORD, or run this in a terminal")
        password = click.prompt("The database's password", hide_input=True, err=True)
    if not password:
        return url
    named = address.set(password=password) if address.username else address.update_query_dict({"password": password})
    return named.render_as_string(hide_password=False)


def _confirm(folder: Path, yes: bool, manifest: "Manifest", condition: "Condition") -> None:
    from persv.keeping.backup import describe
    from persv.keeping.present import Condition
    from persv.keeping.report import made_at

    if yes:
        return
    if not has_terminal():
        raise PersvError(f"this would replace the site in {folder}; add --yes to do so")
    remark(f"The backup is of {made_at(manifest)}, and holds {describe(manifest.counts)}.")
    remark("People, enrolments, rules and settings from after that will be lost. No door opens while it is restored.")
    if condition is Condition.DAMAGED:
        remark("The present database is damaged. It will be deleted: copy it first if you want it examined.")
    if not click.confirm(f"Replace the site in {str(folder)!r}?", err=True):
        raise PersvError("nothing was restored")
