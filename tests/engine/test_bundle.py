from dataclasses import replace

import pytest

from persv.arrays import pack
from persv.engine import Engine
from persv.engine.bundle import ENGLISH, FORMAT
from persv.errors import PersvError
from persv.verdict import Channel


def test_the_shipped_bundle_is_under_15_mb():
    assert ENGLISH.stat().st_size < 15_000_000


def test_a_saved_copy_is_the_same_bundle(engine, tmp_path):
    engine.bundle.save(tmp_path / "copy.npz")
    assert pack(Engine(tmp_path / "copy.npz").bundle) == pack(engine.bundle)
    assert [file.name for file in tmp_path.iterdir()] == ["copy.npz"]


def test_a_missing_damaged_or_newer_bundle_is_explained(engine, tmp_path):
    (tmp_path / "half").write_bytes(ENGLISH.read_bytes()[:1_000_000])
    replace(engine.bundle, format=FORMAT + 1).save(tmp_path / "newer")
    for name, complaint in {"missing": "cannot read the bundle", "half": "is damaged", "newer": "newer persv"}.items():
        with pytest.raises(PersvError, match=complaint):
            Engine(tmp_path / name)


def test_the_english_voiceprints_of_the_first_release_are_still_valid(engine):
    assert engine.version == "1-a58bcdd8-default"


def test_a_bundle_without_phoneme_models_serves_the_other_systems_and_says_to_train_again(tmp_path):
    (tmp_path / "old.npz").write_bytes(ENGLISH.read_bytes())
    assert Engine(tmp_path / "old.npz", "per").calibration(Channel.DOOR)
    with pytest.raises(PersvError, match=r"lacks; make it again with `persv train`"):
        Engine(tmp_path / "old.npz", "ap")
