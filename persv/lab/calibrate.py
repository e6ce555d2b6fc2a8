"""Sets fusion weights and thresholds on speakers whom the models have never heard.

Impostors are of the claimed speaker's sex, as a real one would choose to be, where there are enough of them.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np

from persv.arrays import Floats
from persv.audio.augment import Conditions
from persv.engine import Engine, Voiceprint
from persv.engine.bundle import ENGLISH, Bundle, load
from persv.engine.calibration import Calibration, Tail
from persv.engine.recipes import RECIPES, Recipe
from persv.errors import PersvError
from persv.lab.corpus import MIN_WORDS, by_speaker
from persv.lab.examples import Aligned
from persv.lab.progress import Track
from persv.lab.sittings import Sitting, cut_takes, sit
from persv.lab.train_few import FewSpeakers
from persv.models.fusion import likelihood_ratio_weights, paper_weights
from persv.verdict import Channel

MAX_SPEAKERS = 40
SITTINGS = 3  # of each speaker, on each channel, each with its own enrolment
MIN_PAIRS, ENOUGH_PAIRS = 6, 40
FOLDS, PARTITIONS = 3, 2  # models of half the speakers are so much weaker that their thresholds shut people out
# Same-sex impostors against models of 15 Arabic speakers, beside those against the English models.
FEW_SHIFT, FEW_WIDENING = 1.5, 1.45
SEED = 6

Calibrations = dict[str, dict[str, Calibration]]  # by system, then channel


@dataclass(frozen=True)
class Panel:
    """A bundle, and speakers whom its voice models have not heard. Each has one sitting on each channel."""

    bundle: Bundle
    speakers: Collection[str]


class Calibrator:
    def __init__(
        self,
        aligned: Sequence[Aligned],
        held_back: Collection[str],
        sexes: Mapping[str, str],
        conditions: Conditions,
        track: Track,
    ) -> None:
        self._held_back, self._sexes, self._conditions, self._track = held_back, sexes, conditions, track
        takes = {speaker: cut_takes(own) for speaker, own in by_speaker(aligned).items()}
        self._takes = {s: takes[s] for s in sorted(takes, key=lambda s: -len(takes[s])) if len(takes[s]) >= MIN_WORDS}
        self._rng = np.random.default_rng(SEED)

    @property
    def speakers(self) -> list[str]:
        """Those who say enough to take part."""
        return list(self._takes)

    def held_back(self, bundle: Bundle, systems: Sequence[str]) -> Calibrations:
        return self._calibrate([Panel(bundle, self._held_back)] * SITTINGS, systems, "Thresholds")

    def crossed(self, bundle: Bundle, few: FewSpeakers, systems: Sequence[str]) -> Calibrations:
        """Each third of the speakers tries models trained on the rest. Models that heard them would seem too safe."""
        folds = []
        for _ in range(PARTITIONS):
            mixed = sorted(self._rng.permutation(self.speakers).tolist(), key=self._sexes.__getitem__)
            folds += [mixed[start::FOLDS] for start in range(FOLDS)]
        panels = [
            Panel(replace(bundle, compensated=few.train([s for s in few.speakers if s not in fold])), fold)
            for fold in self._track(folds, "Models of some speakers")
        ]
        return self._calibrate(panels, systems, "Crossed thresholds", borrow=True)

    def _calibrate(
        self, panels: Sequence[Panel], systems: Sequence[str], stage: str, borrow: bool = False
    ) -> Calibrations:
        """With few voices, `borrow` the English weights, and keep a margin above the English thresholds."""
        members = [[s for s in self._takes if s in panel.speakers][:MAX_SPEAKERS] for panel in panels]
        pairs = [list(permutations(own, 2)) for own in members]
        alike = [[(a, b) for a, b in own if self._sexes[a] == self._sexes[b]] for own in pairs]
        if len(set().union(*pairs)) < MIN_PAIRS:
            raise PersvError(f"too few speakers say {MIN_WORDS} digits or more for a safe threshold to be set")
        if len(set().union(*alike)) >= (MIN_PAIRS if borrow else ENOUGH_PAIRS):
            pairs = alike
        else:  # too few to set weights, and one pair of like voices would set the threshold
            borrow = True
        english = load(ENGLISH)[0].calibrations if borrow else {}
        names = list(dict.fromkeys(name for system in systems for name in RECIPES[system].subsystems))
        calibrations: Calibrations = {system: {} for system in systems}
        for channel, draw in ((Channel.DOOR, self._conditions.door), (Channel.PHONE, self._conditions.phone)):
            targets, impostors, doubts = [], [], []
            for place in self._track(range(len(panels)), f"{stage}, {channel}"):
                engines = [Engine(panels[place].bundle, name) for name in names]
                sittings = {s: sit(engines[0], self._takes[s], draw, self._rng) for s in members[place]}
                prints = {s: [engine.enrol(own.enrolment) for engine in engines] for s, own in sittings.items()}
                doubts += [own[0].doubt for speaker, own in prints.items() if speaker in self._held_back]
                targets += [_scores(engines, prints[speaker], own) for speaker, own in sittings.items()]
                impostors += [_scores(engines, prints[claim], sittings[speaker]) for claim, speaker in pairs[place]]
            for system in systems:
                recipe = RECIPES[system]
                columns = [names.index(name) for name in recipe.subsystems]
                lent = english[system][Channel.DOOR] if english and not recipe.paper else None
                trials = np.array(targets)[..., columns], np.array(impostors)[..., columns]
                calibrations[system][channel] = _fit(recipe, *trials, doubts, lent)
        return calibrations


def _scores(engines: Sequence[Engine], prints: Sequence[Voiceprint], sitting: Sitting) -> list[list[float]]:
    return [[e.subsystem_scores(p, test)[0] for e, p in zip(engines, prints, strict=True)] for test in sitting.tests]


def _fit(
    recipe: Recipe, targets: Floats, impostors: Floats, doubts: list[float], lent: Calibration | None
) -> Calibration:
    """Scores are (speakers or pairs, tests, subsystems). A `lent` calibration gives weights and a floor."""
    flat = targets.reshape(-1, targets.shape[-1]), impostors.reshape(-1, impostors.shape[-1])
    if lent:
        weights, offset = lent.weights, lent.offset
    else:
        weights, offset = (paper_weights(*flat), 0.0) if recipe.paper else likelihood_ratio_weights(*flat)
    fused = impostors @ weights + offset
    tail = Tail.of(fused)
    if lent:  # a few speakers who happen to differ would set it far too low
        tail = tail.at_least(Tail(lent.impostors.median + FEW_SHIFT, lent.impostors.spread * FEW_WIDENING))
    persistence = float(np.clip(1 - fused.var(axis=1, ddof=1).mean() / fused.var(), 0.5, 1))
    calibration = Calibration(weights, offset, tail, persistence)
    # The paper has one threshold for all speakers (3.25).
    return calibration if recipe.paper else replace(calibration, usual_doubt=float(np.quantile(doubts, 0.9)))
