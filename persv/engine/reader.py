"""From samples to words: everything that can be done before anyone's voice is considered."""

import numpy as np

from persv.arrays import Floats
from persv.engine import gate, names, quality
from persv.engine.bundle import Bundle
from persv.engine.grammar import DIGITS, GARBAGE, SILENCE
from persv.engine.segmenter import Word
from persv.engine.speech import Reading, Speech
from persv.errors import PersvError
from persv.verdict import Reason

MAX_PROMPT = 30  # digits


class Reader:
    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle

    def transcribe(self, samples: Floats) -> list[Word]:
        samples, spectrum, scores = self._listen(samples)
        if quality.problem(samples, spectrum, scores, digits=0) in (Reason.SILENT, Reason.NOISY):
            return []
        return self.bundle.segmenter.recognise(scores).words

    def read(self, samples: Floats, prompt: str, named: bool = False) -> Reading:
        """Find the prompt in 8 kHz samples. Speech before it is the name if `named`; other speech is ignored."""
        if not 0 < len(prompt) <= MAX_PROMPT or not set(prompt) <= set(DIGITS):
            raise PersvError(f"a prompt must be 1 to {MAX_PROMPT} digits, not {prompt[: 2 * MAX_PROMPT]!r}")
        samples, spectrum, scores = self._listen(samples)
        alignment = self.bundle.segmenter.align(scores, prompt)
        name = names.find_name(alignment.units[: alignment.words[0].start if named and alignment.words else 0])
        misfits = gate.misfits(scores, alignment)
        problem = quality.problem(samples, spectrum, scores, len(prompt))
        if not problem and not alignment.words:
            problem = Reason.TOO_SHORT
        if not problem and not gate.fits_anyone(misfits):
            problem = Reason.WRONG_WORDS
        if not problem and named and not name.stop:
            problem = Reason.NO_NAME
        units = np.where(alignment.units == GARBAGE, SILENCE, alignment.units)
        units[name] = alignment.units[name]
        return Reading(
            prompt,
            alignment.grammar,
            Speech(spectrum, alignment.words, units, samples),
            self.bundle.gate.sounds(scores),
            name,
            problem,
            complete=not problem and max(misfits) < gate.CLEAR_MISFIT,
            finished=not problem and gate.reaches_the_end(misfits, alignment),
            doubt=self.bundle.segmenter.doubt(scores),
        )

    def _listen(self, samples: Floats) -> tuple[Floats, Floats, Floats]:
        samples = np.asarray(samples, np.float32)
        if samples.ndim != 1:
            raise PersvError(f"audio must be one channel of samples, not an array of shape {samples.shape}")
        peak = np.abs(samples).max(initial=0)
        samples = samples / max(peak, 1) if np.isfinite(peak) else np.zeros(0, np.float32)
        spectrum = self.bundle.front_end.spectrum(samples)
        return samples, spectrum, self.bundle.segmenter.listen(spectrum)
