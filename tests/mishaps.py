"""What happens to a recording on its way to persv. None of it should change a verdict.

The waits, coughs and "um"s are synthetic, and made from the recording's own noise and voice.
"""

import numpy as np
import soundfile
import soxr
from scipy import signal

from persv.audio import RATE

LEAD = RATE // 4  # of a recording, in which nobody speaks yet


def encoded(rate, suffix=".wav", subtype="PCM_16", change=lambda samples, rng: samples):
    """A function that saves 8 kHz samples so, and returns the file's path."""

    def save(stem, samples, rng):
        path, resampled = stem.with_name(stem.name + suffix), soxr.resample(samples, RATE, rate)
        soundfile.write(path, np.clip(change(resampled, rng), -1, 1), rate, subtype)
        return path

    return save


def beside(other):
    return lambda samples, rng: np.column_stack([other(samples, rng), samples])


def room(samples, seconds, rng):
    """More of the noise that the recording starts with."""
    lead, length = samples[:LEAD] - samples[:LEAD].mean(), int(seconds * RATE)
    colour = np.interp(np.fft.rfftfreq(length), *signal.welch(lead))
    noise = np.fft.irfft(np.sqrt(colour) * np.fft.rfft(rng.normal(size=length)), length)
    return noise * lead.std() / noise.std()


def after(sound, samples, rng, pause=0.4):
    """The recording, after a sound in the same room. The whole is turned down if it would clip."""
    before = room(samples, 0.3 + len(sound) / RATE + pause, rng)
    before[LEAD : LEAD + len(sound)] += sound
    whole = np.r_[before, samples]
    return (whole / max(np.abs(whole).max(), 1)).astype(np.float32)


def cough(level, rng):
    """Two or three bursts of breath and voice through a throat's resonances."""
    bursts = []
    for _ in range(rng.integers(2, 4)):
        time = np.arange(int(rng.uniform(0.25, 0.4) * RATE)) / RATE
        voice = signal.sawtooth(2 * np.pi * rng.uniform(150, 300) * time * (1 - time / 2))
        source = rng.normal(size=len(time)) + voice * (time > 0.12)
        formants = rng.uniform([350, 1200, 2200], [800, 1800, 3000])
        burst = sum(signal.lfilter(*signal.iirpeak(hertz, 4, fs=RATE), source) for hertz in formants)
        bursts.append(burst * np.minimum(time / 0.01, 1) * np.exp(-time / 0.12))
    sound = np.concatenate(bursts)
    return level * sound / sound.std()


def um(one, seconds=0.6):
    """The vowel and the nasal of someone's own "one", drawn out at the same pitch."""
    source, size, search = one[len(one) // 3 :], 240, 60
    source = np.pad(source, (search, size + 2 * search))
    sound, last = np.zeros(int(seconds * RATE) + size), search
    for place in range(0, len(sound) - size, size // 2):
        near = int(place / len(sound) * (len(source) - 2 * size - 2 * search))
        fits = np.correlate(source[near : near + size + 2 * search], source[last + size // 2 :][:size])
        last = near + fits.argmax()
        sound[place : place + size] += np.hanning(size) * source[last : last + size]
    return sound


def coughing(decibels):
    return lambda samples, rng: after(cough(samples.std() * 10 ** (decibels / 20), rng), samples, rng)


def waiting(seconds):
    return lambda samples, rng: np.r_[room(samples, seconds, rng), samples]


def knocking(samples, rng):
    time = np.arange(RATE // 2) / RATE
    thud = signal.lfilter([1], [1, -0.9], rng.normal(size=len(time))) * np.exp(-time / 0.08)
    return after(20 * samples.std() * thud / thud.std(), samples, rng)


def hum(samples, rng):
    return 2 * samples.std() * np.sin(np.arange(len(samples)) / 140)


MISHAPS = {
    "11.025 kHz": encoded(11025),
    "16 kHz": encoded(16000),
    "44.1 kHz, 24 bit": encoded(44100, subtype="PCM_24"),
    "96 kHz, float": encoded(96000, subtype="FLOAT"),
    "8 bit": encoded(RATE, subtype="PCM_U8"),
    "μ-law": encoded(RATE, subtype="ULAW"),
    "A-law": encoded(RATE, subtype="ALAW"),
    "GSM": encoded(RATE, subtype="GSM610"),
    "FLAC": encoded(22050, ".flac"),
    "MP3": encoded(44100, ".mp3", "MPEG_LAYER_III"),
    "Opus": encoded(RATE, ".ogg", "OPUS"),
    "Stereo, one channel dead": encoded(48000, change=beside(lambda samples, rng: 0 * samples)),
    "Stereo, one channel humming": encoded(44100, change=beside(hum)),
    "Stereo, one channel inverted": encoded(RATE, change=beside(lambda samples, rng: -samples)),
    "DC offset of 0.3": encoded(RATE, change=lambda samples, rng: samples / 2 + 0.3),
    "30 dB quieter": encoded(RATE, change=lambda samples, rng: samples / 32),
    "50 dB quieter, with an offset, 24 bit": encoded(48000, ".wav", "PCM_24", lambda samples, rng: samples / 316 + 0.1),
    "After 20 s of waiting": encoded(RATE, change=waiting(20)),
    "After a cough as loud as the speech": encoded(RATE, change=coughing(0)),
    "After a cough 10 dB louder": encoded(RATE, change=coughing(10)),
    "After a cough 20 dB louder": encoded(RATE, change=coughing(20)),
    "After a knock 26 dB louder": encoded(RATE, change=knocking),
}
