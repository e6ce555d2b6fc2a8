import numpy as np
import pytest

from persv.engine.recipes import RECIPES
from persv.formats.tables import read_table, write_table
from persv.lab.evaluate import Result, summarise
from persv.verdict import Reason, Verdict
from speech import Speaker, save

SCORE_COLUMNS = ("claim", "file", "prompt", "score", "decision")
TRIALS = [
    ("jackson", "audio/jackson.wav", "04719", "target"),
    ("jackson", "audio/george.wav", "04719", "impostor"),
    ("jackson", "audio/jackson.wav", "58263", "replay"),
    ("george", "audio/george.wav", "04719", "target"),
    ("george", "audio/silence.wav", "04719", "impostor"),
    ("mute", "audio/george.wav", "04719", "impostor"),
]


@pytest.fixture
def folder(shared_speech, tmp_path):
    rows = [("audio/silence.wav", "mute", "01234")]
    save(tmp_path / "audio" / "silence.wav", np.zeros(16000))
    for person in ("jackson", "george"):
        speaker = Speaker(shared_speech, f"fsdd-{person}")
        for digits in ("01234", "56789", "97531", "86420", "30517", "92648"):
            rows.append((save(tmp_path / f"{person}-{digits}.wav", speaker.say(digits)).name, person, digits))
        save(tmp_path / "audio" / f"{person}.wav", speaker.say("04719"))
    write_table(tmp_path / "enrol.tsv", ("file", "speaker", "text"), rows)
    write_table(tmp_path / "trials.tsv", ("claim", "file", "prompt", "label"), TRIALS)
    return tmp_path


@pytest.mark.parametrize("options", [(), ("--channel", "phone")])
def test_scores_follow_the_trials_with_the_doors_decisions(persv, folder, options):
    result = persv("evaluate", folder, "--scores", folder / "scores.tsv", *options)
    assert result.exit_code == 0
    assert result.stdout.split()[:6] == ["Trials", "6", "Equal", "error", "rate", "0.00%"]
    assert (folder / "scores.tsv").read_text().startswith("\t".join(SCORE_COLUMNS) + "\n")
    rows = read_table(folder / "scores.tsv", SCORE_COLUMNS)
    assert [(row["claim"], row["file"], row["prompt"]) for row in rows] == [trial[:3] for trial in TRIALS]
    assert [row["decision"] for row in rows] == ["accept", "reject", "reject", "accept", "unusable", "unusable"]
    assert [bool(row["score"]) for row in rows] == [True] * 4 + [False] * 2
    assert float(rows[0]["score"]) > float(rows[1]["score"])


def test_what_could_not_be_used_is_named(persv, folder):
    notes = persv("evaluate", folder).stderr
    assert "Unusable (no speech): audio/silence.wav\n" in notes
    assert "none of their recordings can be used: mute\n" in notes


def test_recordings_with_no_speaker_are_not_enrolled_as_one_person(persv, folder):
    write_table(folder / "enrol.tsv", ("file", "speaker", "text"), [("audio/george.wav", "", "04719")])
    assert "enrol.tsv line 2: the speaker is empty" in persv("evaluate", folder).stderr


def test_the_trials_are_never_written_over(persv, folder):
    before = (folder / "trials.tsv").read_text()
    assert "it is the folder's trials.tsv" in persv("evaluate", folder, "--scores", folder / "trials.tsv").stderr
    assert (folder / "trials.tsv").read_text() == before


@pytest.mark.parametrize("system", RECIPES)
def test_every_system_has_a_report_with_a_curve_for_each_part(persv, folder, system):
    assert persv("evaluate", folder, "--system", system, "--report", folder / "report.html").exit_code == 0
    page, parts = (folder / "report.html").read_text("utf-8"), RECIPES[system].subsystems
    assert page.count('class="curve"') == len(parts) + (len(parts) > 1)
    assert ("only the minimum means anything" in page) == RECIPES[system].paper
    assert "<bdi>george</bdi> <span" in page  # known for the impostor, as the same file is his true attempt


def test_labels_have_no_say_in_the_scores(persv, folder):
    persv("evaluate", folder, "--scores", folder / "labelled.tsv")
    write_table(folder / "trials.tsv", ("claim", "file", "prompt"), [trial[:3] for trial in TRIALS])
    assert persv("evaluate", folder, "--scores", folder / "blind.tsv").stdout.split() == ["Trials", "6"]
    assert (folder / "blind.tsv").read_text() == (folder / "labelled.tsv").read_text()


@pytest.mark.parametrize(
    ("trial", "complaint"),
    [
        (("nobody", "audio/george.wav", "04719", "target"), "trials.tsv line 2: 'nobody' is not a speaker"),
        (("george", "gone.wav", "04719", "target"), "trials.tsv line 2: cannot read"),
        (("george", "audio/george.wav", "4.7e3", "target"), "trials.tsv line 2: prompt must be digits"),
        (("george", "audio/george.wav", "04719", "friend"), "trials.tsv line 2: label is 'friend'"),
    ],
)
def test_a_bad_trial_is_explained_with_its_line(persv, folder, trial, complaint):
    write_table(folder / "trials.tsv", ("claim", "file", "prompt", "label"), [trial])
    result = persv("evaluate", folder)
    assert (result.exit_code, result.stdout) == (2, "")
    assert complaint in result.stderr


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ((), "trials.tsv: No such file"),
        (("--system", "best"), "no system called 'best'"),
        (("--channel", "radio"), "'radio' is not one of"),
        (("--bundle", "gone.npz"), "cannot read the bundle"),
        (("--scores", "gone/scores.tsv"), "cannot write"),
        (("--report", "gone/report.html"), "cannot write"),
        (("--scores", "out", "--report", "./out"), "it is the table of scores too"),
    ],
)
def test_a_bad_call_is_explained(persv, tmp_path, options, complaint):
    result = persv("evaluate", tmp_path, *options)
    assert result.exit_code == 2
    assert complaint in result.stderr


def test_the_summary_on_a_case_worked_by_hand():
    verdicts = {
        "target": [(Reason.MATCH, 9), (Reason.MATCH, 8), (Reason.WRONG_WORDS, 7), (Reason.SILENT, None)],
        "impostor": [(Reason.MATCH, 7.5), *[(Reason.OTHER_VOICE, score) for score in (0, 1, 2)]],
        "replay": [(Reason.WRONG_WORDS, 20)],
    }
    assert summarise([Result("", "", "", label, Verdict(*v)) for label in verdicts for v in verdicts[label]]) == {
        "Equal error rate": 25,
        "False rejects at 0.1% false accepts": 50,
        "True speakers refused": 50,
        "Impostors accepted": 25,
        "Replays accepted": 0,
    }
