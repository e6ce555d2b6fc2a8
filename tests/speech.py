"""Real speech for tests: clips from the corpus, joined into strings as a person would say them."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from itertools import cycle
from pathlib import Path

import numpy as np
import soundfile

from persv.audio import RATE
from persv.formats.tables import read_table

DIGIT_WORDS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]


@dataclass(frozen=True)
class Clip:
    speaker: str
    sex: str
    text: str
    file: Path
    start: int
    end: int

    @property
    def samples(self):
        return soundfile.read(self.file, start=self.start, stop=self.end, dtype="float32")[0]


@cache
def clips(folder, corpus, split="test"):
    """Every clip of one corpus, such as `clips(shared_speech, "fsdd")`."""
    rows = read_table(folder / "clips.tsv", ["corpus", "split", "speaker", "sex", "file", "start", "end", "text"])
    return [
        Clip(row["speaker"], row["sex"], row["text"], row.path("file"), int(row["start"]), int(row["end"]))
        for row in rows
        if (row["corpus"], row["split"]) == (corpus, split)
    ]


def join(words, pause=0.1, seed=0):
    """One utterance: the words at one level, `pause` seconds apart, over the faint hiss of a quiet room."""
    margin, gap = np.zeros(int(0.3 * RATE)), np.zeros(int(pause * RATE))
    parts = [part for word in words for part in (0.05 * (word - word.mean()) / word.std(), gap)]
    speech = np.concatenate([margin, *parts, margin])
    return (speech + np.random.default_rng(seed).normal(0, 3e-4, len(speech))).astype(np.float32)


def save(path, samples):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, samples, RATE, subtype="PCM_16")
    return path


class Speaker:
    """A person of the corpus, such as "fsdd-theo", who uses a new take of a word each time while takes last."""

    def __init__(self, folder, speaker, split="test"):
        takes = defaultdict(list)
        for clip in clips(folder, speaker.partition("-")[0], split):
            if clip.speaker == speaker:
                takes[clip.text].append(clip)
        self._takes = {text: cycle(found) for text, found in takes.items()}

    def word(self, text):
        return next(self._takes[text]).samples

    def say(self, digits, name=(), pause=0.1):
        """The digits, after `name`, which is a sequence of words as samples."""
        return join([*name, *(self.word(DIGIT_WORDS[int(digit)]) for digit in digits)], pause)

    def name(self, words=("seven", "zero")):
        """A stand-in for a spoken name, which the digit corpora lack: words of theirs, backwards."""
        return [self.word(word)[::-1] for word in words]
