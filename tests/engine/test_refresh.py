from itertools import permutations

import numpy as np
import pytest

from persv.engine import Voiceprint
from persv.engine.offsets import MAX_DRIFT
from persv.verdict import Channel


@pytest.fixture
def refreshed(engine, voiceprints, attempts):
    """Jackson's voiceprint after a hundred attempts, all but the last of his five over and over."""
    voiceprint = voiceprints["jackson"]
    for attempt in attempts["jackson"][:-1] * 25:
        voiceprint = engine.refresh(voiceprint, attempt, Channel.DOOR) or voiceprint
    assert voiceprint.refreshes >= 25
    return Voiceprint.from_bytes(voiceprint.to_bytes())


def score(engine, voiceprint, attempt):
    return engine.verify(voiceprint, attempt, Channel.DOOR).score


def test_refreshing_moves_a_voiceprint_toward_recent_attempts(engine, voiceprints, attempts, refreshed):
    recent = attempts["jackson"][:-1]
    before, after = (np.mean([score(engine, p, a) for a in recent]) for p in (voiceprints["jackson"], refreshed))
    assert after > before


def test_refreshes_never_outweigh_the_enrolment(engine, attempts, refreshed):
    for model in refreshed.models.values():
        assert model["recent_occupancy"].sum() <= 1.001 * MAX_DRIFT * model["occupancy"].sum()
    unseen = engine.verify(refreshed, attempts["jackson"][-1], Channel.DOOR)
    assert unseen.score > unseen.threshold


def test_refreshes_can_be_undone(voiceprints, refreshed):
    assert refreshed.as_enrolled().to_bytes() == voiceprints["jackson"].to_bytes()


def test_strangers_and_replays_refresh_nothing(engine, voiceprints, attempts, recordings):
    trials = [(voiceprints[a], attempt) for a, b in permutations(voiceprints, 2) for attempt in attempts[b]]
    trials += [(voiceprints[person], engine.read(said["04719"], "58263")) for person, said in recordings.items()]
    assert not any(engine.refresh(*trial, Channel.DOOR) for trial in trials)


def test_the_voice_as_enrolled_judges_a_refresh_whatever_was_added_since(engine, voiceprints, attempts):
    steered, stranger = voiceprints["jackson"].as_enrolled(), attempts["lucas"][0]
    for name, model in steered.models.items():
        subsystem = engine.bundle.compensated[name]
        for _ in range(20):
            model |= subsystem.refresh(model, subsystem.observe(stranger.speech))
    verdict = engine.verify(steered, stranger, Channel.DOOR)
    assert verdict.score > verdict.threshold
    assert engine.refresh(steered, stranger, Channel.DOOR) is None
