"""An evaluation as one HTML page, which holds all that it needs and runs no script."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import numpy as np

from persv.engine.calibration import FALSE_ACCEPTS, FIRST_TRY_SHARE
from persv.errors import PersvError
from persv.lab.evaluate import LABELS, Result
from persv.lab.report import charts
from persv.lab.report.measures import BAND_RATES, FALSE_ACCEPT_RATES, Discrimination, Errors, Measures
from persv.lab.report.rendering import render
from persv.lab.resampling import MIN_SPEAKERS, RESAMPLES
from persv.models.error_rates import TARGET_PRIOR
from persv.wording.verdicts import EXPLANATIONS

KINDS = {  # label: name, colour
    "target": ("True speakers", charts.COLOURS[0]),
    "impostor": ("Impostors", charts.COLOURS[1]),
    "replay": ("Replays", charts.COLOURS[2]),
    "": ("Unlabelled", "#59636e"),
}
SURE_ERRORS = 3  # no errors in n independent pairs of voices put the rate under 3/n, at 95% confidence


def write_report(path: Path, results: Sequence[Result], title: str, setup: Mapping[str, str], log_ratios: bool) -> None:
    """`setup` says what was run, and `log_ratios` whether its scores are meant as log-likelihood ratios."""
    page = report(results, title, setup, log_ratios)
    try:
        path.write_text(page, encoding="utf-8")
    except OSError as error:
        raise PersvError(f"cannot write {path}: {error.strerror}") from error


def report(results: Sequence[Result], title: str, setup: Mapping[str, str], log_ratios: bool) -> str:
    measures = Measures(results)
    errors = {label: measures.errors(label) for label in LABELS}
    systems = _systems(measures)
    scores = {name: (own, colour) for label, (name, colour) in KINDS.items() if len(own := measures.scores_of(label))}
    return render(
        "report.html",
        title=title,
        setup={**setup, "persv": version("persv"), "Made": f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC"},
        measures=measures,
        kinds={label: name for label, (name, _) in KINDS.items() if measures.kinds[label].any()},
        errors=errors,
        goal=FALSE_ACCEPTS,
        standing=_standing(errors["impostor"], results),
        systems=systems,
        log_ratios=log_ratios,
        cllr=measures.cllr() if log_ratios else None,
        det_chart=_det_chart(systems, errors["target"], errors["impostor"]),
        score_chart=scores and charts.score_chart(scores, measures.thresholds),
        thresholds=scores and np.quantile(measures.thresholds, [0, 0.5, 1]).tolist(),
        unscored=int(np.isinf(measures.scores).sum()),
        unknown_speakers=sum(result.label == "impostor" and not result.speaker for result in results),
        not_enrolled=sorted({result.claim for result in results if not result.enrolled}),
        explanations={reason: words.partition(";")[0] for reason, words in EXPLANATIONS.items()},
        false_accept_rates=FALSE_ACCEPT_RATES.tolist(),
        resamples=RESAMPLES,
        min_speakers=MIN_SPEAKERS,
        target_prior=TARGET_PRIOR,
    )


def _systems(measures: Measures) -> dict[str, Discrimination]:
    """The score that decides comes first."""
    if not measures.two_sided:
        return {}
    if len(measures.subsystems) < 2:
        return {next(iter(measures.subsystems), "score"): measures.discrimination()}
    return {"fusion": measures.discrimination()} | {name: measures.discrimination(name) for name in measures.subsystems}


def _standing(impostors: Errors | None, results: Sequence[Result]) -> str:
    """What the trials show of the goal for false accepts."""
    if not impostors:
        return "untested"
    low, high = impostors.rate.interval or (impostors.rate.value, 1)
    if low > FALSE_ACCEPTS:
        return "missed"
    if impostors.rate.value > FALSE_ACCEPTS:
        return "doubtful"
    if impostors.trials * FALSE_ACCEPTS < 1:
        return "few"
    pairs = {(result.speaker or result.file, result.claim) for result in results if result.label == "impostor"}
    sure = high <= FALSE_ACCEPTS * FIRST_TRY_SHARE and SURE_ERRORS / len(pairs) <= FALSE_ACCEPTS
    return "met" if sure else "unproven"


def _det_chart(systems: Mapping[str, Discrimination], targets: Errors | None, impostors: Errors | None) -> str:
    if not targets or not impostors:
        return ""
    intervals = [estimate.interval for estimate in next(iter(systems.values())).band if estimate.interval]
    lows, highs = np.reshape(intervals, (-1, 2)).T
    return charts.det_chart(
        {name: system.ranking for name, system in systems.items()},
        band=(BAND_RATES, lows, highs) if intervals else None,
        door=(impostors.rate.value, targets.rate.value),
    )
