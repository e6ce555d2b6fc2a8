"""Spoken names, recognised against each person's own recordings of theirs, and so in any language."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from persv.arrays import Floats, Ints, Packable
from persv.audio.features import MelBank, cepstra, deltas, floored_log
from persv.engine.grammar import GARBAGE
from persv.engine.segmenter import STEP, STEPS_PER_SECOND
from persv.engine.speech import Reading
from persv.models.vectors import unit_length
from persv.models.warping import warped_distances

MIN_SECONDS, MAX_SECONDS = 0.12, 5.0
MAX_PAUSE_SECONDS = 0.7  # within a name; what comes before a longer pause is a cough or an "um"
TEMPLATES = 5
OUTLINE_PARTS = 6
SHORTLIST = 30
MAX_DISTANCE = 0.62
MARGIN = 2  # steps on each side, for faint consonants
BANK, FLOOR_DB, CEPSTRA, LIFTER = MelBank(32, 250, 3500), 20, 16, 22
CEPSTRAL_SHARE = 0.4


def find_name(units: Ints) -> slice:
    """The steps of the name, from the units that precede the first digit."""
    steps = np.flatnonzero(units == GARBAGE)
    runs = np.split(steps, np.flatnonzero(np.diff(steps) > MAX_PAUSE_SECONDS * STEPS_PER_SECOND) + 1)
    runs = [run for run in runs if len(run) >= MIN_SECONDS * STEPS_PER_SECOND]
    if not runs:
        return slice(0, 0)
    end = int(runs[-1][-1]) + 1
    return slice(max(int(runs[-1][0]), end - int(MAX_SECONDS * STEPS_PER_SECOND)), end)


def name_sounds(reading: Reading) -> Floats:
    """Unit vectors, one a step. Cepstra join the segmenter's sounds, which know only its own language."""
    speech, steps = reading.speech, slice(max(reading.name.start - MARGIN, 0), reading.name.stop + MARGIN)
    static = cepstra(floored_log(BANK.energies(speech.spectrum), speech.spoken, FLOOR_DB), CEPSTRA, LIFTER)[:, 1:]
    cepstral = unit_length(np.hstack([static, 3 * deltas(static)])[::STEP][steps])
    return np.hstack([(1 - CEPSTRAL_SHARE) ** 0.5 * reading.sounds[steps], CEPSTRAL_SHARE**0.5 * cepstral])


@dataclass(frozen=True)
class NamePrint(Packable):
    templates: tuple[Floats, ...]  # (steps, dimensions) each

    @classmethod
    def of(cls, takes: Sequence[Floats]) -> "NamePrint":
        """The takes that are most like the others."""
        typical = np.argsort([np.median(warped_distances(take, takes)) for take in takes])[:TEMPLATES]
        return cls(tuple(takes[index].astype(np.float16) for index in typical))

    def outline(self) -> Floats:
        return unit_length(np.sum([_outline(template) for template in self.templates], axis=0))


class Directory:
    def __init__(self, outlines: Mapping[str, Floats], load: Callable[[str], NamePrint | None]) -> None:
        """Only outlines stay in memory. `load` is asked for the few name prints that are worth warping."""
        self._people, self._outlines, self._load = list(outlines), np.array(list(outlines.values())), load

    @classmethod
    def of(cls, prints: Mapping[str, NamePrint]) -> "Directory":
        return cls({person: each.outline() for person, each in prints.items()}, prints.get)

    def distances(self, reading: Reading) -> dict[str, float]:
        """To the names that are nearest in outline. Only those are worth warping."""
        if not reading.name.stop or not self._people:
            return {}
        said = name_sounds(reading)
        nearest = (self._people[index] for index in np.argsort(self._outlines @ _outline(said))[-SHORTLIST:])
        templates = {person: each.templates for person in nearest if (each := self._load(person))}
        if not templates:
            return {}
        distances = warped_distances(said, [template for own in templates.values() for template in own])
        by_person = np.split(distances, np.cumsum([len(own) for own in templates.values()])[:-1])
        return {person: float(np.sort(own)[:2].mean()) for person, own in zip(templates, by_person, strict=True)}

    def find(self, reading: Reading) -> str | None:
        """Whose name was said, if it is close to anyone's. Of namesakes, the one who says it most like this."""
        close = {person: distance for person, distance in self.distances(reading).items() if distance < MAX_DISTANCE}
        return min(close, key=close.__getitem__, default=None)


def _outline(sounds: Floats) -> Floats:
    """A sequence of any length as one vector: the mean sound around each of a few evenly spaced moments."""
    apart = np.linspace(0, OUTLINE_PARTS - 1, len(sounds)) - np.arange(OUTLINE_PARTS)[:, None]
    return unit_length((np.exp(-np.square(apart)).astype(np.float32) @ sounds).ravel())
