"""Commands that need no site: train, evaluate and transcribe."""

import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeVar

import click

from persv.cli.site import json_option
from persv.errors import PersvError
from persv.text import printable
from persv.verdict import Channel

T = TypeVar("T")
FILE = click.Path(path_type=Path, dir_okay=False)
FOLDER = click.Path(path_type=Path, file_okay=False, exists=True)
MAX_FILES_NAMED = 10
FEW_SPEAKERS = 20  # held back

bundle_option = click.option("--bundle", type=FILE, help="Models from `persv train`. Default: the English ones.")


@click.command()
@click.argument("table", type=FILE)
@click.option("--out", required=True, type=FILE, metavar="BUNDLE", help="The file to write.")
@click.option("--lexicon", type=FILE, help="English pronunciations in CMUdict's format, so that text may be words.")
@click.option("--noises", type=FOLDER, help="Recorded noises to train with, beside the synthetic ones.")
@click.option("--rooms", type=FOLDER, help="Impulse responses of rooms, likewise.")
def train(table: Path, out: Path, lexicon: Path | None, noises: Path | None, rooms: Path | None) -> None:
    """Train a bundle of models from a recordings.tsv."""
    from persv.lab.train import train

    _check_writable(out)
    training = train(table, lexicon, noises, rooms, _track)
    training.bundle.save(out)
    for files, why in (
        (training.unknown_words, "have a word that the lexicon lacks"),
        (training.mismatched, "do not seem to hold their text"),
    ):
        if files:
            named = ", ".join(file.name for file in files[:MAX_FILES_NAMED]) + ", ..." * (len(files) > MAX_FILES_NAMED)
            click.echo(printable(f"Left out {len(files)} recordings that {why}: {named}"), err=True)
    counts = f"trained on {training.trained_on} speakers, with thresholds set on {len(training.held_back)} others"
    if len(training.held_back) < FEW_SPEAKERS:
        advice = "check them with `persv evaluate` on other people, or train again with 100 speakers or more"
        click.echo(f"Thresholds set on so few speakers are rough: {advice}.", err=True)
    click.echo(printable(f"Wrote {out}: {counts}."))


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

    if scores:
        _check_writable(scores)
    results = evaluate(Engine(bundle, system, embedding_model), folder, channel, _track)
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
            words = engine.transcribe(read_audio(Path(file)))
        except PersvError as error:
            click.echo(f"Error: {printable(str(error))}", err=True)
            continue
        digits = "".join(word.digit for word in words)
        spans = [{"digit": word.digit, "start": word.seconds[0], "end": word.seconds[1]} for word in words]
        transcripts.append({"file": file, "digits": digits, "words": spans})
        if not as_json:
            click.echo(f"{printable(file)}\t{digits}")
    if as_json:
        click.echo(json.dumps(transcripts))
    if len(transcripts) < len(files):
        raise SystemExit(2)


def _track(items: Sequence[T], description: str) -> Iterable[T]:
    """A bar in a terminal, and one line for each stage in a log."""
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    if console.is_terminal:
        return track(items, f"{description:<28}", console=console)
    click.echo(description, err=True)
    return items


def _check_writable(path: Path) -> None:
    """Before the work, so that none is lost to a mistyped folder."""
    if not os.access(path.parent, os.W_OK):
        raise PersvError(f"cannot write {path}: its folder is missing or read-only")
