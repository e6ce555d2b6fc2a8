"""The words and the sound of each phrase, from a folder laid out like `prompts/`."""

from pathlib import Path
from string import digits as DIGITS

import numpy as np

from persv.access.phrases import Phrase
from persv.arrays import Floats
from persv.audio import RATE
from persv.audio.files import read_audio
from persv.documents import read_document
from persv.errors import PersvError

GAP_BEFORE_DIGIT = np.zeros(RATE // 4, dtype=np.float32)


class Prompts:
    """Reads everything at once, so that a missing file shows at start-up and not in front of a visitor."""

    def __init__(self, folder: Path) -> None:
        self._texts = read_document(folder / "texts.yaml", dict[Phrase, str])
        if missing := [phrase for phrase in Phrase if not self._texts.get(phrase)]:
            raise PersvError(f"{folder / 'texts.yaml'} has no text for {', '.join(missing)}")
        self._sounds = {name: read_audio(folder / f"{name}.wav") for name in (*Phrase, *DIGITS)}

    def text(self, phrase: Phrase) -> str:
        return self._texts[phrase]

    def sound(self, phrase: Phrase, digits: str = "") -> Floats:
        spoken_digits = [part for digit in digits for part in (GAP_BEFORE_DIGIT, self._sounds[digit])]
        return np.concatenate([self._sounds[phrase], *spoken_digits])
