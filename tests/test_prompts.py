import shutil

import pytest

from persv import shipped
from persv.access.phrases import Phrase
from persv.audio import RATE
from persv.errors import PersvError
from persv.prompts import Prompts


def test_every_phrase_has_words_and_sound_of_a_fitting_length():
    prompts = Prompts(shipped.PROMPTS)
    for phrase in Phrase:
        letters_per_second = len(prompts.text(phrase)) / (len(prompts.sound(phrase)) / RATE)
        assert 4 < letters_per_second < 25, phrase


def test_digits_are_read_at_a_pace_that_can_be_repeated():
    prompts = Prompts(shipped.PROMPTS)
    digits = len(prompts.sound(Phrase.SAY_DIGITS, "0123456789")) - len(prompts.sound(Phrase.SAY_DIGITS))
    assert 0.6 < digits / RATE / 10 < 1.1


def test_a_sites_own_prompts_must_be_complete(tmp_path):
    folder = shutil.copytree(shipped.PROMPTS, tmp_path / "prompts")
    (folder / "7.wav").unlink()
    with pytest.raises(PersvError, match=r"7\.wav"):
        Prompts(folder)
    (folder / "texts.yaml").write_text("welcome: Välkommen.", encoding="utf-8")
    with pytest.raises(PersvError, match="has no text for say-name-and-digits"):
        Prompts(folder)
