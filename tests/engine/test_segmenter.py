from difflib import SequenceMatcher

import numpy as np
import pytest

from persv.audio import RATE
from speech import DIGIT_WORDS, Speaker, clips, join

DIGIT_OF = {word: str(digit) for digit, word in enumerate(DIGIT_WORDS)} | {"oh": "0"}
MARGIN_SECONDS = 0.3  # that `join` leaves before the first word


def digit_error(engine, recordings):
    """The share of digits that are wrong, missing or extra, in pairs of samples and digits."""
    errors = 0
    for samples, digits in recordings:
        edits = SequenceMatcher(None, digits, "".join(word.digit for word in engine.transcribe(samples))).get_opcodes()
        errors += sum(max(b - a, d - c) for kind, a, b, c, d in edits if kind != "equal")
    return errors / sum(len(digits) for _, digits in recordings)


@pytest.mark.parametrize("pause", [0, 0.1, 0.8])
def test_words_are_found_where_they_were_put(shared_speech, engine, pause):
    recordings, inside, gaps = [], [], []
    for person in ("jackson", "theo", "george", "yweweler"):
        speaker = Speaker(shared_speech, f"fsdd-{person}")
        for digits in ("04719", "58263", "77100"):
            words = [speaker.word(DIGIT_WORDS[int(digit)]) for digit in digits]
            ends = MARGIN_SECONDS - pause + np.cumsum([len(word) / RATE + pause for word in words])
            starts, samples = ends - [len(word) / RATE for word in words], join(words, pause)
            found = np.array([word.seconds for word in engine.read(samples, digits).speech.words])
            recordings.append((samples, digits))
            inside += list((starts - 0.06 < found[:, 0]) & (found[:, 1] < ends + 0.06))
            gaps += list(np.abs(found - np.c_[starts, ends]).ravel())
    assert digit_error(engine, recordings) <= 0.15
    assert np.mean(inside) >= 0.9
    assert np.median(gaps) < 0.05


def test_connected_digits_are_transcribed_with_oh_as_zero(shared_speech, engine):
    """Most of these speakers trained the bundle: this checks the decoding, and is no measure of accuracy."""
    texts = {clip: clip.text.split() for clip in clips(shared_speech, "an4", "train")}
    spoken = {c: (c.samples, "".join(map(DIGIT_OF.get, texts[c]))) for c in texts if set(texts[c]) <= set(DIGIT_OF)}
    assert digit_error(engine, spoken.values()) <= 0.03
    assert digit_error(engine, [spoken[clip] for clip in spoken if "oh" in texts[clip]]) <= 0.07
