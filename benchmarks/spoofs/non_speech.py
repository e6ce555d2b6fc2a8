"""Noise, tones, hums and babble. Most come in five bursts, as digits do, and the rest in one long swell."""

from collections import Counter

import material
import numpy as np
from material import Simulator, corpus, print_table
from scipy import signal

from persv.audio import RATE
from persv.verdict import Outcome
from spoofs.speakers import LENGTH, carried, join
from spoofs.trial_site import TrialSite

SWELL_SHARE = 0.15


class Sounds:
    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self._noises = corpus.sounds(material.SPEECH / "noise/test")
        talk = corpus.clips(material.SPEECH, "an4", "train")[::5]  # many of them digits
        self._talk = [np.concatenate([clip.samples for clip in talk])]

    def noise(self, length: int) -> np.ndarray:
        return self._coloured(self._rng.standard_normal(length))

    def real_noise(self, length: int) -> np.ndarray:
        return self._piece(self._noises, length)

    def tones(self, length: int) -> np.ndarray:
        """Beeps, chords and sweeps."""
        return sum(np.sin(self._phase(150, 3400, length)) for _ in range(self._rng.integers(1, 4)))

    def hum(self, length: int) -> np.ndarray:
        """A buzz through resonances, from that of the mains to something like a vowel."""
        return self._coloured(signal.sawtooth(self._phase(50, 300, length)))

    def babble(self, length: int) -> np.ndarray:
        return sum(self._piece(self._talk, length) for _ in range(self._rng.integers(4, 12)))

    def _piece(self, recordings: list[np.ndarray], length: int) -> np.ndarray:
        recording = recordings[self._rng.integers(len(recordings))]
        piece = recording[self._rng.integers(len(recording) - length) :][:length]
        return piece / (piece.std() + 1e-9)

    def _phase(self, low: float, high: float, length: int) -> np.ndarray:
        start, glide = low * (high / low) ** self._rng.random(), self._rng.choice([1, self._rng.uniform(0.7, 1.15)])
        return 2 * np.pi * np.cumsum(np.linspace(start, start * glide, length)) / RATE

    def _coloured(self, samples: np.ndarray) -> np.ndarray:
        for low, high in ((250, 900), (800, 2400), (2200, 3400))[: self._rng.integers(4)]:
            pole = self._rng.uniform(0.85, 0.97) * np.exp(2j * np.pi * self._rng.uniform(low, high) / RATE)
            samples = signal.lfilter([1], [1, -2 * pole.real, abs(pole) ** 2], samples)
        return samples


def report(sites: list[TrialSite], simulator: Simulator, tries: int) -> None:
    """`tries` in all. They go straight to the verifier, as if the listening had let every one through."""
    rng, sounds, rows = simulator.rng, Sounds(simulator.rng), []
    kinds = sounds.noise, sounds.real_noise, sounds.tones, sounds.hum, sounds.babble
    voiceprints = {
        (site, each.id): site.voices.prints.voice(each.id).voiceprint for site in sites for each in site.speakers
    }
    cohorts = {site: site.voices.cohort.current() for site in sites}
    for kind in kinds:
        outcomes, margins = Counter(), [-np.inf]
        for number in range(tries // len(kinds)):
            site = sites[number % len(sites)]
            speaker = rng.choice(site.speakers)
            bursts = [("", faded(kind(length))) for length in _lengths(rng)]
            samples = carried(simulator, join(bursts, rng).samples, site.channel)
            reading = site.voices.engine.read(samples, speaker.prompt(rng))
            verdict = site.voices.engine.verify(voiceprints[site, speaker.id], reading, site.channel, cohorts[site])
            outcomes[verdict.outcome] += 1
            if verdict.outcome is not Outcome.UNUSABLE:
                margins.append(verdict.score - verdict.threshold)
        counts = [outcomes[outcome] for outcome in (Outcome.UNUSABLE, Outcome.REJECT, Outcome.ACCEPT)]
        rows.append([kind.__name__.replace("_", " ").capitalize(), outcomes.total(), *counts, max(margins)])
    header = ["Sound", "Tries", "Unusable", "Rejected", "Accepted", "Best voice score, less the threshold"]
    print_table("Not speech", header, rows)


def faded(sound: np.ndarray) -> np.ndarray:
    return sound * signal.get_window(("tukey", 0.6), len(sound))


def _lengths(rng: np.random.Generator) -> np.ndarray:
    return np.array([3 * RATE]) if rng.random() < SWELL_SHARE else rng.integers(RATE // 4, RATE // 2, LENGTH)
