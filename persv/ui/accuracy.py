"""A site's accuracy in words, for the command and the console."""

from collections.abc import Callable
from dataclasses import dataclass

from numpy import format_float_positional

from persv.engine.likeness import Survey
from persv.voices.accuracy import Assessment
from persv.voices.costs import RECENT, Share

IN_USE = "in use"

Rows = list[tuple[str, ...]]


@dataclass(frozen=True)
class Table:
    rows: Rows
    headings: tuple[str, ...] = ()

    @property
    def lines(self) -> Rows:
        return [self.headings, *self.rows] if self.headings else self.rows


def describe(assessment: Assessment, name: Callable[[str], str] = str) -> list[Table | str]:
    """Tables and paragraphs, in the order to show them. `name` says what to call the person with an ID."""
    survey = assessment.survey
    alike: Rows = [
        (", ".join(map(name, pair.people)), f"{pair.score:.2f}", f"{pair.accepted} of {pair.trials}")
        for pair in survey.alike
    ]
    parts: list[Table | str] = [
        Table(_figures(assessment)),
        conclusion(survey),
        Table(_settings(assessment), ("SETTING", "THRESHOLD", "FALSE ACCEPTS", "YOUR OWN PEOPLE")),
        "A setting of 0.001 aims to admit one impostor's visit in 1,000, and a smaller one is stricter. To apply one, "
        "put it in config.yaml as false_accept_rate under engine, and restart each kiosk, server and console.",
        f"False accepts are of the impostor trials. Entries are the real ones of the last {RECENT.days} days, and a "
        "near miss is a voice that was refused just before its owner got in.",
        Table(alike, ("MOST ALIKE", "SCORE", "ACCEPTED")),
    ]
    if any(pair.score > survey.bundle_threshold for pair in survey.alike):
        parts.append(
            f"A pair that scores over {survey.bundle_threshold:.2f} may get in as each other, or raise the threshold "
            "for everyone. Check that it is not one person with two IDs; if not, enrol both again somewhere quiet."
        )
    return parts


def conclusion(survey: Survey) -> str:
    low, high = survey.interval
    if low > survey.target:
        return "This site misses the target: its people pass as each other more often than they should."
    if high <= survey.target:
        return "This site meets the target, as far as enrolment recordings can show."
    if high > 10 * survey.target:
        return f"With {survey.people:,} people, little is known: the true rate could be as high as {_percent(high)}."
    return "These trials cannot tell whether the site meets the target."


def _figures(assessment: Assessment) -> Rows:
    survey = assessment.survey
    low, high = map(_percent, survey.interval)
    origin = "the bundle's own; this site's voices call for no more"
    if assessment.raised:
        origin = f"raised from the bundle's {survey.bundle_threshold:.2f} for this site's voices"
    return [
        ("People", f"{survey.people:,}"),
        (f"Threshold ({assessment.channel})", f"{survey.threshold:.2f}, {origin}"),
        ("Impostor trials", f"{survey.accepted:,} of {survey.trials:,} accepted; pairs of people: {survey.pairs:,}"),
        ("False accepts", f"{_percent(survey.rate)} of first tries (95% interval {low} to {high})"),
        ("Target", f"{_percent(survey.target)} of first tries"),
    ]


def _settings(assessment: Assessment) -> Rows:
    rows: Rows = []
    for setting in assessment.survey.settings:
        rate, cost = setting.false_accept_rate, IN_USE
        if rate in assessment.refused:
            cost = _effect("refuses", assessment.refused[rate], "entries")
        elif rate in assessment.spared:
            cost = _effect("passes", assessment.spared[rate], "near misses")
        accepts = f"{setting.accepted:,} ({_percent(setting.rate)})"
        rows.append((format_float_positional(rate), f"{setting.threshold:.2f}", accepts, cost))
    return rows


def _effect(verb: str, share: Share, things: str) -> str:
    if share.share is not None:
        return f"{verb} {_percent(share.share)} of {share.of:,} {things}"
    return f"too few {things} to tell ({share.count} of {share.of})" if share.of else f"no {things} to judge by"


def _percent(rate: float) -> str:
    return f"{float(f'{100 * rate:.2g}'):f}".rstrip("0").rstrip(".") + "%"
