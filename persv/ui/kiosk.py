"""The terminal at the door: one visit after another, or one enrolment."""

import logging
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from rich.live import Live

from persv.access.challenges import RandomChallenges
from persv.access.entrance import Entrance
from persv.access.messages import Ending, Key
from persv.access.people import Enrolee
from persv.access.phrases import Phrase
from persv.access.records import Entry, Topic
from persv.doors import Door, SimulatedDoor
from persv.doors.at_site import open_door
from persv.errors import PersvError
from persv.lines.keyboard import Keyboard
from persv.lines.microphone import MicrophoneLine
from persv.prompts import Prompts
from persv.site import Site
from persv.ui.progress import progress_bar
from persv.ui.screen import Screen
from persv.visits.visit import DoorFailure, Visit
from persv.voices import Voices

FRAMES_PER_SECOND = 10
IDLE_POLL_SECONDS = 2  # between looks at the microphone, the speaker and the database
HOUSEKEEPING_SECONDS = 3600

log = logging.getLogger(__name__)


class Kiosk:
    def __init__(self, site: Site, door: str | None = None, may_exit: bool = True) -> None:
        self._site = site
        self._door = site.settings.door_called(door)
        self._keyboard = Keyboard(may_exit)
        self._prompts = Prompts(site.prompts)
        self._voices = Voices(site)
        self._housekeeping_due = time.monotonic()
        self._fault_recorded = False

    def serve(self) -> None:
        """Run until interrupted. A visit that fails is reported on the screen, and the next may work."""
        self._voices.prepare(progress_bar("Loading voices"))
        simulated = " (simulated)" if self._door.kind == "simulated" else ""
        screen = Screen(self._prompts, f"persv · {self._door.name}{simulated}")
        with closing(open_door(self._site, self._door)) as door, self._session(screen) as line:
            while True:
                self._await_visitor(line, screen)
                if self._serve_visitor(line, screen, door) is not Ending.HUNG_UP:
                    self._keyboard.discard()
                    self._keyboard.peek(self._site.settings.kiosk.result_seconds)  # the next in line need not wait

    def enrol(self, enrolee: Enrolee) -> Ending:
        name = self._site.store.people.get(enrolee.person_id).name
        screen = Screen(self._prompts, f"Enrolling {name}")
        with self._session(screen) as line:
            line.check()
            ending = self._visit(line, screen, SimulatedDoor()).enrol(enrolee)
            if ending is not Ending.HUNG_UP:
                self._keyboard.read(self._site.settings.kiosk.result_seconds)
        return ending

    @contextmanager
    def _session(self, screen: Screen) -> Iterator[MicrophoneLine]:
        line = MicrophoneLine(self._site.settings.kiosk, self._prompts, self._keyboard, screen.show_level)
        with closing(line), self._keyboard, Live(screen, screen=True, refresh_per_second=FRAMES_PER_SECOND):
            yield line

    def _visit(self, line: MicrophoneLine, screen: Screen, door: Door) -> Visit:
        entrance = Entrance(self._door.name, pin=self._door.pin)
        return Visit(self._site, self._voices, line, RandomChallenges(), entrance, door, screen.observe)

    def _serve_visitor(self, line: MicrophoneLine, screen: Screen, door: Door) -> Ending | None:
        try:
            return self._visit(line, screen, door).enter()
        except DoorFailure:  # its cause names addresses, and is for the operator
            screen.show_fault("", Phrase.DOOR_FAILED)
        except PersvError as error:
            screen.show_fault(str(error))
        except EOFError:  # the terminal has gone
            raise
        except Exception as error:  # to end would leave a visitor with whatever started the kiosk
            log.exception("a visit failed")
            screen.show_fault(f"an unexpected {type(error).__name__}")
        return None

    def _await_visitor(self, line: MicrophoneLine, screen: Screen) -> None:
        """Wait for Enter or a digit. A digit is left for the dialogue, as the first of a keypad number."""
        screen.show_idle()
        while not isinstance(pressed := self._keyboard.peek(), Key):
            if pressed:
                self._keyboard.read()
            else:
                self._look_around(line, screen)
                self._keyboard.peek(IDLE_POLL_SECONDS)
        if not pressed.key.isdigit():
            self._keyboard.read()

    def _look_around(self, line: MicrophoneLine, screen: Screen) -> None:
        """Show what is wrong before a visitor finds it, and tell the operator once."""
        try:
            self._site.store.ping()
            line.check()
            if time.monotonic() >= self._housekeeping_due:
                self._housekeeping_due = time.monotonic() + HOUSEKEEPING_SECONDS
                self._site.housekeep()
        except PersvError as error:
            screen.show_fault(str(error))
            if not self._fault_recorded:
                with suppress(PersvError):  # the database may be what has failed
                    self._site.store.audit.append(Entry(Topic.KIOSK_FAILED, door=self._door.name, detail=str(error)))
                    self._fault_recorded = True
        else:
            screen.show_idle(notice=line.speaker_fault)
            self._fault_recorded = False
