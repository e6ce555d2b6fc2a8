"""`persv admin` as an operator meets it, with other processes at work on the same site."""

import os
import subprocess
import sys

from persv.access.messages import Ending
from persv.site import Site
from persv.voices import Voices
from piloting import OPERATOR, PASSWORD
from terminal import Terminal
from visits import enrol_alex, visit

ENTER, TAB = "\r", "\t"


def click(terminal, words):
    y = next(y for y, line in enumerate(terminal.screen.display) if words in line)
    x = terminal.screen.display[y].index(words)
    terminal.press(f"\x1b[<0;{x + 2};{y + 1}M\x1b[<0;{x + 2};{y + 1}m")


def test_a_suspension_holds_at_the_very_next_attempt_while_commands_and_visits_go_on(site):
    config = site.folder / "config.yaml"
    config.write_text("access: {refuse_heard_audio: false}\ndialogue: {tries: 1}\n")  # one recording serves twice
    with Site(site.folder) as kiosk, Terminal(["--site", site.folder, "admin"], dict(os.environ)) as terminal:
        enrol_alex(kiosk)
        voices = Voices(kiosk)
        terminal.wait_for("Sign in to persv")
        terminal.press(OPERATOR + ENTER + PASSWORD + ENTER)
        terminal.wait_for("Attempts and alarms")
        adding = [sys.executable, "-m", "persv", "--site", site.folder, "people", "add", "cy", "--name", "Cy [b]"]
        with subprocess.Popen(adding) as command:
            assert visit(kiosk, voices=voices) is Ending.ADMITTED
            terminal.wait_for("Admitted")
        assert command.returncode == 0
        click(terminal, "People")
        terminal.wait_for("Cy [b]")
        terminal.press("s")
        terminal.wait_for("Suspend Alex Example?")
        terminal.press(TAB + ENTER)
        terminal.wait_for("is suspended")
        assert visit(kiosk, voices=voices) is Ending.REFUSED
        terminal.press("1")
        terminal.wait_for("Refused")
        terminal.press(ENTER)
        terminal.wait_for("reinstate them")
        terminal.press("\x11")  # Ctrl+Q
        assert terminal.exit_code() == 0


def test_with_no_terminal_it_says_so(site, persv):
    result = persv("admin")
    assert result.exit_code == 2
    assert "needs a terminal" in result.stderr
