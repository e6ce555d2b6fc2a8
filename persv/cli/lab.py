"""Commands that try the engine on recordings, with no site: evaluate and transcribe."""

import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from persv.cli.paths import FILE, FOLDER, check_writable
from persv.cli.site import json_option
from persv.errors import PersvError
from persv.formats.text import printable
from persv.verdict import Channel, Outcome
from persv.wording.verdicts import EXPLANATIONS

if TYPE_CHECKING:
    from persv.lab.evaluate import Result

bundle_option = click.option("--bundle", type=FILE, help="Models from `persv train`. Default: the English ones.")


@click.command()
@click.argument("folder", type=FOLDER)
@click.option("--scores", type=FILE, help="Write each trial's score and decision to this table.")
@click.option("--report", type=FILE, help="Write charts, figures and their intervals to this HTML page.")
@click.option("--channel", type=click.Choice(Channel, case_sensitive=False), default="door", help="That of the tests.")
@click.option(
    "--system",
    default="default",
    metavar="NAME",
    help="default, hmm, gmm, per, per-hmm, per-gmm, pi, pd, ap, or ap:PARTS[:PHONEMES].",
)
@bundle_option
@click.option("--embedding-model", metavar="MODEL", help="An ONNX speaker model to join the fusion.")
def evaluate(
    folder: Path,
    scores: Path | None,
    report: Path | None,
    channel: Channel,
    system: str,
    bundle: Path | None,
    embedding_model: str | None,
) -> None:
    """Enrol and score a trial folder as the door would."""
    from persv.engine import Engine
    from persv.formats.tables import write_table
    from persv.lab.evaluate import evaluate, summarise
    from persv.ui.progress import track

    _check_outputs([path for path in (scores, report) if path], folder)
    engine = Engine(bundle, system, embedding_model)
    results = evaluate(engine, folder, channel, track)
    if scores:
        rows = ((r.claim, r.file, r.prompt, r.verdict.score, r.verdict.outcome) for r in results)
        write_table(scores, ("claim", "file", "prompt", "score", "decision"), rows)
    _note_unusable(results)
    click.echo(f"{'Trials':<36}{len(results):>8}")
    for name, percentage in summarise(results).items():
        click.echo(f"{name:<36}{percentage:>7.2f}%")
    if report:
        from persv.lab.report import write_report

        models = str(bundle or "the English ones") + (f", with {embedding_model}" if embedding_model else "")
        setup = {
            "Folder": str(folder),
            "System": system,
            "Channel": channel,
            "Models": models,
            "Engine": engine.version,
        }
        # An embedding model is scaled into the fusion, not fitted.
        log_ratios = not engine.recipe.paper and not embedding_model
        write_report(report, results, folder.resolve().name, setup, log_ratios)
        click.echo(printable(f"Wrote {report}."), err=True)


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


def _check_outputs(paths: Sequence[Path], folder: Path) -> None:
    taken = {(folder / table).resolve(): f"the folder's {table}" for table in ("enrol.tsv", "trials.tsv")}
    for path in paths:
        check_writable(path)
        if path.resolve() in taken:
            raise PersvError(f"cannot write {path}: it is {taken[path.resolve()]}")
        taken[path.resolve()] = "the table of scores too"


def _note_unusable(results: Sequence["Result"]) -> None:
    """Their trials count as refused, which would otherwise pass for the engine's errors."""
    causes = defaultdict(set)
    for result in results:
        if not result.enrolled:
            causes["Not enrolled, as none of their recordings can be used"].add(result.claim)
        elif result.verdict.outcome is Outcome.UNUSABLE:
            causes[f"Unusable ({EXPLANATIONS[result.verdict.reason].partition(';')[0]})"].add(result.file)
    for cause, names in causes.items():
        click.echo(printable(f"{cause}: {min(names)}" + f" and {len(names) - 1} more" * (len(names) > 1)), err=True)
