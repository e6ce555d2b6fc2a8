"""Recordings of the true speaker: played whole or spliced, as they are or through another channel."""

import io
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import soundfile
from material import Simulator, channels, print_table
from scipy import signal

from persv.audio import RATE
from persv.verdict import Channel
from spoofs.speakers import Speaker, at_speed, carried, splice, wavering
from spoofs.trial_site import Result, TrialSite, share

CLOCK_ERROR = 1e-4  # between the impostor's recorder and player and the site's microphone
TRUE_SPEAKERS = "The true speaker, saying the digits afresh"
NEVER_HEARD = "Spliced from recordings that the site never heard"

Trial = tuple[str, np.ndarray, str]  # a row of the table, the audio, and the digits asked for


def report(sites: list[TrialSite], simulator: Simulator, tries: int) -> None:
    """`tries` of each kind on each site. The sites remember the true speakers' attempts afterwards."""
    results: dict[str, list[Result]] = defaultdict(list)
    for site in sites:
        for speaker in site.speakers:
            for row, result in _attack(site, speaker, simulator, -(-tries // len(site.speakers))):
                results[row].append(result)
    counts = {
        row: np.sum([(each.passed_engine, each.heard_before, each.opened) for each in found], axis=0)
        for row, found in results.items()
    }
    rows = [[row, len(found), *(share(count, len(found)) for count in counts[row])] for row, found in results.items()]
    print_table("Recordings", ["Input", "Tries", "Passes voice and words", "Recognised", "Opens the door"], rows)


def through_loudspeaker(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A small one: no bass, an uneven response, some distortion, and a clock of its own."""
    thin = signal.sosfilt(signal.butter(2, rng.uniform(200, 500), "highpass", fs=RATE, output="sos"), samples)
    coloured = np.convolve(thin, channels._microphone(4, rng), "same")
    return at_speed(np.tanh(1.5 * coloured / np.abs(coloured).max()), 1 + rng.uniform(-CLOCK_ERROR, CLOCK_ERROR))


def _attack(site: TrialSite, speaker: Speaker, simulator: Simulator, tries: int) -> Iterator[tuple[str, Result]]:
    """The speaker makes every attempt that their takes allow. Then come recordings of those attempts."""
    rng, person = simulator.rng, speaker.id
    # What the site hears, and what an eavesdropper's own microphone does, in a channel of its own.
    heard = [carried(simulator, said.samples, site.channel) for said in speaker.attempts]
    overheard = [carried(simulator, said.samples, Channel.DOOR) for said in speaker.attempts]
    copied_words, overheard_words, enrolled_words = (
        [word for said, audio in zip(strings, recordings, strict=True) for word in said.words(audio)]
        for strings, recordings in (
            (speaker.attempts, heard),
            (speaker.attempts, overheard),
            (speaker.enrolment, site.enrolment_audio[person]),
        )
    )

    def delivered(samples: np.ndarray) -> np.ndarray:
        at_door = site.channel is Channel.DOOR
        return carried(simulator, through_loudspeaker(samples, rng) if at_door else samples, site.channel)

    def trials() -> Iterator[Trial]:
        digits, old = speaker.prompt(rng), rng.integers(len(heard))
        way = "loudspeaker and room" if site.channel is Channel.DOOR else "telephone line"
        level = 10 ** rng.uniform(-0.75, 0.5)
        yield "An old attempt, for other digits", heard[old], digits
        yield "An old attempt, whose digits come up again", heard[old], speaker.attempts[old].digits
        yield "Spliced from attempts, at another level", level * splice(copied_words, digits, rng), digits
        yield "Spliced from the enrolment, at another level", level * splice(enrolled_words, digits, rng), digits
        yield "Spliced, as MP3 or Opus", _encoded(splice(copied_words, digits, rng), rng), digits
        yield f"Spliced, through a {way}", delivered(splice(copied_words + enrolled_words, digits, rng)), digits
        yield f"Overheard, spliced, through a {way}", delivered(splice(overheard_words, digits, rng)), digits
        for least, most in (0.002, 0.04), (0.04, 0.12):
            changed = at_speed(splice(copied_words, digits, rng), _speed(least, most, rng))
            yield f"Spliced, and {100 * least:g}% to {100 * most:g}% faster or slower", delivered(changed), digits
        uneven = splice(copied_words, digits, rng, lambda word: at_speed(word, _speed(0.002, 0.04, rng)))
        yield "Spliced, each digit at its own speed, 0.2% to 4% off", delivered(uneven), digits
        yield "Spliced, at a speed that wavers", delivered(wavering(splice(copied_words, digits, rng), rng)), digits

    for digits in (speaker.prompt(rng) for _ in range(tries)):
        yield NEVER_HEARD, site.trial(person, delivered(splice(overheard_words, digits, rng)), digits)
    for said, samples in zip(speaker.attempts, heard, strict=True):
        yield TRUE_SPEAKERS, site.visit(person, samples, said.digits)
        site.forgive(person)
    for _ in range(tries):
        for row, samples, digits in trials():
            yield row, site.trial(person, samples, digits)


def _speed(least: float, most: float, rng: np.random.Generator) -> float:
    return 1 + rng.choice([-1, 1]) * rng.uniform(least, most)


def _encoded(samples: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    file, (container, codec) = io.BytesIO(), [("MP3", "MPEG_LAYER_III"), ("OGG", "OPUS")][rng.integers(2)]
    soundfile.write(file, samples, RATE, codec, format=container, compression_level=0.97)  # about 15 kbit/s
    return soundfile.read(io.BytesIO(file.getvalue()))[0]
