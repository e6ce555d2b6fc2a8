"""A person on the telephone, who answers what they hear in real time."""

import time
from collections import Counter, defaultdict, deque

import numpy as np

from callers.ear import RATE, Ear

TICK = 0.02
DIGITS_ASKED = 5
KEY_SECONDS = 0.24  # from one key to the next
PATIENCE_SECONDS = 600


class Caller:
    """`speak(digits, named)` gives samples, or samples and the index at which the last digit ends, or None for silence.

    `keys` has what to press after a prompt, by the name of its file; "digits" stands for the fifth digit, "answer" for
    the caller's own, and "keys" for their last key. They hang up at `leaves_after`: such a name, or (name, count).
    """

    def __init__(self, phone, book, speak=None, keys=None, leaves_after=None, reaction=0.0):
        self.phone = phone
        self.heard = []  # names of prompts
        self.asked = []  # strings of digits
        self.delays = []  # seconds from the end of a last digit to the next sound
        self.key_delays = defaultdict(list)  # and from the last key, by the prompt that the keys answered
        self._ear = Ear(book)
        self._speak, self._keys, self._leaves_after, self._reaction = speak, keys or {}, leaves_after, reaction
        self._events = Counter()
        self._digits, self._named = "", True
        self._to_press, self._press_at, self._keyed_for = deque(), 0.0, None
        self._spoke_at = self._spoke_until = self._keyed_at = self._answer_ends = None

    def tick(self, now):
        audio = self.phone.poll(now)
        if self._to_press and not self.phone.over:  # they are not listening
            self._press(now)
            return
        ended = self._ear.hear(audio, now)
        if self._spoke_at is not None and (self._ear.began_at or 0) > self._spoke_at:
            self.delays.append(self._ear.began_at - self._spoke_until)
            self._spoke_at = None
        if self._keyed_at is not None and (self._ear.began_at or 0) > self._keyed_at:
            self.key_delays[self._keyed_for].append(self._ear.began_at - self._keyed_at)
            self._keyed_at = None
        if self._answer_ends is not None and now >= self._answer_ends:
            self._answer_ends = None
            self._on_event("answer", now)
        for name in ended:
            self._on_prompt(name, now)

    def _on_prompt(self, name, now):
        if not name.isdigit():
            self.heard.append(name)
            self._digits = ""
            self._named = {"say-name-and-digits": True, "say-digits": False}.get(name, self._named)
            self._on_event(name, now)
            return
        self._digits += name
        if len(self._digits) == DIGITS_ASKED:
            self.asked.append(self._digits)
            self._on_event("digits", now)
            if self._speak and not (self._to_press or self.phone.over):
                self._answer(self._speak(self._digits, self._named), now)

    def _answer(self, answer, now):
        if answer is not None:
            samples, end = answer if isinstance(answer, tuple) else (answer, len(answer))
            wait = np.zeros(int(self._reaction * RATE))
            self.phone.speak((np.concatenate([wait, samples]) * 32767).clip(-32768, 32767).astype("<i2"))
            self._spoke_at = now
            self._spoke_until = self._answer_ends = now + (len(wait) + end) / RATE

    def _on_event(self, name, now):
        self._events[name] += 1
        if self._leaves_after in (name, (name, self._events[name])):
            self.phone.hang_up()
        elif keys := self._keys.get(name):
            self._to_press.extend(keys if isinstance(keys, str) else next(keys, ""))
            self._press_at, self._keyed_for = now, name

    def _press(self, now):
        if now >= self._press_at:
            self.phone.press(self._to_press.popleft())
            self._press_at, self._keyed_at, self._spoke_at = now + KEY_SECONDS, now, None
            self._ear.cut_short()
            if not self._to_press:
                self._on_event("keys", now)


def ticks():
    while True:
        time.sleep(TICK - (time.monotonic() + TICK / 2) % TICK)  # out of step with the server, as a telephone would be
        yield time.monotonic()


def converse(*callers, until=lambda: False):
    """Run the callers together until their calls are over, or until `until` is true."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    for now in ticks():
        talking = [caller for caller in callers if not caller.phone.over]
        if not talking or until():
            return
        assert now < deadline, [caller.heard for caller in talking]
        for caller in talking:
            caller.tick(now)
