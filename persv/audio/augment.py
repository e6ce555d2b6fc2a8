"""Random rooms, microphones, noises and telephone lines, to make clean training speech sound like real use."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import soundfile
from scipy import fft

from persv.arrays import Floats
from persv.audio import RATE

NOISE_SAMPLES = 15 * RATE
DIRECT_SOUND = 20  # samples of an impulse response that precede its reflections


@dataclass(frozen=True)
class Condition:
    """One visit to a door or one call. It keeps the timing, so an alignment of the clean speech still holds."""

    room: Floats
    hertz: Floats
    gains: Floats  # of the microphone and line, at `hertz`
    noise: Floats
    snr_db: float
    codec: str | None

    def __call__(self, samples: Floats, rng: np.random.Generator) -> Floats:
        size = fft.next_fast_len(len(samples) + len(self.room), real=True)
        response = np.interp(fft.rfftfreq(size, 1 / RATE), self.hertz, self.gains).astype(np.float32)
        speech = fft.rfft(samples, size) * response
        if len(self.room) > 1:
            speech *= fft.rfft(self.room, size)
        heard = _unit_power(fft.irfft(speech, size)[: len(samples)])
        noise = np.resize(np.roll(self.noise, rng.integers(len(self.noise))), size)
        noise = fft.irfft(fft.rfft(noise) * response, size)[: len(samples)]
        heard = np.clip(0.04 * (heard + _unit_power(noise) * _gain(-self.snr_db)), -1, 1)
        return _through(self.codec, heard) if self.codec else heard


class Conditions:
    """Draws conditions from the given recordings of noises and rooms, and from synthetic ones."""

    def __init__(
        self, speech: Sequence[Floats], noises: Sequence[Floats], rooms: Sequence[Floats], rng: np.random.Generator
    ) -> None:
        self._noises = [_coloured(_respeeded(noise, rng), 4, rng) for noise in noises for _ in range(5)]
        self._noises += [_coloured(_babble(speech, rng), 4, rng) for _ in range(12)]
        self._noises += [_coloured(_machine(rng), 8, rng) for _ in range(20)]
        self._tails = [room[DIRECT_SOUND:] for room in rooms for _ in range(5)]
        self._tails += [_synthetic_tail(rng) for _ in range(30)]

    def quiet(self, rng: np.random.Generator) -> Condition:
        return self._draw(rng, None, (60, 4000), rng.uniform(25, 50), None)

    def door(self, rng: np.random.Generator, hardship_db: float = 0) -> Condition:
        band = rng.uniform(50, 200), rng.uniform(3600, 4400)
        return self._draw(rng, rng.uniform(4 - hardship_db, 18), band, rng.uniform(8 - hardship_db, 28), None)

    def phone(self, rng: np.random.Generator, hardship_db: float = 0) -> Condition:
        band = rng.uniform(150, 380), rng.uniform(3200, 3800)
        direct_db = rng.uniform(10, 25) if rng.random() < 0.3 else None
        codec = str(rng.choice(["ULAW", "ALAW", "GSM610"]))
        return self._draw(rng, direct_db, band, rng.uniform(12 - hardship_db, 35), codec)

    def any(self, rng: np.random.Generator, hardship_db: float = 0) -> Condition:
        chance = rng.random()
        if chance < 0.15:
            return self.quiet(rng)
        return self.door(rng, hardship_db) if chance < 0.62 else self.phone(rng, hardship_db)

    def _draw(
        self,
        rng: np.random.Generator,
        direct_db: float | None,
        band: tuple[float, float],
        snr_db: float,
        codec: str | None,
    ) -> Condition:
        room = np.ones(1)
        if direct_db is not None:
            tail = self._tails[rng.integers(len(self._tails))]
            room = np.r_[1, np.zeros(DIRECT_SOUND - 1), tail / np.linalg.norm(tail) * _gain(-direct_db)]
        hertz = np.linspace(1, RATE / 2, 200)
        edges = (1 + (band[0] / hertz) ** rng.uniform(4, 12)) * (1 + (hertz / band[1]) ** rng.uniform(20, 60))
        gains = _smooth_response(hertz, 3.5, rng) / np.sqrt(edges)
        noise = self._noises[rng.integers(len(self._noises))]
        return Condition(room.astype(np.float32), hertz, gains, noise, snr_db, codec)


def _smooth_response(hertz: Floats, spread_db: float, rng: np.random.Generator) -> Floats:
    knots = rng.integers(4, 14)
    return 10 ** (np.interp(hertz, np.linspace(0, RATE / 2, knots), rng.normal(0, spread_db, knots)) / 20)


def _coloured(noise: Floats, spread_db: float, rng: np.random.Generator) -> Floats:
    hertz = fft.rfftfreq(NOISE_SAMPLES, 1 / RATE)
    response = _smooth_response(hertz, spread_db, rng) * (hertz + 150) ** rng.uniform(-0.8, 0.2)
    return fft.irfft(fft.rfft(np.resize(noise, NOISE_SAMPLES)) * response).astype(np.float32)


def _respeeded(noise: Floats, rng: np.random.Generator) -> Floats:
    times = (rng.integers(len(noise)) + np.arange(NOISE_SAMPLES) * rng.uniform(0.6, 1.3)) % len(noise)
    return np.interp(times, np.arange(len(noise)), noise)


def _babble(speech: Sequence[Floats], rng: np.random.Generator) -> Floats:
    voices = [_unit_power(speech[index]) for index in rng.integers(len(speech), size=rng.integers(6, 16))]
    return np.sum([_respeeded(voice, rng) for voice in voices], axis=0)


def _machine(rng: np.random.Generator) -> Floats:
    """Hiss that swells and fades, with a hum and some knocks."""
    seconds = np.arange(NOISE_SAMPLES) / RATE
    swell = np.interp(seconds, np.linspace(0, seconds[-1], 40), rng.normal(0, rng.uniform(0, 0.6), 40))
    noise = rng.standard_normal(NOISE_SAMPLES) * np.exp(swell)
    pitch = rng.uniform(50, 400)
    for harmonic in range(1, rng.integers(1, 9)):
        noise += rng.uniform(0, 0.7) * np.sin(2 * np.pi * pitch * harmonic * seconds)
    for start in rng.integers(NOISE_SAMPLES - 1200, size=rng.integers(20)):
        noise[start : start + 1200] *= 1 + rng.uniform(2, 15) * np.exp(-np.arange(1200) / rng.uniform(30, 300))
    return noise


def _synthetic_tail(rng: np.random.Generator) -> Floats:
    seconds = np.arange(int(0.8 * RATE)) / RATE
    reflections = rng.standard_normal(len(seconds)) * (rng.random(len(seconds)) < 0.03 + seconds * rng.uniform(2, 30))
    darkened = np.convolve(reflections, [1, rng.uniform(0, 0.9)], "same")
    return darkened * 10 ** (-3 * seconds / rng.uniform(0.15, 1.5))


def _through(codec: str, samples: Floats) -> Floats:
    coded = io.BytesIO()
    soundfile.write(coded, samples, RATE, format="WAV", subtype=codec)
    return soundfile.read(io.BytesIO(coded.getvalue()), frames=len(samples), dtype="float32")[0]


def _unit_power(samples: Floats) -> Floats:
    return samples / (samples.std() + 1e-9)


def _gain(db: float) -> float:
    return float(10 ** (db / 20))
