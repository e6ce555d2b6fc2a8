"""The public speech, channel simulator and peer that lie beside the repository, in ../shared."""

import argparse
import os
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as at the door; it must be set before numpy loads
SHARED = Path(__file__).resolve().parents[2] / "shared"
SPEECH = SHARED / "speech"
sys.path += [str(SHARED / "bench"), str(Path(__file__).resolve().parents[1] / "tools")]

import channels  # noqa: E402
import corpus  # noqa: E402
import make_trials  # noqa: E402
import numpy as np  # noqa: E402

from persv.verdict import Channel  # noqa: E402

CONDITIONS = {"clean": Channel.DOOR, "door": Channel.DOOR, "phone": Channel.PHONE, "cross": Channel.PHONE}


def trial_folder(work: Path, name: str, condition: str, seed: int) -> Path:
    folder = work / f"seed-{seed}" / f"{name}-{condition}"
    if not (folder / "trials.tsv").exists():
        make_trials.make(make_trials.SETS[name], condition, SPEECH, folder, seed)
    return folder


def arabic_bundle(work: Path, fold: str, seed: int) -> Path:
    """Trained on the other fold's speakers. Delete it after a change to the training."""
    bundle = work / f"seed-{seed}" / f"{fold}.npz"
    if not bundle.exists():
        table = trial_folder(work, fold, "door", seed) / "train/recordings.tsv"
        subprocess.run([sys.executable, "-m", "persv", "train", table, "--out", bundle], check=True, stdout=sys.stderr)
    return bundle


def takes(name: str, split: str = "test") -> dict[str, dict[str, list[corpus.Clip]]]:
    """A corpus by speaker, then by text."""
    speakers = defaultdict(lambda: defaultdict(list))
    for clip in corpus.clips(SPEECH, name, split):
        speakers[clip.speaker][clip.text].append(clip)
    return speakers


class Simulator:
    """Says clips through the benchmark's channels."""

    def __init__(self, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        self._noises, self._rooms = corpus.sounds(SPEECH / "noise/test"), corpus.sounds(SPEECH / "rooms/test")

    def channel(self, condition: str, enrolment: bool = False) -> channels.Channel:
        return channels.draw(make_trials.CONDITIONS[condition][not enrolment], self._noises, self._rooms, self.rng)

    def say(self, clips: list[corpus.Clip], channel: channels.Channel) -> np.ndarray:
        return channel(make_trials._join(clips, self.rng), self.rng)

    def digits(self, own: dict[str, list[corpus.Clip]], half: int) -> tuple[list[corpus.Clip], str]:
        """Five different digits. Half 0 of each digit's takes is for enrolment, and half 1 for tests."""
        digits = self.rng.permutation(10)[:5]
        pools = (own[corpus.DIGITS[digit]][half::2] for digit in digits)
        return [pool[self.rng.integers(len(pool))] for pool in pools], "".join(map(str, digits))


def print_table(title: str, header: list[str], rows: list[list[object]]) -> None:
    """As Markdown, ready for the docs."""
    print(f"\n{title}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print(
            "| " + " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row) + " |",
            flush=True,
        )


def arguments(description: str, **flags: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--seed", type=int, default=7, help="seed 1 was used for tuning")
    parser.add_argument("--work", type=Path, default=Path("trials"), help="keeps trial folders and bundles")
    for flag, meaning in flags.items():
        parser.add_argument(f"--{flag}", action="store_true", help=meaning)
    return parser.parse_args()
