"""Intervals from drawing speakers with replacement, since one person's trials err together."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from persv.arrays import Floats, Ints, Mask
from persv.models.error_rates import Ranking, merged_ranks

RESAMPLES = 500
MIN_SPEAKERS = 5  # with fewer, the draws hardly differ
LIMITS = 0.025, 0.975


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: tuple[float, float] | None


class Resampler:
    def __init__(
        self, claims: Sequence[str], speakers: Sequence[str], files: Sequence[str] = (), resamples: int = RESAMPLES
    ) -> None:
        """Of each trial: who was claimed, and who spoke. Where a speaker is "", the file is drawn in their place."""
        people = {name: place for place, name in enumerate(sorted({*claims, *speakers} - {""}))}
        unknown = sorted({file for file, speaker in zip(files, speakers, strict=False) if not speaker})
        strangers = {file: len(people) + place for place, file in enumerate(unknown)}
        self.speakers = len(people)
        self._claims = np.array([people[claim] for claim in claims], int)
        self._voices = np.array([people[s] if s else strangers[files[i]] for i, s in enumerate(speakers)], int)
        self._sources = len(people) + len(strangers)
        self._resamples = resamples if len(people) >= MIN_SPEAKERS else 0

    def mean(self, values: Floats, *kinds: Mask) -> Estimate:
        """Of a value of each trial, over the trials of one kind. With several kinds, the mean of their means."""
        chosen = np.any(kinds, axis=0)
        groups = np.argmax(kinds, axis=0)[chosen]
        totals = np.array(list(self._totals(chosen, groups, len(kinds), np.ones(len(groups)), values[chosen])))
        totals = totals[totals[:, 0].all(axis=1)]
        return _estimates((totals[:, 1] / totals[:, 0]).mean(axis=1, keepdims=True))[0]

    def ranked(
        self, scores: Floats, target: Mask, impostor: Mask, measure: Callable[[Ranking], Sequence[float]]
    ) -> list[Estimate]:
        """Each of the figures that `measure` takes from a ranking. There must be trials of both kinds."""
        chosen = target | impostor
        ranks = merged_ranks(scores[chosen], target[chosen])
        draws = self._totals(chosen, ranks, int(ranks.max()) + 1, target[chosen], impostor[chosen])
        return _estimates(np.array([measure(Ranking(*counts)) for counts in draws if counts.any(axis=1).all()]))

    def _totals(self, chosen: Mask, groups: Ints, count: int, *columns: Floats | Mask) -> Iterator[Floats]:
        """Weighted sums (columns, groups): of the trials as they are, and then of each draw.

        An impostor's trial counts once for each pairing of its two people's copies. Trials that share their people and
        group are summed beforehand, so that a draw's cost hardly grows with the trials.
        """
        shape = self._sources, self._sources, count
        keys = np.ravel_multi_index((self._claims[chosen], self._voices[chosen], groups), shape)
        cells, places = np.unique(keys, return_inverse=True)
        claims, voices, groups = np.unravel_index(cells, shape)
        sums = [np.bincount(places, column) for column in columns]
        voices = np.where(claims == voices, self._sources, voices)  # a true speaker is drawn once, not as a pair
        for copies in self._draws():
            weights = copies[claims] * np.r_[copies, 1][voices]
            yield np.array([np.bincount(groups, weights * column, count) for column in sums])

    def _draws(self) -> Iterator[Floats]:
        yield np.ones(self._sources)
        rng, pools = np.random.default_rng(0), (self.speakers, self._sources - self.speakers)
        for _ in range(self._resamples):
            yield np.concatenate([rng.multinomial(size, np.ones(size) / size) for size in pools if size]).astype(float)


def _estimates(figures: Floats) -> list[Estimate]:
    """From (1 + draws, figures), whose first row is of the trials as they are."""
    estimates = []
    for column in figures.T:
        drawn = column[1:][~np.isnan(column[1:])]
        low, high = np.quantile(drawn, LIMITS).tolist() if len(drawn) else (0, 0)
        estimates.append(Estimate(float(column[0]), (low, high) if len(drawn) else None))
    return estimates
