"""How well a site tells its own people apart."""

from persv.engine import Voiceprint
from persv.engine.likeness import Likeness, Progress, Survey
from persv.site import Site
from persv.verdict import Channel
from persv.voices.prints import or_warn
from persv.voices.voices import Voices


def survey_site(site: Site, channel: Channel, progress: Progress = iter) -> Survey:
    voices = Voices(site)

    def load(person_id: str) -> Voiceprint | None:
        with or_warn(f"{person_id} is left out"):
            voice = voices.prints.voice(person_id)
            return voice.voiceprint if voice else None
        return None

    enrolled = [person.id for person in site.store.people.all() if person.enrolled]
    return Likeness(voices.engine, voices.cohort.members(), channel).survey(enrolled, load, progress)
