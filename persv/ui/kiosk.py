"""The terminal at the door: one visit after another, or one enrolment."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.live import Live

from persv.access.challenges import RandomChallenges
from persv.access.messages import Ending, Key
from persv.access.people import Enrolee
from persv.doors import connect_door
from persv.errors import PersvError
from persv.lines.keyboard import Keyboard
from persv.lines.microphone import MicrophoneLine
from persv.prompts import Prompts
from persv.site import Site
from persv.ui.progress import progress_bar
from persv.ui.screen import Screen
from persv.visit import Visit
from persv.voices import Voices

FRAMES_PER_SECOND = 10
IDLE_POLL_SECONDS = 60


class Kiosk:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._keyboard = Keyboard()
        self._prompts = Prompts(site.prompts)
        self._voices = Voices(site)
        self._door = connect_door(site.settings.door)

    def serve(self) -> None:
        """Run until interrupted. A visit that fails is reported on the screen, and the next may work."""
        self._voices.prepare(progress_bar("Loading voices"))
        screen = Screen(self._prompts, f"persv · {self._site.settings.door.kind} door")
        with self._session(screen) as line:
            while True:
                screen.show_idle()
                self._await_visitor()
                try:
                    if self._visit(line, screen).enter() is Ending.HUNG_UP:
                        continue
                except PersvError as error:
                    screen.show_fault(str(error))
                self._keyboard.discard()
                self._keyboard.peek(self._site.settings.kiosk.result_seconds)  # the next in the queue need not wait

    def enrol(self, enrolee: Enrolee) -> Ending:
        name = self._site.store.person(enrolee.person_id).name
        screen = Screen(self._prompts, f"Enrolling {name}", enrolling=True)
        with self._session(screen) as line:
            ending = self._visit(line, screen).enrol(enrolee)
            if ending is not Ending.HUNG_UP:
                self._keyboard.read(self._site.settings.kiosk.result_seconds)
        return ending

    @contextmanager
    def _session(self, screen: Screen) -> Iterator[MicrophoneLine]:
        line = MicrophoneLine(self._site.settings.kiosk, self._prompts, self._keyboard, screen.show_level)
        with self._keyboard, Live(screen, screen=True, refresh_per_second=FRAMES_PER_SECOND):
            yield line

    def _visit(self, line: MicrophoneLine, screen: Screen) -> Visit:
        return Visit(self._site, self._voices, line, RandomChallenges(), self._door, screen.observe)

    def _await_visitor(self) -> None:
        """Wait for Enter or a digit. A digit is left for the dialogue, as the first of a keypad number."""
        while not isinstance(pressed := self._keyboard.peek(IDLE_POLL_SECONDS), Key):
            if pressed:
                self._keyboard.read()
        if not pressed.key.isdigit():
            self._keyboard.read()
