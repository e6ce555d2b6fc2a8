from pathlib import Path

import numpy as np

from persv.formats.tables import write_table
from persv.lab.corpus import Recording, held_back_speakers, read_recordings
from persv.lab.lexicon import Lexicon
from persv.lab.progress import silently
from speech import save


def test_text_is_split_into_digits_and_words_and_sex_may_be_spelled_out(tmp_path):
    save(tmp_path / "a.wav", np.zeros(800))
    rows = [
        ("a.wav", "a", "F", "047 \u0661\u0669"),
        ("a.wav", "b", "male", "Don't say 'oh', 42!"),
        ("a.wav", "c", "", "0"),
    ]
    write_table(tmp_path / "recordings.tsv", ("file", "speaker", "sex", "text"), rows)
    assert [(each.sex, each.words) for each in read_recordings(tmp_path / "recordings.tsv", silently)] == [
        ("female", tuple("04719")),
        ("male", ("don't", "say", "oh", "4", "2")),
        ("", ("0",)),
    ]


def test_a_fifth_of_the_speakers_are_held_back_from_the_talkative_to_the_terse_in_any_order():
    recordings = [Recording(Path(), str(digits), "", ("1",) * digits, np.zeros(0)) for digits in range(1, 31)]
    for table in (recordings, recordings[::-1]):
        assert held_back_speakers(table, Lexicon.whole_words(3)) == {"28", "23", "18", "13", "8", "3"}


def test_speakers_who_say_too_little_for_a_threshold_are_not_the_ones_held_back():
    counts = [*range(1, 11), *range(50, 56)]
    recordings = [Recording(Path(), str(digits), "", ("1",) * digits, np.zeros(0)) for digits in counts]
    assert held_back_speakers(recordings, Lexicon.whole_words(3)) == {"55", "53", "52", "50"}
