import pytest

from persv.engine.grammar import DIGITS, SILENCE
from persv.errors import PersvError
from persv.lab.lexicon import Lexicon

DICTIONARY = """\
;;; a heading

zero Z IH1 R OW0
zero(2) Z IY1 R OW0
oh OW1
one W AH1 N
two T UW1
three TH R IY1
four F AO1 R
five F AY1 V
SIX S IH1 K S
seven S EH1 V AH0 N
eight EY1 T
nine N AY1 N
fixed F IH1 K S T # a remark
won W AH1 N
unused AH0 N Y UW1 Z D
"""


def english(folder, text=DICTIONARY):
    (folder / "words.dict").write_text(text)
    return Lexicon.english(folder / "words.dict", ["fixed", "won", "unheard"])


def spelled(lexicon, word):
    return [units.tolist() for units in lexicon[word]]


def test_oh_and_both_ways_to_say_zero_are_the_digit_0(tmp_path):
    lexicon = english(tmp_path)
    assert spelled(lexicon, "0") == spelled(lexicon, "zero") + spelled(lexicon, "oh")
    assert [len(units) for units in lexicon["0"]] == [10, 10, 3]  # three units to a vowel, and two to a consonant
    assert [lexicon.digit(word) for word in ("oh", "zero", "0", "six", "won")] == ["0", "0", "0", "6", None]
    assert lexicon.phoneme_count("7") == 5


def test_other_words_train_the_parts_that_they_share_with_digits(tmp_path):
    lexicon = english(tmp_path)
    (six,), (fixed,) = spelled(lexicon, "6"), spelled(lexicon, "fixed")
    assert fixed[3:8] == six[3:8]
    assert fixed[2] != six[2]
    assert spelled(lexicon, "won") == spelled(lexicon, "1")


def test_the_units_of_digits_come_first_after_silence(tmp_path):
    lexicon = english(tmp_path)
    used = {unit for digit in DIGITS for units in spelled(lexicon, digit) for unit in units}
    assert used == set(range(SILENCE + 1, lexicon.digit_units))
    assert lexicon.size > lexicon.digit_units


def test_only_words_that_are_both_listed_and_used_are_kept(tmp_path):
    assert [word in english(tmp_path) for word in ("fixed", "unused", "unheard")] == [True, False, False]


def test_a_dictionary_that_lacks_a_digit_is_explained(tmp_path):
    with pytest.raises(PersvError, match="no entry for 'nine'"):
        english(tmp_path, DICTIONARY.replace("nine", "mine"))


def test_with_no_dictionary_digits_share_no_units():
    lexicon = Lexicon.whole_words(4)
    assert [unit for digit in DIGITS for unit in lexicon[digit][0]] == list(range(1, lexicon.size))
