"""The questions that every flow is made of. Each is bounded, so nobody can hold a line for ever."""

from collections.abc import Generator
from string import digits as DIGITS
from typing import Any, TypeVar

from persv.access.messages import ENTER_KEY, REPEAT_KEY, Action, AwaitKey, Ending, Key, Listen, Say, Silence, Spoke
from persv.access.people import MAX_KEYPAD_LENGTH
from persv.access.phrases import Phrase
from persv.settings import DialogueSettings

T = TypeVar("T")
Flow = Generator[Action, Any, T]

MASK = "•"


class Gone(Exception):
    """The visitor has hung up, or stopped answering."""

    def __init__(self, ending: Ending = Ending.TIMED_OUT) -> None:
        self.ending = ending


def request(listen: Listen) -> Say:
    return Say(Phrase.SAY_NAME_AND_DIGITS if listen.named else Phrase.SAY_DIGITS, listen.digits)


def ask(
    prompt: Say, question: Listen | AwaitKey, limits: DialogueSettings, keys: str = "", prompted: bool = False
) -> Flow[Any]:
    """Ask until the answer is speech or one of `keys`. Any other key asks for a repeat.

    If `prompted`, the prompt has just been said.
    """
    silences = repeats = 0
    while True:
        if not prompted:
            yield prompt
        prompted = False
        event: Spoke | Key | Silence = yield question
        if isinstance(event, Silence):
            silences += 1
            if silences == limits.silences:
                raise Gone
            yield Say(Phrase.NOT_HEARD)
        elif isinstance(event, Spoke) or event.key in keys:
            return event
        else:
            repeats += 1
            if repeats > limits.repeats:
                raise Gone


def ask_number(
    phrase: Phrase, limits: DialogueSettings, may_cancel: bool = False, prompted: bool = False
) -> Flow[str | None]:
    """A keyed number. Star starts it again or, before its first digit, cancels the question if that may be done."""
    keys = DIGITS + REPEAT_KEY * may_cancel
    for again in range(limits.repeats + 1):
        first: Key = yield from ask(Say(phrase), AwaitKey(asked=phrase), limits, keys, prompted and not again)
        if first.key == REPEAT_KEY:
            return None
        if number := (yield from rest_of_number(first.key, phrase)):
            return number
    raise Gone


def rest_of_number(keyed: str, asked: Phrase) -> Flow[str | None]:
    """Up to hash or a time-out. None if star cancels it."""
    while True:
        shown = MASK * len(keyed) if AwaitKey(asked=asked).secret else keyed
        event: Key | Silence = yield AwaitKey(shown, asked)
        if isinstance(event, Silence) or event.key == ENTER_KEY or len(keyed) > MAX_KEYPAD_LENGTH:
            return keyed
        if event.key == REPEAT_KEY:
            return None
        keyed += event.key
