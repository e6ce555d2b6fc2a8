"""The command that checks a site."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from persv.cli.site import json_option
from persv.formats.text import printable

if TYPE_CHECKING:
    from persv.doctor import Finding

COLOURS = {"ok": "green", "warning": "yellow", "failed": "red"}
STATUS_WIDTH, CHECK_WIDTH = 9, 13


@click.command()
@json_option
@click.pass_context
def doctor(ctx: click.Context, as_json: bool) -> None:
    """Check the site and its equipment, and say how to fix what is wrong.

    It unlocks nothing. Exits 1 if any check fails.
    """
    from persv.doctor import examine
    from persv.site import default_folder

    findings = []
    for finding in examine(ctx.obj or default_folder()):
        findings.append(finding)
        if not as_json:
            _show(finding)
    if as_json:
        click.echo(json.dumps([asdict(finding) for finding in findings], indent=2))
    ctx.exit(int(any(finding.status == "failed" for finding in findings)))


def _show(finding: "Finding") -> None:
    status = click.style(finding.status.ljust(STATUS_WIDTH), fg=COLOURS.get(finding.status))
    detail = printable(finding.detail).replace("\n", "\n" + " " * (STATUS_WIDTH + CHECK_WIDTH + 1))
    click.echo(f"{status}{finding.check:{CHECK_WIDTH}} {detail}")
