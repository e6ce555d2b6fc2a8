"""Real speakers for the telephone benchmarks, who say any digits through a simulated channel."""

import numpy as np
from material import Simulator, channels, corpus

RATE = corpus.RATE
TUNED_ON = ("fsdd-george", "fsdd-jackson", "fsdd-lucas")  # the end of listening was, with seed 1
END_DB = 30  # a word ends where it last comes this close to its loudest, before any noise is added
TRAILING_SECONDS = 3  # of the line's noise
DELIBERATE_SHARE = 0.3  # of answers have up to 0.6 s between digits, and the rest up to 0.15 s


class Talker:
    """Half of the takes of each digit are for enrolment, and half for attempts. The name is two words, backwards."""

    def __init__(self, own: dict[str, list[corpus.Clip]], name: tuple[str, str], simulator: Simulator) -> None:
        self._takes = {word: [_level(clip.samples) for clip in clips] for word, clips in own.items()}
        self._name = name
        self._simulator = simulator

    def enrolment(self) -> list[tuple[np.ndarray, str]]:
        """Ten items at the door."""
        rng, room = self._simulator.rng, self._simulator.channel("door", enrolment=True)
        words = [digit for digit in range(10) if corpus.DIGITS[digit] in self._takes]
        items = np.concatenate([rng.permutation(words) for _ in range(13)])[:50].reshape(10, 5)
        strings = ["".join(map(str, item)) for item in items]
        answers = [self.say(digits, True, room, half=0) for digits in strings]
        return [(samples[: end + RATE // 2], digits) for (samples, end), digits in zip(answers, strings, strict=True)]

    def say(self, digits: str, named: bool, channel: channels.Channel, half: int = 1) -> tuple[np.ndarray, int]:
        """The samples, and the index at which the last digit ends."""
        rng = self._simulator.rng
        gaps = (0.2, 0.6) if rng.random() < DELIBERATE_SHARE else (0, 0.15)
        parts = [_pause(rng.uniform(0.2, 0.6))]
        if named:
            parts += [*(self._take(word, half)[::-1] for word in self._name), _pause(rng.uniform(0.1, 0.6))]
        for digit in digits:
            parts += [self._take(corpus.DIGITS[int(digit)], half), _pause(rng.uniform(*gaps))]
        *before, last, _ = parts
        power = np.convolve(last**2, np.ones(RATE // 100), "same")
        end = sum(map(len, before)) + int(np.flatnonzero(power > power.max() / 10 ** (END_DB / 10))[-1])
        return channel(np.concatenate([*before, last, _pause(TRAILING_SECONDS)]), rng).astype(np.float32), end

    def _take(self, word: str, half: int) -> np.ndarray:
        takes = self._takes[word][half::2]
        return takes[self._simulator.rng.integers(len(takes))]


def talkers(speakers: dict[str, dict[str, list[corpus.Clip]]], simulator: Simulator) -> dict[str, Talker]:
    """Each with a name of their own, as far as their words go round."""
    made = {}
    for index, (speaker, own) in enumerate(speakers.items()):
        words = sorted(word for word in own if len(own[word]) > 1)
        own = {word: own[word] for word in words}
        made[speaker] = Talker(own, (words[index % len(words)], words[(3 * index + 5) % len(words)]), simulator)
    return made


def _level(word: np.ndarray) -> np.ndarray:
    return (word - word.mean()) / word.std()


def _pause(seconds: float) -> np.ndarray:
    return np.zeros(int(seconds * RATE))
