"""A line joined to its leg in one thread, on a clock that runs as fast as it can."""

import numpy as np
import pytest

from persv import shipped
from persv.access.messages import HungUp, Key, Say, Silence
from persv.access.phrases import Phrase
from persv.prompts import Prompts
from persv.telephone.leg import Leg, LineDown
from persv.telephone.line import TelephoneLine
from persv.telephone.messages import FRAME_BYTES, TICK_SECONDS, Ended, Hush, Listen, Play, Played

PROMPTS = Prompts(shipped.PROMPTS)
DIGITS = Say(Phrase.SAY_DIGITS, "40719")


class Call:
    """The far end sends back `echo` of what it hears, `delay` frames later, and starts a tone when that is over."""

    frames_ahead, connected = 0, True

    def __init__(self, keys=None, delay=0, echo=0.0):
        self.sent, self.played, self.ticks = [], [], 0
        self._keys, self._delay, self._echo = keys or {}, delay, echo
        self._prompt_ended = None
        self.line = TelephoneLine(1, self._obey, PROMPTS)
        self._leg = Leg(1, self, self._report, 0)
        self.line.answer(60)

    def answer(self):
        pass

    hush = close = answer

    def read(self):
        index = len(self.sent) - 1 - self._delay
        frame = self._echo * np.frombuffer(self.sent[index], "<i2") if index >= 0 else np.zeros(160)
        if self._prompt_ended is not None and self.ticks > self._prompt_ended + self._delay:
            frame = frame + 9000
        return frame.astype("<i2").tobytes(), self._keys.get(self.ticks, "")

    def write(self, frames):
        self.sent.append(frames or bytes(FRAME_BYTES))

    def tick(self):
        self.ticks += 1
        try:
            self._leg.tick(self.ticks * TICK_SECONDS)
        except LineDown as reason:
            self.line.deliver(Ended(1, str(reason)))

    def _report(self, report):
        if isinstance(report, Played):
            self._prompt_ended = self.ticks
        self.line.deliver(report)

    def _obey(self, order):
        self._leg.obey(order, self.ticks * TICK_SECONDS)
        if isinstance(order, Play | Hush):
            self.played.append(type(order))
        if isinstance(order, Play):
            self._prompt_ended = None
            while self._prompt_ended is None and (self.tick() or self.ticks not in self._keys):
                pass
        if order == Listen(1, on=True):
            for _ in range(60):
                self.tick()


@pytest.mark.parametrize("delay", [0, 5, 30])
@pytest.mark.parametrize("echo", [0, 0.5])
def test_no_echo_is_heard_and_a_caller_who_starts_at_once_loses_nothing(delay, echo):
    call = Call(delay=delay, echo=echo)
    call.line.say(DIGITS)
    heard = np.zeros(0)
    for chunk in call.line.listen():
        if len(tone := np.flatnonzero((heard := np.concatenate([heard, chunk])) > 0.25)) > 160 * (58 - delay):
            break
    assert len(tone) > 160 * (58 - delay)
    assert np.abs(heard[: tone[0]]).max(initial=0) < 0.01


def test_a_key_cuts_the_prompt_short_and_waits_its_turn():
    call = Call({10: "1A2"})
    call.line.say(Say(Phrase.WELCOME))
    call.line.say(DIGITS)
    assert (call.played, call.ticks) == ([Play, Hush], 10)
    assert [call.line.await_key(0) for _ in range(3)] == [Key("1"), Key("2"), Silence()]


def test_the_result_is_heard_in_spite_of_a_stray_key():
    call = Call({10: "#"})
    call.line.say(Say(Phrase.ADMITTED))
    call.line.hang_up()
    assert call.played == [Play, Hush, Play]
    assert call.ticks > 90


def test_a_hang_up_overtakes_keys():
    call = Call({10: "1234#"})
    call.line.say(Say(Phrase.KEY_PIN))
    call.line.deliver(Ended(1, "hung up"))
    assert call.line.await_key(0) == HungUp()
    assert next(call.line.listen()) == HungUp()
