"""From samples to words: everything that can be done before anyone's voice is considered."""

from dataclasses import dataclass, replace

import numpy as np

from persv.arrays import Floats
from persv.audio.bursts import find_burst
from persv.engine import gate, names, quality, transcript
from persv.engine.bundle import Bundle
from persv.engine.ending import reaches_the_end
from persv.engine.grammar import DIGITS, GARBAGE, SILENCE
from persv.engine.segmenter import Word
from persv.engine.speech import Reading, Speech
from persv.engine.transcript import Transcript
from persv.errors import PersvError
from persv.verdict import Reason

MAX_PROMPT = 30  # digits
CLEARLY_BETTER = 0.75  # of the misfit; wrong digits fit a little better or worse by chance


@dataclass(frozen=True)
class _Heard:
    samples: Floats
    spectrum: Floats
    scores: Floats  # the segmenter's


class Reader:
    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle

    def transcribe(self, samples: Floats) -> list[Word]:
        return self.transcript(samples).words

    def transcript(self, samples: Floats) -> Transcript:
        """The digits in 8 kHz samples, with no prompt to go by, or why there are none."""
        heard = self._listen(samples)
        found = self._transcript(heard)
        if burst := find_burst(heard.spectrum):
            second = self._transcript(self._listen(burst.removed_from(heard.samples)))
            if second.sure_words > found.sure_words and not _covers(second.words, burst.loudest):
                return second
        return found

    def read(self, samples: Floats, prompt: str, named: bool = False, live: bool = False) -> Reading:
        """Find the prompt in 8 kHz samples. Speech before it is the name if `named`; other speech is ignored.

        If `live`, the speaker may have more to say, and the reading tells whether they have `finished`.
        """
        if not 0 < len(prompt) <= MAX_PROMPT or not set(prompt) <= set(DIGITS):
            raise PersvError(f"a prompt must be 1 to {MAX_PROMPT} digits, not {prompt[: 2 * MAX_PROMPT]!r}")
        heard = self._listen(samples)
        reading = self._read(heard, prompt, named, live)
        if named and not reading.problem:  # the loudest sound may be the name, and no misfit would show its loss
            return reading
        burst = find_burst(heard.spectrum)
        if not burst or (reading.complete and _covers(reading.speech.words, burst.loudest)):
            return reading
        second = self._read(self._listen(burst.removed_from(heard.samples)), prompt, named, live)
        if second.problem not in (None, Reason.WRONG_WORDS) or _covers(second.speech.words, burst.loudest):
            return reading
        better = second.complete or sum(second.misfits) < CLEARLY_BETTER * sum(reading.misfits)
        return replace(second, burst=True) if better or (reading.problem and not second.problem) else reading

    def _transcript(self, heard: _Heard) -> Transcript:
        problem = quality.problem(heard.samples, heard.spectrum, heard.scores, digits=0)
        if problem in (Reason.SILENT, Reason.NOISY):
            return Transcript([], 0, problem)
        return transcript.of(self.bundle.segmenter, heard.scores)

    def _read(self, heard: _Heard, prompt: str, named: bool, live: bool) -> Reading:
        alignment = self.bundle.segmenter.align(heard.scores, prompt)
        name = names.find_name(alignment.units[: alignment.words[0].start if named and alignment.words else 0])
        misfits = gate.misfits(heard.scores, alignment)
        problem = quality.problem(heard.samples, heard.spectrum, heard.scores, len(prompt))
        if not problem and not alignment.words:
            problem = Reason.TOO_SHORT
        finished = not live or (
            not problem and reaches_the_end(self.bundle.segmenter, heard.scores, alignment.words, misfits)
        )
        if not problem and not gate.fits_anyone(misfits):
            problem = Reason.WRONG_WORDS
        if not problem and named and not name.stop:
            problem = Reason.NO_NAME
        units = np.where(alignment.units == GARBAGE, SILENCE, alignment.units)
        units[name] = alignment.units[name]
        return Reading(
            prompt,
            alignment.grammar,
            Speech(heard.spectrum, alignment.words, units, heard.samples),
            self.bundle.gate.sounds(heard.scores),
            name,
            problem,
            complete=not problem and max(misfits) < gate.CLEAR_MISFIT,
            finished=finished,
            doubt=self.bundle.segmenter.doubt(heard.scores),
            misfits=misfits,
        )

    def _listen(self, samples: Floats) -> _Heard:
        samples = np.asarray(samples, np.float32)
        if samples.ndim != 1:
            raise PersvError(f"audio must be one channel of samples, not an array of shape {samples.shape}")
        peak = np.abs(samples).max(initial=0)
        samples = samples / max(peak, 1) if np.isfinite(peak) else np.zeros(0, np.float32)
        spectrum = self.bundle.front_end.spectrum(samples)
        return _Heard(samples, spectrum, self.bundle.segmenter.listen(spectrum))


def _covers(words: list[Word], frame: int) -> bool:
    return bool(words) and words[0].frames.start <= frame < words[-1].frames.stop
