"""How many verdicts change when recordings come in another format or after a cough, through the commands."""

import json
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from material import arguments, corpus, np, print_table, trial_folder

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))

from click.testing import CliRunner

import mishaps
from persv.audio import RATE
from persv.audio.files import read_audio
from persv.cli import main as command
from persv.engine import Engine

STRINGS = {"fsdd": 7, "gsc": 2}  # of each speaker
IMPOSTORS = 5  # claims of each string
ENROLLED = 2  # people who are enrolled again from changed files, and verified on one
CLEAN = mishaps.encoded(RATE)


def persv(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)


def choose(work, seed):
    """Enrolment rows, and each chosen string's trials. The strings hold a 1, to make an "um" of."""
    enrolment, trials = [], defaultdict(list)
    for name, count in STRINGS.items():
        folder = trial_folder(work, name, "door", seed).resolve()
        enrolment += [(folder / r["file"], r["speaker"], r["text"]) for r in corpus.read_table(folder / "enrol.tsv")]
        rows, strings = corpus.read_table(folder / "trials.tsv"), defaultdict(list)
        for row in rows:
            if row["label"] == "target" and "1" in row["prompt"]:
                strings[row["claim"]].append(row["file"])
        chosen = {file for own in strings.values() for file in own[:count]}
        for row in (row for row in rows if row["file"] in chosen):
            own = trials[folder / row["file"]]
            if row["label"] != "impostor" or sum(trial["label"] == "impostor" for trial in own) < IMPOSTORS:
                own.append(row)
    return enrolment, trials


def hesitating(engine):
    def change(samples, rng):
        start, end = max(
            engine.transcribe(samples), key=lambda word: (word.digit == "1", word.end - word.start)
        ).seconds
        return mishaps.after(mishaps.um(samples[int(start * RATE) : int(end * RATE)]), samples, rng, pause=0.1)

    return mishaps.encoded(RATE, change=change)


def outcomes(mishap, enrolment, trials, folder, rng):
    """By what was asked: the decisions of `evaluate`, the transcripts, and how `enrol` and `verify` ended."""
    found = defaultdict(list)
    files = {file: mishap(folder / f"Zoë {n}", read_audio(file), rng) for n, file in enumerate(trials)}
    rows = [(t["claim"], files[file], t["prompt"], t["label"]) for file in trials for t in trials[file]]
    corpus.write_table(folder / "enrol.tsv", "file speaker text", enrolment)
    corpus.write_table(folder / "trials.tsv", "claim file prompt label", rows)
    persv("evaluate", folder, "--scores", folder / "scores.tsv")
    for (*_, label), scored in zip(rows, corpus.read_table(folder / "scores.tsv"), strict=True):
        found[label].append(scored["decision"] == "accept")
    targets = [row for row in rows if row[-1] == "target"]
    transcripts = json.loads(persv("transcribe", "--json", *files.values()).stdout)
    found["transcribed"] = [heard["digits"] == row[2] for heard, row in zip(transcripts, targets, strict=True)]
    site, attempts = ("--site", folder / "site"), {claim: (file, prompt) for claim, file, prompt, _ in targets}
    persv(*site, "init")
    for person in rng.choice(sorted(attempts), ENROLLED, replace=False):
        own = [(mishap(folder / f.stem, read_audio(f), rng), who, text) for f, who, text in enrolment if who == person]
        corpus.write_table(folder / "own.tsv", "file speaker text", own)
        persv(*site, "people", "add", person, "--name", person)
        persv(*site, "enrol", person, "--from", folder / "own.tsv", "--consent", "public data")
        file, prompt = attempts[person]
        found["site"].append(persv(*site, "verify", person, file, "--prompt", prompt).exit_code == 0)
    return {name: np.array(answers) for name, answers in found.items()}


def main():
    args = arguments(__doc__)
    enrolment, trials = choose(args.work, args.seed)
    rows, clean, rng = [], None, np.random.default_rng(args.seed)
    for name, mishap in {"Unchanged": CLEAN, **mishaps.MISHAPS, 'After an "um"': hesitating(Engine())}.items():
        with tempfile.TemporaryDirectory() as folder:
            found = outcomes(mishap, enrolment, trials, Path(folder), rng)
        clean = clean or found
        changed = [int((found[label] != clean[label]).sum()) for label in ("target", "impostor", "replay")]
        rows.append([name, found["target"].sum(), *changed, found["transcribed"].sum(), found["site"].sum()])
        print(*rows[-1], file=sys.stderr)
    counts = ", ".join(f"{len(answers)} {name}" for name, answers in clean.items())
    changes = [f"Changed: {kind}" for kind in ("true", "impostor", "replay")]
    print_table(f"Of {counts}", ["Recording", "True accepted", *changes, "Transcribed", "Enrolled and verified"], rows)


if __name__ == "__main__":
    main()
