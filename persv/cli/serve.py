"""The command that answers the telephone."""

import click

from persv.cli.site import open_site


@click.command()
@click.option("--sip", metavar="HOST:PORT", help="Take SIP calls here, over UDP and TCP.")
@click.option("--audiosocket", metavar="HOST:PORT", help="Take calls from Asterisk here.")
@click.option("--monitor", metavar="HOST:PORT", help="Serve /health and /metrics here.")
def serve(sip: str | None, audiosocket: str | None, monitor: str | None) -> None:
    """Answer telephone calls.

    With --sip or --audiosocket, only the lines given are opened; otherwise those of config.yaml. Ctrl+C or SIGTERM lets
    calls finish, and a second one hangs up. The log is JSON on standard error.
    """
    from persv.settings.telephone import Address
    from persv.telephone.server import Server

    addresses: dict[str, Address | None] = {"sip": None, "audiosocket": None} if sip or audiosocket else {}
    for name, text in {"sip": sip, "audiosocket": audiosocket, "monitor": monitor}.items():
        try:
            addresses |= {} if text is None else {name: Address.parse(text)}
        except ValueError as error:
            raise click.BadParameter(str(error), param_hint=f"--{name}") from error
    site = open_site()
    Server(site, site.settings.telephone.model_copy(update=addresses)).run()
