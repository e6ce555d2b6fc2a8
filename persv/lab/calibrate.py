"""Sets fusion weights and thresholds on speakers whom the models have never heard.

Their digits are cut out and joined into new strings. Impostors are of the claimed speaker's sex, as a real one
would choose to be, where there are enough of them.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np

from persv.arrays import Floats
from persv.audio import RATE
from persv.audio.augment import Condition, Conditions
from persv.audio.features import HOP
from persv.engine import Engine, Reading
from persv.engine.bundle import ENGLISH, Bundle, load
from persv.engine.calibration import Calibration, Tail
from persv.engine.recipes import RECIPES, Recipe
from persv.errors import PersvError
from persv.lab.corpus import by_speaker
from persv.lab.examples import Aligned
from persv.lab.progress import Track
from persv.models.fusion import likelihood_ratio_weights, paper_weights
from persv.verdict import Channel

STRING = 5
MIN_WORDS, MAX_ENROLMENT_WORDS = 14, 50  # that a speaker needs to take part, and that an enrolment uses
MAX_SPEAKERS = 40
SITTINGS = 3  # of each speaker, on each channel, each with its own enrolment
TESTS = 4  # at each sitting
MIN_PAIRS, ENOUGH_PAIRS = 6, 40


@dataclass(frozen=True)
class Take:
    digit: str
    samples: Floats


@dataclass(frozen=True)
class Sitting:
    enrolment: list[Reading]
    tests: list[Reading]


def calibrate(
    bundle: Bundle,
    held_back: Sequence[Aligned],
    sexes: Mapping[str, str],
    conditions: Conditions,
    rng: np.random.Generator,
    track: Track,
    systems: Sequence[str] = tuple(RECIPES),
) -> dict[str, dict[str, Calibration]]:
    takes = {speaker: _takes(own) for speaker, own in by_speaker(held_back).items()}
    speakers = sorted((s for s in takes if len(takes[s]) >= MIN_WORDS), key=lambda s: -len(takes[s]))[:MAX_SPEAKERS]
    pairs = [
        (claim, other) for claim in speakers for other in speakers if claim != other and sexes[claim] == sexes[other]
    ]
    english = {}
    if len(pairs) < ENOUGH_PAIRS:  # too few to set weights, and one pair of like voices would set the threshold
        pairs, english = list(permutations(speakers, 2)), load(ENGLISH)[0].calibrations
    if len(pairs) < MIN_PAIRS:
        raise PersvError(f"too few speakers say {MIN_WORDS} digits or more for a safe threshold to be set")
    subsystems = {name: Engine(bundle, name) for system in systems for name in RECIPES[system].subsystems}
    reader = next(iter(subsystems.values()))
    calibrations: dict[str, dict[str, Calibration]] = {system: {} for system in systems}
    for channel, draw in ((Channel.DOOR, conditions.door), (Channel.PHONE, conditions.phone)):
        targets, impostors, doubts = [], [], []
        for _ in track(range(SITTINGS), f"Thresholds for the {channel}"):
            sittings = {speaker: _sitting(reader, takes[speaker], draw, rng) for speaker in speakers}
            prints = {s: [engine.enrol(sittings[s].enrolment) for engine in subsystems.values()] for s in speakers}
            scores = {
                (claim, speaker): [
                    [e.subsystem_scores(p, test)[0] for e, p in zip(subsystems.values(), prints[claim], strict=True)]
                    for test in sittings[speaker].tests
                ]
                for claim, speaker in [*pairs, *zip(speakers, speakers, strict=True)]
            }
            doubts += [own[0].doubt for own in prints.values()]
            targets.append([scores[speaker, speaker] for speaker in speakers])
            impostors.append([scores[pair] for pair in pairs])
        for system in systems:
            recipe = RECIPES[system]
            columns = [list(subsystems).index(name) for name in recipe.subsystems]
            lent = english[system][Channel.DOOR] if english and not recipe.paper else None
            trials = np.array(targets)[..., columns], np.array(impostors)[..., columns]
            calibrations[system][channel] = _fit(recipe, *trials, doubts, lent)
    return calibrations


def _fit(
    recipe: Recipe, targets: Floats, impostors: Floats, doubts: list[float], lent: Calibration | None
) -> Calibration:
    """Scores are (sittings, speakers or pairs, tests, subsystems). A `lent` calibration gives weights and a floor."""
    flat = targets.reshape(-1, targets.shape[-1]), impostors.reshape(-1, impostors.shape[-1])
    if lent:
        weights, offset = lent.weights, lent.offset
    else:
        weights, offset = (paper_weights(*flat), 0.0) if recipe.paper else likelihood_ratio_weights(*flat)
    fused = impostors @ weights + offset
    tail = Tail.of(fused).at_least(lent.impostors) if lent else Tail.of(fused)
    persistence = float(np.clip(1 - fused.var(axis=2, ddof=1).mean() / fused.var(), 0.5, 1))
    calibration = Calibration(weights, offset, tail, persistence)
    # The paper has one threshold for all speakers (3.25).
    return calibration if recipe.paper else replace(calibration, usual_doubt=float(np.quantile(doubts, 0.9)))


def _takes(aligned: Sequence[Aligned]) -> list[Take]:
    return [
        Take(word.digit, each.recording.samples[word.frames.start * HOP : word.frames.stop * HOP])
        for each in aligned
        for word in each.words
    ]


def _sitting(
    engine: Engine, takes: list[Take], draw: Callable[[np.random.Generator], Condition], rng: np.random.Generator
) -> Sitting:
    # Every digit's first take comes before any digit's second, so the enrolment holds the digits that are tested.
    mixed = [takes[index] for index in rng.permutation(len(takes))]
    repeats = [sum(other.digit == take.digit for other in mixed[:place]) for place, take in enumerate(mixed)]
    shuffled = [mixed[index] for index in np.argsort(repeats, kind="stable")]
    enrolled = min(len(takes) - STRING, MAX_ENROLMENT_WORDS)
    spare = shuffled[enrolled:]

    def read(words: Sequence[Take], condition: Condition) -> Reading:
        parts = [part for take in words for part in (take.samples, np.zeros(rng.integers(RATE // 8), np.float32))]
        return engine.read(
            condition(np.pad(np.concatenate(parts), RATE // 3), rng), "".join(take.digit for take in words)
        )

    condition, order = draw(rng), rng.permutation(enrolled)
    enrolment = [
        read([shuffled[i] for i in string], condition) for string in np.array_split(order, round(enrolled / STRING))
    ]
    tests = [read([spare[i] for i in rng.permutation(len(spare))[:STRING]], draw(rng)) for _ in range(TESTS)]
    return Sitting(enrolment, tests)
