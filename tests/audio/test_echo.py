import io

import numpy as np
import pytest
import soundfile

from persv import shipped
from persv.access.phrases import Phrase
from persv.audio import RATE
from persv.audio.echo import echo_end
from persv.prompts import Prompts
from speech import Speaker

PROMPT = Prompts(shipped.PROMPTS).sound(Phrase.SAY_DIGITS, "40719")
LAST_SOUND = np.flatnonzero(np.abs(PROMPT) > 0.02)[-1] - len(PROMPT)


def heard(*echoes, codec="ULAW", talk=0):
    """The last two seconds of what comes back while the prompt plays."""
    line = np.random.default_rng(0).normal(0, 1e-3, len(PROMPT)) + talk
    for seconds, gain in echoes:
        line += gain * np.pad(PROMPT, (round(seconds * RATE), 0))[: len(PROMPT)]
    coded = io.BytesIO()
    soundfile.write(coded, line, RATE, codec, format="WAV")
    return soundfile.read(io.BytesIO(coded.getvalue()), len(line))[0][-2 * RATE :]


@pytest.mark.parametrize("codec", ["ULAW", "GSM610"])
@pytest.mark.parametrize("gain", [0.5, -0.05])
@pytest.mark.parametrize("delay", [0, 0.15, 0.65])
def test_the_callers_turn_begins_just_after_the_echo(delay, gain, codec):
    late = (echo_end(PROMPT, heard((delay, gain), codec=codec)) - LAST_SOUND) / RATE - delay
    assert 0 < late < 0.12


def test_of_two_echoes_the_later_counts():
    assert echo_end(PROMPT, heard((0.01, 0.2), (0.4, 0.2))) > LAST_SOUND + 0.4 * RATE


@pytest.mark.parametrize("talks", [False, True])
def test_without_an_echo_nothing_is_skipped_even_if_the_caller_says_the_digits_along(shared_speech, talks):
    talk = np.resize(Speaker(shared_speech, "fsdd-theo").say("40719"), len(PROMPT)) * talks
    assert echo_end(PROMPT, heard(talk=talk)) <= 0


@pytest.mark.parametrize("length", [0, 100, 2 * RATE])
def test_a_dead_line_has_no_echo(length):
    assert echo_end(PROMPT, np.zeros(length)) <= 0
