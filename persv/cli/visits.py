"""Commands that run the dialogue."""

from contextlib import suppress
from pathlib import Path

import click

from persv.cli.site import open_site, replace_option


@click.command()
def demo() -> None:
    """Watch a voice enrol and get in, and impostors fail.

    It needs no microphone, network or site.
    """
    from persv.demo import run_demo

    if not run_demo(click.echo):
        raise click.ClickException("a call did not end as it should have")


@click.command()
@click.argument("script", type=click.Path(path_type=Path))
@replace_option
def call(script: Path, replace: bool) -> None:
    """Play recordings and keys through the phone dialogue.

    It never opens a real door. Exits 0 if the caller is admitted or enrolled, and 1 if not. A script looks like:

    \b
      enrol: alice          # leave this out for a call to get in
      steps:
        - keys: "1"
        - {play: take-01.wav, digits: "04719"}
    """
    from persv.ui.call import play_call
    from persv.voices import Voices

    site = open_site()
    if not play_call(site, Voices(site), script, click.echo, replace).succeeded:
        raise SystemExit(1)


@click.command()
def kiosk() -> None:
    """Run the terminal at the door. Ctrl+C stops it."""
    from persv.ui.kiosk import Kiosk

    with suppress(KeyboardInterrupt, EOFError):
        Kiosk(open_site()).serve()
