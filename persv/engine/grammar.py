"""What may be said, as graphs for the decoder: known words in order, or any words in any order."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from persv.arrays import Ints
from persv.models.hmm import Graph, GraphBuilder

DIGITS = "0123456789"
SILENCE = 0  # the unit of pauses and noise
GARBAGE = -1  # stands for whichever unit of speech fits best
NO_WORD = -1

GARBAGE_STEPS = 4  # its shortest stretch
GARBAGE_COST = 8.0  # a log probability, to enter it

Pronunciations = Sequence[Ints]  # the units of each way to say a word


@dataclass(frozen=True)
class Grammar:
    graph: Graph
    units: Ints  # (states,)
    words: Ints  # (states,): the index of each state's word, or NO_WORD


def in_order(words: Sequence[Pronunciations], other_speech: bool) -> Grammar:
    """The words one after another, with a pause or none between them."""
    builder = _Builder()
    initial = reached = builder.gap([], other_speech)
    for index, pronunciations in enumerate(words):
        chains = [builder.add(units.tolist(), index) for units in pronunciations]
        for chain in chains:
            builder.link(reached, chain)
        initial = initial if index else initial + chains
        reached = chains + builder.gap(chains, other_speech)
    return builder.grammar(initial, reached)


def any_order(words: Sequence[Pronunciations], word_cost: float) -> Grammar:
    """Any of the words, any number of times, among pauses and other speech."""
    builder = _Builder()
    chains = [builder.add(units.tolist(), index) for index, ways in enumerate(words) for units in ways]
    gap = builder.gap(chains, other_speech=True)
    for chain in chains:
        builder.link(chains + gap, chain, -word_cost)
    return builder.grammar(chains + gap, chains + gap)


class _Builder(GraphBuilder):
    def __init__(self) -> None:
        super().__init__()
        self._units: list[int] = []
        self._words: list[int] = []

    def add(self, units: list[int], word: int = NO_WORD) -> int:
        self._units += units
        self._words += [word] * len(units)
        return self.chain(len(units))

    def gap(self, after: list[int], other_speech: bool) -> list[int]:
        pause = self.add([SILENCE])
        self.link(after, pause)
        if not other_speech:
            return [pause]
        garbage = self.add([GARBAGE] * GARBAGE_STEPS)
        self.link([*after, pause], garbage, -GARBAGE_COST)
        self.link([garbage], pause)
        return [pause, garbage]

    def grammar(self, initial: list[int], final: list[int]) -> Grammar:
        return Grammar(self.build(initial, final), np.array(self._units), np.array(self._words))
