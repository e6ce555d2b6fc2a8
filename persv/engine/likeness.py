"""How often a site's people would pass as each other, and who sounds like whom, judged by their enrolments."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, combinations_with_replacement
from typing import Any

import numpy as np
from scipy.special import betaincinv

from persv.arrays import Floats, Ints
from persv.engine.calibration import FIRST_TRY_SHARE
from persv.engine.offsets import as_enrolled, similarities, voice
from persv.engine.verifier import Engine
from persv.engine.voiceprint import Voiceprint
from persv.errors import PersvError
from persv.verdict import Channel

RATES = 0.01, 0.003, 0.001, 0.0003, 0.0001, 0.00001  # false-accept rates that a site might choose to aim at
CONFIDENCE = 0.95
GROUP_BUDGET = 20_000  # people times the size of their groups: up to 141 people, everyone meets everyone
MIN_GROUP = 4
SKETCH_SIZE = 8192  # bytes kept of each voice; cosines then err by about 0.01
SKETCH_STEPS = 32  # per deviation, in those bytes
SKETCH_BLOCK = 512  # rows compared at a time
SHORTLIST = 300  # pairs
PAIRS_KEPT = 10

Load = Callable[[str], Voiceprint | None]
Progress = Callable[[Sequence[Any], str], Iterable[Any]]  # yields the steps of a named stage, as they are worked on
People = tuple[str, str]


@dataclass(frozen=True)
class Pair:
    people: People
    score: float  # the highest of either's takes as the other
    accepted: int
    trials: int


@dataclass(frozen=True)
class Setting:
    """What the same trials come to, with thresholds that aim at `false_accept_rate`."""

    false_accept_rate: float
    threshold: float
    accepted: int
    rate: float
    interval: tuple[float, float]


@dataclass(frozen=True)
class Survey:
    people: int
    pairs: int  # that the rate was measured on
    trials: int
    accepted: int
    rate: float
    interval: tuple[float, float]
    target: float  # of first tries
    threshold: float  # of a first try
    bundle_threshold: float
    alike: list[Pair]
    settings: list[Setting]  # loosest first, with the one in use among them


def unwatched(steps: Sequence[Any], stage: str) -> Iterable[Any]:
    return steps


class Likeness:
    def __init__(self, engine: Engine, members: Sequence[Voiceprint], channel: Channel) -> None:
        """`members` are those of the site's cohort."""
        if len(members) < 2:
            raise PersvError("it takes two enrolled people to measure how often one passes as another")
        cohort = engine.cohort(members)
        if cohort is None:
            raise PersvError("the paper's systems keep no takes to try against other people; use the default system")
        self._cohort, self._tokens = cohort, {member.token for member in members}
        self._calibration = engine.calibration(channel, cohort)
        self._impostors = cohort.impostors(self._calibration)
        self._centres = {
            name: np.mean([voice(member.models[name]) for member in members], axis=0) for name in members[0].models
        }

    def threshold(self, false_accept_rate: float, retry: bool = False, earlier: Sequence[float] = ()) -> float:
        """What a string would have to score at this site, were that its aim."""
        return replace(self._calibration, site_target=false_accept_rate).threshold(self._impostors, retry, earlier)

    def scores(self, speaker: Voiceprint, claimed: Voiceprint) -> Floats:
        """Each of the speaker's probes as the door would score it from a stranger, who is in no cohort."""
        columns = []
        for name, model in claimed.models.items():
            own, others = voice(model), self._cohort.others(name, claimed)
            total, count = others["others"] + own, others["others_count"]
            if speaker.token in self._tokens:
                total, count = total - voice(as_enrolled(speaker.models[name])), count - 1
            columns.append([similarities(probe[name], own[None], total, count)[0] for probe in speaker.probes])
        return self._calibration.fuse(np.transpose(columns))

    def survey(self, people: Sequence[str], load: Load, progress: Progress = unwatched) -> Survey:
        """Try people against each other in random groups, one group in memory at a time. `load` may lack some.

        Only those pairs measure the rate. The pairs that sound most alike are sought across groups too.
        """
        size = max(MIN_GROUP, GROUP_BUDGET // len(people))
        groups = np.array_split(np.random.default_rng(0).permutation(len(people)), -(-len(people) // size))
        loaded: list[str] = []
        sketches = np.empty((len(people), SKETCH_SIZE), np.int8)
        sampled: dict[People, Floats] = {}
        for group in progress(groups, "Comparing voices"):
            prints = {person: each for person in sorted(people[place] for place in group) if (each := load(person))}
            for person, voiceprint in prints.items():
                sketches[len(loaded)] = self._sketch(voiceprint)
                loaded.append(person)
            for one, other in combinations(prints, 2):
                sampled[one, other] = self._both_ways(prints[one], prints[other])
        if not sampled:
            raise PersvError("too few of the enrolments can be read to compare them")
        tried = dict(sampled)
        for places in _nearest_pairs(sketches[: len(loaded)], progress):
            one, other = sorted(loaded[place] for place in places)
            if (one, other) not in tried and (first := load(one)) and (second := load(other)):
                tried[one, other] = self._both_ways(first, second)
        aim = self._calibration.false_accept_rate
        settings = {rate: self._setting(rate, sampled) for rate in sorted({*RATES, aim}, reverse=True)}
        in_use = settings[aim]
        return Survey(
            people=len(loaded),
            pairs=len(sampled),
            trials=sum(map(len, sampled.values())),
            accepted=in_use.accepted,
            rate=in_use.rate,
            interval=in_use.interval,
            target=aim * FIRST_TRY_SHARE,
            threshold=in_use.threshold,
            bundle_threshold=self._calibration.threshold(),
            alike=sorted(_pairs(tried, in_use.threshold), key=lambda pair: -pair.score)[:PAIRS_KEPT],
            settings=list(settings.values()),
        )

    def _setting(self, false_accept_rate: float, sampled: dict[People, Floats]) -> Setting:
        threshold = self.threshold(false_accept_rate)
        pairs = _pairs(sampled, threshold)
        accepted, trials = sum(pair.accepted for pair in pairs), sum(pair.trials for pair in pairs)
        return Setting(false_accept_rate, threshold, accepted, accepted / trials, rate_interval(pairs))

    def _sketch(self, voiceprint: Voiceprint) -> Ints:
        """A count sketch of the voice as seen from the site's centre: a random projection that keeps cosines."""
        parts = []
        for name, model in voiceprint.models.items():
            heard = model["occupancy"] / (model["occupancy"] + 1)  # sounds that were never said tell nothing
            parts.append(((voice(model) - self._centres[name]) * heard[:, None]).ravel())
        vector = np.concatenate(parts)
        buckets, signs = _hashing(len(vector))
        sketch = np.bincount(buckets, signs * vector, SKETCH_SIZE)
        return np.clip(np.rint(SKETCH_STEPS * sketch / (sketch.std() + 1e-9)), -127, 127).astype(np.int8)

    def _both_ways(self, first: Voiceprint, second: Voiceprint) -> Floats:
        return np.r_[self.scores(first, second), self.scores(second, first)]


def _pairs(scores: dict[People, Floats], threshold: float) -> list[Pair]:
    return [Pair(people, float(own.max()), int((own > threshold).sum()), len(own)) for people, own in scores.items()]


def rate_interval(pairs: Sequence[Pair]) -> tuple[float, float]:
    """Clopper and Pearson's interval, on as many independent trials as these are worth (Korn and Graubard, 1998).

    A pair's trials count as one at most. Errors that gather on a few people make them worth less still, which
    shows in how far the rate moves when each person is left out in turn.
    """
    counts = np.array([(pair.accepted, pair.trials) for pair in pairs])
    people, places = np.unique([pair.people for pair in pairs], return_inverse=True)
    by_person = np.zeros((len(people), 2))
    np.add.at(by_person, places.reshape(-1, 2), counts[:, None])
    totals = counts.sum(axis=0)
    rate, worth = totals[0] / totals[1], float(len(pairs))
    if len(pairs) > 1:
        rest = totals - by_person
        variance = (len(people) - 1) * np.var(rest[:, 0] / np.maximum(rest[:, 1], 1))
        if variance > 0 and 0 < rate < 1:
            worth = min(worth, rate * (1 - rate) / variance)
    errors, tail = rate * worth, (1 - CONFIDENCE) / 2
    low = betaincinv(errors, worth - errors + 1, tail) if rate > 0 else 0.0
    high = betaincinv(errors + 1, worth - errors, 1 - tail) if rate < 1 else 1.0
    return float(low), float(high)


@cache
def _hashing(length: int) -> tuple[Ints, Floats]:
    rng = np.random.default_rng(0)
    return rng.integers(SKETCH_SIZE, size=length), rng.choice([-1.0, 1.0], length)


def _nearest_pairs(sketches: Ints, progress: Progress) -> list[tuple[int, int]]:
    best: list[tuple[float, int, int]] = []
    blocks = list(combinations_with_replacement(range(0, len(sketches), SKETCH_BLOCK), 2))
    for first, second in progress(blocks, "Seeking the most alike"):
        left, right = (sketches[start : start + SKETCH_BLOCK].astype(np.float32) for start in (first, second))
        products = left @ right.T
        if first == second:
            products[np.tril_indices(len(products))] = -np.inf  # each pair once, and nobody with themselves
        top = np.argpartition(products, -min(SHORTLIST, products.size), axis=None)[-SHORTLIST:]
        rows, columns = np.unravel_index(top, products.shape)
        best += zip(products[rows, columns].tolist(), (first + rows).tolist(), (second + columns).tolist(), strict=True)
    return [(row, column) for product, row, column in sorted(best)[-SHORTLIST:] if product > -np.inf]
