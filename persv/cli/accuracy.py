"""The command that shows how well a site tells its people apart."""

import json
from dataclasses import asdict
from textwrap import fill
from typing import TYPE_CHECKING

import click

from persv.cli.site import channel_option, columns, json_option, open_site
from persv.verdict import Channel

if TYPE_CHECKING:
    from persv.engine.likeness import Survey

WIDTH = 100


@click.command()
@channel_option
@json_option
def accuracy(channel: Channel, as_json: bool) -> None:
    """Measure how often people would pass as each other.

    It tries takes from each enrolment against other people's voiceprints, and lists who sounds most alike.
    """
    from persv.ui.progress import progress_bar
    from persv.voices.accuracy import survey_site

    survey = survey_site(open_site(), channel, progress_bar("Comparing voices"))
    if as_json:
        raised = survey.threshold > survey.bundle_threshold
        click.echo(json.dumps({"channel": channel, "raised": raised, **asdict(survey)}, indent=2))
    else:
        click.echo(describe(survey, channel))


def describe(survey: "Survey", channel: Channel) -> str:
    low, high = map(_percent, survey.interval)
    origin = "the bundle's own; this site's voices call for no more"
    if survey.threshold > survey.bundle_threshold:
        origin = f"raised from the bundle's {survey.bundle_threshold:.2f} for this site's voices"
    figures = [
        ("People", f"{survey.people:,}"),
        (f"Threshold ({channel})", f"{survey.threshold:.2f}, {origin}"),
        ("Impostor trials", f"{survey.accepted:,} of {survey.trials:,} accepted; pairs of people: {survey.pairs:,}"),
        ("False accepts", f"{_percent(survey.rate)} of first tries (95% interval {low} to {high})"),
        ("Target", f"{_percent(survey.target)} of first tries"),
    ]
    alike = [
        (", ".join(pair.people), f"{pair.score:.2f}", f"{pair.accepted} of {pair.trials}") for pair in survey.alike
    ]
    parts = [columns(figures), fill(_conclusion(survey), WIDTH), columns([("MOST ALIKE", "SCORE", "ACCEPTED"), *alike])]
    if any(pair.score > survey.bundle_threshold for pair in survey.alike):
        advice = (
            f"A pair that scores over {survey.bundle_threshold:.2f} may get in as each other, or raise the threshold "
            "for everyone. Check that it is not one person with two IDs; if not, enrol both again somewhere quiet."
        )
        parts.append(fill(advice, WIDTH))
    return "\n\n".join(parts)


def _conclusion(survey: "Survey") -> str:
    low, high = survey.interval
    if low > survey.target:
        return "This site misses the target: its people pass as each other more often than they should."
    if high <= survey.target:
        return "This site meets the target, as far as enrolment recordings can show."
    if high > 10 * survey.target:
        return f"With {survey.people:,} people, little is known: the true rate could be as high as {_percent(high)}."
    return "These trials cannot tell whether the site meets the target."


def _percent(rate: float) -> str:
    return f"{float(f'{100 * rate:.2g}'):f}".rstrip("0").rstrip(".") + "%"
