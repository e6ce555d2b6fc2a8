"""What a visit or a command may ask of a site's voices."""

from collections.abc import Sequence
from contextlib import suppress

from persv.access.people import Enrolee
from persv.arrays import Floats
from persv.engine import Engine
from persv.errors import PersvError
from persv.site import Site
from persv.verdict import Channel, Reason, Verdict
from persv.voices.cohort import SiteCohort
from persv.voices.heard import HeardAudio
from persv.voices.names import Progress, SiteNames
from persv.voices.prints import PrintKeeper, Take, or_warn


class Voices:
    """Threads may share one."""

    def __init__(self, site: Site) -> None:
        chosen = site.settings.engine
        self.engine = Engine(site.bundle, chosen.system, site.embedding_model, chosen.false_accept_rate)
        self.prints = PrintKeeper(site.store, self.engine)
        self.cohort = SiteCohort(site.store, self.engine, self.prints)
        self._names = SiteNames(site.store, self.prints)
        self._heard = HeardAudio(site.store, self.prints) if site.settings.access.refuse_heard_audio else None

    def prepare(self, progress: Progress = iter) -> None:
        """Load and rebuild now what the first visitor would otherwise wait for."""
        self._names.current(progress)
        self.cohort.current()

    def read(self, samples: Floats, digits: str, named: bool = False) -> Take:
        return Take.read(self.engine, samples, digits, named)

    def odd_takes(self, takes: Sequence[Take]) -> list[int]:
        """The indexes of takes that sound like someone else."""
        return self.engine.odd_takes([take.reading for take in takes])

    def enrol(self, enrolee: Enrolee, takes: Sequence[Take], consent: str) -> None:
        if self._heard and enrolee.replace:
            with or_warn(f"recordings of the earlier enrolment of {enrolee.person_id} may go unnoticed"):
                self._heard.recall(enrolee.person_id)
        self.prints.enrol(enrolee, takes, consent)
        if self._heard:
            with suppress(PersvError):  # the enrolment stands, and the first attempt will make up for this
                self._heard.note_enrolment(enrolee.person_id, takes)

    def identify(self, take: Take) -> str | None:
        """The ID of the person whose name the take begins with."""
        directory = self._names.current()
        if directory is None:
            return None
        if (person_id := directory.find(take.reading)) or take.reading.complete:
            return person_id
        # The name ends where the digits begin, and the wrong digits put that anywhere. The record should still
        # say whose recording was replayed, so look again before the digits that were really said.
        said = "".join(word.digit for word in self.engine.transcribe(take.samples))[-len(take.digits) :]
        return directory.find(self.read(take.samples, said, named=True).reading) if said else None

    def verify(
        self, person_id: str | None, take: Take, channel: Channel, earlier: Sequence[Verdict | None] = ()
    ) -> Verdict:
        """A claim to be nobody, or someone who is not enrolled, fares as a wrong voice does.

        `earlier` has the verdict on each earlier try of the visit, or None where it claimed someone else.
        """
        voice = self.prints.voice(person_id) if person_id else None
        if voice is None:
            return Verdict(take.reading.problem or Reason.OTHER_VOICE)
        return self.engine.verify(voice.voiceprint, take.reading, channel, self.cohort.current(), earlier)

    def screen(self, person_id: str, take: Take, verdict: Verdict) -> Verdict:
        """The verdict, unless the site has heard that very audio before. From now on it has."""
        return self._heard.screen(person_id, take, verdict) if self._heard else verdict

    def refresh(self, person_id: str, take: Take, channel: Channel) -> None:
        """Add the take to the person's voiceprint, if the engine is sure of it against their enrolment as it is now."""
        voice = self.prints.voice(person_id)
        if voice and (refreshed := self.engine.refresh(voice.voiceprint, take.reading, channel, self.cohort.current())):
            self.prints.replace_voiceprint(voice.enrolment, refreshed)

    def undo_refreshes(self, person_id: str) -> None:
        while (voice := self.prints.voice(person_id)) and voice.voiceprint.refreshes:
            if self.prints.replace_voiceprint(voice.enrolment, voice.voiceprint.as_enrolled()):  # or a refresh came
                return
