"""Commands that run the dialogue."""

import signal
from contextlib import suppress
from pathlib import Path

import click

from persv.cli.site import open_office, open_site, replace_option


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

    office = open_office()
    if not play_call(office.site, Voices(office.site), script, click.echo, replace, office.operator).succeeded:
        raise SystemExit(1)


@click.command()
@click.option("--door", metavar="NAME", help="The door that this kiosk stands at. Default: the first in config.yaml.")
@click.option("--allow-exit", is_flag=True, help="Let Ctrl+C stop it, even on a site that is in use.")
def kiosk(door: str | None, allow_exit: bool) -> None:
    """Run the terminal at the door.

    Ctrl+C stops it only until the site has a real door or an operator. From then on no key does, so that a visitor
    cannot reach a shell: stop it from another terminal, with `kill` or `systemctl stop`.
    """
    from persv.ui.kiosk import Kiosk

    site = open_site()
    in_use = site.store.operators.names() or any(each.kind != "simulated" for each in site.settings.doors.values())
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the terminal is put back as it was
    with suppress(KeyboardInterrupt, EOFError):
        Kiosk(site, door, may_exit=allow_exit or not in_use).serve()
