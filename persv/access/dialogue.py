"""The one dialogue, for entry and enrolment, on every kind of line.

A flow is a generator that yields actions and is sent the events that answer them, so it reads as the conversation
goes. `Dialogue` turns it into a state machine.
"""

from persv.access.asking import Flow, Gone
from persv.access.messages import ANSWERS, Action, End, Ending, Event, HungUp, Say
from persv.access.phrases import Phrase

FAREWELLS = {
    Ending.ADMITTED: Phrase.ADMITTED,
    Ending.REFUSED: Phrase.REFUSED,
    Ending.ENROLLED: Phrase.ENROLLED,
    Ending.NOT_ENROLLED: Phrase.NOT_ENROLLED,
    Ending.DECLINED: Phrase.DECLINED,
    Ending.TIMED_OUT: Phrase.TIMED_OUT,
}


class Dialogue:
    """Each call gives actions to carry out in order. The last of them waits for an event, or is `End`."""

    def __init__(self, flow: Flow[Ending]) -> None:
        self._flow = flow
        self._awaited: tuple[type[Event], ...] = ()

    def start(self) -> list[Action]:
        return self._advance(None)

    def handle(self, event: Event) -> list[Action]:
        """An event that comes out of turn, or after the end, changes nothing."""
        return self._advance(event) if self._awaited and isinstance(event, (HungUp, *self._awaited)) else []

    def _advance(self, event: Event | None) -> list[Action]:
        self._awaited = ()
        actions = []
        try:
            hung_up = isinstance(event, HungUp)
            actions.append(self._flow.throw(Gone(Ending.HUNG_UP)) if hung_up else self._flow.send(event))
            while type(actions[-1]) not in ANSWERS:
                actions.append(next(self._flow))
        except StopIteration as stop:
            ending = stop.value
        except Gone as gone:
            ending = gone.ending
        else:
            self._awaited = ANSWERS[type(actions[-1])]
            return actions
        farewell = [Say(FAREWELLS[ending])] if ending in FAREWELLS else []
        return [*actions, *farewell, End(ending)]
