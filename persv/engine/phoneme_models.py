"""What the phoneme systems know before anyone enrols, and how they see an utterance."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from persv.arrays import Floats, Ints, Mask
from persv.audio.features import loud_frames
from persv.engine.per import PerFeatures
from persv.engine.phonemes import NO_PHONEME, Boundaries, PhonemeHmm, Spellings
from persv.engine.speech import Speech
from persv.errors import PersvError
from persv.models.gmm import Gmm

SPEECH_RANGE_DB = 25


@dataclass(frozen=True)
class Labelled:
    """The spoken frames of an utterance."""

    frames: Floats
    phonemes: Ints  # NO_PHONEME where the text is not known, as in a name
    background: Floats  # each frame's log-likelihood

    @classmethod
    def join(cls, parts: Sequence["Labelled"]) -> "Labelled":
        return cls(*map(np.concatenate, zip(*((p.frames, p.phonemes, p.background) for p in parts), strict=True)))


@dataclass(frozen=True)
class PhonemeModels:
    features: PerFeatures
    hmm: PhonemeHmm
    digits: dict[str, tuple[tuple[str, ...], ...]]  # the spellings of each
    vowels: Mask  # (phonemes,)
    background: Gmm
    variance_floor: Floats  # of speakers' models

    @property
    def checksum(self) -> str:
        return f"{zlib.crc32(self.hmm.states.means.tobytes() + self.background.means.tobytes()):08x}"

    def boundaries(self, spectrum: Floats, words: Sequence[Spellings]) -> Boundaries:
        """In any speech whose words are known."""
        return self.hmm.align(sentence_frames(self.features, spectrum), words)

    def label_words(self, spectrum: Floats, words: Sequence[Spellings]) -> Labelled:
        frames = sentence_frames(self.features, spectrum)
        phonemes = self.hmm.align(frames, words).phonemes
        return self._label(frames[: len(phonemes)], phonemes, phonemes != NO_PHONEME)

    def label_digits(self, speech: Speech) -> Labelled:
        """Within the words that the segmenter found, since it also knows a name or a cough from a digit."""
        frames = self.features.of_frames(speech.spectrum, speech.spoken)
        phonemes = np.full(len(frames), NO_PHONEME)
        for word in speech.words:
            found = self.hmm.align(frames[word.frames], [self.digits[word.digit]]).phonemes
            phonemes[word.frames][: len(found)] = found
        return self._label(frames, phonemes, speech.spoken)

    def choose(self, names: Sequence[str]) -> frozenset[int]:
        """Phonemes by name, or as `vowels` and `consonants`."""
        known = {name.lower(): [index] for index, name in enumerate(self.hmm.names)}
        known |= {"vowels": np.flatnonzero(self.vowels).tolist(), "consonants": np.flatnonzero(~self.vowels).tolist()}
        if unknown := [name for name in names if name.lower() not in known]:
            choices = ", ".join(("vowels", "consonants", *self.hmm.names))
            raise PersvError(f"there is no phoneme called {unknown[0]!r}; choose from {choices}")
        return frozenset(index for name in names for index in known[name.lower()])

    def _label(self, frames: Floats, phonemes: Ints, spoken: Mask) -> Labelled:
        own = speaker_features(frames[spoken])
        return Labelled(own, phonemes[spoken], self.background.log_likelihoods(own))


def sentence_frames(features: PerFeatures, spectrum: Floats) -> Floats:
    """For speech that no segmenter has heard, whose mean is taken over its loud frames."""
    return features.of_frames(spectrum, loud_frames(features.bank.energies(spectrum), SPEECH_RANGE_DB))


def speaker_features(frames: Floats) -> Floats:
    """24 of the HMM's 39 dimensions: the cepstra and their deltas, without energy."""
    static, slopes, _ = np.split(frames, 3, axis=1)
    return np.hstack([static[:, 1:], slopes[:, 1:]])
