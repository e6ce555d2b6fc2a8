"""The command that checks one recording against a person's voice."""

import json
from pathlib import Path

import click

from persv.cli.site import channel_option, json_option, open_site
from persv.errors import PersvError
from persv.formats.text import parse_digits
from persv.verdict import Channel, Outcome
from persv.wording.verdicts import describe

EXIT_CODES = {Outcome.ACCEPT: 0, Outcome.REJECT: 1, Outcome.UNUSABLE: 3}


@click.command()
@click.argument("person_id", metavar="ID")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--prompt", required=True, metavar="DIGITS", help="The digits that the recording should hold.")
@channel_option
@click.option("--explain", "explained", is_flag=True, help="Show the words found, their scores, and each check.")
@json_option
def verify(person_id: str, file: Path, prompt: str, channel: Channel, explained: bool, as_json: bool) -> None:
    """Check one recording against a person's voice.

    It opens no door and records nothing. Exits 0 to accept, 1 to reject, 2 on a bad call and 3 for unusable speech.
    """
    from persv.cli import explain as explaining
    from persv.engine import explain, read_audio
    from persv.voices import Voices

    digits = parse_digits(prompt, "--prompt")
    site = open_site()
    if not site.store.people.get(person_id).enrolled:
        raise PersvError(f"{person_id} is not enrolled; see `persv enrol --help`")
    samples, voices = read_audio(file), Voices(site)
    take = voices.read(samples, digits)
    verdict = voices.verify(person_id, take, channel)
    text, fields = describe(verdict), {"score": verdict.score, "threshold": verdict.threshold}
    if explained and (voice := voices.prints.voice(person_id)):
        explanation = explain(voices.engine, voice.voiceprint, take.reading, channel, voices.cohort.current())
        grounds = verdict, take.reading, explanation, voices.engine.transcript(samples).digits
        text += "\n\n" + explaining.as_text(*grounds)
        fields |= explaining.as_json(*grounds)
    decision = {"id": person_id, "decision": verdict.outcome, "reason": verdict.reason}
    click.echo(json.dumps(decision | fields) if as_json else text)
    raise SystemExit(EXIT_CODES[verdict.outcome])
