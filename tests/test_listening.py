from functools import partial

import numpy as np
import pytest

from persv.access.messages import HungUp, Key, Silence
from persv.audio import RATE
from persv.engine import Engine
from persv.settings import DialogueSettings
from persv.visits.listening import listen
from persv.voices import Take
from speech import Speaker

MARGIN = round(0.3 * RATE)  # that `Speaker.say` leaves after the last word


@pytest.fixture(scope="module")
def engine():
    return Engine()


class Line:
    def __init__(self, samples, then=None):
        self.sent, self.put = 0, []
        self._samples, self._then = samples.astype(np.float32), then

    def listen(self):
        while self.sent < len(self._samples):
            self.sent += 160
            yield self._samples[self.sent - 160 : self.sent]
        yield self._then

    def put_back(self, key):
        self.put.append(key)


def hiss(seconds):
    return np.random.default_rng(1).normal(0, 3e-4, seconds * RATE)


def hear(engine, line, digits, named=False):
    return listen(line, DialogueSettings(), partial(Take.read, engine, digits=digits, named=named))


@pytest.mark.parametrize("pause", [0, 0.6])
@pytest.mark.parametrize("speaker", ["fsdd-nicolas", "fsdd-theo", "fsdd-yweweler"])
@pytest.mark.parametrize("digits", ["31702", "79548"])
def test_it_ends_with_the_last_digit_and_not_before(engine, shared_speech, speaker, digits, pause):
    person = Speaker(shared_speech, speaker)
    speech = person.say(digits, person.name(), pause)[: -MARGIN - round(pause * RATE)]
    line = Line(np.concatenate([speech, hiss(3)]))
    assert hear(engine, line, digits, named=True).reading.problem is None
    assert -0.1 < (line.sent - len(speech)) / RATE < 0.3


def test_a_missing_last_digit_is_waited_for(engine, shared_speech):
    speech = Speaker(shared_speech, "fsdd-theo").say("3140")
    line = Line(np.concatenate([speech, hiss(4)]))
    assert not hear(engine, line, "31406").reading.finished
    assert (line.sent - len(speech)) / RATE > 1.2


def test_a_key_straight_after_the_answer_loses_neither(engine, shared_speech):
    line = Line(Speaker(shared_speech, "fsdd-theo").say("31406", pause=0)[:-MARGIN], Key("7"))
    assert hear(engine, line, "31406").reading.problem is None
    assert line.put == [Key("7")]


@pytest.mark.parametrize(("said", "event"), [("31", Key("7")), ("31406", Key("*")), ("31406", HungUp())])
def test_other_keys_and_a_hang_up_drop_the_answer(engine, shared_speech, said, event):
    line = Line(Speaker(shared_speech, "fsdd-theo").say(said, pause=0)[:-MARGIN], event)
    assert hear(engine, line, "31406") == event
    assert not line.put


def test_silence(engine):
    assert hear(engine, Line(hiss(9)), "31406") == Silence()
