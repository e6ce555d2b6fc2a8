"""The command that shows how well a site tells its people apart."""

import json
from functools import partial
from textwrap import fill

import click

from persv.cli.site import channel_option, columns, json_option, open_site
from persv.verdict import Channel

WIDTH = 100


@click.command()
@channel_option
@json_option
def accuracy(channel: Channel, as_json: bool) -> None:
    """Measure how often people would pass as each other.

    It tries takes from each enrolment against other people's voiceprints, shows what a stricter or looser
    engine.false_accept_rate would cost, and lists who sounds most alike.
    """
    from persv.ui.accuracy import describe
    from persv.ui.progress import track
    from persv.voices.accuracy import assess_site

    assessment = assess_site(open_site(), channel, partial(track, lasting=False))
    if as_json:
        click.echo(json.dumps(assessment.as_json(), indent=2))
    else:
        parts = (fill(part, WIDTH) if isinstance(part, str) else columns(part.lines) for part in describe(assessment))
        click.echo("\n\n".join(parts))
