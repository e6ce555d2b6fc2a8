"""Scores of several systems on the same trials, with intervals from resampling speakers."""

from dataclasses import dataclass

from material import np

from persv.lab.resampling import LIMITS, Resampler
from persv.models.error_rates import equal_error_rate


@dataclass
class Trials:
    speakers: np.ndarray
    claims: np.ndarray
    scores: dict  # by system

    @classmethod
    def of(cls, rows):
        """From rows of a speaker, a claim, and a score by system."""
        speakers, claims, scores = zip(*rows, strict=True)
        return cls(np.array(speakers), np.array(claims), {s: np.array([row[s] for row in scores]) for s in scores[0]})

    @property
    def targets(self):
        return self.speakers == self.claims

    @property
    def counts(self):
        return f"{len(set(self.speakers))} speakers, {self.targets.sum()} true and {(~self.targets).sum()} impostor"

    def with_impostors(self, chosen):
        kept = self.targets | chosen
        return Trials(self.speakers[kept], self.claims[kept], {s: own[kept] for s, own in self.scores.items()})

    def split(self, system):
        return self.scores[system][self.targets], self.scores[system][~self.targets]

    def eer(self, system):
        return 100 * equal_error_rate(*self.split(system))

    def difference(self, system, baseline):
        """Of their equal error rates, with its 95% interval. Both are measured on the same draws of speakers."""
        low, high = np.quantile(self._resampled(system) - self._resampled(baseline), LIMITS)
        return f"{self.eer(system) - self.eer(baseline):+.2f} ({low:+.1f} to {high:+.1f})"

    def _resampled(self, system):
        rates = []

        def keep(ranking):
            rates.append(100 * ranking.equal_error_rate())
            return rates[-1:]

        Resampler(self.claims, self.speakers).ranked(self.scores[system], self.targets, ~self.targets, keep)
        return np.array(rates[1:])
