"""Viterbi decoding over a graph of states. It takes a matrix of log-likelihoods and knows nothing of their source."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from persv.arrays import Floats, Ints


@dataclass(frozen=True)
class Graph:
    arcs: list[list[tuple[int, float]]]  # into each state: a source, and a log probability
    initial: Floats  # (states,)
    final: Floats

    @cached_property
    def padded_arcs(self) -> tuple[Ints, Floats]:
        """Their sources and log probabilities as arrays (most arcs into a state, states)."""
        shape = max(map(len, self.arcs)), len(self.arcs)
        sources, weights = np.zeros(shape, np.intp), np.full(shape, -np.inf)
        for state, into in enumerate(self.arcs):
            for place, (source, weight) in enumerate(into):
                sources[place, state], weights[place, state] = source, weight
        return sources, weights


class GraphBuilder:
    """Joins left-to-right chains of states, such as words and pauses."""

    def __init__(self) -> None:
        self._arcs: list[list[tuple[int, float]]] = []
        self._ends: list[tuple[int, int]] = []

    def chain(self, states: int, stay: Floats | None = None) -> int:
        """Add a chain and return its number. Without `stay` probabilities its transitions are free."""
        first = len(self._arcs)
        loops, steps = (np.log(stay), np.log1p(-stay)) if stay is not None else ([0.0] * states,) * 2
        for index in range(states):
            state = first + index
            self._arcs.append([(state, loops[index])] + ([(state - 1, steps[index - 1])] if index else []))
        self._ends.append((first, len(self._arcs) - 1))
        return len(self._ends) - 1

    def link(self, sources: Iterable[int], target: int, weight: float = 0.0) -> None:
        self._arcs[self._ends[target][0]] += [(self._ends[source][1], weight) for source in sources]

    def build(self, initial: Iterable[int], final: Iterable[int]) -> Graph:
        starts, ends = np.full((2, len(self._arcs)), -np.inf)
        starts[[self._ends[chain][0] for chain in initial]] = 0
        ends[[self._ends[chain][1] for chain in final]] = 0
        return Graph(self._arcs, starts, ends)


def left_to_right(stay: Floats) -> Graph:
    builder = GraphBuilder()
    word = builder.chain(len(stay), stay)
    return builder.build([word], [word])


def best_score(graph: Graph, log_likelihoods: Floats) -> float:
    """The log probability of the best path through (frames, states). It is -inf if the frames are too few for any."""
    return float((_forward(graph, log_likelihoods)[-1] + graph.final).max()) if len(log_likelihoods) else -np.inf


def best_path(graph: Graph, log_likelihoods: Floats) -> Ints:
    """The states of that path, or none."""
    best = _forward(graph, log_likelihoods)
    if not len(best) or not np.isfinite(best[-1] + graph.final).any():
        return np.zeros(0, int)
    state = int((best[-1] + graph.final).argmax())
    # Choosing each arc again on the way back is cheaper than keeping a choice for every state on the way out.
    path = [state]
    for frame in range(len(best) - 2, -1, -1):
        state = max([(best.item(frame, source) + weight, source) for source, weight in graph.arcs[state]])[1]
        path.append(state)
    return np.array(path[::-1])


def _forward(graph: Graph, log_likelihoods: Floats) -> Floats:
    """The log probability of the best path into each state at each frame."""
    best = log_likelihoods.astype(np.float64, order="C")
    best[:1] += graph.initial
    sources, weights = graph.padded_arcs
    for previous, row in pairwise(best):
        arriving = previous.take(sources)
        arriving += weights
        row += np.maximum.reduce(arriving)
    return best
