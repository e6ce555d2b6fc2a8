"""How well a site tells its own people apart, and what a stricter or looser setting would cost."""

from dataclasses import asdict, dataclass
from functools import partial

from persv.engine import Voiceprint
from persv.engine.likeness import Likeness, Progress, Survey, unwatched
from persv.site import Site
from persv.verdict import Channel
from persv.voices import costs
from persv.voices.costs import Share
from persv.voices.prints import or_warn
from persv.voices.voices import Voices


@dataclass(frozen=True)
class Assessment:
    channel: Channel
    false_accept_rate: float  # in use
    survey: Survey
    refused: dict[float, Share]  # of entries, by each stricter rate
    spared: dict[float, Share]  # of near misses, by each looser rate

    @property
    def raised(self) -> bool:
        return self.survey.threshold > self.survey.bundle_threshold

    def as_json(self) -> dict[str, object]:
        survey = asdict(self.survey)
        for setting in survey["settings"]:
            for key, shares in ("entries_refused", self.refused), ("near_misses_passed", self.spared):
                share = shares.get(setting["false_accept_rate"])
                setting[key] = share and asdict(share)
        return {"channel": self.channel, "raised": self.raised, "false_accept_rate": self.false_accept_rate, **survey}


def assess_site(site: Site, channel: Channel, progress: Progress = unwatched) -> Assessment:
    voices = Voices(site)

    def load(person_id: str) -> Voiceprint | None:
        with or_warn(f"{person_id} is left out"):
            voice = voices.prints.voice(person_id)
            return voice.voiceprint if voice else None
        return None

    enrolled = [person.id for person in site.store.people.all() if person.enrolled]
    likeness = Likeness(voices.engine, voices.cohort.members(), channel)
    survey, entries = likeness.survey(enrolled, load, progress), costs.recent_entries(site, channel)
    in_use = voices.engine.calibration(channel).false_accept_rate
    bars = {each.false_accept_rate: partial(likeness.threshold, each.false_accept_rate) for each in survey.settings}
    return Assessment(
        channel,
        in_use,
        survey,
        refused={rate: costs.refused(entries, bar) for rate, bar in bars.items() if rate < in_use},
        spared={rate: costs.spared(entries, bar) for rate, bar in bars.items() if rate > in_use},
    )
