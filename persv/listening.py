"""Listening for one answer on a line."""

from collections.abc import Callable
from contextlib import closing

import numpy as np

from persv.access.messages import HungUp, Key, Silence
from persv.arrays import Floats
from persv.audio.endpointing import Endpointer
from persv.lines import Line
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

    endpointer = Endpointer(limits.wait_seconds, limits.pause_seconds, lambda heard: read_once(heard).reading.complete)
    with closing(line.listen()) as incoming:
        for item in incoming:
            if isinstance(item, Key | HungUp):
                return item
            if endpointer.feed(item):
                break
    samples = endpointer.utterance()
    return Silence() if samples is None else read_once(samples)
