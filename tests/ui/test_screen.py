import numpy as np
import pytest
from rich.console import Console

from persv import shipped
from persv.access.messages import Listen, Say
from persv.access.phrases import Phrase
from persv.prompts import Prompts
from persv.ui.screen import Screen

PROMPTS = Prompts(shipped.PROMPTS)


def draw(*steps, size=(80, 24), level=None):
    screen = Screen(PROMPTS, "persv")
    for step in steps:
        screen.observe(step)
    if level is not None:
        screen.show_level(np.array([level], dtype=np.float32))
    console = Console(width=size[0], height=size[1], color_system=None)
    with console.capture() as capture:
        console.print(screen)
    return capture.get()


@pytest.mark.parametrize("phrase", Phrase)
def test_every_phrase_is_shown_whole(phrase):
    assert PROMPTS.text(phrase) in " ".join(draw(Say(phrase)).replace("│", " ").split())


def test_the_digits_wait_for_the_microphone_and_advice_stays():
    steps = [Say(Phrase.TOO_NOISY), Say(Phrase.SAY_DIGITS, "04719")]
    assert "█" not in draw(*steps)
    listening = draw(*steps, Listen("04719", False, 2, 3))
    assert all(text in listening for text in ("█", "too noisy", "Try 2 of 3"))


def test_the_meter_follows_the_level():
    empty = [draw(Listen("04719", False, 1, 3), level=level).count("░") for level in (0, 0.01, 0.1, 1)]
    assert empty == [40, 27, 13, 0]


@pytest.mark.parametrize("size", [(200, 60), (80, 24), (40, 18), (30, 15)])
def test_the_digits_fit_the_terminal(size):
    lines = draw(Listen("88888", True, 1, 3), size=size).splitlines()
    assert len(lines) == size[1]
    bars = [line.strip("│ ").split() for line in lines if "█" in line]
    assert any("8 8 8 8 8" in line for line in lines) or (len(bars[0]) == 5 and bars[0] == bars[-1])
