"""Builds a bundle from a table of recordings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from persv.arrays import Floats
from persv.audio.augment import Conditions
from persv.audio.features import FRAMES_PER_SECOND, FrontEnd, loud_frames
from persv.audio.files import read_audio
from persv.engine.bundle import Bundle, Supplement
from persv.engine.grammar import DIGITS
from persv.engine.recipes import PHONEME_SYSTEMS, RECIPES
from persv.engine.segmenter import BANK
from persv.errors import PersvError
from persv.lab.calibrate import Calibrator
from persv.lab.corpus import Recording, S, held_back_speakers, read_recordings
from persv.lab.examples import Copier, align_all
from persv.lab.lexicon import Lexicon
from persv.lab.progress import Track, silently
from persv.lab.sexes import sexes
from persv.lab.train_compensated import train_compensated
from persv.lab.train_few import ENOUGH_SPEAKERS, FewSpeakers
from persv.lab.train_gate import train_gate
from persv.lab.train_per import train_per_gmm, train_per_hmm
from persv.lab.train_phonemes import train_phonemes
from persv.lab.train_segmenter import train_segmenter

MIN_TAKES = 10  # of each digit
SECONDS_PER_PHONEME = 0.08
MAX_NOISE_SECONDS = 600
PHONEME_SEED = 7


@dataclass(frozen=True)
class Training:
    bundle: Bundle
    trained_on: int  # speakers
    calibrated_on: int  # speakers who set the default system's thresholds
    crossed: bool  # they were held back in turn, and so all trained the bundle too
    said_little: list[str]  # speakers who would have set thresholds, with more digits
    unknown_words: list[Path]  # recordings left out, since the lexicon lacks one of their words
    mismatched: list[Path]  # recordings that do not seem to hold their text


@dataclass(frozen=True)
class Material:
    """A table, read and checked. Every stage has a seed of its own, so the same table gives the same models."""

    front_end: FrontEnd
    lexicon: Lexicon
    recordings: list[Recording]
    unknown_words: list[Path]
    held_back: set[str]
    conditions: Conditions

    @classmethod
    def read(
        cls, table: Path, dictionary: Path | None, noises: Path | None, rooms: Path | None, track: Track
    ) -> "Material":
        front_end, everything = FrontEnd(), read_recordings(table, track)
        lexicon = _lexicon(everything, dictionary, front_end)
        held_back = held_back_speakers(everything, lexicon)
        usable = [recording for recording in everything if all(word in lexicon for word in recording.words)]
        unknown = [recording.file for recording in everything if not all(word in lexicon for word in recording.words)]
        heard = [recording for recording in usable if recording.speaker not in held_back]
        _check_digits([[lexicon.digit(word) for word in recording.words] for recording in heard])
        conditions = Conditions([r.samples for r in heard], _sounds(noises), _sounds(rooms), np.random.default_rng(0))
        return cls(front_end, lexicon, usable, unknown, held_back, conditions)

    def copier(self, seed: int) -> Copier:
        return Copier(self.front_end, self.conditions, np.random.default_rng(seed))

    def heard(self, items: Sequence[S]) -> list[S]:
        """Those that are not held back."""
        return [each for each in items if each.speaker not in self.held_back]


def train(
    table: Path,
    dictionary: Path | None = None,
    noises: Path | None = None,
    rooms: Path | None = None,
    track: Track = silently,
) -> Training:
    material = Material.read(table, dictionary, noises, rooms, track)
    front_end, lexicon, conditions, copier = material.front_end, material.lexicon, material.conditions, material.copier
    recordings = material.heard(material.recordings)
    segmenter = train_segmenter(recordings, lexicon, front_end, conditions, np.random.default_rng(1), track)
    aligned, mismatched = align_all(material.recordings, lexicon, front_end, segmenter, track)
    heard = material.heard(aligned)
    _check_digits([[word.digit for word in each.words] for each in heard])
    sex_of = sexes(material.recordings)
    few = FewSpeakers(aligned, lexicon.digit_units, copier(3), track) if len(sex_of) < ENOUGH_SPEAKERS else None
    bundle = Bundle(
        front_end,
        segmenter,
        train_gate(heard, segmenter, copier(2), track),
        few.train(few.speakers) if few else train_compensated(heard, lexicon.digit_units, copier(3), track),
        train_per_hmm(heard, sex_of, lexicon, copier(4), track),
        train_per_gmm(heard, sex_of, copier(5), track),
        calibrations={},
        phonemes=train_phonemes(heard, lexicon, copier(PHONEME_SEED), track),
    )
    calibrator = Calibrator(aligned, material.held_back, sex_of, conditions, track)
    crossed = [system for system, recipe in RECIPES.items() if few and not recipe.paper]
    calibrations = calibrator.held_back(bundle, [system for system in RECIPES if system not in crossed])
    if few:
        calibrations |= calibrator.crossed(bundle, few, crossed)
    asked = set(few.speakers) if few else material.held_back
    return Training(
        replace(bundle, calibrations=calibrations),
        len(asked if few else {each.speaker for each in heard}),
        len(asked.intersection(calibrator.speakers)),
        bool(few),
        sorted(asked.difference(calibrator.speakers)),
        material.unknown_words,
        [recording.file for recording in mismatched],
    )


def train_supplement(bundle: Bundle, material: Material, track: Track = silently) -> Supplement:
    """The phoneme models alone, for a bundle that was trained on this material."""
    aligned, _ = align_all(material.recordings, material.lexicon, bundle.front_end, bundle.segmenter, track)
    phonemes = train_phonemes(material.heard(aligned), material.lexicon, material.copier(PHONEME_SEED), track)
    calibrator = Calibrator(aligned, material.held_back, sexes(material.recordings), material.conditions, track)
    return Supplement(phonemes, calibrator.held_back(replace(bundle, phonemes=phonemes), PHONEME_SYSTEMS))


def _lexicon(recordings: Sequence[Recording], dictionary: Path | None, front_end: FrontEnd) -> Lexicon:
    if dictionary:
        return Lexicon.english(dictionary, {word for recording in recordings for word in recording.words})
    for recording in recordings:
        if not set(recording.words) <= set(DIGITS):
            text = " ".join(recording.words)
            raise PersvError(
                f"the text of {recording.file} must be digits, such as 04719, not {text!r}; words need --lexicon"
            )
    sample = recordings[:: len(recordings) // 200 + 1]
    frames = [loud_frames(BANK.energies(front_end.spectrum(r.samples)), 20).sum() / len(r.words) for r in sample]
    return Lexicon.whole_words(int(np.clip(round(np.median(frames) / FRAMES_PER_SECOND / SECONDS_PER_PHONEME), 3, 5)))


def _check_digits(texts: Sequence[Sequence[str | None]]) -> None:
    if scarce := [digit for digit in DIGITS if sum(text.count(digit) for text in texts) < MIN_TAKES]:
        raise PersvError(
            f"training needs {MIN_TAKES} good takes of every digit, and has too few of {', '.join(scarce)}"
        )


def _sounds(folder: Path | None) -> list[Floats]:
    files = sorted(file for file in folder.iterdir() if file.suffix.lower() in (".wav", ".flac")) if folder else []
    if folder and not files:
        raise PersvError(f"{folder} holds no WAV or FLAC files")
    return [read_audio(file, MAX_NOISE_SECONDS) for file in files]
