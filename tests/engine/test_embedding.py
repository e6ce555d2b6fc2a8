import importlib.util
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest

from needs import need
from persv.engine import Engine
from persv.engine.embedding import Embedding
from persv.errors import PersvError
from persv.verdict import Channel, Outcome

CAMPLUSPLUS = Path.home() / ".cache/persv-bench/campplus.onnx"


@pytest.fixture(scope="module", autouse=True)
def extra():
    need(importlib.util.find_spec("onnxruntime"), "the onnx extra")


@pytest.fixture(scope="module")
def model():
    need(CAMPLUSPLUS.exists(), f"{CAMPLUSPLUS}, which ../shared/bench/peer.py builds")
    return CAMPLUSPLUS


@pytest.fixture(scope="module")
def joined(model):
    return Engine(embedding_model=str(model))


@pytest.fixture(scope="module")
def prints(joined, enrolments):
    return {person: joined.enrol(readings) for person, readings in enrolments.items()}


def test_the_model_tells_voices_apart_by_itself(joined, prints, attempts):
    scores = [[joined.subsystem_scores(prints[claim], attempts[who][0])[-1] for claim in prints] for who in prints]
    assert np.argmax(scores, axis=1).tolist() == list(range(len(prints)))


def test_it_joins_the_fusion_at_a_site_that_has_measured_it(joined, prints, attempts):
    cohort = joined.cohort(list(prints.values()))

    def accepted(pairs):
        verdicts = [joined.verify(prints[a], said, Channel.DOOR, cohort) for a, b in pairs for said in attempts[b][:2]]
        return np.mean([verdict.outcome is Outcome.ACCEPT for verdict in verdicts])

    assert joined.calibration(Channel.DOOR, cohort).weights[-1] > 0
    assert accepted(zip(prints, prints, strict=True)) >= 0.9
    assert accepted(permutations(prints, 2)) == 0


def test_it_has_no_say_among_too_few_people(engine, voiceprints, joined, prints, attempts):
    def verdict(engine, prints):
        return engine.verify(
            prints["theo"], attempts["theo"][0], Channel.DOOR, engine.cohort(list(prints.values())[:4])
        )

    assert verdict(joined, prints).score == pytest.approx(verdict(engine, voiceprints).score)


def test_adding_a_model_outdates_voiceprints(engine, joined):
    assert joined.version != engine.version


def test_a_folder_or_a_downloaded_hub_file_names_the_same_model(model, tmp_path, monkeypatch):
    repository = tmp_path / "models--owner--voices"
    snapshot = repository / "snapshots" / ("0" * 40)
    snapshot.mkdir(parents=True)
    (snapshot / "model.onnx").symlink_to(model)
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text(snapshot.name)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert len({Embedding(name).checksum for name in (str(model), str(snapshot), "hf:owner/voices/model.onnx")}) == 1


@pytest.mark.parametrize("name", ["missing.onnx", "text.onnx", "empty"])
def test_a_bad_model_is_named(tmp_path, name):
    (tmp_path / "text.onnx").write_text("not a network")
    (tmp_path / "empty").mkdir()
    with pytest.raises(PersvError, match=f"cannot use .*{name}"):
        Embedding(str(tmp_path / name))
