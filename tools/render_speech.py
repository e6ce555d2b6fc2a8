"""Render the synthetic speech that ships: the spoken prompts, and the recordings of the demo's calls.

Piper is under the GPL, so it stays out of persv's environment. Run this in one of its own:

    uv run --no-project --with piper-tts,huggingface_hub,pyyaml,soundfile,soxr tools/render_speech.py prompts demo

Piper's sampling cannot be seeded, so each run gives slightly different files.
"""

import argparse
from functools import cache
from itertools import takewhile
from pathlib import Path

import numpy as np
import soundfile
import soxr
import yaml
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig

ROOT = Path(__file__).resolve().parent.parent
RATE = 8000
DIGIT_WORDS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]

PROMPT_VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium"
FIRST_UNSPOKEN = "idle-title"  # in texts.yaml
DEMO_VOICES = {"alex": "en/en_US/john/medium/en_US-john-medium", "stranger": "en/en_GB/cori/high/en_GB-cori-high"}
DEMO_NAME = "Alex Example"


def render_prompts() -> None:
    folder = ROOT / "prompts"
    texts = yaml.safe_load((folder / "texts.yaml").read_text(encoding="utf-8"))
    for name, text in takewhile(lambda item: item[0] != FIRST_UNSPOKEN, texts.items()):
        save(folder / f"{name}.wav", speak(PROMPT_VOICE, text, SynthesisConfig(length_scale=1.0)))
    for digit, word in enumerate(DIGIT_WORDS):
        steady = SynthesisConfig(length_scale=1.15, noise_scale=0.3, noise_w_scale=0.3)
        save(folder / f"{digit}.wav", speak(PROMPT_VOICE, f"{word.title()}.", steady))


def render_demo() -> None:
    """Each recording that a demo script plays. A file's name gives its voice and its digits: alex-04719.wav."""
    folder = ROOT / "persv" / "demo"
    scripts = [yaml.load(path.read_text(encoding="utf-8"), yaml.BaseLoader) for path in folder.glob("*.yaml")]
    files = sorted({step["play"] for script in scripts for step in script["steps"] if "play" in step})
    rng = np.random.default_rng(0)
    for file in files:
        speaker, digits = Path(file).stem.split("-")
        save(folder / file, take(DEMO_VOICES[speaker], digits, rng))


def take(voice: str, digits: str, rng: np.random.Generator) -> np.ndarray:
    """A name and digits, at a pace, pitch and level of their own, as no person says anything twice alike."""
    pace = SynthesisConfig(length_scale=rng.uniform(1.05, 1.3))
    name = speak(voice, f"{DEMO_NAME}.", pace)
    string = speak(voice, ", ".join(DIGIT_WORDS[int(digit)] for digit in digits) + ".", pace)
    speech = np.concatenate([silence(0.3), name, silence(rng.uniform(0.25, 0.7)), string, silence(0.3)])
    speech = soxr.resample(speech, RATE, RATE * rng.uniform(0.985, 1.015))
    return speech * rng.uniform(0.5, 1.0) + rng.normal(0, 5e-4, len(speech))


def speak(voice: str, text: str, config: SynthesisConfig) -> np.ndarray:
    parts = []
    for sentence in load(voice).synthesize(text, config):
        samples = soxr.resample(sentence.audio_float_array, sentence.sample_rate, RATE)
        audible = np.flatnonzero(np.abs(samples) > 0.01)
        parts += [0.6 * samples[max(audible[0] - 400, 0) : audible[-1] + 400], silence(0.25)]
    return np.concatenate(parts[:-1])


def silence(seconds: float) -> np.ndarray:
    return np.zeros(int(seconds * RATE))


@cache
def load(voice: str) -> PiperVoice:
    model, config = (hf_hub_download("rhasspy/piper-voices", voice + suffix) for suffix in (".onnx", ".onnx.json"))
    return PiperVoice.load(model, config)


def save(path: Path, samples: np.ndarray) -> None:
    path.parent.mkdir(exist_ok=True)
    soundfile.write(path, samples, RATE, subtype="ULAW")  # as on a telephone line, and half the size
    print(path.relative_to(ROOT))


if __name__ == "__main__":
    renderers = {"prompts": render_prompts, "demo": render_demo}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", nargs="+", choices=renderers)
    for what in parser.parse_args().what:
        renderers[what]()
