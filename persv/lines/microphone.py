"""The line to a person who stands at this machine: its microphone, speaker and keyboard."""

import time
from collections.abc import Callable
from contextlib import closing

from persv.access.messages import HungUp, Key, Say, Silence
from persv.arrays import Floats
from persv.errors import PersvError
from persv.lines import Incoming
from persv.lines.devices import NO_DEVICE, Loudspeaker, Microphone
from persv.lines.keyboard import Keyboard
from persv.prompts import Prompts
from persv.settings import KioskSettings
from persv.verdict import Channel

ECHO_SECONDS = 0.3  # for a prompt to leave the sound card's buffers and die away in the room


class MicrophoneLine:
    """The microphone is closed while a prompt plays, so the kiosk never hears itself."""

    channel = Channel.DOOR
    played = False

    def __init__(
        self, settings: KioskSettings, prompts: Prompts, keyboard: Keyboard, on_audio: Callable[[Floats], None]
    ) -> None:
        if settings.microphone == NO_DEVICE:
            raise PersvError(f"kiosk.microphone is {NO_DEVICE} in config.yaml, so this machine has no kiosk")
        self.speaker_fault = ""  # visits go on without the speaker, since the screen shows every prompt
        self._speaker_checked = False
        self._microphone = Microphone(settings.microphone)
        self._speaker = None if settings.speaker == NO_DEVICE else Loudspeaker(settings.speaker)
        self._speak_digits = settings.speak_digits
        self._prompts = prompts
        self._keyboard = keyboard
        self._on_audio = on_audio

    def check(self) -> None:
        """Raise PersvError if the microphone is not there, and look for a speaker that was lost. It records nothing."""
        self._microphone.check()
        if self._speaker and (self.speaker_fault or not self._speaker_checked):  # no more, as opening it may click
            self._speaker_checked, self.speaker_fault = True, ""
            try:
                self._speaker.check()
            except PersvError as error:
                self.speaker_fault = str(error)

    def close(self) -> None:
        self._microphone.close()
        if self._speaker:
            self._speaker.close()

    def say(self, say: Say) -> None:
        if self._speaker and not self.speaker_fault and not self._keyboard.peek():
            sound = self._prompts.sound(say.phrase, say.digits if self._speak_digits else "")
            try:
                self._speaker.play(sound, interrupted=lambda: self._keyboard.peek() is not None)
            except PersvError as error:
                self.speaker_fault = str(error)
            time.sleep(ECHO_SECONDS)

    def listen(self) -> Incoming:
        with closing(self._microphone.chunks()) as chunks:
            while not (key := self._keyboard.read()):
                chunk = next(chunks)
                self._on_audio(chunk)
                yield chunk
        yield key

    def put_back(self, key: Key) -> None:
        self._keyboard.put_back(key)

    def await_key(self, seconds: float) -> Key | Silence | HungUp:
        return self._keyboard.read(seconds) or Silence()
