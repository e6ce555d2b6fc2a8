"""Find where an answer starts and ends, in audio that arrives piece by piece."""

from collections.abc import Callable

import numpy as np
import webrtcvad

from persv.arrays import Floats, Ints
from persv.audio import RATE

FRAME = RATE // 50  # 20 ms, one of the lengths that webrtcvad takes
FRAMES_PER_SECOND = RATE // FRAME

MAX_SECONDS = 15  # of one answer
MIN_SPEECH_SECONDS = 0.1  # less is a click
MIN_ANSWER_SECONDS = 0.4  # less may be a cough, with the answer still to come
SHORT_PAUSE_FRAMES = 11
SECOND_ASK_FRAMES = 36  # of pause, in case the first came before a faint last sound
MAX_QUICK_ASKS = 12  # more pauses than a name and its digits have; each ask costs a reading
MARGIN_SECONDS = 0.4  # kept on both sides, for weak consonants and for the engine to measure the noise

FLOOR_SECONDS = 3  # the noise floor is that of the latest audio, so a fan that starts up is soon ignored
FLOOR_SHARE = 0.15  # of frames lie below it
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
        self._pending: list[Floats] = []
        self._fed = 0  # samples
        self._frames: list[Floats] = []
        self._powers: Floats = np.zeros(0)
        self._voiced = np.zeros(0, bool)
        self._next_look = SHORT_PAUSE_FRAMES  # the first frame at which a pause could be long enough to matter
        self._asked_at = 0  # the number of frames when `is_complete` was last asked
        self._asks = 0

    @property
    def samples_wanted(self) -> int:
        """Listening cannot be over before this many more have come."""
        return self._next_look * FRAME - self._fed

    def feed(self, chunk: Floats) -> bool:
        """Take more audio, and tell whether listening is over."""
        self._pending.append(chunk)
        self._fed += len(chunk)
        while self._fed >= self._next_look * FRAME:
            self._measure_up_to(self._next_look)
            if self._is_over():
                self._pending, self._fed = [], len(self._frames) * FRAME
                return True
        return False

    def utterance(self) -> Floats | None:
        """What was said so far, or None if nothing was."""
        self._measure_up_to(self._fed // FRAME)
        speech = self._speech_frames()
        return self._cut(speech) if len(speech) >= MIN_SPEECH_SECONDS * FRAMES_PER_SECOND else None

    def _measure_up_to(self, end: int) -> None:
        if not (count := (end - len(self._frames)) * FRAME):
            return
        pending = np.concatenate(self._pending)
        frames, self._pending = pending[:count].reshape(-1, FRAME), [pending[count:]]
        pcm = (frames.clip(-1, 1) * 32767).astype(np.int16)
        self._frames.extend(frames)
        self._voiced = np.append(self._voiced, [self._vad.is_speech(frame.tobytes(), RATE) for frame in pcm])
        self._powers = np.append(self._powers, np.square(np.diff(frames)).mean(axis=1))  # without hum and rumble

    def _is_over(self) -> bool:
        now, speech = len(self._frames), self._speech_frames()
        if now >= (self._wait_seconds + MAX_SECONDS) * FRAMES_PER_SECOND:
            return True
        pause = now - 1 - speech[-1] if len(speech) else np.inf
        self._next_look = now + (SHORT_PAUSE_FRAMES - int(pause) if pause < SHORT_PAUSE_FRAMES else SHORT_PAUSE_FRAMES)
        if len(speech) < MIN_ANSWER_SECONDS * FRAMES_PER_SECOND and now < self._wait_seconds * FRAMES_PER_SECOND:
            return False
        if pause >= self._pause_seconds * FRAMES_PER_SECOND or now - speech[0] >= MAX_SECONDS * FRAMES_PER_SECOND:
            return True
        paused_when_asked = self._asked_at - 1 - speech[-1]
        dues = [SECOND_ASK_FRAMES] + [SHORT_PAUSE_FRAMES] * (self._asks < MAX_QUICK_ASKS)
        if not any(paused_when_asked < due <= pause for due in dues):
            return False
        self._asked_at, self._asks = now, self._asks + 1
        return self._is_complete(self._cut(speech))

    def _speech_frames(self) -> Ints:
        """webrtcvad takes steady noise for endless speech, so a frame must also rise above the noise floor."""
        if len(self._powers) < SHORT_PAUSE_FRAMES:
            return np.zeros(0, dtype=int)
        levels = 10 * np.log10(np.convolve(self._powers, np.ones(3) / 3, mode="same") + 1e-10)
        latest = np.sort(levels[-FLOOR_SECONDS * FRAMES_PER_SECOND :])
        floor = latest[int(FLOOR_SHARE * len(latest))]
        rise = max(MIN_RISE_DB, MIN_RISE_SHARE * (levels.max() - floor))
        return np.flatnonzero((levels > floor + rise) & self._voiced)

    def _cut(self, speech: Ints) -> Floats:
        margin = round(MARGIN_SECONDS * FRAMES_PER_SECOND)
        return np.concatenate(self._frames[max(speech[0] - margin, 0) : speech[-1] + 1 + margin])
