"""Rebuild the shipped English bundle from the `train` split of a speech folder (docs/training.md)."""

import argparse
import csv
import tempfile
from collections import defaultdict
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np
import pocketsphinx
import soundfile

from persv.audio import RATE
from persv.engine.bundle import ENGLISH, ENGLISH_PHONEMES, Bundle, Supplement
from persv.engine.recipes import PHONEME_SYSTEMS
from persv.formats.tables import write_table
from persv.lab.train import Material, train, train_supplement
from persv.ui.progress import track

LEXICON = Path(pocketsphinx.get_model_path()) / "en-us/cmudict-en-us.dict"
WORDS_PER_STRING = 5


def write_recordings(speech: Path, out: Path, without: str | None = None) -> Path:
    """Isolated words are joined into strings, since normalising one word alone would erase its vowel."""
    rng = np.random.default_rng(0)
    read = lru_cache(8)(lambda file: soundfile.read(speech / file, dtype="float32")[0])
    recordings, isolated = [], defaultdict(list)
    with (speech / "clips.tsv").open(newline="") as table:
        for clip in csv.DictReader(table, delimiter="\t"):
            if clip["split"] == "train" and clip["corpus"] != without:
                samples = read(clip["file"])[int(clip["start"]) : int(clip["end"])]
                if clip["corpus"] == "gsc":
                    isolated[clip["speaker"]].append((clip["text"], samples))
                else:
                    recordings.append((clip["speaker"], clip["sex"], clip["text"], samples))
    for speaker, words in isolated.items():
        for chosen in np.array_split(rng.permutation(len(words)), max(round(len(words) / WORDS_PER_STRING), 1)):
            texts, takes = zip(*(words[index] for index in chosen), strict=True)
            recordings.append((speaker, "", " ".join(texts), _join(takes, rng)))
    rows = []
    for number, (speaker, sex, text, samples) in enumerate(recordings):
        soundfile.write(out / f"{number}.wav", np.clip(samples, -1, 1), RATE)
        rows.append((f"{number}.wav", speaker, sex, text))
    write_table(out / "recordings.tsv", ("file", "speaker", "sex", "text"), rows)
    return out / "recordings.tsv"


def _join(takes: tuple[np.ndarray, ...], rng: np.random.Generator) -> np.ndarray:
    parts = [np.zeros(rng.integers(RATE // 3))]
    for take in takes:
        fade = np.minimum(np.arange(len(take)) / 60, 1)
        level = 0.05 * rng.uniform(0.7, 1.4) / take.std()
        parts += [(take - take.mean()) * fade * fade[::-1] * level, np.zeros(rng.integers(RATE // 5))]
    joined = np.concatenate(parts)
    return joined + rng.normal(0, 1e-4, len(joined))


def ship(bundle: Bundle) -> None:
    """As the package holds it: the phoneme models and their thresholds lie in a file of their own."""
    others = dict(bundle.calibrations)
    own = {system: others.pop(system) for system in PHONEME_SYSTEMS}
    ENGLISH_PHONEMES.write_bytes(Supplement(bundle.phonemes, own).to_bytes())
    replace(bundle, phonemes=None, calibrations=others).save(ENGLISH)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path, help="the folder that holds clips.tsv")
    parser.add_argument("--without", metavar="CORPUS", help="leave a corpus out, to test on it")
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--out", type=Path, help="write one whole bundle here, and leave the shipped files")
    what.add_argument("--phonemes", action="store_true", help="only the models of pi, pd and ap")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        table = write_recordings(args.speech, Path(folder), args.without)
        sources = table, LEXICON, args.speech / "noise/train", args.speech / "rooms/train", track
        if args.phonemes:
            bundle = Bundle.from_bytes(ENGLISH.read_bytes())
            ENGLISH_PHONEMES.write_bytes(train_supplement(bundle, Material.read(*sources), track).to_bytes())
        elif args.out:
            train(*sources).bundle.save(args.out)
        else:
            ship(train(*sources).bundle)


if __name__ == "__main__":
    main()
