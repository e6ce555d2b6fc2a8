import json
from difflib import SequenceMatcher

import numpy as np
import pytest
from click.testing import CliRunner

from persv.cli import main
from persv.engine.recipes import RECIPES
from persv.formats.tables import read_table, write_table
from persv.lab import train_segmenter
from speech import DIGIT_WORDS, Speaker, clips, join, save

COLUMNS = ("file", "speaker", "sex", "text")
ENROLMENT = ["01234", "56789", "97531", "86420", "30517", "92648"]
PROMPTS = ["04719", "58263", "71045", "39682"]


@pytest.fixture(scope="module")
def arabic_speakers(shared_speech):
    return sorted({clip.speaker for clip in clips(shared_speech, "arabic")})


@pytest.fixture(scope="module")
def training(shared_speech, arabic_speakers, tmp_path_factory):
    """Nine speakers of a language with no lexicon, with four takes of each digit and no sex labels, and two flaws."""
    folder, rows = tmp_path_factory.mktemp("training"), []
    for name in arabic_speakers[:9]:
        speaker = Speaker(shared_speech, name)
        for number, word in enumerate(DIGIT_WORDS * 4):
            save(folder / name / f"{number}.wav", speaker.word(word))
            rows.append((f"{name}/{number}.wav", name, "", number % 10))
    save(folder / "mislabelled.wav", speaker.say("04719"))
    rows.append(("mislabelled.wav", name, "", "04219"))
    for digit in "123":
        save(folder / f"{digit}.wav", Speaker(shared_speech, arabic_speakers[9]).say(digit))
        rows.append((f"{digit}.wav", "passer-by", "", digit))
    write_table(folder / "recordings.tsv", COLUMNS, rows)
    bundle = folder / "arabic.npz"
    arguments = ["train", str(folder / "recordings.tsv"), "--out", str(bundle)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(train_segmenter, "MIN_UPDATES", 220)  # enough to learn the digits, in half the time
        return CliRunner().invoke(main, arguments, catch_exceptions=False), bundle


@pytest.fixture(scope="module")
def trial_folder(shared_speech, arabic_speakers, tmp_path_factory):
    folder, people = tmp_path_factory.mktemp("trials"), arabic_speakers[-5:]
    enrolments, trials = [], []
    for name in people:
        speaker = Speaker(shared_speech, name)
        for digits in ENROLMENT:
            enrolments.append((save(folder / f"{name}-{digits}.wav", speaker.say(digits)).name, name, digits))
        for digits in PROMPTS:
            file = save(folder / f"{name}-{digits}.wav", speaker.say(digits)).name
            trials += [(claim, file, digits, "target" if claim == name else "impostor") for claim in people]
            trials.append((name, file, "26380", "replay"))
    write_table(folder / "enrol.tsv", ("file", "speaker", "text"), enrolments)
    write_table(folder / "trials.tsv", ("claim", "file", "prompt", "label"), trials)
    return folder


def figures(result):
    return {line[:36].strip(): float(line[36:].strip(" %")) for line in result.stdout.splitlines()}


def test_training_reports_its_result_on_stdout_and_its_progress_on_stderr(training):
    result, bundle = training
    assert result.exit_code == 0
    counts = "trained on 10 speakers, with thresholds set on 9 of them, held back in turn"
    assert result.stdout == f"Wrote {bundle}: {counts}.\n"
    assert "Segmenter" in result.stderr


def test_training_names_wrong_texts_and_thin_speakers_and_says_that_it_is_unsafe(training):
    mismatched, _, rest = training[0].stderr.partition("hold their text")[2].partition("Said too few digits")
    assert "mislabelled.wav" in mismatched
    assert mismatched.count(".wav") < 20  # of 364
    assert "\n  passer-by\n" in rest
    assert "too little speech to be safe" in rest


@pytest.mark.parametrize("system", RECIPES)
def test_every_system_of_a_trained_bundle_tells_new_voices_apart(persv, training, trial_folder, system):
    found = figures(persv("evaluate", trial_folder, "--bundle", training[1], "--system", system))
    assert found["Equal error rate"] <= (35 if RECIPES[system].paper else 10)  # the paper's need far more speech


def test_a_trained_bundle_refuses_impostors_and_replays_but_not_everyone(persv, training, trial_folder):
    """A threshold set on nine speakers is rough, and may refuse most true speakers."""
    found = figures(persv("evaluate", trial_folder, "--bundle", training[1]))
    assert found["True speakers refused"] < 100
    assert found["Impostors accepted"] <= 2.5
    assert found["Replays accepted"] == 0


def test_a_trained_bundle_transcribes_its_language(persv, training, trial_folder):
    """Five speakers' isolated words give about 0.6 on strings, give or take the draw of speakers."""
    rows = read_table(trial_folder / "enrol.tsv", ("file", "text"))
    result = persv("transcribe", "--json", "--bundle", training[1], *(row.path("file") for row in rows))
    pairs = zip(json.loads(result.stdout), rows, strict=True)
    assert np.mean([SequenceMatcher(None, heard["digits"], row["text"]).ratio() for heard, row in pairs]) >= 0.5


def everyone_saying(text, sex=""):
    return [("take.wav", f"speaker{number}", sex, text) for number in range(8)]


@pytest.mark.parametrize(
    ("rows", "complaint"),
    [
        ([], "lists no recordings"),
        (everyone_saying("0123456789")[:3], "at least 8 speakers, and the table has 3"),
        (everyone_saying("0123401234" * 2), "too few of 5, 6, 7, 8, 9"),
        (everyone_saying("0123456789"), "6 speakers who say 14 digits or more, and the table has 0"),
        (everyone_saying("open sesame"), "words need --lexicon"),
        (everyone_saying(""), "line 2: the text is empty"),
        (everyone_saying("1", sex="x"), "line 2: sex is 'x'"),
        ([("take.wav", "", "", "1")], "line 2: the speaker is empty"),
        ([("take.wav", "a", "", "1"), ("gone.wav", "a", "", "1")], "line 3: cannot read"),
    ],
)
def test_a_bad_table_is_explained_and_nothing_is_written(persv, tmp_path, rows, complaint):
    save(tmp_path / "take.wav", join([np.random.default_rng(0).normal(size=4000)]))
    write_table(tmp_path / "recordings.tsv", COLUMNS, rows)
    result = persv("train", tmp_path / "recordings.tsv", "--out", tmp_path / "bundle.npz")
    assert (result.exit_code, result.stdout) == (2, "")
    assert complaint in result.stderr
    assert not (tmp_path / "bundle.npz").exists()


def test_a_mistyped_output_folder_is_found_before_any_work(persv, tmp_path):
    result = persv("train", tmp_path / "unread.tsv", "--out", tmp_path / "missing" / "bundle.npz")
    assert result.exit_code == 2
    assert "cannot write" in result.stderr
