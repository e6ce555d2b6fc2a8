"""The figures of a report."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from persv.arrays import Floats
from persv.lab.evaluate import LABELS, Result, ranked_scores
from persv.lab.resampling import Estimate, Resampler
from persv.models.error_rates import Ranking, log_losses
from persv.verdict import Outcome, Reason

FALSE_ACCEPT_RATES = np.array([0.01, 0.001, 0.0001])
BAND_RATES = np.geomspace(1e-5, 0.95, 120)  # of false accepts, at which the DET curve's interval is found
HARDEST = 10


@dataclass(frozen=True)
class Errors:
    """The door's wrong decisions on one kind of trial."""

    count: int
    trials: int
    rate: Estimate


@dataclass(frozen=True)
class Discrimination:
    """How well one score parts true speakers from impostors, at any threshold."""

    ranking: Ranking
    equal_error_rate: Estimate
    min_dcf: Estimate
    min_cllr: Estimate
    false_rejects: list[Estimate]  # at FALSE_ACCEPT_RATES
    band: list[Estimate]  # false rejects at BAND_RATES


@dataclass(frozen=True)
class Group:
    """The trials of one voice as one person."""

    voice: str  # a speaker, or else a file
    claim: str
    trials: int
    errors: int
    scores: list[float]

    @property
    def mean(self) -> float:
        return fmean(self.scores) if self.scores else -np.inf


class Measures:
    def __init__(self, results: Sequence[Result]) -> None:
        self.results = results
        labels = np.array([result.label for result in results], str)
        self.kinds = {label: labels == label for label in (*LABELS, "")}
        self.scores = ranked_scores(result.verdict.score for result in results)
        self.thresholds = [result.verdict.threshold for result in results if result.verdict.threshold is not None]
        self.subsystems = next((list(r.verdict.subsystems) for r in results if r.verdict.subsystems), [])
        self.two_sided = bool(self.kinds["target"].any() and self.kinds["impostor"].any())
        self.resampler = Resampler([r.claim for r in results], [r.speaker for r in results], [r.file for r in results])

    def errors(self, label: str) -> Errors | None:
        kind = self.kinds[label]
        if not kind.any():
            return None
        wrong = np.array([_is_wrong(result) for result in self.results])
        return Errors(int(wrong[kind].sum()), int(kind.sum()), self.resampler.mean(wrong.astype(float), kind))

    def discrimination(self, subsystem: str | None = None) -> Discrimination:
        """Of a subsystem's score, or of the fused one."""
        scores = ranked_scores(r.verdict.subsystems.get(subsystem) for r in self.results) if subsystem else self.scores
        target, impostor, rates = self.kinds["target"], self.kinds["impostor"], np.r_[FALSE_ACCEPT_RATES, BAND_RATES]

        def measure(ranking: Ranking) -> list[float]:
            return [ranking.equal_error_rate(), ranking.min_dcf(), ranking.min_cllr(), *ranking.false_rejects_at(rates)]

        equal_error_rate, min_dcf, min_cllr, *rejects = self.resampler.ranked(scores, target, impostor, measure)
        fixed, band = rejects[: len(FALSE_ACCEPT_RATES)], rejects[len(FALSE_ACCEPT_RATES) :]
        return Discrimination(
            Ranking.of(scores[target], scores[impostor]), equal_error_rate, min_dcf, min_cllr, fixed, band
        )

    def cllr(self) -> Estimate | None:
        """Of the trials that have a score, taking it for a log-likelihood ratio."""
        target, impostor = (self.kinds[label] & np.isfinite(self.scores) for label in LABELS[:2])
        if not target.any() or not impostor.any():
            return None
        return self.resampler.mean(log_losses(self.scores, target), target, impostor)

    def scores_of(self, label: str) -> Floats:
        return self.scores[self.kinds[label] & np.isfinite(self.scores)]

    def reasons(self, label: str) -> list[tuple[Reason | None, int]]:
        """Of the verdicts on one kind of trial, commonest first. None is for claims to be someone not enrolled."""
        return Counter(r.verdict.reason if r.enrolled else None for r in self.results if r.label == label).most_common()

    def hardest_speakers(self) -> list[Group]:
        return self._worst("target", lambda group: group.mean)

    def hardest_pairs(self) -> list[Group]:
        return self._worst("impostor", lambda group: -group.mean)

    def _worst(self, label: str, then_by: Callable[[Group], float]) -> list[Group]:
        grouped = defaultdict(list)
        for result in self.results:
            if result.label == label:
                grouped[result.speaker or result.file, result.claim].append(result)
        groups = [
            Group(*pair, len(own), sum(map(_is_wrong, own)), [s for r in own if (s := r.verdict.score) is not None])
            for pair, own in grouped.items()
        ]
        return sorted(groups, key=lambda group: (-group.errors / group.trials, then_by(group)))[:HARDEST]


def _is_wrong(result: Result) -> bool:
    return (result.verdict.outcome is Outcome.ACCEPT) != (result.label == "target")
