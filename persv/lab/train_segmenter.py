"""Trains the segmenter's network on aligned recordings, distorted anew on every pass."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from persv.arrays import Floats, Ints
from persv.audio.augment import Conditions
from persv.audio.features import HOP, FrontEnd
from persv.engine.grammar import DIGITS
from persv.engine.segmenter import BANK, STEP, Segmenter, network_input, stack_steps
from persv.lab.align import Labels, align, bootstrap
from persv.lab.corpus import Recording
from persv.lab.lexicon import Lexicon
from persv.lab.progress import Track
from persv.models.gmm import softmax
from persv.models.network import Adam, Network

WIDTH, DILATIONS = 192, (1, 2, 3, 6)
PASSES, MIN_UPDATES = 14, 400  # a small table gets more passes
BATCH_STEPS = 1500
DIGIT_REPEATS = 3  # in each pass, of recordings that are rich in digits, when others are not
HARDSHIP_DB = 5
SMOOTHING = 0.02  # of the targets, since the alignments are not certain
TILTS = np.cos(np.outer(range(4), np.linspace(0, np.pi, BANK.filters)))

Example = tuple[Floats, Ints]  # network inputs, and the unit of each


def train_segmenter(
    recordings: Sequence[Recording],
    lexicon: Lexicon,
    front_end: FrontEnd,
    conditions: Conditions,
    rng: np.random.Generator,
    track: Track,
    passes: int = PASSES,
) -> Segmenter:
    labels = bootstrap(recordings, lexicon, front_end, rng, track)
    network = Network.random((STEP + 2) * BANK.filters, WIDTH, DILATIONS, lexicon.size, rng)
    optimiser = Adam([*network.weights, *network.biases], rate=2e-3, decay=0.05)
    rich = np.array([np.mean([lexicon.digit(word) is not None for word in r.words]) > 0.25 for r in recordings])
    pool = np.repeat(np.arange(len(recordings)), np.where(rich & ~rich.all(), DIGIT_REPEATS, 1))

    passes = max(passes, -(-MIN_UPDATES // len(_batches(pool.tolist(), labels))))

    def distorted(batch: Ints) -> list[Example]:
        return [_distorted(recordings[index].samples, labels[index], front_end, conditions, rng) for index in batch]

    def prepared(batches: list[Ints]) -> Iterator[list[Example]]:
        """Another core distorts the next batch while this one is learned."""
        with ThreadPoolExecutor(1) as worker:
            upcoming = worker.submit(distorted, batches[0])
            for batch in batches[1:]:
                current, upcoming = upcoming, worker.submit(distorted, batch)
                yield current.result()
        yield upcoming.result()

    for done in range(passes):
        if done == passes // 4:
            early = _segmenter(network, [labels[index] for index in pool], lexicon)
            heard = ((r, early.listen(front_end.spectrum(r.samples))) for r in track(recordings, "Realigning"))
            labels = [align(recording, lexicon, scores) for recording, scores in heard]
        batches = _batches([index for index in rng.permutation(pool) if len(labels[index].units)], labels)
        numbers = track(range(len(batches)), f"Segmenter, pass {done + 1} of {passes}")
        for number, examples in zip(numbers, prepared(batches), strict=True):
            optimiser.step(_gradients(network, examples), (done + number / len(batches)) / passes)
    return _segmenter(network, [labels[index] for index in pool], lexicon)


def _segmenter(network: Network, labels: Sequence[Labels], lexicon: Lexicon) -> Segmenter:
    counts = np.bincount(np.concatenate([each.units for each in labels]), minlength=lexicon.size) + 10
    log_priors = np.log(counts / counts.sum()).astype(np.float32)
    return Segmenter(network, log_priors, {digit: lexicon[digit] for digit in DIGITS})


def _batches(order: Sequence[int], labels: Sequence[Labels]) -> list[Ints]:
    ends = np.cumsum([len(labels[index].units) for index in order])
    return np.split(np.array(order), np.flatnonzero(np.diff(ends // BATCH_STEPS)) + 1)


def _distorted(
    samples: Floats, labels: Labels, front_end: FrontEnd, conditions: Conditions, rng: np.random.Generator
) -> Example:
    """The recording as another person might say it somewhere else, perhaps after a wait."""
    wait = int(rng.integers(60)) if rng.random() < 0.2 else 0
    heard = conditions.any(rng, HARDSHIP_DB)(np.pad(samples, (wait * STEP * HOP, 0)), rng)
    frames = network_input(front_end.spectrum(heard), warp=round(rng.uniform(0.88, 1.12), 2))
    frames += rng.normal(0, 0.12, len(TILTS)) @ TILTS
    if rng.random() < 0.4:
        low = rng.integers(BANK.filters)
        frames[:, low : low + rng.integers(1, 5)] = 0
    units = np.pad(labels.units, (wait, 0))
    times = np.arange(0, len(units) * STEP - 1, np.exp(rng.uniform(-0.35, 0.35))).astype(int)
    inputs = stack_steps(frames[times])
    return inputs, units[times[: len(inputs) * STEP : STEP] // STEP]


def _gradients(network: Network, examples: Sequence[Example]) -> list[Floats]:
    """Of the mean cross-entropy."""
    inputs, units = (np.concatenate(part) for part in zip(*examples, strict=True))
    tape: list[Floats] = []
    slope = softmax(network(inputs, tape))
    slope -= SMOOTHING / slope.shape[1]
    slope[np.arange(len(units)), units] -= 1 - SMOOTHING
    return network.gradients(tape, slope / len(units))
