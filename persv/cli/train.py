"""The command that trains a bundle of models."""

from pathlib import Path

import click

from persv.cli.paths import FILE, FOLDER, check_writable
from persv.text import printable

MAX_FILES_NAMED = 10
FEW_SPEAKERS = 20  # held back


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
        if files:
            named = ", ".join(file.name for file in files[:MAX_FILES_NAMED]) + ", ..." * (len(files) > MAX_FILES_NAMED)
            click.echo(printable(f"Left out {len(files)} recordings that {why}: {named}"), err=True)
    counts = f"trained on {training.trained_on} speakers, with thresholds set on {len(training.held_back)} others"
    if len(training.held_back) < FEW_SPEAKERS:
        advice = "check them with `persv evaluate` on other people, or train again with 100 speakers or more"
        click.echo(f"Thresholds set on so few speakers are rough: {advice}.", err=True)
    click.echo(printable(f"Wrote {out}: {counts}."))
