"""What lies behind a verdict: the words that were found, and each one's part in it."""

from dataclasses import dataclass, replace

from persv.engine.cohort import Cohort
from persv.engine.gate import WordCheck
from persv.engine.grammar import SILENCE
from persv.engine.segmenter import Word
from persv.engine.speech import Reading
from persv.engine.verifier import Engine
from persv.engine.voiceprint import Voiceprint
from persv.verdict import Channel


@dataclass(frozen=True)
class WordScores:
    digit: str
    start: float  # seconds
    end: float
    score: float | None  # of the voice, in this word alone
    subsystems: dict[str, float]  # likewise
    misfit: float  # to anyone's way of saying the digit; 0 is a perfect fit
    strain: float  # against the claimed person's way


@dataclass(frozen=True)
class Explanation:
    words: list[WordScores]  # the prompt's, each where it fits best; none if there is no speech
    word_check: WordCheck | None


def explain(
    engine: Engine, voiceprint: Voiceprint, reading: Reading, channel: Channel, cohort: Cohort | None = None
) -> Explanation:
    """Takes what `Engine.verify` took."""
    if not reading.has_speech:
        return Explanation([], None)
    check, words = engine.bundle.gate.check(voiceprint.words, reading), []
    for word, misfit, strain in zip(reading.speech.words, reading.misfits, check.strains, strict=True):
        alone = engine.verify(voiceprint, _only(word, reading), channel, cohort)
        words.append(WordScores(word.digit, *word.seconds, alone.score, alone.subsystems, misfit, strain))
    return Explanation(words, check)


def _only(word: Word, reading: Reading) -> Reading:
    units = reading.speech.units.copy()
    units[: word.start] = units[word.end :] = SILENCE
    return replace(reading, speech=replace(reading.speech, words=[word], units=units), observations={})
