"""Synthetic voices that say the right digits, and imitate nobody."""

import io
import subprocess
from pathlib import Path
from string import digits as DIGITS

import numpy as np
import soundfile
import soxr
from material import Simulator, print_table

from persv import demo, shipped
from persv.audio import RATE
from persv.audio.files import read_audio
from persv.engine import Engine
from spoofs.speakers import at_speed, carried, splice
from spoofs.trial_site import TrialSite, share

ESPEAK_ACCENTS = "en-gb", "en-us", "en-gb-scotland", "en-gb-x-rp", "en-029"
ESPEAK_VARIANTS = [f"m{n}" for n in range(1, 9)] + [f"f{n}" for n in range(1, 6)] + ["klatt", "klatt2", "klatt3"]


def report(sites: list[TrialSite], simulator: Simulator, tries: int) -> None:
    """`tries` with each synthesiser on each site, which must be English."""
    rng, rows, piper_voices = simulator.rng, [], _piper_words()

    def piper(digits: str) -> np.ndarray:
        """Played faster or slower, one voice gives many."""
        voices = [words for words in piper_voices if set(digits) <= {digit for digit, _ in words}]
        return at_speed(splice(voices[rng.integers(len(voices))], digits, rng), rng.uniform(0.85, 1.15))

    for name, speak in {"espeak-ng": lambda digits: _espeak(digits, rng), "Piper": piper}.items():
        opened = []
        for site in sites:
            for speaker in rng.choice(site.speakers, tries):
                digits = speaker.prompt(rng)
                opened.append(site.trial(speaker.id, carried(simulator, speak(digits), site.channel), digits).opened)
        rows.append([name, len(opened), share(sum(opened), len(opened))])
    print_table("Synthetic voices", ["Synthesiser", "Tries", "Opens the door"], rows)


def _espeak(digits: str, rng: np.random.Generator) -> np.ndarray:
    voice = f"{rng.choice(ESPEAK_ACCENTS)}+{rng.choice(ESPEAK_VARIANTS)}"
    manner = ["-v", voice, "-p", str(rng.integers(20, 80)), "-s", str(rng.integers(120, 190))]
    wav = subprocess.run(["espeak-ng", "--stdout", *manner, " ".join(digits)], check=True, capture_output=True).stdout
    return np.pad(soxr.resample(*soundfile.read(io.BytesIO(wav)), RATE), RATE // 3)


def _piper_words() -> list[list[tuple[str, np.ndarray]]]:
    """The digits of the three Piper voices that ship with persv: that of its prompts, and the demo's two."""
    engine, voices = Engine(), {"prompts": [(digit, read_audio(shipped.PROMPTS / f"{digit}.wav")) for digit in DIGITS]}
    for file in sorted((Path(demo.__file__).parent / "recordings").glob("*.wav")):
        (voice, digits), samples = file.stem.split("-"), read_audio(file)
        for word in engine.read(samples, digits, named=True).speech.words:
            start, end = (int(RATE * moment) for moment in word.seconds)
            voices.setdefault(voice, []).append((word.digit, samples[start:end]))
    return list(voices.values())
