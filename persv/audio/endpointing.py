"""Find where an answer starts and ends, in audio that arrives piece by piece."""

from collections.abc import Callable

import numpy as np
import webrtcvad

from persv.arrays import Floats, Ints
from persv.audio import RATE

FRAME = RATE // 50  # 20 ms, one of the lengths that webrtcvad takes
FRAMES_PER_SECOND = RATE // FRAME
FRAMES_PER_LOOK = 5

MAX_SECONDS = 15  # of one answer
MIN_SPEECH_SECONDS = 0.1  # less is a click
MIN_ANSWER_SECONDS = 0.4  # less may be a cough, with the answer still to come
SHORT_PAUSE_SECONDS = 0.5
MARGIN_SECONDS = 0.4  # kept on both sides, for weak consonants and for the engine to measure the noise

FLOOR_SECONDS = 3  # the noise floor is that of the latest audio, so a fan that starts up is soon ignored
FLOOR_PERCENTILE = 15
MIN_RISE_DB = 5
MIN_RISE_SHARE = 0.4  # of the way from the floor to the loudest sound, which leaves out distant talk and echoes


class Endpointer:
    """Listens for one answer. Time is counted in samples, so a file behaves as a microphone does.

    A pause between a name and digits can be longer than anyone wants to wait at the end. So after a short pause,
    `is_complete` is asked whether the audio holds the whole answer, and only otherwise is the long pause waited out.
    """

    def __init__(self, wait_seconds: float, pause_seconds: float, is_complete: Callable[[Floats], bool]) -> None:
        self._wait_seconds = wait_seconds
        self._pause_seconds = pause_seconds
        self._is_complete = is_complete
        self._vad = webrtcvad.Vad(1)
        self._pending: Floats = np.zeros(0, dtype=np.float32)
        self._frames: list[Floats] = []
        self._powers: list[float] = []
        self._voiced: list[bool] = []
        self._asked_at = 0  # the number of frames when `is_complete` was last asked

    def feed(self, chunk: Floats) -> bool:
        """Take more audio, and tell whether listening is over."""
        self._pending = np.concatenate([self._pending, chunk])
        while len(self._pending) >= FRAME:
            self._add(self._pending[:FRAME])
            self._pending = self._pending[FRAME:]
            if len(self._frames) % FRAMES_PER_LOOK == 0 and self._is_over():
                return True
        return False

    def utterance(self) -> Floats | None:
        """What was said so far, or None if nothing was."""
        speech = self._speech_frames()
        return self._cut(speech) if len(speech) >= MIN_SPEECH_SECONDS * FRAMES_PER_SECOND else None

    def _add(self, frame: Floats) -> None:
        pcm = (np.clip(frame, -1, 1) * 32767).astype(np.int16)
        self._frames.append(frame)
        self._voiced.append(self._vad.is_speech(pcm.tobytes(), RATE))
        self._powers.append(float(np.mean(np.diff(frame) ** 2)))  # differencing removes hum and rumble

    def _is_over(self) -> bool:
        now, speech = len(self._frames), self._speech_frames()
        if now >= (self._wait_seconds + MAX_SECONDS) * FRAMES_PER_SECOND:
            return True
        pause = (now - 1 - speech[-1]) / FRAMES_PER_SECOND if len(speech) else np.inf
        if len(speech) < MIN_ANSWER_SECONDS * FRAMES_PER_SECOND and now < self._wait_seconds * FRAMES_PER_SECOND:
            return False
        if pause >= self._pause_seconds or now - speech[0] >= MAX_SECONDS * FRAMES_PER_SECOND:
            return True
        if pause < SHORT_PAUSE_SECONDS or speech[-1] < self._asked_at:
            return False
        self._asked_at = now
        return self._is_complete(self._cut(speech))

    def _speech_frames(self) -> Ints:
        """webrtcvad takes steady noise for endless speech, so a frame must also rise above the noise floor."""
        if len(self._powers) < FRAMES_PER_LOOK:
            return np.zeros(0, dtype=int)
        levels = 10 * np.log10(np.convolve(self._powers, np.ones(3) / 3, mode="same") + 1e-10)
        floor = np.percentile(levels[-FLOOR_SECONDS * FRAMES_PER_SECOND :], FLOOR_PERCENTILE)
        rise = max(MIN_RISE_DB, MIN_RISE_SHARE * (levels.max() - floor))
        return np.flatnonzero((levels > floor + rise) & self._voiced)

    def _cut(self, speech: Ints) -> Floats:
        margin = round(MARGIN_SECONDS * FRAMES_PER_SECOND)
        return np.concatenate(self._frames[max(speech[0] - margin, 0) : speech[-1] + 1 + margin])
