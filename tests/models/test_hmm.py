from itertools import pairwise, product

import numpy as np
import pytest

from persv.models.hmm import GraphBuilder, best_path, best_score, left_to_right


def by_enumeration(transitions, initial, final, log_likelihoods):
    """The best score and path, of all that there are. `transitions` maps pairs of states to log probabilities."""
    frames, states = log_likelihoods.shape
    return max(
        (sum(transitions[arc] for arc in pairwise(path)) + log_likelihoods[range(frames), path].sum(), list(path))
        for path in product(range(states), repeat=frames)
        if path[0] in initial and path[-1] in final and all(arc in transitions for arc in pairwise(path))
    )


@pytest.mark.parametrize("seed", range(5))
def test_a_left_to_right_chain_matches_enumeration(seed):
    rng = np.random.default_rng(seed)
    stay, log_likelihoods = rng.uniform(0.1, 0.9, 3), rng.normal(0, 2, (7, 3))
    transitions = {(s, s): np.log(stay[s]) for s in range(3)} | {(s, s + 1): np.log(1 - stay[s]) for s in range(2)}
    score, path = by_enumeration(transitions, {0}, {2}, log_likelihoods)
    assert best_score(left_to_right(stay), log_likelihoods) == pytest.approx(score)
    assert best_path(left_to_right(stay), log_likelihoods).tolist() == path


@pytest.mark.parametrize("seed", range(5))
def test_a_loop_of_linked_chains_matches_enumeration(seed):
    builder = GraphBuilder()
    pause, word = builder.chain(1), builder.chain(3)
    builder.link([pause, word], word, -0.7)
    builder.link([word], pause)
    graph = builder.build([pause, word], [pause, word])
    transitions = {(s, s): 0 for s in range(4)} | {(1, 2): 0, (2, 3): 0, (3, 0): 0, (0, 1): -0.7, (3, 1): -0.7}
    log_likelihoods = np.random.default_rng(seed).normal(0, 2, (7, 4))
    score, path = by_enumeration(transitions, {0, 1}, {0, 3}, log_likelihoods)
    assert best_score(graph, log_likelihoods) == pytest.approx(score)
    assert best_path(graph, log_likelihoods).tolist() == path


@pytest.mark.parametrize("frames", [0, 1, 2])
def test_fewer_frames_than_states_have_no_path(frames):
    graph, log_likelihoods = left_to_right(np.full(3, 0.5)), np.zeros((frames, 3))
    assert best_score(graph, log_likelihoods) == -np.inf
    assert best_path(graph, log_likelihoods).tolist() == []


def test_decoding_leaves_its_input_alone():
    log_likelihoods = np.ones((4, 2))
    best_path(left_to_right(np.full(2, 0.5)), log_likelihoods)
    assert (log_likelihoods == 1).all()
