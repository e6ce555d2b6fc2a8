import io
import zipfile
from dataclasses import asdict, dataclass, replace

import numpy as np
import pytest

from persv import arrays
from persv.arrays import Floats, Packable, pack
from persv.errors import PersvError


@dataclass(frozen=True)
class Layer:
    weights: Floats
    gain: float


@dataclass(frozen=True)
class Model(Packable):
    name: str
    size: int
    trained: bool
    layers: tuple[Layer, ...]
    tables: dict[str, dict[str, Floats]]
    extra: Layer | None = None


MODEL = Model("نموذج", 3, True, (Layer(np.eye(2, dtype=np.float16), 0.5),), {"b": {"x": np.arange(3)}, "a": {}})


def npy(array):
    stream = io.BytesIO()
    np.save(stream, array, allow_pickle=True)
    return stream.getvalue()


def with_weights(content):
    """The model's archive, with other bytes in place of one array."""
    altered = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(pack(MODEL))) as old, zipfile.ZipFile(altered, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            new.writestr(name, content if name == "layers.0.weights.npy" else old.read(name))
    return altered.getvalue()


@pytest.mark.parametrize("model", [MODEL, replace(MODEL, name="", layers=(), tables={}, extra=MODEL.layers[0])])
def test_a_round_trip_keeps_values_types_and_order(model):
    assert repr(Model.from_bytes(model.to_bytes())) == repr(model)


def test_numpy_alone_can_read_an_archive():
    assert np.load(io.BytesIO(pack(MODEL)))["layers.0.gain"] == 0.5


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(b"", id="empty"),
        pytest.param(pack(MODEL)[:-40], id="cut off"),
        pytest.param(pack(MODEL.layers[0]), id="another kind"),
        pytest.param(pack(replace(MODEL, size=np.arange(3))), id="an array for a number"),
        pytest.param(pack(replace(MODEL, layers=np.inf)), id="an endless tuple"),
        pytest.param(with_weights(npy(np.array([1, np.nan]))), id="not finite"),
        pytest.param(with_weights(b"plain text"), id="not an array"),
        pytest.param(with_weights(npy(np.ones(2)).replace(b"}", b"(")), id="a broken header"),
        pytest.param(with_weights(npy(np.ones(2)).replace(b"(2,), }" + b" " * 16, b"(%d,), }" % 10**16)), id="vast"),
    ],
)
def test_a_damaged_archive_is_explained(data):
    with pytest.raises(PersvError, match="a stored model is damaged or of another kind"):
        Model.from_bytes(data)


def test_no_altered_byte_crashes_the_reader_or_changes_the_model():
    @dataclass(frozen=True)
    class Small(Packable):
        weights: Floats

    model, refused = Small(np.arange(3.0)), 0
    for place in range(len(pack(model))):
        for flipped in (0x01, 0x0C, 0x0E, 0xFF):
            data = bytearray(pack(model))
            data[place] ^= flipped
            try:
                np.testing.assert_equal(asdict(Small.from_bytes(bytes(data))), asdict(model))
            except PersvError:
                refused += 1
    assert refused > len(data)


def test_a_pickle_is_never_run(tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    with pytest.raises(PersvError, match="damaged"):
        Model.from_bytes(with_weights(npy(np.array([Trap()]))))
    assert not (tmp_path / "ran").exists()


def test_a_small_archive_that_unpacks_to_too_much_is_refused(monkeypatch):
    monkeypatch.setattr(arrays, "MAX_UNPACKED_BYTES", 1_000_000)
    data = with_weights(npy(np.zeros(200_000)))
    assert len(data) < 10_000
    with pytest.raises(PersvError, match="unpacks to over 1 MB"):
        Model.from_bytes(data)
