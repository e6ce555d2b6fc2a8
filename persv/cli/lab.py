"""Commands that try the engine on recordings, with no site: evaluate and transcribe."""

import json
from pathlib import Path

import click

from persv.cli.paths import FILE, FOLDER, check_writable
from persv.cli.site import json_option
from persv.errors import PersvError
from persv.explanations import EXPLANATIONS
from persv.text import printable
from persv.verdict import Channel

bundle_option = click.option("--bundle", type=FILE, help="Models from `persv train`. Default: the English ones.")


@click.command()
@click.argument("folder", type=FOLDER)
@click.option("--scores", type=FILE, help="Write each trial's score and decision to this table.")
@click.option("--channel", type=click.Choice(Channel, case_sensitive=False), default="door", help="That of the tests.")
@click.option("--system", default="default", metavar="NAME", help="default, hmm, gmm, per, per-hmm or per-gmm.")
@bundle_option
@click.option("--embedding-model", metavar="MODEL", help="An ONNX speaker model to join the fusion.")
def evaluate(
    folder: Path, scores: Path | None, channel: Channel, system: str, bundle: Path | None, embedding_model: str | None
) -> None:
    """Enrol and score a trial folder as the door would."""
    from persv.engine import Engine
    from persv.lab.evaluate import evaluate, summarise
    from persv.tables import write_table
    from persv.ui.progress import track

    if scores:
        check_writable(scores)
    results = evaluate(Engine(bundle, system, embedding_model), folder, channel, track)
    if scores:
        rows = ((r.claim, r.file, r.prompt, r.verdict.score, r.verdict.outcome) for r in results)
        write_table(scores, ("claim", "file", "prompt", "score", "decision"), rows)
    click.echo(f"{'Trials':<36}{len(results):>8}")
    for name, percentage in summarise(results).items():
        click.echo(f"{name:<36}{percentage:>7.2f}%")


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@bundle_option
@json_option
def transcribe(files: tuple[str, ...], bundle: Path | None, as_json: bool) -> None:
    """Print the digits said in each recording.

    A file that cannot be read is reported, the others are still done, and the exit status is 2.
    """
    from persv.audio.files import read_audio
    from persv.engine import Engine

    engine, transcripts = Engine(bundle), []
    for file in files:
        try:
            found = engine.transcript(read_audio(Path(file)))
        except PersvError as error:
            click.echo(f"Error: {printable(str(error))}", err=True)
            continue
        if not found.words:
            cause = EXPLANATIONS[found.problem] if found.problem else "no digits were heard"
            click.echo(f"{printable(file)}: {cause}", err=True)
        spans = [{"digit": word.digit, "start": word.seconds[0], "end": word.seconds[1]} for word in found.words]
        transcripts.append({"file": file, "digits": found.digits, "words": spans})
        if not as_json:
            click.echo(f"{printable(file)}\t{found.digits}")
    if as_json:
        click.echo(json.dumps(transcripts))
    if len(transcripts) < len(files):
        raise SystemExit(2)
