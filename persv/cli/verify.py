"""The command that checks one recording against a person's voice."""

import json
from pathlib import Path

import click

from persv.cli.site import channel_option, json_option, open_site
from persv.errors import PersvError
from persv.explanations import describe
from persv.text import parse_digits
from persv.verdict import Channel, Outcome

EXIT_CODES = {Outcome.ACCEPT: 0, Outcome.REJECT: 1, Outcome.UNUSABLE: 3}


@click.command()
@click.argument("person_id", metavar="ID")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--prompt", required=True, metavar="DIGITS", help="The digits that the recording should hold.")
@channel_option
@json_option
def verify(person_id: str, file: Path, prompt: str, channel: Channel, as_json: bool) -> None:
    """Check one recording against a person's voice.

    It opens no door and records nothing. Exits 0 to accept, 1 to reject, 2 on a bad call and 3 for unusable speech.
    """
    from persv.audio.files import read_audio
    from persv.voices import Voices

    digits = parse_digits(prompt, "--prompt")
    site = open_site()
    if not site.store.people.get(person_id).enrolled:
        raise PersvError(f"{person_id} is not enrolled; see `persv enrol --help`")
    voices = Voices(site)
    verdict = voices.verify(person_id, voices.read(read_audio(file), digits), channel)
    if as_json:
        scores = {"score": verdict.score, "threshold": verdict.threshold}
        click.echo(json.dumps({"id": person_id, "decision": verdict.outcome, "reason": verdict.reason, **scores}))
    else:
        click.echo(describe(verdict))
    raise SystemExit(EXIT_CODES[verdict.outcome])
