"""The command that opens the operator's console."""

import signal
import sys
from datetime import timedelta

import click

from persv.cli.site import open_site
from persv.errors import PersvError


@click.command()
@click.option(
    "--lock-after",
    "minutes",
    metavar="MINUTES",
    type=click.IntRange(1, 1440),
    default=10,
    show_default=True,
    help="Sign the operator out after this long with no key or click.",
)
def admin(minutes: int) -> None:
    """Open the operator's console.

    It shows attempts, alarms and doors as they happen, and manages people, rules and the audit trail.
    """
    site = open_site()
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise PersvError("the console needs a terminal; for scripts, all that it does is also a command: see --help")
    from persv.ui.console import AdminConsole

    console = AdminConsole(site, timedelta(minutes=minutes))
    signal.signal(signal.SIGTERM, lambda *_: console.exit())  # which puts the terminal back as it was
    console.run()
    sys.exit(console.return_code)
