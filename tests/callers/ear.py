"""Works out which prompts and digits a call plays, by matching its sound against the prompt files."""

import numpy as np
import soundfile

RATE = 8000
LOUD = 650  # of 32768: where a prompt is taken to begin and end
OPENING = 1600  # samples that are matched
SLACK = 400  # how far a codec may move the beginning
FFT_SIZE = 4096


class PromptBook:
    def __init__(self, folder):
        self.names, self.lengths, openings = [], [], []
        for file in sorted(folder.glob("*.wav")):
            sound = soundfile.read(file, dtype="int16")[0].astype(np.float32)
            loud = np.flatnonzero(np.abs(sound) > LOUD)
            opening = np.pad(sound[loud[0] :], (0, OPENING))[:OPENING]
            self.names.append(file.stem)
            self.lengths.append(int(loud[-1] - loud[0]))
            openings.append(opening / np.linalg.norm(opening))
        self._openings = np.array(openings)
        self._spectra = np.fft.rfft(self._openings, FFT_SIZE).conj()

    def match(self, heard):
        """The name and length of the prompt that `heard` begins with, or None if it is like none."""
        likeness = self._openings @ heard / np.linalg.norm(heard)
        if likeness.max() < 0.98:
            shifted = np.fft.irfft(self._spectra * np.fft.rfft(heard, FFT_SIZE))
            likeness = shifted[:, np.arange(-SLACK, SLACK)].max(axis=1) / np.linalg.norm(heard)
        best = int(likeness.argmax())
        return (self.names[best], self.lengths[best]) if likeness[best] > 0.6 else None


class Ear:
    def __init__(self, book):
        self.began_at = None  # when the latest prompt was first heard
        self._book = book
        self._opening = b""
        self._name, self._bytes_left = None, 0

    def hear(self, pcm, now):
        """The names of the prompts that end in this audio."""
        ended = []
        while pcm:
            if self._name:
                pcm, self._bytes_left = pcm[self._bytes_left :], self._bytes_left - len(pcm)
                if self._bytes_left <= 0:
                    ended.append(self._name)
                    self._name = None
            elif self._opening:
                pcm = self._identify(self._opening + pcm)
            else:
                if pcm.count(0) == len(pcm):
                    break
                loud = np.flatnonzero(np.abs(np.frombuffer(pcm, "<i2")) > LOUD)
                if not len(loud):
                    break
                self.began_at = now
                pcm = self._identify(pcm[2 * loud[0] :])
        return ended

    def cut_short(self):
        """The prompt that is playing will not run to its end."""
        self._name, self._opening = None, b""

    def _identify(self, opening):
        if len(opening) < 2 * OPENING:
            self._opening = opening
            return b""
        self._opening = b""
        if found := self._book.match(np.frombuffer(opening, "<i2", OPENING).astype(np.float32)):
            self._name, self._bytes_left = found[0], 2 * (found[1] + 80)
            return opening
        return opening[OPENING:]
