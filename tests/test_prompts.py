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


def test_what_a_sites_own_prompts_lack_stays_in_english_with_a_warning(tmp_path, caplog):
    folder = shutil.copytree(shipped.PROMPTS, tmp_path / "prompts")
    (folder / "key-pin.wav").unlink()
    with pytest.raises(PersvError, match=r"key-pin\.wav"):
        Prompts(folder)
    (folder / "texts.yaml").write_text("welcome: Välkommen.", encoding="utf-8")
    prompts = Prompts(folder)
    assert (prompts.text(Phrase.WELCOME), prompts.text(Phrase.KEY_PIN)) == ("Välkommen.", "Key in your PIN, then hash.")
    assert "has no text for say-name-and-digits" in caplog.text
    (folder / "texts.yaml").write_text("wellcome: Välkommen.", encoding="utf-8")
    with pytest.raises(PersvError, match="wellcome is not the name of a prompt"):
        Prompts(folder)
