import shutil
from contextlib import ExitStack

import numpy as np
import pytest
import soundfile
import yaml

from callers.asterisk import AudioSocketPhone
from callers.caller import Caller
from callers.ear import LOUD, PromptBook
from callers.server import Server
from callers.sip import SipPhone
from calls import enrolment_answers
from persv import shipped
from persv.access.credentials import Kind
from persv.access.people import Enrolee
from persv.office import Office
from persv.site import Site
from persv.voices import Voices
from speech import Speaker

QUICK_PROMPT_SAMPLES = 1700
SPARE_MARGIN = 2000  # samples, of the silence on either side of an answer


@pytest.fixture(scope="session")
def quick_prompts(tmp_path_factory):
    """The first 0.2 s of each, since calls run in real time."""
    folder = tmp_path_factory.mktemp("prompts")
    shutil.copy(shipped.PROMPTS / "texts.yaml", folder)
    for file in shipped.PROMPTS.glob("*.wav"):
        sound, rate = soundfile.read(file, dtype="int16")
        start = np.argmax(np.abs(sound) > LOUD)
        soundfile.write(folder / file.name, np.pad(sound[start:][:QUICK_PROMPT_SAMPLES], (0, 200)), rate)
    return folder


class Member:
    def __init__(self, speaker, keypad, pin):
        self.keypad, self.pin, self.speaker = keypad, pin, speaker

    def speak(self, digits, named):
        samples = self.speaker.say(digits, self.speaker.name() if named else (), pause=0.03)
        return samples[SPARE_MARGIN:], len(samples) - 2 * SPARE_MARGIN


class Telephony:
    """A site, its servers, and people who call them."""

    def __init__(self, folder, prompts, speech, resources):
        self._folder, self._prompts, self._speech, self._resources = folder, prompts, speech, resources
        self._book = PromptBook(prompts)
        self._members = 0

    def open(self, dialogue=None, **settings):
        self._folder.mkdir(mode=0o700)
        settings["dialogue"] = {"prompts": str(self._prompts), **(dialogue or {})}
        (self._folder / "config.yaml").touch(mode=0o600)
        (self._folder / "config.yaml").write_text(yaml.safe_dump(settings))
        self.site = self._resources.enter_context(Site.create(self._folder))
        self.office = Office(self.site, "tester")

    def add(self, person_id, speaker, enrolled=True):
        """They enrol as at the door, not by phone."""
        self._members += 1
        keypad = self.office.people.add(person_id, person_id, f"{self._members}1").keypad
        speaker = Speaker(self._speech, f"fsdd-{speaker}")
        if enrolled:
            voices = Voices(self.site)
            takes = [voices.read(samples, digits, True) for samples, digits in enrolment_answers(speaker, spare=0)]
            voices.enrol(Enrolee(person_id), takes, "public data")
        return Member(speaker, keypad, self.office.credentials.issue(person_id, Kind.PIN))

    def serve(self, *lines):
        return self._resources.enter_context(Server(self._folder, lines))

    def dial(self, server, line, number="100", **options):
        return (SipPhone if line == "sip" else AudioSocketPhone)(server.address(line), number, **options)

    def caller(self, phone, member=None, keys=None, **options):
        """With the member's voice and PIN, unless `keys` say otherwise."""
        self._resources.callback(phone.hang_up)
        keys = ({"key-pin": f"{member.pin}#"} if member else {}) | (keys or {})
        return Caller(phone, self._book, member and member.speak, keys, **options)


@pytest.fixture
def telephony(tmp_path, quick_prompts, shared_speech):
    with ExitStack() as resources:
        yield Telephony(tmp_path / "site", quick_prompts, shared_speech, resources)
