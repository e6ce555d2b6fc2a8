"""The command that trains a bundle of models."""

from pathlib import Path

import click

from persv.cli.paths import FILE, FOLDER, check_writable
from persv.formats.text import printable

MAX_NAMED = 50
FEWEST_SAFE, ENOUGH = 12, 40  # speakers who set the thresholds


@click.command()
@click.argument("table", type=FILE)
@click.option("--out", required=True, type=FILE, metavar="BUNDLE", help="The file to write.")
@click.option("--lexicon", type=FILE, help="English pronunciations in CMUdict's format, so that text may be words.")
@click.option("--noises", type=FOLDER, help="Recorded noises to train with, beside the synthetic ones.")
@click.option("--rooms", type=FOLDER, help="Impulse responses of rooms, likewise.")
def train(table: Path, out: Path, lexicon: Path | None, noises: Path | None, rooms: Path | None) -> None:
    """Train a bundle of models from a recordings.tsv."""
    from persv.lab.train import train
    from persv.ui.progress import track

    check_writable(out)
    training = train(table, lexicon, noises, rooms, track)
    training.bundle.save(out)
    for files, why in (
        (training.unknown_words, "have a word that the lexicon lacks"),
        (training.mismatched, "do not seem to hold their text"),
    ):
        _list(f"Left out, as they {why}", [str(file) for file in files])
    _list("Said too few digits to help set the thresholds", training.said_little)
    if training.calibrated_on < FEWEST_SAFE:
        advice = f"Do not let it open a door by voice alone: record {FEWEST_SAFE} speakers at least, and train again"
        click.echo(f"This is too little speech to be safe. {advice}.", err=True)
    elif training.calibrated_on < ENOUGH:
        advice = f"check them with `persv evaluate` on other people, or train again with {ENOUGH} speakers or more"
        click.echo(f"Thresholds set on so few speakers are rough: {advice}.", err=True)
    whom = f"{training.calibrated_on} {'of them, held back in turn' if training.crossed else 'others'}"
    click.echo(printable(f"Wrote {out}: trained on {training.trained_on} speakers, with thresholds set on {whom}."))


def _list(heading: str, names: list[str]) -> None:
    if names:
        click.echo(f"{heading} ({len(names)}):", err=True)
    for name in names[:MAX_NAMED] + ["..."] * (len(names) > MAX_NAMED):
        click.echo(f"  {printable(name)}", err=True)
