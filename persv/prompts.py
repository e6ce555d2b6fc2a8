"""The words and the sound of each phrase, from a folder laid out like `prompts/`."""

import logging
from pathlib import Path
from string import digits as DIGITS

import numpy as np

from persv import shipped
from persv.access.phrases import Label, Phrase
from persv.arrays import Floats
from persv.audio import RATE
from persv.audio.files import read_audio
from persv.errors import PersvError
from persv.formats.documents import read_document

GAP_BEFORE_DIGIT = np.zeros(RATE // 4, dtype=np.float32)

log = logging.getLogger(__name__)


class Prompts:
    """Reads everything at once, so that a missing file shows at start-up and not in front of a visitor."""

    def __init__(self, folder: Path) -> None:
        own = _texts(folder)
        self._texts = _texts(shipped.PROMPTS) | own
        self.untranslated = [name for name in (*Phrase, *Label) if name not in own]
        if self.untranslated:
            log.warning("%s has no text for %s, so those stay in English", folder, ", ".join(self.untranslated))
        files = {name: shipped.PROMPTS if name in self.untranslated else folder for name in (*Phrase, *DIGITS)}
        self._sounds = {name: read_audio(home / f"{name}.wav") for name, home in files.items()}

    def text(self, phrase: Phrase | Label) -> str:
        return self._texts[phrase]

    def sound(self, phrase: Phrase, digits: str = "") -> Floats:
        spoken_digits = [part for digit in digits for part in (GAP_BEFORE_DIGIT, self._sounds[digit])]
        return np.concatenate([self._sounds[phrase], *spoken_digits])


def _texts(folder: Path) -> dict[str, str]:
    texts = read_document(folder / "texts.yaml", dict[str, str])
    if unknown := texts.keys() - {*Phrase, *Label}:
        raise PersvError(f"{folder / 'texts.yaml'}: {', '.join(sorted(unknown))} is not the name of a prompt")
    return {name: text for name, text in texts.items() if text}
