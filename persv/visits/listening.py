"""Listening for one answer on a line."""

from collections.abc import Callable
from contextlib import closing

import numpy as np

from persv.access.messages import REPEAT_KEY, HungUp, Key, Silence
from persv.arrays import Floats
from persv.audio.endpointing import Endpointer
from persv.lines import BatchingLine, Line
from persv.settings import DialogueSettings
from persv.voices import Take


def listen(line: Line, limits: DialogueSettings, read: Callable[[Floats], Take]) -> Take | Key | Silence | HungUp:
    """`read` finds the words in audio. It is asked at each pause, so that listening ends with the last digit."""
    latest: Take | None = None

    def read_once(samples: Floats) -> Take:
        """An answer that was found complete has been read already."""
        nonlocal latest
        if latest is None or not np.array_equal(samples, latest.samples):
            latest = read(samples)
        return latest

    def is_complete(samples: Floats) -> bool:
        return read_once(samples).reading.finished

    endpointer = Endpointer(limits.wait_seconds, limits.pause_seconds, is_complete)
    batch = line.batch if isinstance(line, BatchingLine) else lambda samples: None
    key = None
    with closing(line.listen()) as incoming:
        for item in incoming:
            if isinstance(item, HungUp):
                return item
            if isinstance(item, Key):
                key = item
            if isinstance(item, Key) or endpointer.feed(item):
                break
            batch(endpointer.samples_wanted)
    samples = endpointer.utterance()
    if samples is None:
        return key or Silence()
    if key:
        if key.key == REPEAT_KEY or not is_complete(samples):
            return key
        line.put_back(key)  # the first of a PIN, keyed straight after the last digit
    return read_once(samples)
