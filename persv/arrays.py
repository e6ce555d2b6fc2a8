"""Array types, and nested dataclasses stored as plain named arrays. Nothing is ever pickled."""

import dataclasses
import io
import zipfile
from collections.abc import Iterator, Mapping
from functools import cache
from types import UnionType
from typing import Any, Self, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

from persv.errors import PersvError

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

MAX_UNPACKED_BYTES = 200_000_000
T = TypeVar("T")
_fields = cache(get_type_hints)


class Packable:
    """A dataclass that is stored by itself."""

    def to_bytes(self) -> bytes:
        return pack(self)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return unpack(cls, data, f"a stored {cls.__name__.lower()}")


def pack(model: object) -> bytes:
    """A NumPy .npz archive, with names such as `recogniser.network.weights.0`."""
    archive = io.BytesIO()
    arrays: dict[str, Any] = dict(_flatten(model, ""))
    np.savez(archive, **arrays)
    return archive.getvalue()


def unpack(kind: type[T], data: bytes, what: str) -> T:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise ValueError(f"it unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB")
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            return _build(kind, arrays, "")
    except Exception as error:  # on damaged bytes zipfile and numpy raise a dozen kinds, MemoryError among them
        raise PersvError(f"{what} is damaged or of another kind: {error}") from error


def _flatten(value: Any, name: str) -> Iterator[tuple[str, NDArray[Any]]]:
    if dataclasses.is_dataclass(value):
        for field in dataclasses.fields(value):
            yield from _flatten(getattr(value, field.name), f"{name}.{field.name}".lstrip("."))
    elif isinstance(value, dict):
        yield name, np.array(list(value), dtype=str)
        for key, item in value.items():
            yield from _flatten(item, f"{name}.{key}")
    elif isinstance(value, tuple):
        yield name, np.array(len(value))
        for index, item in enumerate(value):
            yield from _flatten(item, f"{name}.{index}")
    elif value is not None:
        yield name, np.asarray(value)


def _build(kind: Any, arrays: Mapping[str, NDArray[Any]], name: str) -> Any:
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        hints = _fields(kind)
        return kind(**{key: _build(hint, arrays, f"{name}.{key}".lstrip(".")) for key, hint in hints.items()})
    if get_origin(kind) is UnionType:  # `Part | None`, where None is stored as no arrays at all
        stored = any(key == name or key.startswith(f"{name}.") for key in arrays)
        return _build(get_args(kind)[0], arrays, name) if stored else None
    array = arrays[name]
    if get_origin(kind) is dict:
        return {key: _build(get_args(kind)[1], arrays, f"{name}.{key}") for key in array.tolist()}
    if get_origin(kind) is tuple:
        return tuple(_build(get_args(kind)[0], arrays, f"{name}.{index}") for index in range(int(array)))
    if array.dtype.kind == "f" and not np.isfinite(array).all():
        raise ValueError(f"{name} is not finite")
    return kind(array.item()) if kind in (bool, int, float, str) else array
